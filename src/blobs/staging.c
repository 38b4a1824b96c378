/* The slow half of storing a blob, done outside the write lock. */

#include "base/files.h"
#include "blobs/blob-rows.h"
#include "db/compress.h"

#include <fcntl.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_SIZE (1024 * 1024)

static void
hash_bytes (NewsPart *part, const void *data, gsize size)
{
  struct sha256_ctx digest;
  sha256_init (&digest);
  sha256_update (&digest, size, data);
  sha256_digest (&digest, NEWS_HASH_SIZE, part->hash);
  part->size = size;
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

/* Hashes what @fd holds, and writes it to @copy_fd unless that is -1. */
static gboolean
hash_stream (NewsPart *part, int fd, int copy_fd, GError **error)
{
  g_autofree guint8 *chunk = g_malloc (CHUNK_SIZE);
  struct sha256_ctx digest;
  sha256_init (&digest);
  part->size = 0;
  for (gssize got; (got = TEMP_FAILURE_RETRY (read (fd, chunk, CHUNK_SIZE))) != 0;
       part->size += got)
    {
      if (got < 0)
        return news_fail_errno (error, "Cannot read %s", part->path);
      sha256_update (&digest, got, chunk);
      if (copy_fd >= 0 && !news_write_all (copy_fd, chunk, got))
        return news_fail_errno (error, "Cannot store %s", part->path);
    }
  sha256_digest (&digest, NEWS_HASH_SIZE, part->hash);
  return TRUE;
}

/* Writes @bytes, or else what @fd holds, to a staged file. A link to a user's file would let a
 * later write to it change the blob. */
static gboolean
stage_copy (NewsPart *part, GBytes *bytes, int fd, const char *scratch, GError **error)
{
  g_autofree char *path = new_staged_path (scratch, "copy");
  int copy_fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (copy_fd < 0)
    return news_fail_errno (error, "Cannot write %s", path);
  gboolean copied = bytes == NULL
                        ? hash_stream (part, fd, copy_fd, error)
                        : news_write_all (copy_fd, g_bytes_get_data (bytes, NULL), part->size)
                              || news_fail_errno (error, "Cannot write %s", path);
  close (copy_fd);
  if (copied && adopt (part, path, scratch, error))
    return TRUE;
  unlink (path);
  return FALSE;
}

static gboolean
stage_bytes (NewsStore *store, NewsPart *part, GBytes *bytes, GError **error)
{
  gsize size;
  const void *data = g_bytes_get_data (bytes, &size);
  hash_bytes (part, data, size);
  if (size <= NEWS_INLINE_LIMIT)
    {
      part->compressed = news_compress (data, size);
      return TRUE;
    }
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  return scratch != NULL && stage_copy (part, bytes, -1, scratch, error);
}

static gboolean
stage_small_file (NewsStore *store, NewsPart *part, int fd, gsize size, GError **error)
{
  void *data = g_malloc (size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  if (TEMP_FAILURE_RETRY (read (fd, data, size)) != (gssize) size)
    return news_fail (error, NEWS_ERROR_STORAGE, "Cannot read all of %s", part->path);
  return stage_bytes (store, part, bytes, error);
}

static gboolean
stage_open_file (NewsStore *store, NewsPart *part, int fd, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return FALSE;
  struct stat status;
  if (fstat (fd, &status) != 0)
    return news_fail_errno (error, "Cannot read %s", part->path);
  gboolean is_ours = g_str_has_prefix (part->path, scratch);

  if (status.st_size > NEWS_INLINE_LIMIT)
    return is_ours ? hash_stream (part, fd, -1, error) && adopt (part, part->path, scratch, error)
                   : stage_copy (part, NULL, fd, scratch, error);
  if (!stage_small_file (store, part, fd, status.st_size, error))
    return FALSE;
  if (is_ours)
    unlink (part->path);
  g_clear_pointer (&part->path, g_free);
  return TRUE;
}

static gboolean
stage_file (NewsStore *store, NewsPart *part, GError **error)
{
  int fd = open (part->path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return news_fail_errno (error, "Cannot open %s", part->path);
  gboolean staged = stage_open_file (store, part, fd, error);
  close (fd);
  return staged;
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
  if (twin->upload != NULL)
    news_part_set_upload (part, twin->upload);
  if (twin->path == NULL)
    return TRUE;
  /* Each story removes its own staged file. */
  g_autofree char *scratch = g_path_get_dirname (twin->path), *hash = news_hash_text (twin->hash);
  news_text_replace (&part->path, new_staged_path (scratch, hash));
  return link (twin->path, part->path) == 0
         || news_fail_errno (error, "Cannot store %s", part->path);
}

static gboolean
save_blob (NewsBlob *blob, const char *path, GError **error)
{
  int fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return news_fail_errno (error, "Cannot write %s", path);
  g_autofree guint8 *chunk = g_malloc (CHUNK_SIZE);
  gssize got;
  for (guint64 offset = 0; (got = news_blob_read (blob, chunk, CHUNK_SIZE, offset, error)) > 0;
       offset += got)
    if (!news_write_all (fd, chunk, got) && !news_fail_errno (error, "Cannot write %s", path))
      break;
  close (fd);
  return got == 0;
}

gboolean
news_part_stage_blob (NewsStore *store, NewsPart *part, NewsBlob *blob, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return FALSE;
  news_text_replace (&part->path, new_staged_path (scratch, "copy"));
  part->is_staged = save_blob (blob, part->path, error) && stage_file (store, part, error);
  if (!part->is_staged)
    unlink (part->path);
  return part->is_staged;
}

gboolean
news_part_upload (NewsStore *store, NewsPart *part, NewsBlob *blob, GError **error)
{
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PATIENT);
  g_autoptr (NewsUploadBatch) upload_batch = news_upload_batch_open (store, error);
  g_autoptr (NewsUpload) upload =
      upload_batch != NULL ? news_upload_to_upload_batch (upload_batch, s3, blob, error) : NULL;
  if (upload != NULL)
    news_part_set_upload (part, upload);
  return upload != NULL;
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
          || news_blob_verify (store, blob, &fault)))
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
      if (part->upload == NULL && belongs_on_s3 (record, part) && news_store_uses_s3 (store)
          && !send_if_lacking (store, part, error))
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
      part->is_staged = path != NULL ? stage_file (store, part, error)
                                     : stage_bytes (store, part, record->original, error);
      if (!part->is_staged)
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
