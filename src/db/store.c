/* Opening and closing a store. */

#include "base/files.h"
#include "db/copy.h"
#include "db/handle.h"
#include "db/owner.h"
#include "db/replication.h"
#include "db/schema.h"
#include "db/standby-vfs.h"
#include "db/upgrade.h"
#include "db/wal.h"
#include "db/write-lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static NewsUpgradeFunc upgrader;
static gboolean admits_upgrading;

/* SQLite cannot read a WAL database whose folder it cannot write, unless the log is there already
 * or it is told that nothing changes. */
static char *
catalogue_uri (const char *dir, const char *wanted_mode)
{
  gboolean is_standby = news_store_is_standby (dir);
  g_autofree char *path =
      g_build_filename (dir, is_standby ? NEWS_STANDBY_CURRENT : "catalogue.db", NULL);
  g_autofree char *log = g_strconcat (path, "-wal", NULL);
  g_autofree char *escaped = g_uri_escape_string (path, "/", TRUE);
  if (is_standby)
    return g_strconcat ("file:", escaped, "?mode=ro&standby=1&vfs=", news_standby_vfs (), NULL);
  const char *mode = access (dir, W_OK) == 0   ? wanted_mode
                     : access (log, F_OK) == 0 ? "ro"
                                               : "ro&immutable=1";
  return g_strconcat ("file:", escaped, "?mode=", mode, NULL);
}

/* A new catalogue would hide the loss, and know none of the files as its own. */
static gboolean
has_its_catalogue (const char *dir, GError **error)
{
  g_autofree char *path = g_build_filename (dir, "catalogue.db", NULL);
  g_autofree char *blobs = g_build_filename (dir, "blobs", NULL);
  struct stat status;
  if (news_store_is_standby (dir))
    return news_store_has_file (dir, NEWS_STANDBY_CURRENT)
           || news_fail (error, NEWS_ERROR_UNAVAILABLE,
                         "The standby %s has no copy of the catalogue yet", dir);
  return access (blobs, F_OK) != 0 || (stat (path, &status) == 0 && status.st_size > 0)
         || news_fail (
             error, NEWS_ERROR_STORAGE,
             "The store %s has blobs/ but has lost its catalogue.db; restore a backup, or "
             "move blobs/ away to begin anew",
             dir);
}

static gboolean
connect_catalogue (NewsStore *store, GError **error)
{
  static gsize configured;
  if (g_once_init_enter (&configured))
    {
      /* Counting allocations takes a process-wide lock on each. */
      sqlite3_config (SQLITE_CONFIG_MEMSTATUS, 0);
      g_once_init_leave (&configured, 1);
    }

  g_autofree char *uri = catalogue_uri (store->dir, "rwc");
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
  if (sqlite3_open_v2 (uri, &store->connection, flags, NULL) != SQLITE_OK)
    {
      news_db_note_failure (store);
      return news_db_ok (store, error);
    }
  /* The log's index keeps its place on the disk, so that a full disk can still be read. */
  sqlite3_file_control (store->connection, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){ TRUE });
  sqlite3_busy_timeout (store->connection, NEWS_BUSY_MILLISECONDS);
  news_wal_watch (store);
  /* SQLite parses the schema here. */
  news_db_script (store, "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                         "PRAGMA journal_size_limit = 8388608");
  if (sqlite3_errcode (store->connection) == SQLITE_CORRUPT)
    return news_fail (
        error, NEWS_ERROR_STORAGE,
        "The store %s: its catalogue is cut short or its list of tables is destroyed; "
        "restore a backup",
        store->dir);
  return news_db_ok (store, error);
}

NewsStore *
news_store_connect (const char *dir, GError **error)
{
  if (!news_store_check_access (dir, error) || !news_make_folder_durably (dir, error))
    return NULL;
  g_autoptr (NewsStore) store = g_new0 (NewsStore, 1);
  store->dir = g_canonicalize_filename (dir, NULL);
  store->statements = news_db_statements_new ();
  store->modules = g_array_new (FALSE, FALSE, sizeof (NewsModuleSlot));
  store->lock_fd = -1;
  if (!has_its_catalogue (store->dir, error) || !connect_catalogue (store, error))
    return NULL;
  return g_steal_pointer (&store);
}

