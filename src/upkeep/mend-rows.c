/* The stored checksums say what the rows should be, so a row is taken from the backup only if it
 * has that checksum. An old backup therefore brings back nothing that was changed or deleted since.
 * The statements are templates: see db/checksums.h. */
#include "upkeep/check.h"

#include "db/checksums.h"
#include "db/copy.h"
#include "db/db.h"
#include "db/schema.h"

#define SOUND_KEYS "(SELECT $KEY(t) FROM main.$TABLE t WHERE $STORED(t) = $SUM(t))"
#define RENEW_SUMS "REPLACE INTO main.checksums SELECT $ID, $KEY(t), $SUM(t) FROM main.$TABLE t"
#define WRONG_BITS "xor($STORED(t), $SUM(t))"

/* What a lost row leaves behind. An item is known from the history well enough to be derived again,
 * and one that was hidden must stay so. A blob gets a row that matches no hash, so that it is
 * mended as a damaged one is, and its number is not used again. */
static const char replace_lost_rows[] =
    "INSERT OR IGNORE INTO items (item, type, state, day, moment, edits, content, arrived, size,"
    " stars, own_stars, event, version, copies, tone, title, tags)"
    " SELECT item, 0, state, 0, 0, -1, 0, first, 0, 0, 0, event,"
    " (SELECT max(version) FROM versions WHERE item = h.item AND source IS origin),"
    " copies, 0, '', tags FROM (SELECT *, max(change) FROM history GROUP BY item) h JOIN"
    " (SELECT item, min(version), arrived AS first, source AS origin FROM versions GROUP BY item)"
    " USING (item);"
    "INSERT OR IGNORE INTO events (event) SELECT event FROM items;"
    "INSERT OR IGNORE INTO stories (story) SELECT story FROM events WHERE story NOT NULL;"
    "INSERT OR IGNORE INTO holds (item, state, at, reason)"
    " SELECT item, state, unixepoch(), '' FROM items WHERE state != 0;"
    "INSERT OR IGNORE INTO blobs (blob, hash, short_hash, size, location)"
    " SELECT original, zeroblob(32), 0, 0, 0 FROM versions"
    " UNION ALL SELECT blob, zeroblob(32), 0, 0, 0 FROM renditions";

/* Damage to a row changes half the bits of its checksum. If only one differs, or the checksum
 * stands under another key, it is the checksum that is damaged. */
static void
mend_checksums (NewsStore *store, const NewsDbTable *table)
{
  news_checksums_run (store, table,
                      RENEW_SUMS
                      " WHERE " WRONG_BITS " & (" WRONG_BITS " - 1) = 0 AND " WRONG_BITS " != 0"
                      " OR $STORED(t) ISNULL AND $SUM(t) IN (SELECT sum FROM main.checksums);"
                      "DELETE FROM main.checksums WHERE tbl = $ID"
                      " AND key NOT IN (SELECT $KEY(t) FROM main.$TABLE t)"
                      " AND sum IN (SELECT $SUM(t) FROM main.$TABLE t)");
}

/* This mends a row whose other columns have changed since the backup, as a feed's do each hour. */
static void
restore_column (NewsStore *store, const NewsDbTable *table, guint index)
{
  g_autoptr (GString) sql = g_string_new (NULL);
  const char *name = news_db_table_column (table, index)->name;
  g_string_printf (sql,
                   "UPDATE OR IGNORE main.$TABLE AS t SET %s = b.%s FROM backup.$TABLE b"
                   " WHERE $STORED(t) != $SUM(t) AND " WRONG_BITS
                   " = column_sum(%u, t.%s, %u, b.%s)",
                   name, name, index, name, index, name);
  for (guint i = 0; i < table->columns->len; i++)
    if (news_db_table_column (table, i)->is_key)
      g_string_append_printf (sql, " AND b.%s = t.%s", news_db_table_column (table, i)->name,
                              news_db_table_column (table, i)->name);
  news_checksums_run (store, table, sql->str);
}

