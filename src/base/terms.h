/* The words of a story as the search index takes them. */
#pragma once

#include "base/record.h"

/* An impact says in four bits where a term stands and how much of the story it makes up (BM25's
 * term frequency). Of two impacts the greater has the better place. */
#define NEWS_IMPACT_BITS 4
#define NEWS_N_IMPACTS (1 << NEWS_IMPACT_BITS)
#define NEWS_IMPACT_ABSTRACT 8 /* from here, in the abstract and not in the title */
#define NEWS_IMPACT_TITLE 12   /* from here, in the title */

/* From 0 to 1. */
double news_impact_weight (guint impact);

/* Returns: (transfer full): from found.title, found.abstract and body, one native guint64 for each
 * distinct word, character and pair of characters: `term << NEWS_IMPACT_BITS | impact`. The same
 * text always gives the same terms. */
GBytes *news_terms_of_record (const NewsRecord *record);
