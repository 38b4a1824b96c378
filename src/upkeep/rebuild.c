#include "upkeep/rebuild.h"

#include "catalogue/derive.h"
#include "catalogue/tag-sets.h"
#include "db/compress.h"
#include "db/db.h"
#include "index/words/index.h"

#define EVENTS_IN_BATCH 4096

gboolean
news_rebuild_begin (NewsStore *store, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (NewsSet) indexed = news_index_verify (store, &fault);
  if (!news_store_begin (store, error))
    return FALSE;
  news_tag_sets_rebuild (store);
  /* A damaged index answers with errors, and fails every change to an item that is in it. */
  return news_store_finish (
      store, indexed != NULL ? news_index_retire (store, error) : news_index_clear (store, error),
      error);
}

gboolean
news_rebuild_finish (NewsStore *store, GError **error)
{
  for (gboolean has_more = TRUE; has_more;)
    if (!news_store_begin (store, error)
        || !news_store_finish (store, news_index_drop_retired (store, &has_more, error), error))
      return FALSE;

  gint64 last = news_db_number (store, "SELECT max(event) FROM events");
  for (gint64 first = 1; first <= last; first += EVENTS_IN_BATCH)
    {
      if (!news_store_begin (store, error))
        return FALSE;
      for (gint64 event = first; event < first + EVENTS_IN_BATCH && event <= last; event++)
        news_derive_event_afresh (store, event);
      if (!news_store_commit (store, error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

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
  gsize size;
  const void *data = news_rows_blob (rows, 0, &size);
  g_autoptr (GBytes) stored = news_decompress (data, size, NULL);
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
