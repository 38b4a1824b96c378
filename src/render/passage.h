/* The passage of an item that a query matched, in the forms that its readers need. */
#pragma once

#include "query/query.h"

/* Returns: (transfer full): "[00:01:05] " for a passage from subtitles, and else nothing. */
char *news_passage_moment (const NewsSnippet *passage);

/* The same in seconds, or null. @passage may be NULL. */
json_t *news_passage_second (const NewsSnippet *passage);

/* Returns: (transfer full): @text cut at its @hits. Those at odd places are the ones that match. */
GPtrArray *news_stretches (const char *text, const GArray *hits);
