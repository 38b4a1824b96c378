#include "users/shared.h"

#include "base/text.h"
#include "query/query.h"

NewsSet *
news_text_query_items (NewsStore *store, const char *text, const NewsSet *within, GError **error)
{
  g_autoptr (NewsQuery) query = news_query_parse (text, error);
  return query != NULL ? news_query_items (store, query, within, error) : NULL;
}

gboolean
news_check_line (const char *what, const char *text, GError **error)
{
  if (text == NULL || !g_utf8_validate (text, -1, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "%s must be UTF-8 text", what);
  for (const char *next = text; *next != '\0'; next = g_utf8_next_char (next))
    if (g_unichar_iscntrl (g_utf8_get_char (next)))
      return news_fail (error, NEWS_ERROR_USAGE, "%s must be one line of plain text", what);
  g_autofree char *words = news_text_tidy_line (text);
  return words != NULL || news_fail (error, NEWS_ERROR_USAGE, "%s is empty", what);
}

gboolean
news_check_query (const char *text, GError **error)
{
  g_autoptr (NewsQuery) query = news_query_parse (text, error);
  return query != NULL && (*text == '\0' || news_check_line ("The query", text, error));
}

static int
by_score (gconstpointer first, gconstpointer second)
{
  const NewsScored *a = first, *b = second;
  if (a->score != b->score)
    return a->score < b->score ? 1 : -1;
  return (a->item < b->item) - (a->item > b->item);
}

GArray *
news_scored_best (GArray *scored, guint limit)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_array_sort (scored, by_score);
  for (guint i = 0; i < MIN (scored->len, limit); i++)
    g_array_append_val (items, g_array_index (scored, NewsScored, i).item);
  return items;
}
