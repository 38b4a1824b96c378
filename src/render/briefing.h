/* What a briefing says, whatever its form: which events come first, and how each was covered.
 * Both functions take the NewsNamedQuerys that found @items, or NULL. */
#pragma once

#include "report/named-query.h"

/* Returns: (transfer full): the leading item (gint64) of each event among @items, the weightiest
 * event first. */
GArray *news_briefing_leaders (NewsStore *store, const NewsSet *items, const GPtrArray *queries,
                               GError **error);

/* An event's items, as far as they are in the briefing. */
typedef struct
{
  guint items;
  guint reports; /* the items and their copies */
  int first_day;
  int last_day;
  GPtrArray *sources; /* nullable: names, the leader's first */
  GPtrArray *askers;  /* nullable: the names of the queries that found any of the items */
} NewsCoverage;

void news_coverage_clear (NewsCoverage *coverage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsCoverage, news_coverage_clear)

gboolean news_coverage_measure (NewsCoverage *coverage, NewsStore *store, const NewsItem *leader,
                                const NewsSet *items, const GPtrArray *queries, GError **error);
