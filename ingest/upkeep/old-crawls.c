#include "ingest/upkeep/old-crawls.h"

#include "catalogue/holds.h"
#include "db/db.h"

gboolean
news_trash_crawler_records (NewsStore *store, NewsProgressFunc progress G_GNUC_UNUSED,
                            GError **error)
{
  /* A record was named by its number in the archive. */
  g_autoptr (GArray) items =
      news_db_numbers (store, "SELECT DISTINCT item FROM versions WHERE ref GLOB '[0-9]*.txt'");
  if (!news_store_begin (store, error))
    return FALSE;
  for (guint i = 0; i < items->len; i++)
    {
      NewsHold hold = { g_array_index (items, gint64, i), NEWS_STATE_TRASHED,
                        .reason = "a crawler's own record" };
      g_autoptr (NewsRecord) record = news_item_load_record (store, hold.item, NULL);
      if (record != NULL && g_str_has_prefix (record->url ?: "", "metadata://"))
        news_hold_put (store, &hold);
    }
  return news_store_commit (store, error);
}
