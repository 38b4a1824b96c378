/* What the tree asks of the catalogue beyond items and tags. Event numbers travel in NewsSets too.
 */
#pragma once

#include "catalogue/tags.h"

/* The visible items of the events that began in these days (yyyymmdd; 0 is undated). */
NewsSet *news_items_of_events_begun (NewsStore *store, int first_day, int last_day, GError **error);

/* The months (yyyymm; 0 is undated) in which an event began: of any, or of one of @events. */
NewsSet *news_event_months (NewsStore *store, const NewsSet *events, GError **error);

/* The events of @items and the visible items of @events, at the cost of a lookup for each. */
NewsSet *news_items_of_events (NewsStore *store, const NewsSet *events, GError **error);
NewsSet *news_events_of_items (NewsStore *store, const NewsSet *items, GError **error);

#define NEWS_LATEST_COUNT 100

/* The first of the NEWS_LATEST_COUNT visible items that arrived last. Kept until a commit. */
gint64 news_latest_first (NewsStore *store);

/* Counts, for each facet, those of an item's @tags that have none of the others below them. */
void news_item_count_filings (NewsStore *store, const GArray *tags, guint counts[NEWS_N_FACETS]);

/* The tags that any of @items has, at the cost of a lookup for each item. */
NewsSet *news_all_tags_of_items (NewsStore *store, const NewsSet *items, GError **error);

/* Only those at the top level of @facet. */
NewsSet *news_tags_of_items (NewsStore *store, const NewsSet *items, NewsFacet facet,
                             GError **error);

/* What a stretch of the history touched. */
typedef struct
{
  gint64 last_change;
  NewsSet *items;
  NewsSet *tags; /* that those items have or had */
  NewsSet *events;
  NewsSet *former_tags; /* that they had, and so may now be empty */
  NewsSet *former_events;
} NewsTouched;

NewsTouched *news_touched_since (NewsStore *store, gint64 change, GError **error);
void news_touched_free (NewsTouched *touched);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTouched, news_touched_free)

/* The Unix time of the last change to an item, or 0. */
gint64 news_last_change_time (NewsStore *store);
