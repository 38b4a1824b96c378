/* Groups: a few items that stand for an event, and how alike two such groups are.
 *
 * One measure decides whether an item joins an event or two events merge. It starts from the mean
 * cosine between the two sides, less what chance would give, and is judged against how alike each
 * side's own items are. So reports that echo each other keep out a look-alike happening, while a
 * diverse event is not held to that.
 */
#pragma once

#include "ingest/compare/topic.h"

#define NEWS_GROUP_SAMPLE (NEWS_SUM_TOPICS - 2)

/* Days are counted from 1970. */
typedef struct
{
  guint count; /* 0 if nothing has a date */
  float mean;
  int first;
  int last;
} NewsDaySpread;

/* @day is yyyymmdd, or 0. */
void news_day_spread_add (NewsDaySpread *days, int day);

/* From 0 to 1. Time says nothing against what is undated. */
float news_day_spread_nearness (const NewsDaySpread *a, const NewsDaySpread *b);

typedef struct
{
  gint64 event;
  guint size; /* counted beyond the sample only if it is undated, when no time ends its growth */
  NewsDaySpread days;
  guint16 source; /* that all its items have, or 0 */
  guint timeless; /* how many of them */
  gboolean has_text;
  gboolean is_brief;     /* all its items are short texts */
  gboolean is_bilingual; /* the event also has items in the other language */
  gboolean in_english;   /* Chinese topics are added in translation */
  NewsTopicSum sum;
} NewsItemGroup;

void news_group_init (NewsItemGroup *group, gboolean in_english);
void news_group_add (NewsItemGroup *group, const NewsFingerprint *print);

/* Adds the first and last items of @member's event that are in its language, or else @member. */
void news_group_add_event (NewsItemGroup *group, NewsStore *store, const NewsFingerprint *member);

/* From 0 to 1: what is left of a likeness to @count items with this mean cosine between them. */
float news_cohesion_discount (float cohesion, guint count);

/* 1 or more. A few items that are like a much larger group are seldom a happening of their own. */
float news_size_allowance (guint a, guint b);

/* The measure to compare with the threshold. @background: the cosine that @a has with other events.
 */
float news_group_similarity (const NewsItemGroup *a, const NewsItemGroup *b, float background);

/* What a cosine between a text and a medium is multiplied by, as a caption holds little. */
float news_caption_allowance (gboolean a_is_text, gboolean b_is_text);
