#include "store/lots.h"

#include "store/blobs.h"
#include "store/db.h"

#include <stdio.h>
#include <unistd.h>

#define MARKER "lot."
#define OWNER_LENGTH 12
#define DOOMED_AT_ONCE 500

struct NewsLot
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

/* A level of the prefix that no other store writes under, not even a copy of this one. Sweeps stay
 * within it. */
static char *
owner_level (NewsStore *store)
{
  g_autofree char *identity = g_strdup_printf (
      "%" G_GINT64_FORMAT " %s %s", news_db_number (store, "SELECT shuffle FROM identity"),
      g_get_host_name (), news_store_dir (store));
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);
  return g_strdup_printf ("/%.*s/", OWNER_LENGTH, hash);
}

static char *
own_prefix (NewsStore *store)
{
  g_autofree char *owner = owner_level (store);
  return g_build_path ("/", news_settings_text (news_store_settings (store), "blobs"), owner, NULL);
}

NewsLot *
news_lot_open (NewsStore *store, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return NULL;
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *top = own_prefix (store);
  g_autoptr (NewsLot) lot = g_atomic_rc_box_new0 (NewsLot);
  lot->store_dir = g_strdup (news_store_dir (store));
  lot->marker = g_strconcat (scratch, "/" MARKER, id, NULL);
  lot->prefix = g_strconcat (top, id, "/", NULL);
  /* A link is made whole in one step. */
  if (news_db_ok (store, error)
      && (symlink (lot->prefix, lot->marker) == 0
          || news_fail_errno (error, "Cannot write %s", lot->marker)))
    return g_steal_pointer (&lot);
  return NULL;
}

NewsLot *
news_lot_ref (NewsLot *lot)
{
  return g_atomic_rc_box_acquire (lot);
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
close_lot (gpointer data)
{
  NewsLot *lot = data;
  if (lot->kept == lot->named)
    unlink (lot->marker);
  else
    close_marker (lot->store_dir, lot->marker);
  g_free (lot->store_dir);
  g_free (lot->marker);
  g_free (lot->prefix);
}

void
news_lot_unref (NewsLot *lot)
{
  g_atomic_rc_box_release_full (lot, close_lot);
}

const char *
news_lot_prefix (const NewsLot *lot)
{
  return lot->prefix;
}

char *
news_lot_new_url (NewsLot *lot)
{
  return g_strdup_printf ("%s%d", lot->prefix, g_atomic_int_add (&lot->named, 1));
}

void
news_lot_note_kept (NewsLot *lot)
{
  g_atomic_int_inc (&lot->kept);
}

void
news_lot_share (NewsLot *lot)
{
  g_atomic_int_add (&lot->named, G_MAXINT / 2);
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
news_lots_close_all (NewsStore *store, const char *scratch_dir)
{
  g_autoptr (GPtrArray) markers = markers_in (scratch_dir);
  for (guint i = 0; i < markers->len; i++)
    close_marker (news_store_dir (store), markers->pdata[i]);
}

/* Sweeping. */

static gboolean
has_row (const char *url, gpointer store)
{
  return news_db_number (store, "SELECT 1 FROM objects WHERE url = ?1", url)
         || news_db_has_fault (store);
}

static GPtrArray *
some_doomed (NewsStore *store)
{
  GPtrArray *urls = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT url FROM doomed_objects LIMIT ?1", DOOMED_AT_ONCE);
  while (news_rows_next (rows))
    g_ptr_array_add (urls, g_strdup (news_rows_text (rows, 0)));
  return urls;
}

static gboolean
remove_doomed (NewsStore *store, NewsS3 *s3, GError **error)
{
  for (;;)
    {
      g_autoptr (GPtrArray) urls = some_doomed (store);
      if (urls->len == 0)
        return news_db_ok (store, error);
      for (guint i = 0; i < urls->len; i++)
        if (!news_s3_remove (s3, urls->pdata[i], error))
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
sweep_lot (NewsStore *store, NewsS3 *s3, const char *marker, GError **error)
{
  g_autofree char *prefix = g_file_read_link (marker, NULL);
  g_autofree char *owner = owner_level (store);
  gboolean is_ours = prefix != NULL && news_s3_is_url (prefix) && strstr (prefix, owner) != NULL;
  if ((is_ours && !news_s3_remove_all (s3, prefix, has_row, store, NULL, error))
      || !news_db_ok (store, error))
    return FALSE;
  unlink (marker);
  return TRUE;
}

gboolean
news_objects_sweep (NewsStore *store, NewsS3Patience patience, GError **error)
{
  g_autofree char *folder = g_build_filename (news_store_dir (store), "lots", NULL);
  g_autoptr (GPtrArray) markers = markers_in (folder);
  if (markers->len == 0 && !news_db_number (store, "SELECT 1 FROM doomed_objects"))
    return news_db_ok (store, error);

  g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), patience);
  gboolean swept = remove_doomed (store, s3, error);
  for (guint i = 0; swept && i < markers->len; i++)
    swept = sweep_lot (store, s3, markers->pdata[i], error);
  return swept;
}

typedef struct
{
  NewsStore *store;
  const char *prefix;
} Sweep;

static gboolean
lot_is_open (NewsStore *store, const char *id)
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

/* A lot closes only after its rows are committed, so the row is looked for again last. */
static gboolean
is_wanted (const char *url, gpointer data)
{
  const Sweep *sweep = data;
  const char *rest = url + strlen (sweep->prefix);
  g_autofree char *id = g_strndup (rest, strcspn (rest, "/"));
  return has_row (url, sweep->store) || lot_is_open (sweep->store, id)
         || has_row (url, sweep->store);
}

gboolean
news_objects_sweep_all (NewsStore *store, guint64 *removed, GError **error)
{
  /* This also closes the lots of dead processes. */
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return FALSE;
  if (news_store_uses_s3 (store))
    {
      g_autofree char *prefix = own_prefix (store);
      g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PATIENT);
      if (!news_s3_remove_all (s3, prefix, is_wanted, &(Sweep){ store, prefix }, removed, error))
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
  return news_db_ok (store, error);
}
