#include "catalogue/history.h"

#include "catalogue/tag-sets.h"
#include "db/db.h"

gint64
news_history_last (NewsStore *store)
{
  return news_db_number (store, "SELECT max(change) FROM history");
}

gboolean
news_history_each (NewsStore *store, gint64 after, NewsChangeFunc func, gpointer data,
                   GError **error)
{
  g_autoptr (NewsRows) rows = news_db_query (store,
                                             "SELECT change, at, item, state, event, copies, tags"
                                             " FROM history WHERE change > ?1 ORDER BY change",
                                             after);
  while (news_rows_next (rows))
    {
      gsize size;
      const void *packed = news_rows_blob (rows, 6, &size);
      g_autoptr (GArray) tags = news_tags_unpack (packed, size);
      NewsChange change = { news_rows_number (rows, 0),  news_rows_number (rows, 1),
                            news_rows_number (rows, 2),  news_rows_number (rows, 3),
                            news_rows_number (rows, 4),  news_rows_number (rows, 5),
                            (const gint64 *) tags->data, tags->len };
      if (!func (&change, data))
        break;
    }
  return news_db_ok (store, error);
}
