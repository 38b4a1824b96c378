/* Queries are narrowed and taken apart as they were parsed. A client that cut their text would
 * change the sense of OR, NOT and open quotes. */
#pragma once

#include "catalogue/tags.h"
#include "query/query.h"

/* Returns: (transfer full): the text of a query for the hits of @query that are under @tag. */
char *news_query_narrowed (const NewsQuery *query, const NewsTag *tag);
