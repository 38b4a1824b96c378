/* The sensitive-word filter: one pass over a text, whatever the number of rules. */
#pragma once

#include "base/record.h"

typedef struct NewsFilter NewsFilter;

/* One rule a line: a word or phrase, `word*`, or `allow: phrase`. An error names the line. */
NewsFilter *news_filter_new (const char *rules, guint min_hits, GError **error);
void news_filter_free (NewsFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFilter, news_filter_free)

/* Returns: (transfer full) (nullable): the rules that matched, one a line with its count, if the
 * record has enough hits. */
char *news_filter_check (const NewsFilter *filter, const NewsRecord *record);
