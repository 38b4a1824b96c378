#include "upkeep/backup-rows.h"

#include "db/checksums.h"
#include "db/db.h"

gboolean
news_backup_can_take_rows (NewsStore *store, NewsStore *copy)
{
  static const char schema[] =
      "SELECT user_version || (SELECT group_concat(sql) FROM (SELECT sql FROM sqlite_schema"
      " ORDER BY name)) FROM pragma_user_version";
  g_autofree char *ours = news_db_text (store, schema), *theirs = news_db_text (copy, schema);
  g_autofree char *verdict = news_db_text (copy, "PRAGMA quick_check(1)");
  return news_db_ok (copy, NULL) && g_strcmp0 (ours, theirs) == 0 && g_strcmp0 (verdict, "ok") == 0;
}

/* Returns: (transfer full): SQL for whether the rows t and b have the same key, or the same in
 * every column. With no primary key, the rowid is the key. */
static char *
same_rows (const NewsDbTable *table, gboolean only_keys)
{
  GString *sql = g_string_new (table->n_keys > 0 ? "TRUE" : "t.rowid = b.rowid");
  for (guint i = 0; i < table->columns->len; i++)
    {
      const char *name = news_db_table_column (table, i)->name;
      if (news_db_table_column (table, i)->is_key)
        g_string_append_printf (sql, " AND t.%s = b.%s", name, name);
      if (!only_keys)
        g_string_append_printf (sql, " AND +t.%s IS +b.%s COLLATE BINARY", name, name);
    }
  return g_string_free (sql, FALSE);
}

static void
copy_table (NewsStore *store, const NewsDbTable *table)
{
  g_autofree char *same = same_rows (table, FALSE), *same_key = same_rows (table, TRUE);
  g_autoptr (GString) columns = g_string_new (table->n_keys > 0 ? "" : "rowid");
  for (guint i = 0; i < table->columns->len; i++)
    g_string_append_printf (columns, "%s%s", columns->len > 0 ? ", " : "",
                            news_db_table_column (table, i)->name);
  g_autofree char *sql = g_strdup_printf (
      "DELETE FROM backup.$TABLE AS b WHERE NOT EXISTS (SELECT 1 FROM main.$TABLE t WHERE %s);"
      "INSERT INTO backup.$TABLE (%s) SELECT %s FROM main.$TABLE t"
      " WHERE NOT EXISTS (SELECT 1 FROM backup.$TABLE b WHERE %s)",
      same, columns->str, columns->str, same_key);
  news_checksums_run (store, table, sql);
}

gboolean
news_backup_copy_rows (NewsStore *store, GError **error)
{
  g_autoptr (GPtrArray) tables = news_db_tables (store);
  for (guint i = 0; i < tables->len; i++)
    copy_table (store, tables->pdata[i]);
  news_db_run (store, "COMMIT");
  if (news_db_ok (store, error))
    return TRUE;
  sqlite3_exec (news_db_connection (store), "ROLLBACK", NULL, NULL, NULL);
  return FALSE;
}
