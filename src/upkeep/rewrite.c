/* Mending the catalogue. If SQLite finds its structure damaged, the rows that can be read are
 * copied into a new database, mended there, and then take the old one's place in one transaction.
 * Unlike VACUUM, that gets past a page that cannot be read. */

#include "base/files.h"
#include "blobs/blobs.h"
#include "db/copy.h"
#include "db/db.h"
#include "db/tables.h"
#include "db/wal.h"
#include "db/write-lock.h"
#include "upkeep/check.h"

#define MISSES_TO_DOUBLE 1024

typedef struct
{
  NewsStore *store;
  NewsStore *fresh;
  sqlite3_stmt *insert;
} Copier;

static sqlite3_stmt *
prepare (NewsStore *store, const char *sql)
{
  sqlite3_stmt *statement = NULL;
  if (sqlite3_prepare_v2 (news_db_connection (store), sql, -1, &statement, NULL) != SQLITE_OK)
    news_db_note_failure (store);
  return statement;
}

/* Copies what @select gives after its first column, which goes to @last. Returns FALSE if damage
 * stopped it; any other failure sticks to its handle. */
static gboolean
copy_rows (const Copier *copier, sqlite3_stmt *select, gint64 *last)
{
  int result;
  while ((result = sqlite3_step (select)) == SQLITE_ROW && !news_db_has_fault (copier->fresh))
    {
      *last = sqlite3_column_int64 (select, 0);
      for (int i = 1; i < sqlite3_column_count (select); i++)
        sqlite3_bind_value (copier->insert, i, sqlite3_column_value (select, i));
      int added = sqlite3_step (copier->insert);
      if (added != SQLITE_DONE && added != SQLITE_MISMATCH)
        news_db_note_failure (copier->fresh);
      sqlite3_reset (copier->insert);
    }
  if (result != SQLITE_ROW && result != SQLITE_DONE && result != SQLITE_CORRUPT)
    news_db_note_failure (copier->store);
  sqlite3_reset (select);
  return result != SQLITE_CORRUPT;
}

/* Reads backwards from the table's end as far as the damage. Where the key begins with a number, it
 * also looks for rows between damaged places, in ever longer steps. */
static void
copy_past_damage (const Copier *copier, const char *table, const char *key, gint64 after)
{
  g_autofree char *down_sql =
      g_strdup_printf ("SELECT %s, * FROM \"%s\" NOT INDEXED ORDER BY 1 DESC", key, table);
  g_autofree char *up_sql = g_strdup_printf (
      "SELECT %s, * FROM \"%s\" NOT INDEXED WHERE %s > ?1 ORDER BY 1", key, table, key);
  sqlite3_stmt *down = prepare (copier->store, down_sql), *up = prepare (copier->store, up_sql);
  gint64 before = G_MAXINT64;
  copy_rows (copier, down, &before);
  for (guint misses = 0; misses / MISSES_TO_DOUBLE < 62;)
    {
      gint64 last = after;
      sqlite3_bind_int64 (up, 1, after);
      if (copy_rows (copier, up, &last))
        break;
      misses = last > after && last < before ? 0 : misses + 1;
      if (misses == 0)
        after = last;
      else if (__builtin_add_overflow (after, (gint64) 1 << misses / MISSES_TO_DOUBLE, &after)
               || after >= before)
        break;
    }
  sqlite3_finalize (down);
  sqlite3_finalize (up);
}

static void
copy_table (Copier *copier, const NewsDbTable *table)
{
  g_autofree char *key = news_db_text (
      copier->store,
      "SELECT iif(wr, (SELECT format('\"%w\"', name) FROM pragma_table_info(?1) WHERE pk = 1),"
      " 'rowid') FROM pragma_table_list(?1)",
      table->name);
  g_autoptr (GString) sql = g_string_new (NULL);
  g_string_printf (sql, "INSERT OR IGNORE INTO \"%s\" VALUES (?", table->name);
  for (guint i = 1; i < table->columns->len; i++)
    g_string_append (sql, ", ?");
  copier->insert = prepare (copier->fresh, g_string_append_c (sql, ')')->str);
  g_string_printf (sql, "SELECT %s, * FROM \"%s\" NOT INDEXED", key ?: "rowid", table->name);
  sqlite3_stmt *select = prepare (copier->store, sql->str);
  gint64 last = 0;
  if (!news_db_has_fault (copier->store) && !copy_rows (copier, select, &last))
    copy_past_damage (copier, table->name, key, last);
  sqlite3_finalize (select);
  sqlite3_finalize (copier->insert);
}

static gboolean
copy_readable_rows (NewsStore *store, NewsStore *fresh, GError **error)
{
  g_autofree char *schema = news_db_text (
      store, "SELECT format('PRAGMA page_size = %d; PRAGMA auto_vacuum = INCREMENTAL; BEGIN;"
             " PRAGMA application_id = %d; PRAGMA user_version = %d; %s',"
             " page_size, application_id, user_version, (SELECT group_concat(sql, char(10, 59))"
             "  FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'))"
             " FROM pragma_page_size, pragma_application_id, pragma_user_version");
  news_store_set_raw (fresh, TRUE);
  news_db_script (fresh, schema);
  g_autoptr (GPtrArray) tables = news_db_tables (store);
  for (guint i = 0; i < tables->len; i++)
    {
      const NewsDbTable *table = tables->pdata[i];
      if (!g_str_has_prefix (table->name, "sqlite_stat"))
        copy_table (&(Copier){ store, fresh }, table);
    }
  /* The blocks of a lost segment would be taken for those of the next. */
  news_db_script (fresh, "DELETE FROM index_blocks"
                         " WHERE segment NOT IN (SELECT segment FROM index_segments)");
  /* Adding the rows has counted them too. The higher count is the one that holds. */
  news_db_script (fresh, "DELETE FROM sqlite_sequence WHERE rowid NOT IN (SELECT rowid FROM"
                         " (SELECT rowid, max(seq) FROM sqlite_sequence GROUP BY name)); COMMIT");
  return news_db_ok (store, error) && news_db_ok (fresh, error);
}

static gboolean
rewrite_in (NewsStore *store, const char *dir, const NewsSalvage *salvage, GError **error)
{
  g_autoptr (NewsStore) fresh = news_store_connect (dir, error);
  if (fresh == NULL || !news_store_lock (store, error))
    return FALSE;
  gboolean is_done = copy_readable_rows (store, fresh, error)
                     && news_catalogue_mend_rows (fresh, salvage, error)
                     && news_catalogue_copy (fresh, store, error);
  news_store_unlock (store);
  return is_done;
}

gboolean
news_catalogue_rewrite (NewsStore *store, const NewsSalvage *salvage, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  if (scratch == NULL)
    return FALSE;
  g_autofree char *dir = g_build_filename (scratch, "rewritten", NULL);
  gboolean is_done = rewrite_in (store, dir, salvage, error);
  news_remove_tree (dir, NULL);
  if (!is_done || news_wal_empty (store, G_TIME_SPAN_MINUTE, error))
    return is_done;
  g_prefix_error (error, "The catalogue is written afresh, but its old pages remain: ");
  return FALSE;
}
