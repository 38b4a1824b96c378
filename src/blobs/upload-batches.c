#include "blobs/upload-batches.h"

#include "blobs/blobs.h"
#include "blobs/owned-prefixes.h"
#include "db/db.h"

#include <stdio.h>
#include <unistd.h>

#define MARKER "batch."

struct NewsUploadBatch
{
  char *store_dir;
  char *marker;
  char *prefix;
  gint named; /* these two are atomic */
  gint kept;
};

gboolean
news_store_uses_s3 (NewsStore *store)
{
  return news_s3_is_url (news_settings_text (news_store_settings (store), "blobs"));
}

NewsUploadBatch *
news_upload_batch_open (NewsStore *store, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return NULL;
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *top = news_owned_prefix_current (store);
  g_autoptr (NewsUploadBatch) batch = g_atomic_rc_box_new0 (NewsUploadBatch);
  batch->store_dir = g_strdup (news_store_dir (store));
  batch->marker = g_strconcat (scratch, "/" MARKER, id, NULL);
  batch->prefix = g_strconcat (top, id, "/", NULL);
  /* A link is made whole in one step. */
  if (news_db_ok (store, error)
      && (symlink (batch->prefix, batch->marker) == 0
          || news_fail_errno (error, "Cannot write %s", batch->marker)))
    return g_steal_pointer (&batch);
  return NULL;
}

NewsUploadBatch *
news_upload_batch_ref (NewsUploadBatch *batch)
{
  return g_atomic_rc_box_acquire (batch);
}

static void
close_marker (const char *store_dir, const char *marker)
{
  g_autofree char *folder = g_build_filename (store_dir, NEWS_S3_NOTES_FOLDER, NULL);
  g_autofree char *closed = g_strconcat (folder, strrchr (marker, '/'), NULL);
  g_mkdir_with_parents (folder, 0700);
  rename (marker, closed);
}

static void
close_upload_batch (gpointer data)
{
  NewsUploadBatch *batch = data;
  if (batch->kept == batch->named)
    unlink (batch->marker);
  else
    close_marker (batch->store_dir, batch->marker);
  g_free (batch->store_dir);
  g_free (batch->marker);
  g_free (batch->prefix);
}

void
news_upload_batch_unref (NewsUploadBatch *batch)
{
  g_atomic_rc_box_release_full (batch, close_upload_batch);
}

const char *
news_upload_batch_prefix (const NewsUploadBatch *batch)
{
  return batch->prefix;
}

char *
news_upload_batch_new_url (NewsUploadBatch *batch)
{
  return g_strdup_printf ("%s%d", batch->prefix, g_atomic_int_add (&batch->named, 1));
}

void
news_upload_batch_note_kept (NewsUploadBatch *batch)
{
  g_atomic_int_inc (&batch->kept);
}

void
news_upload_batch_share (NewsUploadBatch *batch)
{
  g_atomic_int_add (&batch->named, G_MAXINT / 2);
}

static GPtrArray *
markers_in (const char *folder)
{
  GPtrArray *markers = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if (g_str_has_prefix (name, MARKER))
      g_ptr_array_add (markers, g_build_filename (folder, name, NULL));
  return markers;
}

void
news_upload_batches_close_all (NewsStore *store, const char *scratch_dir)
{
  g_autoptr (GPtrArray) markers = markers_in (scratch_dir);
  for (guint i = 0; i < markers->len; i++)
    close_marker (news_store_dir (store), markers->pdata[i]);
}

GPtrArray *
news_upload_batches_closed (NewsStore *store)
{
  g_autofree char *folder = g_build_filename (news_store_dir (store), NEWS_S3_NOTES_FOLDER, NULL);
  return markers_in (folder);
}

gboolean
news_upload_batch_is_open (NewsStore *store, const char *id)
{
  g_autofree char *top = g_build_filename (news_store_dir (store), "scratch", NULL);
  g_autoptr (GDir) dir = g_dir_open (top, 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *marker = g_strconcat (top, "/", name, "/" MARKER, id, NULL);
      if (g_file_test (marker, G_FILE_TEST_IS_SYMLINK))
        return TRUE;
    }
  return dir == NULL;
}
