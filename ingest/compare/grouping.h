/* Which event an item reports. An event is judged by its first and latest items as they now are, so
 * users' merges and splits count at once, and a large event costs no more than a small one. */
#pragma once

#include "ingest/compare/comparer.h"
#include "ingest/compare/neighbours.h"

/* Sets @match's event and also_event. @barred: an event that the item must not join, or 0. */
void news_grouping_choose (NewsStore *store, const NewsFingerprint *print,
                           const NewsNeighbours *neighbours, float threshold, gint64 barred,
                           NewsMatch *match);

/* Adds to @match the event of an item among @foreign that reports the same in the other language.
 */
void news_grouping_pair (NewsStore *store, const NewsFingerprint *print,
                         const NewsNeighbours *foreign, float threshold, NewsMatch *match);
