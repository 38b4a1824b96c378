/* Visits a set of items in order, at a cost that follows how many are visited.
 * Faults stick to the store's handle. */
#pragma once

#include "query/query.h"
#include "query/scores.h"

typedef struct NewsOrderedWalk NewsOrderedWalk;

struct NewsOrderedWalk
{
  NewsStore *store;
  guint64 wanted; /* the walk ends when `visit` has brought this to 0 */
  void (*visit) (NewsOrderedWalk *walk, guint32 item);
};

/* By day and then time. Undated items come last either way, by arrival. */
void news_walk_by_date (NewsOrderedWalk *walk, const NewsSet *items, NewsOrder order);

/* By relevance plus points for stars and recency; equals by date, newest first. If lists were
 * left unread, it stops where an item of theirs could come next. */
void news_walk_by_rank (NewsOrderedWalk *walk, const NewsSet *items, NewsScores *scores);