gboolean
news_catalogue_copy (NewsStore *source, NewsStore *sink, GError **error)
{
  sqlite3_backup *backup =
      sqlite3_backup_init (sink->connection, "main", source->connection, "main");
  int result = backup != NULL ? sqlite3_backup_step (backup, -1) : SQLITE_ERROR;
  sqlite3_backup_finish (backup);
  if (result != SQLITE_DONE)
    news_db_note_failure (sink);
  return news_db_ok (sink, error);
}

void
news_catalogue_attach (NewsStore *store, const char *dir, gboolean is_writable)
{
  g_autofree char *uri = catalogue_uri (dir, is_writable ? "rw" : "ro");
  news_db_run (store, "ATTACH ?1 AS backup", uri);
}

void
news_catalogue_detach (NewsStore *store)
{
  sqlite3_exec (store->connection, "DETACH backup", NULL, NULL, NULL);
}

void
news_store_set_raw (NewsStore *store, gboolean is_raw)
{
  store->keeps_checksums = !is_raw;
  sqlite3_db_config (store->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, !is_raw, NULL);
}

static gboolean
create_catalogue (NewsStore *store, GError **error)
{
  if (!news_schema_is_usable (store, news_migrations, error) || !news_store_lock (store, error))
    return FALSE;
  news_schema_prepare_file (store);
  news_store_unlock (store);
  return news_store_begin (store, error)
         && news_store_finish (store, news_schema_install (store, news_migrations, error), error);
}

void
news_store_set_upgrader (NewsUpgradeFunc func)
{
  upgrader = func;
}

void
news_store_admit_upgrading (gboolean admits)
{
  admits_upgrading = admits;
}

/* Gives NULL with no error if the store needs an upgrade. */
static NewsStore *
open_if_current (const char *dir, GError **error)
{
  g_autoptr (NewsStore) store = news_store_connect (dir, error);
  NewsSchemaState state = store != NULL ? news_schema_state (store) : NEWS_SCHEMA_OLD;
  gboolean is_ready = state == NEWS_SCHEMA_CURRENT
                      || (state == NEWS_SCHEMA_UPGRADING && admits_upgrading)
                      || (state == NEWS_SCHEMA_OTHER && create_catalogue (store, error));
  if (is_ready)
    store->keeps_checksums = state != NEWS_SCHEMA_UPGRADING;
  return is_ready ? g_steal_pointer (&store) : NULL;
}

NewsStore *
news_store_open (const char *dir, GError **error)
{
  /* An upgrade may keep the catalogue locked for longer than SQLite would wait. */
  g_autofree char *lock = g_build_filename (dir, NEWS_UPGRADE_LOCK, NULL);
  gboolean may_upgrade = upgrader != NULL && !admits_upgrading && !news_store_is_read_only (dir);
  GError *failure = NULL;
  NewsStore *store =
      may_upgrade && access (lock, F_OK) == 0 ? NULL : open_if_current (dir, &failure);
  if (store == NULL && failure == NULL && may_upgrade && upgrader (dir, &failure))
    store = open_if_current (dir, &failure);
  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (store == NULL)
    news_fail (error, NEWS_ERROR_STORAGE,
               "The store %s is of an older newsfs and cannot be upgraded where it is; copy it to "
               "a disk that you can write, and use the copy",
               dir);
  return store;
}

void
news_store_close (NewsStore *store)
{
  if (store == NULL)
    return;
  news_store_rollback (store);
  for (guint i = 0; i < store->modules->len; i++)
    {
      NewsModuleSlot slot = g_array_index (store->modules, NewsModuleSlot, i);
      slot.module->free (slot.state);
    }
  g_array_unref (store->modules);
  g_hash_table_unref (store->statements);
  sqlite3_close_v2 (store->connection);
  if (store->lock_fd >= 0)
    close (store->lock_fd);
  g_clear_error (&store->fault);
  g_free (store->dir);
  g_free (store);
}

gboolean
news_store_allows_input (const char *dir, const char *path, GError **error)
{
  const char *name = strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path;
  if (!g_str_has_prefix (name, "catalogue.db"))
    return TRUE;
  g_autofree char *own = g_build_filename (dir, name, NULL);
  struct stat given, ours;
  return stat (path, &given) != 0 || stat (own, &ours) != 0 || given.st_dev != ours.st_dev
         || given.st_ino != ours.st_ino
         || news_fail (error, NEWS_ERROR_UNSUPPORTED, "This is the store's own catalogue");
}