static void
restore_rows (NewsStore *store, const NewsDbTable *table)
{
  for (guint i = 0; i < table->columns->len && table->n_keys > 0; i++)
    if (news_db_table_column (table, i)->is_summed && !news_db_table_column (table, i)->is_key)
      restore_column (store, table, i);
  news_checksums_run (store, table,
                      RENEW_SUMS " WHERE $STORED(t) ISNULL"
                                 " AND $SUM(t) IN (SELECT $SUM(b) FROM backup.$TABLE b)");
  gint64 restored =
      news_checksums_run (store, table,
                          "REPLACE INTO main.$TABLE SELECT * FROM backup.$TABLE b"
                          " WHERE $STORED(b) = $SUM(b) AND $KEY(b) NOT IN " SOUND_KEYS);
  /* A row whose key was damaged is now there twice. */
  if (news_checksums_count_wrong (store, table) <= restored)
    news_checksums_run (store, table, "DELETE FROM main.$TABLE AS t WHERE $STORED(t) ISNULL");
}

/* Returns whether the table is now as its checksums say. */
static gboolean
mend_table (NewsStore *store, const NewsDbTable *table, const NewsSalvage *salvage)
{
  if (news_checksums_count_wrong (store, table) == 0)
    return TRUE;
  if (table->kind == NEWS_TABLE_DERIVED)
    {
      news_checksums_run (store, table,
                          "DELETE FROM main.$TABLE AS t WHERE $STORED(t) IS NOT $SUM(t)");
      news_checksums_renew (store, table);
      return TRUE;
    }
  mend_checksums (store, table);
  if (salvage->backup != NULL)
    restore_rows (store, table);
  if (news_checksums_count_wrong (store, table) == 0)
    return TRUE;
  if (salvage->backup != NULL && salvage->may_lose)
    news_checksums_run (store, table,
                        "REPLACE INTO main.$TABLE SELECT * FROM backup.$TABLE b"
                        " WHERE $STORED(b) NOT NULL AND $KEY(b) NOT IN " SOUND_KEYS);
  return FALSE;
}

static gboolean
mend_tables (NewsStore *store, const NewsSalvage *salvage, GError **error)
{
  g_autoptr (GPtrArray) tables = news_schema_own_tables (store);
  g_autoptr (GString) unproved = g_string_new (NULL);
  for (guint i = 0; i < tables->len; i++)
    if (!mend_table (store, tables->pdata[i], salvage))
      g_string_append_printf (unproved, "%s\"%s\"", unproved->len > 0 ? ", " : "",
                              ((const NewsDbTable *) tables->pdata[i])->name);
  if (unproved->len == 0 || news_db_has_fault (store))
    return news_db_ok (store, error);
  if (!salvage->may_lose)
    return news_fail (error, NEWS_ERROR_STORAGE,
                      "Rows in %s are damaged, or another program changed them, and they cannot be "
                      "derived. %s--salvage keeps what can be read%s, which may be wrong or out of "
                      "date",
                      unproved->str, salvage->backup ? "" : "Add --from BACKUP if you have one. ",
                      salvage->backup ? " or is in the backup" : "");
  news_db_script (store, replace_lost_rows);
  for (guint i = 0; i < tables->len; i++)
    news_checksums_renew (store, tables->pdata[i]);
  return news_db_ok (store, error);
}

gboolean
news_catalogue_mend_rows (NewsStore *store, const NewsSalvage *salvage, GError **error)
{
  if (salvage->backup != NULL)
    news_catalogue_attach (store, news_store_dir (salvage->backup), FALSE);
  news_store_set_raw (store, TRUE);
  gboolean mended = news_store_begin (store, error)
                    && news_store_finish (store, mend_tables (store, salvage, error), error);
  news_store_set_raw (store, FALSE);
  news_catalogue_detach (store);
  return mended;
}
