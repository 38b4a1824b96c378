/* The items of a report, with what is known of each laid out in arrays by item number.
 *
 * Values come from the tags' sets, at a few nanoseconds an item, or from the items' own rows where
 * those are few. Use it inside one news_store_begin_reading(); faults stick to the handle. */
#pragma once

#include "db/item-rows.h"
#include "report/dimension.h"
#include "report/past.h"

typedef struct
{
  guint32 number;    /* of the tag, event or period */
  const char *key;   /* of a tag, or a field's folded value; else NULL */
  const char *label; /* a field's value as it is written; else NULL */
} NewsMember;

typedef struct
{
  guint32 member; /* 0 for none */
  guint32 next;   /* in `more`, or 0 */
} NewsFactLink;

/* One dimension's values for each item. Periods are in order, from the first that has an item to
 * the last, with none left out. */
typedef struct
{
  const NewsDimension *dimension;
  GArray *members;     /* NewsMember; the first stands for "none" */
  NewsFactLink *first; /* by item */
  GArray *more;        /* NewsFactLink; the first is unused */
} NewsAxis;

typedef struct NewsFacts
{
  NewsStore *store;
  const NewsPast *past; /* NULL for the present */
  NewsSet *set;
  guint32 *items; /* the same, ascending */
  guint n_items;
  guint32 bound;           /* above every item */
  struct NewsFacts *whole; /* nullable: more items, whose periods these span too */

  /* Private. */
  guint64 n_visible;
  GPtrArray *axes;
  GStringChunk *keys;
} NewsFacts;

/* Takes @set. */
NewsFacts *news_facts_new (NewsStore *store, const NewsPast *past, NewsSet *set);
void news_facts_free (NewsFacts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFacts, news_facts_free)

/* Borrowed. With @largest above 0 it may leave out all but that many of the largest values. */
const NewsAxis *news_facts_axis (NewsFacts *facts, const NewsDimension *dimension, guint largest);

/* For news_facts_axis(): fills the axis of a NEWS_FACET_OF_FIELD. */
void news_axis_load_field (NewsAxis *axis, NewsFacts *facts);

/* Of an item that has been purged since. */
#define NEWS_NO_TONE G_MININT32

/* Return: (transfer full): a number for each item, by item. */
gint32 *news_facts_copies (NewsFacts *facts);
gint32 *news_facts_tones (NewsFacts *facts);

/* The day that it is for the report, as yyyymmdd, in the zones furthest east. */
int news_facts_today (const NewsFacts *facts);

static inline const NewsMember *
news_axis_member (const NewsAxis *axis, guint32 member)
{
  return &g_array_index (axis->members, NewsMember, member);
}

/* Of an axis of days: yyyymmdd, or 0 for none. */
int news_axis_day (const NewsAxis *axis, guint32 member);

/* NULL after the last. */
static inline const NewsFactLink *
news_axis_next (const NewsAxis *axis, const NewsFactLink *link)
{
  return link->next != 0 ? &g_array_index (axis->more, NewsFactLink, link->next) : NULL;
}
