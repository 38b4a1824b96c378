#include "db/upgrade.h"

#include "db/checksums.h"
#include "db/copy.h"
#include "db/format-1.h"
#include "db/handle.h"
#include "db/schema.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define OTHERS_CLOSE_MILLISECONDS 3000
#define SLICE_SIZE 1024

/* An older newsfs looks at the format only as it opens the store, and would go on writing the old
 * one. Each connection holds a shared lock for as long as it is open, so this finds them all. */
static gboolean
shut_others_out (NewsStore *store, GError **error)
{
  sqlite3_busy_timeout (store->connection, OTHERS_CLOSE_MILLISECONDS);
  news_db_script (store, "PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE; COMMIT");
  if (!g_error_matches (store->fault, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE))
    return news_db_ok (store, error);
  return news_fail (error, NEWS_ERROR_UNAVAILABLE,
                    "another program has it open; stop its mounts and servers first");
}

static gboolean
migrate (const char *dir, const NewsUpgrade *upgrade, GError **error)
{
  g_autoptr (NewsStore) store = news_store_connect (dir, error);
  if (store == NULL || !news_schema_is_usable (store, news_migrations, error))
    return FALSE;
  if (news_schema_state (store) != NEWS_SCHEMA_OLD)
    return news_db_ok (store, error);
  if (!shut_others_out (store, error))
    return FALSE;
  upgrade->begin_step ("tables", 1, upgrade->n_passes + 1);
  return news_format_1_verify (store, error) && news_store_begin (store, error)
         && news_store_finish (store, news_schema_install (store, news_migrations, error), error);
}

/* @done is the last number that the pass has dealt with, or G_MAXINT64 once it has ended. */
static gboolean
save_progress (NewsStore *store, const NewsUpgradePass *pass, gint64 done, GError **error)
{
  return news_db_commit (store, error, "REPLACE INTO upgrade VALUES (?1, ?2)", pass->name, done);
}

static gboolean
run_pass (NewsStore *store, const NewsUpgradePass *pass, gint64 done, NewsProgressFunc progress,
          GError **error)
{
  if (pass->change != NULL)
    return news_store_begin (store, error)
           && news_store_finish (store, pass->change (store, error), error);
  if (pass->whole != NULL)
    return pass->whole (store, progress, error);
  g_autofree char *last_sql = g_strconcat ("SELECT max(rowid) FROM ", pass->table, NULL);
  for (gint64 last = news_db_number (store, g_intern_string (last_sql)); done < last;)
    {
      gint64 end = MIN (done + SLICE_SIZE, last) + 1;
      if (!pass->slice (store, done + 1, end, error)
          || !save_progress (store, pass, done = end - 1, error))
        return FALSE;
      progress (done, last, pass->table);
    }
  return TRUE;
}

/* SQLite adds a column without writing its default into the rows, and the pre-update hook of 3.40
 * then gives NULL for it. */
static void
write_out_defaults (NewsStore *store, const NewsDbTable *table)
{
  for (guint i = 0; i < table->columns->len && table->kind != NEWS_TABLE_UNSUMMED; i++)
    if (news_db_table_column (table, i)->has_default)
      {
        const char *column = news_db_table_column (table, i)->name;
        g_autofree char *sql = g_strdup_printf ("UPDATE $TABLE SET %s = %s", column, column);
        news_checksums_run (store, table, sql);
        return;
      }
}

static gboolean
finish (NewsStore *store, GError **error)
{
  news_store_set_raw (store, TRUE);
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_script (store, "DROP TABLE upgrade; DELETE FROM checksums");
  g_autoptr (GPtrArray) tables = news_schema_own_tables (store);
  for (guint i = 0; i < tables->len; i++)
    {
      write_out_defaults (store, tables->pdata[i]);
      news_checksums_renew (store, tables->pdata[i]);
    }
  return news_store_commit (store, error);
}

static gboolean
run_passes (const char *dir, const NewsUpgrade *upgrade, GError **error)
{
  g_autoptr (NewsStore) store = news_store_open (dir, error);
  if (store == NULL || news_schema_state (store) == NEWS_SCHEMA_CURRENT)
    return store != NULL;
  for (guint i = 0; i < upgrade->n_passes; i++)
    {
      const NewsUpgradePass *pass = &upgrade->passes[i];
      gint64 done = news_db_number (store, "SELECT done FROM upgrade WHERE pass = ?1", pass->name);
      if (done == G_MAXINT64)
        continue;
      upgrade->begin_step (pass->name, i + 2, upgrade->n_passes + 1);
      if (!run_pass (store, pass, done, upgrade->progress, error)
          || !save_progress (store, pass, G_MAXINT64, error))
        return FALSE;
    }
  return finish (store, error);
}

gboolean
news_store_upgrade (const char *dir, const NewsUpgrade *upgrade, GError **error)
{
  g_autofree char *path = g_build_filename (dir, NEWS_UPGRADE_LOCK, NULL);
  int fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  gboolean done = (fd >= 0 && TEMP_FAILURE_RETRY (flock (fd, LOCK_EX)) == 0)
                  || news_fail_errno (error, "cannot lock it");
  news_store_admit_upgrading (TRUE);
  done = done && migrate (dir, upgrade, error) && run_passes (dir, upgrade, error);
  news_store_admit_upgrading (FALSE);
  /* Only when nothing is left to do may two processes hold locks on different files. */
  if (done)
    unlink (path);
  else
    g_prefix_error (error, "Cannot upgrade the store %s: ", dir);
  if (fd >= 0)
    close (fd);
  return done;
}
