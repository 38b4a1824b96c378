/* The catalogue as it stood at a moment. The present speaks for the items that have not changed
 * since, and the history for the rest. Each entry's time is read, as a clock may have been set
 * back. */
#pragma once

#include "query/query.h"

typedef struct
{
  guint32 item;
  guint32 event;
  guint32 copies;
  guint32 first_tag; /* in `tags` */
  guint32 n_tags;
} NewsPastItem;

typedef struct
{
  gint64 moment;
  NewsSet *visible; /* then */
  NewsSet *changed; /* or added, since */
  /* Hidden since, other than in the trash. They are counted, but name no person or event. */
  NewsSet *withheld;
  NewsSet *reworded; /* those of the visible that have gained a version or a corrected text since */
  NewsPastItem *items; /* the visible that have changed, as they were; up to one with no item */
  GArray *tags;        /* guint32 */
} NewsPast;

/* @when is a date, which means the end of that day here, or a time. */
NewsPast *news_past_load (NewsStore *store, const char *when, GError **error);
void news_past_free (NewsPast *past);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsPast, news_past_free)

/* Returns: (transfer full): the NewsRecords that an item had, the one shown first. */
GPtrArray *news_past_records (NewsStore *store, const NewsPast *past, guint32 item);

/* Events are named as they are now; all else is matched as it was then. */
NewsSet *news_past_query (NewsStore *store, const NewsPast *past, const NewsQuery *query,
                          GError **error);
