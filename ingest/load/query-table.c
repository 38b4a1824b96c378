/* A row's original is its columns as a JSON object, and its line is its number in the result. */
#include "ingest/load/query-table.h"

#include "base/json.h"
#include "base/text.h"

#include <sqlite3.h>

#define BUSY_MILLISECONDS 10000

typedef struct
{
  NewsTable table;
  sqlite3 *db;
  sqlite3_stmt *statement;
  GPtrArray *cells;
  gint64 n_rows;
} Query;

static gboolean
fail (Query *query, NewsErrorCode code, GError **error)
{
  return news_fail (error, code, "%s", sqlite3_errmsg (query->db));
}

/* A column that gives no field may hold anything, such as a picture. */
static char *
read_cell (Query *query, int column)
{
  NewsTable *table = &query->table;
  const char *name = table->header->pdata[column];
  gboolean is_used = news_layout_field (table->layout, name) != NEWS_FIELD_NONE;
  if (!is_used && sqlite3_column_type (query->statement, column) == SQLITE_BLOB)
    return NULL;
  const void *bytes = sqlite3_column_text (query->statement, column);
  char *text = bytes == NULL
                   ? NULL
                   : news_text_decode (bytes, sqlite3_column_bytes (query->statement, column),
                                       table->layout->charset, NULL);
  if (bytes != NULL && text == NULL && is_used && table->row.fault == NULL)
    table->row.fault = g_strdup_printf ("The column \"%s\" holds no text", name);
  return text;
}

static gboolean
next_row (NewsTable *table, GError **error)
{
  Query *query = (Query *) table;
  int status = sqlite3_step (query->statement);
  if (status != SQLITE_ROW)
    return status != SQLITE_DONE && fail (query, NEWS_ERROR_INVALID, error);

  g_autoptr (json_t) object = json_object ();
  g_ptr_array_set_size (query->cells, 0);
  for (int i = 0; i < (int) table->header->len; i++)
    {
      char *cell = read_cell (query, i);
      json_object_set_new (object, table->header->pdata[i], news_json_text (cell));
      g_ptr_array_add (query->cells, cell ?: g_strdup (""));
    }
  char *raw = news_json_line (object);
  table->row = (NewsRow){ ++query->n_rows,  g_bytes_new_take (raw, strlen (raw)),
                          table->row.fault, .is_ended = TRUE,
                          table->header,    query->cells };
  return TRUE;
}

static NewsTable *
reopen (NewsTable *table, GError **error)
{
  Query *query = (Query *) table;
  return news_table_open_query (sqlite3_db_filename (query->db, "main"),
                                sqlite3_sql (query->statement), table->layout, error);
}

static void
free_query (NewsTable *table)
{
  Query *query = (Query *) table;
  sqlite3_finalize (query->statement);
  sqlite3_close (query->db);
  g_ptr_array_unref (query->cells);
  g_free (query);
}

static gboolean
prepare (Query *query, const char *sql, GError **error)
{
  const char *rest;
  g_clear_pointer (&query->statement, sqlite3_finalize);
  if (sqlite3_prepare_v2 (query->db, sql, -1, &query->statement, &rest) != SQLITE_OK)
    return fail (query, NEWS_ERROR_INVALID, error);
  if (query->statement == NULL || !sqlite3_stmt_readonly (query->statement)
      || rest[strspn (rest, " \t\r\n;")] != '\0')
    return news_fail (error, NEWS_ERROR_USAGE, "The query must be one SELECT");

  g_clear_pointer (&query->table.header, g_ptr_array_unref);
  query->table.header = g_ptr_array_new_with_free_func (g_free);
  for (int i = 0; i < sqlite3_column_count (query->statement); i++)
    g_ptr_array_add (query->table.header,
                     g_utf8_make_valid (sqlite3_column_name (query->statement, i), -1));
  return TRUE;
}

static gboolean
check_columns (const NewsTable *table, GError **error)
{
  const char *missing = news_layout_missing_column (table->layout, table->header);
  if (missing != NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The query gives no column \"%s\"", missing);
  return news_layout_count_fields (table->layout, table->header) > 0
         || news_fail (error, NEWS_ERROR_INVALID,
                       "The query gives no title and no body: name its columns with AS");
}

static gboolean
prepare_only_table (Query *query, GError **error)
{
  if (!prepare (query,
                "SELECT format('SELECT * FROM \"%w\"', name) FROM pragma_table_list"
                " WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
                error))
    return FALSE;
  g_autoptr (GPtrArray) selects = g_ptr_array_new_with_free_func (g_free);
  while (sqlite3_step (query->statement) == SQLITE_ROW)
    g_ptr_array_add (selects, g_strdup ((const char *) sqlite3_column_text (query->statement, 0)));
  for (guint i = selects->len; i-- > 0;)
    if (!prepare (query, selects->pdata[i], NULL) || !check_columns (&query->table, NULL))
      g_ptr_array_remove_index (selects, i);
  if (selects->len != 1)
    return news_fail (error, NEWS_ERROR_USAGE,
                      "%u of its tables have a title or a body: choose with --query 'SELECT …'",
                      selects->len);
  return prepare (query, selects->pdata[0], error);
}

NewsTable *
news_table_open_query (const char *path, const char *sql, const NewsLayout *layout, GError **error)
{
  Query *query = g_new (Query, 1);
  *query = (Query){ { next_row, NULL, reopen, free_query, layout, "json" },
                    .cells = g_ptr_array_new_with_free_func (g_free) };
  g_autoptr (NewsTable) table = &query->table;
  if (sqlite3_open_v2 (path, &query->db, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
    {
      fail (query, NEWS_ERROR_INVALID, error);
      return NULL;
    }
  sqlite3_db_config (query->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_busy_timeout (query->db, BUSY_MILLISECONDS);
  gboolean ready = sql != NULL ? prepare (query, sql, error) && check_columns (table, error)
                               : prepare_only_table (query, error);
  return ready ? g_steal_pointer (&table) : NULL;
}
