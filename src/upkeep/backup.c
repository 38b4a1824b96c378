/* Blobs first, then the catalogue that names them, then the removal of those it no longer names. */
#include "upkeep/backup.h"

#include "base/files.h"
#include "blobs/blob-rows.h"
#include "catalogue/history.h"
#include "db/log.h"
#include "upkeep/audit.h"
#include "upkeep/patch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK "backup.lock"
#define MAX_SNAPSHOTS 4

gboolean
news_stores_are_kin (NewsStore *a, NewsStore *b)
{
  static const char sql[] = "SELECT shuffle FROM identity";
  news_pages_tolerate (a, TRUE);
  gboolean are_kin = news_db_number (a, sql) == news_db_number (b, sql);
  news_pages_tolerate (a, FALSE);
  return are_kin;
}

static gboolean
has_history_of (NewsStore *store, NewsStore *copy)
{
  static const char sql[] =
      "SELECT format('%d %d %s', at, item, hex(tags)) FROM history WHERE change = ?1";
  gint64 last = news_history_last (copy);
  g_autofree char *ours = news_db_text (store, sql, last), *theirs = news_db_text (copy, sql, last);
  return g_strcmp0 (ours, theirs) == 0;
}

/* If no one else has it open, its log goes when it is closed. */
static NewsStore *
open_copy (const char *dir, GError **error)
{
  NewsStore *copy = news_store_open (dir, error);
  if (copy != NULL)
    sqlite3_file_control (news_db_connection (copy), "main", SQLITE_FCNTL_PERSIST_WAL,
                          &(int){ FALSE });
  return copy;
}

/* Opening and closing it also moves a log that an earlier run left into its catalogue. */
static gboolean
may_be_overwritten (NewsStore *store, const char *dir, GError **error)
{
  g_autofree char *catalogue = g_build_filename (dir, "catalogue.db", NULL);
  if (access (catalogue, F_OK) != 0)
    return TRUE;
  g_autoptr (NewsStore) copy = open_copy (dir, error);
  if (copy == NULL)
    return FALSE;
  /* Damage in the backup is written over. */
  news_pages_tolerate (copy, TRUE);
  gboolean is_kin = news_stores_are_kin (store, copy), is_behind = has_history_of (store, copy);
  if (!news_db_ok (store, error) || !news_db_ok (copy, error))
    return FALSE;
  if (!is_kin)
    return news_fail (error, NEWS_ERROR_EXISTS, "%s is the backup of another store", dir);
  return is_behind
         || news_fail (error, NEWS_ERROR_EXISTS,
                       "%s has changes that %s lacks, and they would be lost; choose a new folder",
                       dir, news_store_dir (store));
}

static gboolean
is_vacant (const char *dir)
{
  g_autoptr (GDir) listing = g_dir_open (dir, 0, NULL);
  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (!g_str_equal (name, "lost+found"))
      return FALSE;
  return TRUE;
}

static gboolean
lies_in (const char *path, const char *folder)
{
  struct stat top, status;
  g_autofree char *next = g_strdup (path);
  for (stat (folder, &top); !g_str_equal (next, "/");
       news_text_replace (&next, g_path_get_dirname (next)))
    if (stat (next, &status) == 0 && status.st_dev == top.st_dev && status.st_ino == top.st_ino)
      return TRUE;
  return FALSE;
}

static gboolean
claim (NewsBackup *backup, NewsStore *store, GError **error)
{
  const char *dir = backup->dir;
  g_autofree char *mark = g_build_filename (dir, MARK, NULL);
  if (lies_in (dir, news_store_dir (store)))
    return news_fail (error, NEWS_ERROR_USAGE, "A backup cannot lie inside its store");
  if (!news_make_folder_durably (dir, error))
    return FALSE;
  gboolean is_new = is_vacant (dir);
  backup->lock_fd = open (mark, O_RDWR | O_CLOEXEC | (is_new ? O_CREAT : 0), 0600);
  if (backup->lock_fd < 0 && errno == ENOENT)
    return news_fail (error, NEWS_ERROR_EXISTS, "%s is neither empty nor a backup", dir);
  if (backup->lock_fd < 0)
    return news_fail_errno (error, "Cannot write in %s", dir);
  if (flock (backup->lock_fd, LOCK_EX | LOCK_NB) != 0)
    return news_fail (error, NEWS_ERROR_UNAVAILABLE, "Another backup is being written to %s", dir);
  if (!is_new)
    return may_be_overwritten (store, dir, error);
  chmod (dir, 0700);
  return news_sync_path (dir, error);
}

NewsBackup *
news_backup_open (NewsStore *store, const char *dir, GError **error)
{
  g_autoptr (NewsBackup) backup = g_new (NewsBackup, 1);
  *backup = (NewsBackup){ g_canonicalize_filename (dir, NULL), -1 };
  return claim (backup, store, error) ? g_steal_pointer (&backup) : NULL;
}

void
news_backup_close (NewsBackup *backup)
{
  if (backup->lock_fd >= 0)
    close (backup->lock_fd);
  g_free (backup->dir);
  g_free (backup);
}

