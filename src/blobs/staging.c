/* The slow half of storing a blob, done outside the write lock. */

#include "base/files.h"
#include "blobs/blob-rows.h"
#include "blobs/copy.h"
#include "db/compress.h"

#include <nettle/sha2.h>
#include <stdio.h>
#include <unistd.h>

static void
stage_small (NewsPart *part, const void *data, gsize size)
{
  struct sha256_ctx digest;
  sha256_init (&digest);
  sha256_update (&digest, size, data);
  sha256_digest (&digest, NEWS_HASH_SIZE, part->hash);
  part->size = size;
  part->compressed = news_compress (data, size);
  part->is_staged = TRUE;
}

static char *
new_staged_path (const char *scratch, const char *stem)
{
  static gint serial;
  return g_strdup_printf ("%s/%s.%d", scratch, stem, g_atomic_int_add (&serial, 1));
}

/* Syncs the file at @path and names it after the part's hash. */
static gboolean
adopt (NewsPart *part, const char *path, const char *scratch, GError **error)
{
  g_autofree char *hash = news_hash_text (part->hash);
  g_autofree char *staged = new_staged_path (scratch, hash);
  if (!news_sync_path (path, error))
    return FALSE;
  if (rename (path, staged) != 0)
    return news_fail_errno (error, "Cannot move %s", path);
  news_text_replace (&part->path, g_steal_pointer (&staged));
  return TRUE;
}

gboolean
news_part_stage_blob (NewsStore *store, NewsPart *part, NewsBlob *blob, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return FALSE;
  gboolean is_ours = part->path != NULL && g_str_has_prefix (part->path, scratch);
  part->size = news_blob_size (blob);
  if (part->size <= NEWS_INLINE_LIMIT)
    {
      g_autofree char *data = g_malloc (part->size);
      if (news_blob_read (blob, data, part->size, 0, error) < 0)
        return FALSE;
      stage_small (part, data, part->size);
      if (is_ours)
        unlink (part->path);
      g_clear_pointer (&part->path, g_free);
      return TRUE;
    }

  /* A link to a user's file would let a later write to it change the blob. */
  g_autofree char *copy = is_ours ? NULL : new_staged_path (scratch, "copy");
  part->is_staged = news_blob_copy (blob, copy, 0600, part->hash, error)
                    && adopt (part, copy ?: part->path, scratch, error);
  if (!part->is_staged && copy != NULL)
    unlink (copy);
  return part->is_staged;
}

/* From the part's file, or else from @original. */
static gboolean
stage_part (NewsStore *store, NewsPart *part, GBytes *original, GError **error)
{
  if (part->path == NULL && g_bytes_get_size (original) <= NEWS_INLINE_LIMIT)
    {
      stage_small (part, g_bytes_get_data (original, NULL), g_bytes_get_size (original));
      return TRUE;
    }
  g_autoptr (NewsBlob) blob = part->path != NULL ? news_blob_open_file (part->path, error)
                                                 : news_blob_new_from_bytes (original);
  return blob != NULL && news_part_stage_blob (store, part, blob, error);
}

static void
share_staging (NewsPart *part, const NewsPart *staged)
{
  news_text_replace (&part->path, g_strdup (staged->path));
  part->is_staged = TRUE;
  part->size = staged->size;
  memcpy (part->hash, staged->hash, NEWS_HASH_SIZE);
  part->compressed = staged->compressed != NULL ? g_bytes_ref (staged->compressed) : NULL;
}

gboolean
news_blobs_share_original (NewsRecord *record, const NewsRecord *staged, GError **error)
{
  const NewsPart *twin = news_record_find_part (staged, "original");
  NewsPart *part =
      news_record_find_part (record, "original") ?: news_record_add_part (record, "original", NULL);
  share_staging (part, twin);
  part->is_repeat = TRUE;
  if (twin->upload != NULL)
    news_part_set_upload (part, twin->upload);
  if (twin->path == NULL)
    return TRUE;
  /* Each record removes its own staged file. */
  g_autofree char *scratch = g_path_get_dirname (twin->path), *hash = news_hash_text (twin->hash);
  news_text_replace (&part->path, new_staged_path (scratch, hash));
  return link (twin->path, part->path) == 0
         || news_fail_errno (error, "Cannot store %s", part->path);
}

