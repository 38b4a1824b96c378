/* Which event a story reports. An event is judged by its first and latest items as they now are, so
 * users' merges and splits count at once, and a large event costs no more than a small one. */
#pragma once

#include "ingest/compare/comparer.h"
#include "ingest/compare/neighbours.h"

/* Sets @match's event and also_event. @fingerprint is made from @text, @sum holds its topic, and
 * @threshold is M.
 * @barred: an event that the story must not join, or 0. */
void news_grouping_choose (NewsStore *store, const NewsFingerprint *print,
                           const NewsTextFingerprint *text, const NewsTopicSum *sum,
                           const NewsNeighbours *neighbours, float threshold, gint64 barred,
                           NewsMatch *match);

/* Adds to @match the event of a story among @foreign that reports the same in the other language.
 */
void news_grouping_pair (NewsStore *store, const NewsFingerprint *print,
                         const NewsTextFingerprint *text, const NewsNeighbours *foreign,
                         float threshold, NewsMatch *match);
