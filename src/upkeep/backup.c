/* Blobs first, then the catalogue that names them, then the removal of those it no longer names. */
#include "upkeep/backup.h"

#include "base/files.h"
#include "blobs/blob-rows.h"
#include "catalogue/history.h"
#include "db/checksums.h"
#include "db/copy.h"
#include "db/schema.h"
#include "db/wal.h"
#include "upkeep/audit.h"
#include "upkeep/backup-rows.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK "backup.lock"
#define MAX_SNAPSHOTS 4

/* Whether one began as a copy of the other, so that their numbers mean the same. The random
 * number that tells may itself have a flipped bit. */
static gboolean
have_one_origin (NewsStore *a, NewsStore *b)
{
  static const char sql[] = "SELECT shuffle FROM identity";
  return __builtin_popcountll (news_db_number (a, sql) ^ news_db_number (b, sql)) <= 1;
}

/* A store that has lost that number still has its checksum, which lies on another page. */
static gboolean
had_identity_of (NewsStore *store, NewsStore *backup)
{
  news_db_ok (store, NULL);
  g_autoptr (GPtrArray) tables = news_db_tables (backup);
  for (guint i = 0; i < tables->len; i++)
    {
      const NewsDbTable *table = tables->pdata[i];
      if (!g_str_equal (table->name, "identity"))
        continue;
      g_autofree char *sql = news_checksums_sql (backup, table, "SELECT $SUM(t) FROM $TABLE t");
      return news_db_number (store, "SELECT 1 FROM checksums WHERE tbl = ?1 AND sum = ?2",
                             table->id, news_db_number (backup, g_intern_string (sql)));
    }
  return FALSE;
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
without_log (NewsStore *copy)
{
  if (copy != NULL)
    sqlite3_file_control (news_db_connection (copy), "main", SQLITE_FCNTL_PERSIST_WAL,
                          &(int){ FALSE });
  return copy;
}

/* A backup of an older format is not upgraded, but written anew. */
static gboolean
may_be_overwritten (NewsBackup *backup, NewsStore *store, GError **error)
{
  const char *dir = backup->dir;
  g_autofree char *catalogue = g_build_filename (dir, "catalogue.db", NULL);
  if (access (catalogue, F_OK) != 0)
    return TRUE;
  g_autoptr (NewsStore) copy = without_log (news_store_connect (dir, error));
  if (copy == NULL)
    return FALSE;
  gboolean is_ours = have_one_origin (store, copy), is_behind = has_history_of (store, copy);
  if (!news_db_ok (store, error) || !news_db_ok (copy, error))
    return FALSE;
  if (!is_ours)
    return news_fail (error, NEWS_ERROR_EXISTS, "%s is the backup of another store", dir);
  backup->takes_rows = news_backup_can_take_rows (store, copy);
  backup->last_change = news_history_last (copy);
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
    return may_be_overwritten (backup, store, error);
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

static guint64
size_of_file (const char *dir, const char *name)
{
  g_autofree char *path = g_build_filename (dir, name, NULL);
  struct stat status;
  return stat (path, &status) == 0 ? status.st_size : 0;
}

/* Its log went when we closed it, unless another program has it open. */
static gboolean
is_unused (NewsBackup *backup, GError **error)
{
  g_autofree char *log = g_build_filename (backup->dir, "catalogue.db-wal", NULL);
  return access (log, F_OK) != 0
         || news_fail (error, NEWS_ERROR_UNAVAILABLE,
                       "The backup %s is in use; unmount it, and try again", backup->dir);
}

static gboolean
copy_whole_catalogue (NewsBackup *backup, NewsStore *store, GError **error)
{
  g_autofree char *dir = g_build_filename (backup->dir, "catalogue.new", NULL);
  g_autofree char *from = g_build_filename (dir, "catalogue.db", NULL);
  g_autofree char *to = g_build_filename (backup->dir, "catalogue.db", NULL);
  NewsStore *copy = news_remove_tree (dir, error) ? news_store_connect (dir, error) : NULL;
  gboolean is_copied = copy != NULL && news_catalogue_copy (store, copy, error);
  news_store_close (without_log (copy));
  backup->bytes += size_of_file (dir, "catalogue.db");
  is_copied = is_copied && is_unused (backup, error) && news_move_durably (from, to, error);
  news_remove_tree (dir, NULL);
  return is_copied;
}

/* Deleting the rows of a purged item would leave bytes of them in the file. */
static gboolean
copy_catalogue (NewsBackup *backup, NewsStore *store, GError **error)
{
  if (!backup->takes_rows
      || news_db_number (store, "SELECT 1 FROM history WHERE change > ?1 AND state = ?2",
                         backup->last_change, NEWS_STATE_PURGED))
    return copy_whole_catalogue (backup, store, error);
  news_store_set_raw (store, TRUE);
  news_catalogue_attach (store, backup->dir, TRUE);
  gboolean is_copied = news_backup_copy_rows (store, error);
  backup->bytes += size_of_file (backup->dir, "catalogue.db-wal");
  news_catalogue_detach (store);
  news_store_set_raw (store, FALSE);
  return is_copied;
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
        copy_catalogue (backup, store, &failure);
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
  news_db_script (copy, "DELETE FROM objects; DELETE FROM doomed_objects;"
                        "DELETE FROM settings WHERE key IN ('blobs', 'queue')");
  return news_store_commit (copy, error);
}

static gboolean
is_sound (NewsStore *store, GError **error)
{
  return news_catalogue_is_sound (store)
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
  if (!is_unused (backup, error) || !is_sound (store, error)
      || !copy_blobs_ahead (backup, store, error) || !copy_snapshot (backup, store, error))
    return FALSE;

  g_autoptr (NewsStore) copy = without_log (news_store_open (backup->dir, error));
  if (copy == NULL || !make_self_contained (copy, error))
    return FALSE;
  if (news_wal_empty (copy, G_TIME_SPAN_MINUTE, error))
    return news_blobs_remove_strays (copy, error);
  g_prefix_error (error, "The backup is written, but its old pages remain: ");
  return FALSE;
}

/* Links, one for each file, so that the upgrade cannot remove the backup's own. */
static gboolean
link_blobs (NewsStore *old, const char *dir, GError **error)
{
  g_autoptr (NewsRows) rows =
      news_db_query (old, "SELECT hash FROM blobs WHERE location = ?1", NEWS_BLOB_ON_DISK);
  while (news_rows_next (rows))
    {
      guint8 hash[NEWS_HASH_SIZE];
      news_rows_hash (rows, 0, hash);
      g_autofree char *target = news_blob_path (old, hash);
      g_autofree char *path = g_strconcat (dir, target + strlen (news_store_dir (old)), NULL);
      g_autofree char *folder = g_path_get_dirname (path);
      if (g_mkdir_with_parents (folder, 0700) != 0 || symlink (target, path) != 0)
        return news_fail_errno (error, "Cannot write %s", path);
    }
  return news_db_ok (old, error);
}

NewsStore *
news_backup_read (NewsStore *store, const char *dir, GError **error)
{
  g_autofree char *catalogue = g_build_filename (dir, "catalogue.db", NULL);
  g_autoptr (NewsStore) backup = NULL;
  if (access (catalogue, F_OK) == 0 && (backup = news_store_connect (dir, error)) == NULL)
    return NULL;
  if (backup == NULL || !(have_one_origin (store, backup) || had_identity_of (store, backup)))
    {
      news_fail (error, NEWS_ERROR_USAGE, "%s is no backup of this store", dir);
      return NULL;
    }
  if (news_schema_state (backup) == NEWS_SCHEMA_CURRENT)
    return g_steal_pointer (&backup);

  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  g_autofree char *copy_dir = scratch != NULL ? g_build_filename (scratch, "backup", NULL) : NULL;
  NewsStore *copy = copy_dir != NULL ? news_store_connect (copy_dir, error) : NULL;
  gboolean is_copied = copy != NULL && news_catalogue_copy (backup, copy, error)
                       && link_blobs (backup, copy_dir, error);
  news_store_close (copy);
  return is_copied ? news_store_open (copy_dir, error) : NULL;
}

void
news_backup_end_reading (NewsStore *store, NewsStore *backup)
{
  g_autofree char *dir = g_strdup (news_store_dir (backup));
  g_autofree char *scratch = g_build_filename (news_store_dir (store), "scratch", NULL);
  news_store_close (backup);
  if (news_path_lies_in (dir, scratch))
    news_remove_tree (dir, NULL);
}
