#include "report/values.h"

#include "db/db.h"
#include "report/dimension.h"

gboolean
news_tag_values (NewsStore *store, gint64 number, NewsValueVisit visit, gpointer data,
                 GError **error)
{
  g_autoptr (NewsTag) tag = news_tag_load (store, number, error);
  if (tag == NULL)
    return FALSE;
  g_autofree char *label = news_tag_label (store, tag->facet, tag->tag, tag->key);
  for (const NewsDimension *dimension = news_dimensions (); dimension->name != NULL; dimension++)
    if (dimension->facet == tag->facet && news_dimension_has (store, dimension, tag->key))
      visit (dimension->name, label, data);
  return news_db_ok (store, error);
}

static void
day_tag_clear (gpointer tag)
{
  g_free (((NewsDayTag *) tag)->day);
}

GArray *
news_day_tags (NewsStore *store, GError **error)
{
  g_autoptr (GArray) days = g_array_new (FALSE, FALSE, sizeof (NewsDayTag));
  g_array_set_clear_func (days, day_tag_clear);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT tag, replace(key, '/', '-') FROM tags WHERE facet = ?1 AND items > 0"
                     " AND (key LIKE '%/%/%' OR key = 'undated') ORDER BY key",
                     NEWS_FACET_DATE);
  while (news_rows_next (rows))
    g_array_append_vals (
        days, &(NewsDayTag){ news_rows_number (rows, 0), g_strdup (news_rows_text (rows, 1)) }, 1);
  return news_db_ok (store, error) ? g_steal_pointer (&days) : NULL;
}

char *
news_history_mark (NewsStore *store, gint64 change)
{
  return news_db_text (
      store, "SELECT at || '-' || item || '-' || hex(tags) FROM history WHERE change = ?1", change);
}
