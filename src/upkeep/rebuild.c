#include "upkeep/rebuild.h"

#include "catalogue/records.h"

gint64
news_item_last_change (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT max(change) FROM history WHERE item = ?1", item);
}

gboolean
news_version_is_recorded_as (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT record FROM records WHERE version = ?1", version);
  if (!news_rows_next (rows))
    return FALSE;
  g_autoptr (GBytes) stored = news_record_decode (store, rows, version, NULL);
  GString *packed = g_string_sized_new (8192);
  news_record_pack (record, NEWS_PACK_RECORD, packed);
  g_autoptr (GBytes) wanted = g_string_free_to_bytes (packed);
  return stored != NULL && g_bytes_equal (stored, wanted);
}

GPtrArray *
news_tag_keys (NewsStore *store, NewsFacet facet)
{
  GPtrArray *keys = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT key FROM tags WHERE facet = ?1 ORDER BY tag", facet);
  while (news_rows_next (rows))
    g_ptr_array_add (keys, g_strdup (news_rows_text (rows, 0)));
  return keys;
}
