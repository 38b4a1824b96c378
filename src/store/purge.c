#include "store/purge.h"

#include "store/blob-rows.h"
#include "store/db.h"
#include "store/derive.h"
#include "store/tag-sets.h"
#include "store/versions.h"

#define SPELL_MILLISECONDS 250
#define PATIENCE G_TIME_SPAN_MINUTE

static void
remove_versions (NewsStore *store, gint64 item)
{
  g_autoptr (GArray) blobs = news_db_numbers (
      store,
      "SELECT original FROM versions WHERE item = ?1"
      " UNION SELECT blob FROM versions JOIN renditions USING (version) WHERE item = ?1",
      item);
  static const char *const steps[] = {
    "REPLACE INTO purged SELECT hash FROM versions JOIN blobs ON blob = original WHERE item = ?1",
    "DELETE FROM renditions WHERE version IN (SELECT version FROM versions WHERE item = ?1)",
    "DELETE FROM records WHERE version IN (SELECT version FROM versions WHERE item = ?1)",
    "DELETE FROM versions WHERE item = ?1",
    "DELETE FROM corrections WHERE item = ?1",
    "DELETE FROM corrected_records WHERE item = ?1",
    "DELETE FROM holds WHERE item = ?1",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    news_db_run (store, steps[i], item);
  for (guint i = 0; i < blobs->len; i++)
    news_blob_release (store, g_array_index (blobs, gint64, i));
}

gboolean
news_item_purge (NewsStore *store, gint64 item, GError **error)
{
  if (!news_item_unindex (store, item, error))
    return FALSE;
  gint64 event = news_db_number (store, "SELECT event FROM items WHERE item = ?1", item);
  news_derive_removal (store, item);
  remove_versions (store, item);
  news_db_run (store,
               "UPDATE events SET name = '', named = 0 WHERE event = ?1"
               " AND NOT EXISTS (SELECT 1 FROM items WHERE event = ?1)",
               event);
  return news_db_ok (store, error);
}

static NewsSet *
tags_of_hidden_items (NewsStore *store)
{
  NewsSet *used = roaring_bitmap_create ();
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT tags FROM items WHERE state != 0");
  while (news_rows_next (rows))
    {
      gsize size;
      const void *packed = news_rows_blob (rows, 0, &size);
      g_autoptr (GArray) tags = news_tags_unpack (packed, size);
      for (guint i = 0; i < tags->len; i++)
        roaring_bitmap_add (used, g_array_index (tags, gint64, i));
    }
  return used;
}

/* A person's name, or an event's, is part of the text that was purged. */
static void
remove_unused_names (NewsStore *store)
{
  g_autoptr (NewsSet) used = tags_of_hidden_items (store);
  g_autoptr (GArray) empty = news_db_numbers (
      store, "SELECT tag FROM tags WHERE items = 0 AND facet = ?1", NEWS_FACET_PERSON);
  for (guint i = 0; i < empty->len; i++)
    if (!roaring_bitmap_contains (used, g_array_index (empty, gint64, i)))
      news_tag_delete (store, g_array_index (empty, gint64, i));
  news_db_run (store, "DELETE FROM spellings WHERE tag NOT IN (SELECT tag FROM tags)");
  news_db_run (store,
               "DELETE FROM event_keys"
               " WHERE NOT EXISTS (SELECT 1 FROM items WHERE event = event_keys.event)"
               " AND (SELECT merged_into FROM events WHERE event = event_keys.event) IS NULL");
}

/* Until this, the old pages are in the log or the catalogue. A checkpoint keeps writers out while
 * it waits for readers, so it waits in short spells. That it gave up, or met another checkpoint, is
 * told by its row and is no error. */
static gboolean
empty_log (NewsStore *store, GError **error)
{
  int usual = news_db_number (store, "PRAGMA busy_timeout");
  sqlite3_busy_timeout (news_db_connection (store), SPELL_MILLISECONDS);
  gboolean is_busy;
  for (gint64 deadline = g_get_monotonic_time () + PATIENCE;
       (is_busy = news_db_number (store, "PRAGMA wal_checkpoint(TRUNCATE)"))
       && g_get_monotonic_time () < deadline;)
    g_usleep (SPELL_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
  sqlite3_busy_timeout (news_db_connection (store), usual);
  return news_db_ok (store, error)
         && (!is_busy
             || news_fail (error, NEWS_ERROR_UNAVAILABLE,
                           "The items are purged, but their text is still on disk for a backup or "
                           "a search that began earlier; purge again when that has ended"));
}

gboolean
news_purge_finish (NewsStore *store, GError **error)
{
  if (!news_blobs_remove_doomed (store, error) || !news_store_begin (store, error))
    return FALSE;
  remove_unused_names (store);
  news_db_run (store, "PRAGMA incremental_vacuum");
  if (!news_store_commit (store, error) || !empty_log (store, error))
    return FALSE;
  if (news_objects_sweep (store, NEWS_S3_PROMPT, error))
    return TRUE;
  g_prefix_error (error, "The items are purged, but not yet their objects on S3, which a mount, a "
                         "server or `newsfs blobs sweep` will remove: ");
  return FALSE;
}
