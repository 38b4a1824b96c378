/* A query under a name: one side of a comparison, or a subscription in a briefing. */
#pragma once

#include "query/query.h"

typedef struct
{
  char *name; /* nullable */
  char *text;
  NewsQuery *query;
  NewsSet *items; /* NULL until its maker has found them */
} NewsNamedQuery;

NewsNamedQuery *news_named_query_new (const char *name, const char *text, GError **error);
void news_named_query_free (NewsNamedQuery *named);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsNamedQuery, news_named_query_free)

/* Return: (transfer full): a list that owns its queries: empty, and of one with no name. */
GPtrArray *news_named_queries_new (void);
GPtrArray *news_named_queries_of (const char *text, GError **error);
