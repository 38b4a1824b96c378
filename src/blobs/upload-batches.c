#include "blobs/upload-batches.h"

#include "blobs/blobs.h"
#include "blobs/owned-prefixes.h"
#include "db/db.h"

#include <stdio.h>
#include <unistd.h>

#define MARKER "lot."
#define DOOMED_AT_ONCE 500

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
  g_autoptr (NewsUploadBatch) upload_batch = g_atomic_rc_box_new0 (NewsUploadBatch);
  upload_batch->store_dir = g_strdup (news_store_dir (store));
  upload_batch->marker = g_strconcat (scratch, "/" MARKER, id, NULL);
  upload_batch->prefix = g_strconcat (top, id, "/", NULL);
  /* A link is made whole in one step. */
  if (news_db_ok (store, error)
      && (symlink (upload_batch->prefix, upload_batch->marker) == 0
          || news_fail_errno (error, "Cannot write %s", upload_batch->marker)))
    return g_steal_pointer (&upload_batch);
  return NULL;
}

NewsUploadBatch *
news_upload_batch_ref (NewsUploadBatch *upload_batch)
{
  return g_atomic_rc_box_acquire (upload_batch);
}

static void
close_marker (const char *store_dir, const char *marker)
{
  g_autofree char *folder = g_build_filename (store_dir, "lots", NULL);
  g_autofree char *closed = g_strconcat (folder, strrchr (marker, '/'), NULL);
  g_mkdir_with_parents (folder, 0700);
  rename (marker, closed);
}

static void
close_upload_batch (gpointer data)
{
  NewsUploadBatch *upload_batch = data;
  if (upload_batch->kept == upload_batch->named)
    unlink (upload_batch->marker);
  else
    close_marker (upload_batch->store_dir, upload_batch->marker);
  g_free (upload_batch->store_dir);
  g_free (upload_batch->marker);
  g_free (upload_batch->prefix);
}

void
news_upload_batch_unref (NewsUploadBatch *upload_batch)
{
  g_atomic_rc_box_release_full (upload_batch, close_upload_batch);
}

const char *
news_upload_batch_prefix (const NewsUploadBatch *upload_batch)
{
  return upload_batch->prefix;
}

char *
news_upload_batch_new_url (NewsUploadBatch *upload_batch)
{
  return g_strdup_printf ("%s%d", upload_batch->prefix, g_atomic_int_add (&upload_batch->named, 1));
}

void
news_upload_batch_note_kept (NewsUploadBatch *upload_batch)
{
  g_atomic_int_inc (&upload_batch->kept);
}

void
news_upload_batch_share (NewsUploadBatch *upload_batch)
{
  g_atomic_int_add (&upload_batch->named, G_MAXINT / 2);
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

/* Sweeping. */

/* A doomed object goes with its row, since a copy of the store may have claimed it. */
static gboolean
has_row (const char *url, gpointer store)
{
  return news_db_number (store,
                         "SELECT 1 FROM objects WHERE url = ?1 UNION ALL SELECT 1 FROM "
                         "doomed_objects WHERE url = ?1",
                         url)
         || news_db_has_fault (store);
}

static GPtrArray *
some_doomed (NewsStore *store, const char *owned_prefix)
{
  GPtrArray *urls = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT url FROM doomed_objects WHERE " NEWS_IN_OWNED_PREFIX " LIMIT ?2", owned_prefix,
      DOOMED_AT_ONCE);
  while (news_rows_next (rows))
    g_ptr_array_add (urls, g_strdup (news_rows_text (rows, 0)));
  return urls;
}

static gboolean
remove_doomed (NewsStore *store, NewsS3 *s3, const char *owned_prefix, GError **error)
{
  for (;;)
    {
      g_autoptr (GPtrArray) urls = some_doomed (store, owned_prefix);
      if (urls->len == 0)
        return news_db_ok (store, error);
      if (!news_owned_prefix_check_unclaimed (s3, owned_prefix, error))
        return FALSE;
      for (guint i = 0; i < urls->len; i++)
        if (!news_s3_erase (s3, urls->pdata[i], error))
          return FALSE;
      if (!news_store_begin (store, error))
        return FALSE;
      for (guint i = 0; i < urls->len; i++)
        news_db_run (store, "DELETE FROM doomed_objects WHERE url = ?1", (char *) urls->pdata[i]);
      if (!news_store_commit (store, error))
        return FALSE;
    }
}

