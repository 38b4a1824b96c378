#include "report/named-query.h"

NewsNamedQuery *
news_named_query_new (const char *name, const char *text, GError **error)
{
  NewsQuery *query = news_query_parse (text, error);
  if (query == NULL)
    return NULL;
  NewsNamedQuery *named = g_new (NewsNamedQuery, 1);
  *named = (NewsNamedQuery){ g_strdup (name), g_strdup (text), query };
  return named;
}

void
news_named_query_free (NewsNamedQuery *named)
{
  g_free (named->name);
  g_free (named->text);
  news_query_free (named->query);
  g_clear_pointer (&named->items, roaring_bitmap_free);
  g_free (named);
}

GPtrArray *
news_named_queries_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) news_named_query_free);
}

GPtrArray *
news_named_queries_of (const char *text, GError **error)
{
  NewsNamedQuery *only = news_named_query_new (NULL, text, error);
  if (only == NULL)
    return NULL;
  GPtrArray *queries = news_named_queries_new ();
  g_ptr_array_add (queries, only);
  return queries;
}
