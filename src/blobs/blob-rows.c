/* A blob's file is linked into blobs/ and synced before the commit of its row. Until then the
 * staged file, named after the hash, lets a later process find the link if the commit never came.
 */

#include "blobs/blob-rows.h"

#include "base/files.h"
#include "blobs/block-cache.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct
{
  GHashTable *folders_to_sync;
  GPtrArray *staged_files;
  GPtrArray *upload_batches; /* one entry for each upload that has been given a row */
} Batch;

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  Batch *batch = g_new (Batch, 1);
  *batch = (Batch){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                    g_ptr_array_new_with_free_func (g_free),
                    g_ptr_array_new_with_free_func ((GDestroyNotify) news_upload_batch_unref) };
  return batch;
}

static void
sync_folders (NewsStore *store, gpointer state)
{
  GHashTableIter folders;
  g_hash_table_iter_init (&folders, ((Batch *) state)->folders_to_sync);
  for (gpointer folder; g_hash_table_iter_next (&folders, &folder, NULL);)
    {
      GError *error = NULL;
      if (!news_sync_path (folder, &error))
        news_db_fault (store, error);
    }
}

static void
clear (gpointer state)
{
  g_hash_table_remove_all (((Batch *) state)->folders_to_sync);
  g_ptr_array_set_size (((Batch *) state)->staged_files, 0);
  g_ptr_array_set_size (((Batch *) state)->upload_batches, 0);
}

static void
end_staging (NewsStore *store G_GNUC_UNUSED, gpointer state)
{
  Batch *batch = state;
  for (guint i = 0; i < batch->staged_files->len; i++)
    unlink (batch->staged_files->pdata[i]);
  for (guint i = 0; i < batch->upload_batches->len; i++)
    news_upload_batch_note_kept (batch->upload_batches->pdata[i]);
  clear (batch);
}

static void
free_batch (gpointer state)
{
  g_hash_table_unref (((Batch *) state)->folders_to_sync);
  g_ptr_array_unref (((Batch *) state)->staged_files);
  g_ptr_array_unref (((Batch *) state)->upload_batches);
  g_free (state);
}

static const NewsModule module = { create, sync_folders, end_staging, clear, free_batch };

char *
news_blob_path (NewsStore *store, const guint8 *hash)
{
  g_autofree char *text = news_hash_text (hash);
  return g_strdup_printf ("%s/blobs/%.2s/%s", news_store_dir (store), text, text);
}

void
news_rows_hash (NewsRows *rows, int column, guint8 *hash)
{
  gsize size;
  const void *stored = news_rows_blob (rows, column, &size);
  memset (hash, 0, NEWS_HASH_SIZE);
  if (size == NEWS_HASH_SIZE)
    memcpy (hash, stored, size);
}

static gint32
short_hash (const guint8 *hash)
{
  gint32 head;
  memcpy (&head, hash, sizeof head);
  return GINT32_FROM_LE (head);
}

gint64
news_blob_find (NewsStore *store, const guint8 *hash)
{
  return news_db_number (store, "SELECT blob FROM blobs WHERE short_hash = ?1 AND hash = ?2",
                         short_hash (hash), news_arg_blob (hash, NEWS_HASH_SIZE));
}

gint64
news_blob_of_part (NewsStore *store, gint64 version, const char *name)
{
  return news_db_number (store,
                         "SELECT original FROM versions WHERE version = ?1 AND ?2 = 'original'"
                         " UNION ALL SELECT blob FROM renditions WHERE version = ?1 AND name = ?2",
                         version, name);
}

gboolean
news_blob_is_on_s3 (NewsStore *store, gint64 blob)
{
  return news_db_number (store, "SELECT 1 FROM objects WHERE blob = ?1", blob);
}

/* Takes the place of a damaged file, or of one that a failed batch left, in one step. */
static void
link_into_place (NewsStore *store, const NewsPart *part)
{
  Batch *batch = news_db_module (store, &module);
  g_autofree char *path = news_blob_path (store, part->hash);
  char *folder = g_path_get_dirname (path);
  if (access (folder, F_OK) != 0)
    {
      g_mkdir_with_parents (folder, 0700);
      g_hash_table_add (batch->folders_to_sync, g_path_get_dirname (folder));
      g_hash_table_add (batch->folders_to_sync, g_strdup (news_store_dir (store)));
    }
  g_hash_table_add (batch->folders_to_sync, folder);

  if (link (part->path, path) == 0)
    return;
  g_autofree char *spare = g_strconcat (part->path, ".spare", NULL);
  GError *error = NULL;
  if ((errno != EEXIST || link (part->path, spare) != 0 || rename (spare, path) != 0)
      && !news_fail_errno (&error, "Cannot store %s", path))
    news_db_fault (store, error);
  unlink (spare);
}

static NewsBlobLocation
location_of (const NewsPart *part)
{
  if (part->upload != NULL)
    return NEWS_BLOB_ON_S3;
  return part->compressed != NULL ? NEWS_BLOB_IN_CATALOGUE : NEWS_BLOB_ON_DISK;
}

static NewsArg
data_of (const NewsPart *part)
{
  if (location_of (part) != NEWS_BLOB_IN_CATALOGUE)
    return news_arg_blob (NULL, 0);
  return news_arg_blob (g_bytes_get_data (part->compressed, NULL),
                        g_bytes_get_size (part->compressed));
}

