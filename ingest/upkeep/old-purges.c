#include "ingest/upkeep/passes.h"

#include "blobs/blob-rows.h"
#include "blobs/hash.h"
#include "catalogue/enclosures.h"
#include "db/db.h"
#include "ingest/pipeline/pipeline.h"

/* A large attachment does not bring its bytes along, and is known by its name. */
static gboolean
was_purged (NewsStore *store, gint64 container, const NewsRecord *record)
{
  if (record->original == NULL)
    return !news_db_number (store,
                            "SELECT 1 FROM versions v CROSS JOIN blobs b ON b.blob = v.original"
                            " CROSS JOIN enclosures e ON e.container = b.hash"
                            " CROSS JOIN versions w ON w.version = e.version"
                            " WHERE v.version = ?1 AND w.ref = ?2",
                            container, news_record_ref (record));
  g_autofree char *hash = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, record->original);
  guint8 bytes[NEWS_HASH_SIZE];
  news_hash_parse (hash, bytes);
  return news_blob_find (store, bytes) == 0
         && news_db_number (store, "SELECT 1 FROM purged WHERE hash = ?1",
                            news_arg_blob (bytes, NEWS_HASH_SIZE));
}

/* An original that cannot be read is left for `check` to report. */
static gboolean
look_inside (NewsStore *store, NewsPipeline *pipeline, gint64 version, GError **error)
{
  g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
  g_autoptr (GBytes) bytes = record != NULL ? news_original_read (store, version, G_MAXSIZE) : NULL;
  if (bytes == NULL)
    return TRUE;
  gboolean is_transient, holds_purged = FALSE;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GPtrArray) ids = NULL;
  g_autoptr (GPtrArray) records = news_pipeline_read (pipeline,
                                                      (NewsSubmission){ .bytes = bytes,
                                                                        .name = record->name,
                                                                        .format = record->format,
                                                                        .accept_incomplete = TRUE },
                                                      &is_transient, &cause);
  if (is_transient)
    return news_fail (error, cause->code, "%s", cause->message);
  /* The first record is the container's own. */
  for (guint i = 1; i < records->len; i++)
    {
      const NewsRecord *part = records->pdata[i];
      if (part->role != NEWS_ROLE_ITEM || !was_purged (store, version, part))
        continue;
      holds_purged = TRUE;
      news_texts_add (&ids, part->id);
    }
  if (!holds_purged)
    return TRUE;
  if (!news_store_begin (store, error))
    return FALSE;
  for (guint i = 0; ids != NULL && i < ids->len; i++)
    news_enclosures_purge_id (store, ids->pdata[i]);
  news_original_replace (store, version);
  return news_store_commit (store, error);
}

gboolean
news_complete_old_purges (NewsStore *store, NewsProgressFunc progress, GError **error)
{
  g_autoptr (GArray) versions = news_db_numbers (
      store,
      "SELECT v.version FROM versions v CROSS JOIN blobs b ON b.blob = v.original"
      " WHERE EXISTS (SELECT 1 FROM purged) AND b.hash IN (SELECT container FROM enclosures)");
  if (versions->len == 0)
    return news_db_ok (store, error);
  g_autoptr (NewsPipeline) pipeline =
      news_pipeline_new (news_store_dir (store), NEWS_PIPELINE_DESCRIBE, error);
  for (guint i = 0; pipeline != NULL && i < versions->len; i++)
    {
      if (!look_inside (store, pipeline, g_array_index (versions, gint64, i), error))
        return FALSE;
      progress (i + 1, versions->len, "originals");
    }
  return pipeline != NULL;
}
