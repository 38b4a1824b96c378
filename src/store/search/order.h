/* Visits a set of items in order, at a cost that follows how many are visited.
 * Faults stick to the store's handle. */
#pragma once

#include "store/query.h"
#include "store/search/lookup.h"

typedef struct NewsWalk NewsWalk;

struct NewsWalk
{
  NewsStore *store;
  guint64 wanted; /* the walk ends when `visit` has brought this to 0 */
  void (*visit) (NewsWalk *walk, guint32 item);
};

/* By day and then time. Undated items come last either way, by arrival. */
void news_walk_by_date (NewsWalk *walk, const NewsSet *items, NewsOrder order);

/* By relevance plus points for stars and recency; equals by date, newest first. */
void news_walk_by_rank (NewsWalk *walk, const NewsSet *items, const NewsScores *scores);

/* A tag's items, or none for tag 0 or after a fault. */
NewsSet *news_walk_tag_items (NewsWalk *walk, gint64 tag);

/* As news_date_tags(), but empty after a fault. */
GPtrArray *news_walk_date_tags (NewsWalk *walk, gint64 parent);
