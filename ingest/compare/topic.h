/* Topics: stories as vectors of weighted terms, and sums of them for events. */
#pragma once

#include "index/similar/candidates.h"
#include "index/similar/fingerprints.h"
#include "ingest/analyse/text-fingerprint.h"

static inline guint32
news_topic_hash (guint32 term)
{
  return term & 0xffffff;
}

/* The squares of a topic's weights add up to 1. */
static inline float
news_topic_weight (guint32 term)
{
  return (term >> 24) / 255.0f;
}

/* TF-IDF, where rarity starts as that of the language and becomes that of the store. */
void news_topic_weigh (NewsTopic *topic, const NewsTextFingerprint *print,
                       const NewsCandidates *candidates);

/* The terms of @topic that are @names, or that are not, in the @fingerprint it was weighed from. */
void news_topic_select (NewsTopic *part, const NewsTopic *topic, const NewsTextFingerprint *print,
                        gboolean names);

gboolean news_topic_is_chinese (const NewsTopic *topic);

/* Moves the fingerprints of one language, and those with no terms, to the front. Returns their
 * number. */
guint news_topics_keep_language (NewsFingerprint *prints, guint count, gboolean chinese);

/* Word by word, and scaled to a length of 1. English terms stay as they are. */
void news_topic_translate (NewsTopic *english, const NewsTopic *topic);

#define NEWS_SUM_TOPICS 14
#define NEWS_SUM_SLOTS 2048

typedef struct
{
  guint topics; /* at most NEWS_SUM_TOPICS */
  float squared_length;
  guint count;
  guint32 hashes[NEWS_SUM_TOPICS * NEWS_TOPIC_TERMS + 1]; /* from 1 */
  float weights[NEWS_SUM_TOPICS * NEWS_TOPIC_TERMS + 1];  /* the first is 0 */
  guint16 slots[NEWS_SUM_SLOTS];
} NewsTopicSum;

void news_topic_sum_init (NewsTopicSum *sum);
void news_topic_sum_add (NewsTopicSum *sum, const NewsTopic *topic);
float news_topic_sum_dot (const NewsTopicSum *sum, const NewsTopic *topic);

/* From 0 to 1: by how much the terms of @topic that @sum lacks outweigh those that it has. */
float news_topic_sum_foreignness (const NewsTopicSum *sum, const NewsTopic *topic);

/* From 0 to 1. For two single topics it is their cosine. It is less for a loose group, which else
 * would resemble more and more as it grew, and for a topic that a close-knit group finds foreign.
 */
float news_topic_sum_similarity (const NewsTopicSum *a, const NewsTopicSum *b);
