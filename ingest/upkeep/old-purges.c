#include "ingest/upkeep/old-purges.h"

#include "blobs/blob-rows.h"
#include "blobs/hash.h"
#include "catalogue/enclosures.h"
#include "db/db.h"
#include "ingest/pipeline/pipeline.h"

typedef struct
{
  NewsStore *store;
  gint64 version;
  guint n_records;
  gboolean holds_purged;
  GPtrArray *purged_ids;
  GError *error;
} Container;

/* A large attachment does not bring its bytes along, and is known by its name. */
static gboolean
was_purged (const Container *container, const NewsRecord *record)
{
  if (record->original == NULL)
    return !news_db_number (container->store,
                            "SELECT 1 FROM versions v CROSS JOIN blobs b ON b.blob = v.original"
                            " CROSS JOIN enclosures e ON e.container = b.hash"
                            " CROSS JOIN versions w ON w.version = e.version"
                            " WHERE v.version = ?1 AND w.ref = ?2",
                            container->version, news_record_ref (record));
  g_autofree char *hash = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, record->original);
  guint8 bytes[NEWS_HASH_SIZE];
  news_hash_parse (hash, bytes);
  return news_blob_find (container->store, bytes) == 0
         && news_db_number (container->store, "SELECT 1 FROM purged WHERE hash = ?1",
                            news_arg_blob (bytes, NEWS_HASH_SIZE));
}

/* The first story is the container's own. */
static void
on_record (gpointer data, NewsRecord *record, const NewsReceipt *receipt G_GNUC_UNUSED)
{
  Container *container = data;
  if (container->n_records++ > 0 && record->role == NEWS_ROLE_ITEM
      && was_purged (container, record))
    {
      container->holds_purged = TRUE;
      news_texts_add (&container->purged_ids, record->id);
    }
}

static void
on_done (gpointer data, const NewsResult *result)
{
  if (result->error != NULL && result->is_transient)
    ((Container *) data)->error = g_error_copy (result->error);
}

/* An original that cannot be read is left for `check` to report. */
static gboolean
look_inside (NewsStore *store, NewsPipeline *pipeline, gint64 version, GError **error)
{
  static const NewsCallbacks callbacks = { .record = on_record, .done = on_done };
  g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
  g_autoptr (GBytes) bytes = record != NULL ? news_original_read (store, version, G_MAXSIZE) : NULL;
  if (bytes == NULL)
    return TRUE;
  Container container = { store, version };
  news_pipeline_submit (pipeline, &(NewsSubmission){ .bytes = bytes,
                                                     .name = record->name,
                                                     .format = record->format,
                                                     .accept_incomplete = TRUE,
                                                     .callbacks = &callbacks,
                                                     .data = &container });
  news_pipeline_finish (pipeline);
  g_autoptr (GPtrArray) ids = container.purged_ids;
  if (container.error != NULL)
    {
      g_propagate_error (error, container.error);
      return FALSE;
    }
  if (!container.holds_purged)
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
      if (progress != NULL)
        progress (i + 1, versions->len, "originals");
    }
  return pipeline != NULL;
}