/* Does what the part needs beside its row. */
static void
place (NewsStore *store, gint64 blob, const NewsPart *part)
{
  if (location_of (part) == NEWS_BLOB_IN_CATALOGUE || news_db_has_fault (store))
    return;
  Batch *batch = news_db_module (store, &module);
  const NewsUpload *upload = part->upload;
  if (upload == NULL)
    {
      link_into_place (store, part);
      return;
    }
  news_db_run (store, "INSERT INTO objects VALUES (?1, ?2, ?3, ?4)", blob, upload->url,
               upload->size,
               news_arg_blob (upload->sums->data ?: (const guint8 *) "", upload->sums->len));
  g_ptr_array_add (batch->upload_batches, news_upload_batch_ref (upload->upload_batch));
}

gint64
news_blob_keep (NewsStore *store, const NewsPart *part)
{
  gint64 blob = news_blob_find (store, part->hash);
  if (blob != 0 || news_db_has_fault (store))
    return blob;
  blob = news_db_insert (
      store, "INSERT INTO blobs (hash, short_hash, size, location, data) VALUES (?, ?, ?, ?, ?)",
      news_arg_blob (part->hash, NEWS_HASH_SIZE), short_hash (part->hash), part->size,
      location_of (part), data_of (part));
  place (store, blob, part);
  return blob;
}

static void
vacate (NewsStore *store, gint64 blob)
{
  news_db_run (store,
               "REPLACE INTO doomed_blobs SELECT hash, location FROM blobs"
               " WHERE blob = ?1 AND location != ?2",
               blob, NEWS_BLOB_IN_CATALOGUE);
  news_db_run (store, "REPLACE INTO doomed_objects SELECT url FROM objects WHERE blob = ?1", blob);
  news_db_run (store, "DELETE FROM objects WHERE blob = ?1", blob);
}

void
news_blob_relocate (NewsStore *store, const NewsPart *part)
{
  gint64 blob = news_blob_find (store, part->hash);
  if (blob == 0)
    return;
  vacate (store, blob);
  news_db_run (store, "UPDATE blobs SET location = ?2, data = ?3 WHERE blob = ?1", blob,
               location_of (part), data_of (part));
  place (store, blob, part);
}

/* A file that is dropped again leaves the inbox, and may be the last sound copy of its blob. */
static void
renew (NewsStore *store, const NewsPart *part)
{
  gint64 blob = news_db_number (
      store,
      "SELECT blob FROM blobs WHERE short_hash = ?1 AND hash = ?2 AND location = ?3"
      " AND (location = ?4 OR data IS NOT ?5"
      "      OR ?6 != (SELECT url FROM objects WHERE blob = blobs.blob))",
      short_hash (part->hash), news_arg_blob (part->hash, NEWS_HASH_SIZE), location_of (part),
      NEWS_BLOB_ON_DISK, data_of (part), part->upload != NULL ? part->upload->url : NULL);
  if (blob != 0 && location_of (part) == NEWS_BLOB_ON_DISK)
    link_into_place (store, part);
  else if (blob != 0)
    news_blob_relocate (store, part);
}

void
news_blobs_settle (NewsStore *store, const NewsRecord *record)
{
  for (guint i = 0; record->parts != NULL && i < record->parts->len; i++)
    {
      const NewsPart *part = record->parts->pdata[i];
      if (part->path != NULL)
        g_ptr_array_add (((Batch *) news_db_module (store, &module))->staged_files,
                         g_strdup (part->path));
      /* Another writer may have doomed a repeat's upload since the first record's commit. */
      if (part->is_staged && !part->is_repeat)
        renew (store, part);
    }
}

void
news_blob_release (NewsStore *store, gint64 blob)
{
  if (news_db_number (store,
                      "SELECT EXISTS (SELECT 1 FROM versions WHERE original = ?1)"
                      " OR EXISTS (SELECT 1 FROM renditions WHERE blob = ?1)",
                      blob))
    return;
  vacate (store, blob);
  news_db_run (store, "DELETE FROM blobs WHERE blob = ?1", blob);
}

void
news_blob_doom (NewsStore *store, const guint8 *hash)
{
  news_db_run (store, "INSERT OR IGNORE INTO doomed_blobs VALUES (?1, ?2)",
               news_arg_blob (hash, NEWS_HASH_SIZE), NEWS_BLOB_ON_DISK);
}

static gboolean
unlink_doomed (NewsStore *store, GError **error)
{
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT hash FROM doomed_blobs");
  while (news_rows_next (rows))
    {
      guint8 hash[NEWS_HASH_SIZE];
      news_rows_hash (rows, 0, hash);
      news_block_cache_forget (news_store_dir (store), hash);
      if (news_db_number (store, "SELECT location FROM blobs WHERE blob = ?1",
                          news_blob_find (store, hash))
              == NEWS_BLOB_ON_DISK
          || news_db_has_fault (store))
        continue;
      g_autofree char *path = news_blob_path (store, hash);
      if (unlink (path) != 0 && errno != ENOENT)
        return news_fail_errno (error, "Cannot remove %s", path);
      /* Or a power cut would bring the file back, with no row left to say that it must go. */
      g_autofree char *folder = g_path_get_dirname (path);
      if (access (folder, F_OK) == 0)
        g_hash_table_add (((Batch *) news_db_module (store, &module))->folders_to_sync,
                          g_steal_pointer (&folder));
    }
  news_db_run (store, "DELETE FROM doomed_blobs");
  return TRUE;
}

gboolean
news_blobs_remove_doomed (NewsStore *store, GError **error)
{
  if (!news_db_number (store, "SELECT 1 FROM doomed_blobs"))
    return news_db_ok (store, error);
  return news_store_begin (store, error)
         && news_store_finish (store, unlink_doomed (store, error), error);
}