gboolean
news_part_upload (NewsStore *store, NewsPart *part, NewsBlob *blob, GError **error)
{
  g_autoptr (NewsUploadBatch) batch = news_upload_batch_open (store, error);
  if (batch == NULL)
    return FALSE;
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PATIENT);
  g_autofree char *url = news_upload_batch_new_url (batch);
  g_autoptr (NewsUpload) upload = news_upload_new (url, batch);
  if (!news_upload_send (upload, s3, blob, error))
    return FALSE;
  news_part_set_upload (part, upload);
  return TRUE;
}

/* A request for each short article would cost more than all else that is done to it, and pages show
 * thumbnails by the dozen. */
static gboolean
belongs_on_s3 (const NewsRecord *record, const NewsPart *part)
{
  return part->size > NEWS_INLINE_LIMIT
         || (record->type != NEWS_TYPE_TEXT && !g_str_equal (part->name, "thumbnail.jpg"));
}

static NewsBlob *
open_staged (const NewsPart *part, GError **error)
{
  if (part->compressed == NULL)
    return news_blob_open_file (part->path, error);
  g_autoptr (GBytes) bytes = news_decompress (g_bytes_get_data (part->compressed, NULL),
                                              g_bytes_get_size (part->compressed), error);
  return bytes != NULL ? news_blob_new_from_bytes (bytes) : NULL;
}

gboolean
news_part_send (NewsStore *store, NewsPart *part, GError **error)
{
  g_autoptr (NewsBlob) blob = open_staged (part, error);
  return blob != NULL && news_part_upload (store, part, blob, error);
}

/* A blob that the store has is not sent again, unless it is an original whose object is damaged.
 * Should it be purged before the commit, the staged file takes its place. */
static gboolean
send_if_lacking (NewsStore *store, NewsPart *part, GError **error)
{
  gint64 blob = news_blob_find (store, part->hash);
  g_autoptr (GError) fault = NULL;
  if (blob != 0
      && (!g_str_equal (part->name, "original") || !news_blob_is_on_s3 (store, blob)
          || news_blob_verify (store, blob, NULL, &fault)))
    return TRUE;
  return fault == NULL || news_error_is_damage (fault)
             ? news_part_send (store, part, error)
             : news_fail (error, fault->code, "%s", fault->message);
}

static gboolean
upload_parts (NewsStore *store, NewsRecord *record, GError **error)
{
  for (guint i = 0; i < record->parts->len; i++)
    {
      NewsPart *part = record->parts->pdata[i];
      if (part->upload == NULL && !part->is_repeat && belongs_on_s3 (record, part)
          && news_store_uses_s3 (store) && !send_if_lacking (store, part, error))
        return FALSE;
      for (guint j = 0; part->upload != NULL && j < record->parts->len; j++)
        {
          NewsPart *twin = record->parts->pdata[j];
          if (twin->upload == NULL && memcmp (twin->hash, part->hash, NEWS_HASH_SIZE) == 0)
            news_part_set_upload (twin, part->upload);
        }
    }
  return TRUE;
}

gboolean
news_blobs_stage (NewsStore *store, NewsRecord *record, GError **error)
{
  if (news_record_find_part (record, "original") == NULL)
    news_record_add_part (record, "original", NULL);

  for (guint i = 0; i < record->parts->len; i++)
    {
      NewsPart *part = record->parts->pdata[i];
      if (part->is_staged)
        continue;
      if (part->path == NULL && record->original == NULL)
        return news_fail (error, NEWS_ERROR_FAILED, "%s has no original", record->name);
      g_autofree char *path = g_strdup (part->path);
      if (!stage_part (store, part, record->original, error))
        return FALSE;
      for (guint later = i + 1; path != NULL && later < record->parts->len; later++)
        if (g_strcmp0 (((NewsPart *) record->parts->pdata[later])->path, path) == 0)
          share_staging (record->parts->pdata[later], part);
    }
  /* No writer waits for the network: what is staged under the lock stays here until a move. */
  return sqlite3_txn_state (news_db_connection (store), NULL) == SQLITE_TXN_WRITE
         || upload_parts (store, record, error);
}

void
news_blobs_discard (const NewsRecord *record)
{
  for (guint i = 0; record->parts != NULL && i < record->parts->len; i++)
    {
      const NewsPart *part = record->parts->pdata[i];
      if (part->is_staged && part->path != NULL)
        unlink (part->path);
    }
}
