#include "fs-layout/views/saved-names.h"

char *
news_name_query (const char *name, GError **error)
{
  char *query = name[0] != '.' ? news_name_value (name) : NULL;
  if (query == NULL)
    news_fail (error, NEWS_ERROR_DENIED, "That name is no query");
  return query;
}

gboolean
news_name_is_for (const char *name, const char *value, gint64 number)
{
  g_autofree char *listed = news_value_name (value, number);
  g_autofree char *meant = news_name_value (name);
  return g_str_equal (name, listed) || g_strcmp0 (meant, value) == 0;
}
