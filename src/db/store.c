#include "base/files.h"
#include "db/handle.h"
#include "db/log.h"
#include "db/owner.h"
#include "db/pages.h"
#include "db/schema.h"
#include "db/upgrade.h"
#include "db/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A writer holds the gate while it waits for the turn. So one that comes back for its next batch
 * queues behind it, where SQLite's sleep-and-retry would let a bulk load starve an edit. */
enum
{
  LOCK_GATE,
  LOCK_TURN
};

static gint has_written;
static NewsUpgradeFunc upgrader;
static gboolean admits_upgrading;

static NewsModuleSlot
module_at (NewsStore *store, guint index)
{
  return g_array_index (store->modules, NewsModuleSlot, index);
}

static void
outdate_modules (NewsStore *store)
{
  store->outside_changes++;
  for (guint i = 0; i < store->modules->len; i++)
    if (module_at (store, i).module->outdate != NULL)
      module_at (store, i).module->outdate (module_at (store, i).state);
}

static void
notice_outside_commits (NewsStore *store)
{
  gint64 version = news_db_number (store, "PRAGMA data_version");
  if (version != store->data_version)
    outdate_modules (store);
  store->data_version = version;
}

gint64
news_store_outside_changes (NewsStore *store)
{
  if (!store->writing && store->readings == 0)
    notice_outside_commits (store);
  return store->outside_changes;
}

static void
start_snapshot (NewsStore *store)
{
  news_db_run (store, "BEGIN");
  notice_outside_commits (store);
}

/* Ends whatever transaction is open, fault or no fault. */
static void
end_transaction (NewsStore *store, const char *sql)
{
  g_autoptr (GError) fault = g_steal_pointer (&store->fault);
  if (!sqlite3_get_autocommit (store->connection))
    news_db_run (store, sql);
  g_clear_error (&store->fault);
  store->fault = g_steal_pointer (&fault);
}

void
news_store_begin_reading (NewsStore *store)
{
  if (store->readings++ == 0 && !store->writing)
    start_snapshot (store);
}

void
news_store_end_reading (NewsStore *store)
{
  if (--store->readings == 0 && !store->writing)
    end_transaction (store, "COMMIT");
}

static gboolean
set_lock (NewsStore *store, int which, short type)
{
  struct flock lock = { .l_type = type, .l_whence = SEEK_SET, .l_start = which, .l_len = 1 };
  return TEMP_FAILURE_RETRY (fcntl (store->turn_fd, F_OFD_SETLKW, &lock)) == 0;
}

gboolean
news_store_lock (NewsStore *store, GError **error)
{
  if (store->turn_fd < 0)
    {
      g_autofree char *path = g_build_filename (store->dir, "write.lock", NULL);
      store->turn_fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
      if (store->turn_fd < 0)
        return news_fail_errno (error, "Cannot write to the store %s", store->dir);
      /* A batch's dirty pages should fit, or SQLite writes them to the log more than once. */
      news_db_script (store, "PRAGMA cache_size = -49152");
    }
  gboolean locked = set_lock (store, LOCK_GATE, F_WRLCK) && set_lock (store, LOCK_TURN, F_WRLCK);
  if (!locked)
    news_fail_errno (error, "Cannot lock the store %s", store->dir);
  set_lock (store, LOCK_GATE, F_UNLCK);
  return locked;
}

void
news_store_unlock (NewsStore *store)
{
  set_lock (store, LOCK_TURN, F_UNLCK);
}

static void
stop_writing (NewsStore *store)
{
  store->writing = FALSE;
  news_store_unlock (store);
  if (store->readings > 0)
    start_snapshot (store);
}

gboolean
news_store_begin (NewsStore *store, GError **error)
{
  g_return_val_if_fail (!store->writing, FALSE);
  if (!news_db_ok (store, error) || !news_store_lock (store, error))
    return FALSE;
  end_transaction (store, "COMMIT");
  store->writing = TRUE;
  news_db_run (store, "BEGIN IMMEDIATE");
  notice_outside_commits (store);
  if (news_db_ok (store, error))
    return TRUE;
  news_store_rollback (store);
  return FALSE;
}