static gboolean
sweep_upload_batch (NewsStore *store, NewsS3 *s3, const char *marker, GError **error)
{
  g_autofree char *prefix = g_file_read_link (marker, NULL);
  g_autofree char *owned_prefix =
      prefix != NULL && news_s3_is_url (prefix) ? news_owned_prefix_of (prefix) : NULL;
  gboolean is_ours = owned_prefix != NULL && news_owned_prefix_is_own (store, owned_prefix);
  if ((is_ours && !news_s3_remove_all (s3, prefix, has_row, store, NULL, error))
      || !news_db_ok (store, error))
    return FALSE;
  unlink (marker);
  return TRUE;
}

gboolean
news_objects_claim (NewsStore *store, NewsS3 *s3, GError **error)
{
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < owned_prefixes->len; i++)
    if (!news_owned_prefix_is_own (store, owned_prefixes->pdata[i])
        && !news_owned_prefix_settle_claim (store, s3, owned_prefixes->pdata[i], error))
      return FALSE;
  return news_db_ok (store, error);
}

gboolean
news_objects_sweep (NewsStore *store, NewsS3Patience patience, GError **error)
{
  g_autofree char *folder = g_build_filename (news_store_dir (store), "lots", NULL);
  g_autoptr (GPtrArray) markers = markers_in (folder);
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  if (markers->len + owned_prefixes->len == 0)
    return news_db_ok (store, error);

  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), patience);
  gboolean swept = news_objects_claim (store, s3, error);
  for (guint i = 0; swept && i < markers->len; i++)
    swept = sweep_upload_batch (store, s3, markers->pdata[i], error);
  for (guint i = 0; swept && i < owned_prefixes->len; i++)
    swept = !news_owned_prefix_is_own (store, owned_prefixes->pdata[i])
            || remove_doomed (store, s3, owned_prefixes->pdata[i], error);
  return swept;
}

typedef struct
{
  NewsStore *store;
  const char *prefix;
} Sweep;

static gboolean
upload_batch_is_open (NewsStore *store, const char *id)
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

/* An upload batch closes only after its rows are committed, so the row is looked for again last. */
static gboolean
is_wanted (const char *url, gpointer data)
{
  const Sweep *sweep = data;
  const char *rest = url + strlen (sweep->prefix);
  g_autofree char *id = g_strndup (rest, strcspn (rest, "/"));
  return g_str_equal (id, NEWS_CLAIMS) || has_row (url, sweep->store)
         || upload_batch_is_open (sweep->store, id) || has_row (url, sweep->store);
}

gboolean
news_objects_sweep_all (NewsStore *store, guint64 *removed, GError **error)
{
  /* This also closes the upload batches of dead processes. */
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return FALSE;
  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PATIENT);
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  g_autofree char *current = news_store_uses_s3 (store) ? news_owned_prefix_current (store) : NULL;
  if (current != NULL
      && !g_ptr_array_find_with_equal_func (owned_prefixes, current, g_str_equal, NULL))
    g_ptr_array_add (owned_prefixes, g_steal_pointer (&current));
  for (guint i = 0; i < owned_prefixes->len; i++)
    {
      const char *owned_prefix = owned_prefixes->pdata[i];
      if (news_owned_prefix_is_own (store, owned_prefix)
          && !news_s3_remove_all (s3, owned_prefix, is_wanted, &(Sweep){ store, owned_prefix },
                                  removed, error))
        return FALSE;
    }
  return news_objects_sweep (store, NEWS_S3_PATIENT, error);
}

gboolean
news_objects_count (NewsStore *store, NewsObjectCounts *counts, GError **error)
{
  *counts = (NewsObjectCounts){ news_db_number (store, "SELECT count(*) FROM objects"),
                                news_db_number (store, "SELECT sum(size) FROM objects"),
                                news_db_number (store, "SELECT count(*) FROM doomed_objects") };
  g_autoptr (GPtrArray) owned_prefixes = news_owned_prefixes (store);
  for (guint i = 0; i < owned_prefixes->len; i++)
    {
      const char *owned_prefix = owned_prefixes->pdata[i];
      if (news_owned_prefix_is_own (store, owned_prefix))
        continue;
      counts->foreign += news_db_number (
          store, "SELECT count(*) FROM objects WHERE " NEWS_IN_OWNED_PREFIX, owned_prefix);
      counts->foreign_doomed += news_db_number (
          store, "SELECT count(*) FROM doomed_objects WHERE " NEWS_IN_OWNED_PREFIX, owned_prefix);
    }
  return news_db_ok (store, error);
}
