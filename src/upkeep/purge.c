#include "upkeep/purge.h"

#include "base/files.h"
#include "blobs/blob-rows.h"
#include "blobs/object-sweep.h"
#include "catalogue/derive.h"
#include "catalogue/versions.h"
#include "db/db.h"
#include "db/replication.h"
#include "db/wal.h"
#include "index/indexes.h"

#define PATIENCE G_TIME_SPAN_MINUTE
#define UPLOAD_PATIENCE (5 * G_TIME_SPAN_MINUTE)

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
  gint64 event = news_item_event (store, item);
  news_derive_removal (store, item);
  remove_versions (store, item);
  news_db_run (store,
               "UPDATE events SET name = '', named = 0 WHERE event = ?1"
               " AND NOT EXISTS (SELECT 1 FROM items WHERE event = ?1)",
               event);
  return news_db_ok (store, error);
}

gboolean
news_purge_unused (NewsStore *store, GError **error)
{
  if (!news_blobs_remove_doomed (store, error) || !news_store_begin (store, error))
    return FALSE;
  news_indexes_tidy (store);
  news_db_run (store, "PRAGMA incremental_vacuum");
  return news_store_commit (store, error);
}

gboolean
news_purge_finish (NewsStore *store, GError **error)
{
  if (!news_purge_unused (store, error))
    return FALSE;
  /* A promotion leaves the standby's last copy behind for the readers of that moment. */
  g_autofree char *standby = g_build_filename (news_store_dir (store), NEWS_STANDBY_FOLDER, NULL);
  if (!news_remove_tree (standby, error) || !news_store_scrub (store, PATIENCE, error))
    {
      g_prefix_error (error, "The items are purged, but their text is on disk until you purge "
                             "again: ");
      return FALSE;
    }
  if (!news_replication_wait (news_store_dir (store), UPLOAD_PATIENCE, error))
    {
      g_prefix_error (error, "The items are purged here, but not yet from the replica and S3: ");
      return FALSE;
    }
  if (news_objects_sweep (store, NEWS_S3_PROMPT, error))
    return TRUE;
  g_prefix_error (error, "The items are purged, but not yet their objects on S3, which a mount, a "
                         "server or `newsfs blobs sweep` will remove: ");
  return FALSE;
}