/* Holds no statement open while it copies, so outside a snapshot the log can start over. */
static gboolean
copy_blob (NewsBackup *backup, NewsStore *store, gint64 blob, GError **error)
{
  g_autoptr (NewsRows) row =
      news_db_query (store, "SELECT hash, size FROM blobs WHERE blob = ?1", blob);
  if (!news_rows_next (row))
    return news_db_ok (store, error);
  guint8 hash[NEWS_HASH_SIZE];
  news_rows_hash (row, 0, hash);
  gint64 size = news_rows_number (row, 1);
  g_clear_pointer (&row, news_rows_done);
  g_autofree char *source = news_blob_path (store, hash);
  g_autofree char *path = g_strconcat (backup->dir, source + strlen (news_store_dir (store)), NULL);
  struct stat status;
  if (stat (path, &status) == 0 && status.st_size == size)
    return TRUE;

  NewsBlobUse use = news_blob_first_use (store, blob);
  g_autofree char *name = use.name;
  g_autofree char *spare = g_build_filename (backup->dir, "blob.new", NULL);
  if (use.version == 0)
    return news_db_ok (store, error);
  backup->bytes += size;
  if (news_part_extract (store, use.version, name, spare, error))
    return news_move_durably (spare, path, error);
  g_prefix_error (error, "Cannot copy the %s of item %s: ", name,
                  news_item_id (store, use.item).text);
  return FALSE;
}

static gboolean
copy_blobs (NewsBackup *backup, NewsStore *store, GError **error)
{
  g_autoptr (GArray) blobs = news_db_numbers (store, "SELECT blob FROM blobs WHERE location != ?1",
                                              NEWS_BLOB_IN_CATALOGUE);
  for (guint i = 0; i < blobs->len; i++)
    {
      if (!copy_blob (backup, store, g_array_index (blobs, gint64, i), error))
        return FALSE;
      if (backup->progress != NULL)
        backup->progress (i + 1, blobs->len, "blobs");
    }
  return news_db_ok (store, error);
}

/* A blob's file may be purged after the snapshot began; the next snapshot then lacks its row. */
static gboolean
copy_snapshot (NewsBackup *backup, NewsStore *store, GError **error)
{
  for (guint snapshots = 1;; snapshots++)
    {
      g_autoptr (GError) failure = NULL;
      news_store_begin_reading (store);
      gint64 change = news_history_last (store);
      gboolean has_blobs = copy_blobs (backup, store, &failure);
      if (has_blobs)
        news_catalogue_patch (store, backup->dir, &backup->bytes, &failure);
      news_store_end_reading (store);
      if (failure == NULL)
        return TRUE;
      if (has_blobs || snapshots == MAX_SNAPSHOTS || news_history_last (store) == change)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
    }
}

/* The copy has S3's blobs as files. It must not remove the store's objects, or take its work. */
static gboolean
make_self_contained (NewsStore *copy, GError **error)
{
  if (!news_store_begin (copy, error))
    return FALSE;
  news_db_run (copy, "UPDATE blobs SET location = ?1 WHERE blob IN (SELECT blob FROM objects)",
               NEWS_BLOB_ON_DISK);
  news_db_script (copy, "DELETE FROM objects WHERE TRUE; DELETE FROM doomed_objects WHERE TRUE;"
                        "DELETE FROM settings WHERE key IN ('blobs', 'queue')");
  return news_store_commit (copy, error);
}

/* Only a whole check tells a page that is merely unsealed from one that was wiped. */
static gboolean
is_sound (NewsBackup *backup, NewsStore *store, GError **error)
{
  g_auto (NewsPages) pages = { 0 };
  g_autoptr (NewsFindings) findings = NULL;
  if (!news_pages_verify (store, &pages, error)
      || (!roaring_bitmap_is_empty (pages.unsealed)
          && (findings = news_check (store, &(NewsCheck){ NULL, backup->progress }, error))
                 == NULL))
    return FALSE;
  return (roaring_bitmap_is_empty (pages.damaged)
          && (findings == NULL || !news_findings_show_damage (findings)))
         || news_fail (error, NEWS_ERROR_STORAGE,
                       "The catalogue is damaged, so the backup is left as it was; run `newsfs "
                       "check`");
}

/* The log grows for as long as a snapshot lasts, so most blobs are copied before it. */
static gboolean
copy_blobs_ahead (NewsBackup *backup, NewsStore *store, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gint64 change = news_history_last (store);
  return copy_blobs (backup, store, &failure) || news_history_last (store) != change
         || news_fail (error, failure->code, "%s", failure->message);
}

gboolean
news_backup_write (NewsBackup *backup, NewsStore *store, GError **error)
{
  if (!is_sound (backup, store, error) || !copy_blobs_ahead (backup, store, error)
      || !copy_snapshot (backup, store, error))
    return FALSE;

  g_autoptr (NewsStore) copy = open_copy (backup->dir, error);
  if (copy == NULL || !make_self_contained (copy, error))
    return FALSE;
  if (news_log_empty (copy, G_TIME_SPAN_MINUTE, error))
    return news_blobs_remove_strays (copy, error);
  g_prefix_error (error, "The backup is written, but its old pages remain: ");
  return FALSE;
}