static void
flush_modules (NewsStore *store, gboolean first)
{
  for (guint i = 0; i < store->modules->len; i++)
    {
      NewsModuleSlot slot = module_at (store, i);
      if (slot.module->flush != NULL && slot.module->flushes_first == first)
        slot.module->flush (store, slot.state);
    }
}

void
news_store_flush (NewsStore *store)
{
  flush_modules (store, TRUE);
  flush_modules (store, FALSE);
}

gboolean
news_store_commit (NewsStore *store, GError **error)
{
  news_store_flush (store);
  news_db_run (store, "COMMIT");
  if (!news_db_ok (store, error))
    {
      news_store_rollback (store);
      return FALSE;
    }
  for (guint i = 0; i < store->modules->len; i++)
    if (module_at (store, i).module->committed != NULL)
      module_at (store, i).module->committed (store, module_at (store, i).state);
  stop_writing (store);
  g_atomic_int_set (&has_written, TRUE);
  news_watch_notify (store->dir);
  return TRUE;
}

void
news_store_rollback (NewsStore *store)
{
  if (!store->writing)
    return;
  g_clear_error (&store->fault);
  end_transaction (store, "ROLLBACK");
  outdate_modules (store);
  stop_writing (store);
}

gboolean
news_store_finish (NewsStore *store, gboolean succeeded, GError **error)
{
  if (succeeded)
    return news_store_commit (store, error);
  news_store_rollback (store);
  return FALSE;
}

gboolean
news_store_ok (NewsStore *store, GError **error)
{
  return news_db_ok (store, error);
}

gboolean
news_store_process_has_written (void)
{
  return g_atomic_int_get (&has_written);
}

/* SQLite cannot read a WAL database whose folder it cannot write, unless the log is there already
 * or it is told that nothing changes. */
static char *
catalogue_uri (const char *dir)
{
  g_autofree char *path = g_build_filename (dir, "catalogue.db", NULL);
  g_autofree char *log = g_strconcat (path, "-wal", NULL);
  g_autofree char *escaped = g_uri_escape_string (path, "/", TRUE);
  const char *mode = access (dir, W_OK) == 0   ? "rwc"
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

  g_autofree char *uri = catalogue_uri (store->dir);
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
  if (sqlite3_open_v2 (uri, &store->connection, flags, news_pages_vfs ()) != SQLITE_OK)
    {
      news_db_note_failure (store);
      return news_db_ok (store, error);
    }
  /* The log's index keeps its place on the disk, so that a full disk can still be read. */
  sqlite3_file_control (store->connection, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){ TRUE });
  sqlite3_busy_timeout (store->connection, NEWS_BUSY_MILLISECONDS);
  news_log_watch (store);
  /* SQLite parses the schema here, which is test enough: `check` must be able to open the store. */
  news_pages_tolerate (store, TRUE);
  news_db_script (store, "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                         "PRAGMA journal_size_limit = 8388608");
  if (news_db_met_damage (store->connection))
    return news_fail (
        error, NEWS_ERROR_STORAGE,
        "The store %s: its catalogue is cut short or its list of tables is destroyed; "
        "restore a backup",
        store->dir);
  news_pages_tolerate (store, FALSE);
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
  store->turn_fd = -1;
  if (!has_its_catalogue (store->dir, error) || !connect_catalogue (store, error))
    return NULL;
  return g_steal_pointer (&store);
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
  return is_ready ? g_steal_pointer (&store) : NULL;
}

NewsStore *
news_store_open (const char *dir, GError **error)
{
  /* An upgrade may keep the catalogue locked for longer than SQLite would wait. */
  g_autofree char *lock = g_build_filename (dir, NEWS_UPGRADE_LOCK, NULL);
  gboolean may_upgrade = upgrader != NULL && !admits_upgrading && access (dir, W_OK) == 0;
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
    module_at (store, i).module->free (module_at (store, i).state);
  g_array_unref (store->modules);
  g_hash_table_unref (store->statements);
  sqlite3_close_v2 (store->connection);
  if (store->turn_fd >= 0)
    close (store->turn_fd);
  g_clear_error (&store->fault);
  g_free (store->dir);
  g_free (store);
}

const char *
news_store_dir (NewsStore *store)
{
  return store->dir;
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
