#include "db/handle.h"
#include "db/set.h"

#include <errno.h>

struct NewsRows
{
  NewsStore *store;
  sqlite3_stmt *statement;
  gboolean in_use;
  gboolean is_spare; /* prepared because the kept one was in use further up the stack */
};

static void
free_rows (gpointer data)
{
  NewsRows *rows = data;
  sqlite3_finalize (rows->statement);
  g_free (rows);
}

GHashTable *
news_db_statements_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, free_rows);
}

void
news_db_fault (NewsStore *store, GError *fault)
{
  if (store->fault == NULL)
    store->fault = fault;
  else
    g_error_free (fault);
}

static NewsErrorCode
code_of_failure (sqlite3 *connection)
{
  int cause = sqlite3_system_errno (connection);
  switch (sqlite3_errcode (connection))
    {
    case SQLITE_FULL:
      return NEWS_ERROR_FULL;
    case SQLITE_READONLY:
      return NEWS_ERROR_READ_ONLY;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      return NEWS_ERROR_UNAVAILABLE;
    case SQLITE_TOOBIG:
      return NEWS_ERROR_LIMIT;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (cause == ENOSPC || cause == EDQUOT)
        return NEWS_ERROR_FULL;
      return cause == EROFS ? NEWS_ERROR_READ_ONLY : NEWS_ERROR_STORAGE;
    default:
      return NEWS_ERROR_STORAGE;
    }
}

void
news_db_note_failure (NewsStore *store)
{
  if (sqlite3_errcode (store->connection) == SQLITE_CORRUPT)
    {
      news_db_fault (
          store, g_error_new (NEWS_ERROR, NEWS_ERROR_STORAGE,
                              "The store %s: its catalogue is damaged; run `newsfs check --repair`",
                              store->dir));
      return;
    }
  NewsErrorCode code = code_of_failure (store->connection);
  const char *cause = code == NEWS_ERROR_FULL        ? "no space is left on its disk"
                      : code == NEWS_ERROR_READ_ONLY ? "it is read-only"
                                                     : sqlite3_errmsg (store->connection);
  /* "unable to open database file" and "disk I/O error" do not say why. */
  int result = sqlite3_errcode (store->connection),
      number = sqlite3_system_errno (store->connection);
  gboolean has_errno = code == NEWS_ERROR_STORAGE && number != 0
                       && (result == SQLITE_CANTOPEN || result == SQLITE_IOERR);
  news_db_fault (store, g_error_new (NEWS_ERROR, code, "The store %s: %s%s%s", store->dir, cause,
                                     has_errno ? ": " : "", has_errno ? g_strerror (number) : ""));
}

gboolean
news_db_has_fault (NewsStore *store)
{
  return store->fault != NULL;
}

gboolean
news_db_is_writing (NewsStore *store)
{
  return store->writing;
}

gboolean
news_db_ok (NewsStore *store, GError **error)
{
  if (store->fault == NULL)
    return TRUE;
  /* In a transaction the fault stays, so that the half-done work cannot be committed. */
  g_propagate_error (error, store->writing ? g_error_copy (store->fault)
                                           : g_steal_pointer (&store->fault));
  return FALSE;
}

gpointer
news_db_missing (NewsStore *store, GError **error, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  if (news_db_ok (store, error))
    g_propagate_error (error, g_error_new_valist (NEWS_ERROR, NEWS_ERROR_NOT_FOUND, format, args));
  va_end (args);
  return NULL;
}

static NewsRows *
take_statement (NewsStore *store, const char *sql)
{
  NewsRows *kept = g_hash_table_lookup (store->statements, sql);
  if (kept != NULL && !kept->in_use)
    return kept;

  sqlite3_stmt *statement = NULL;
  if (sqlite3_prepare_v3 (store->connection, sql, -1, kept == NULL ? SQLITE_PREPARE_PERSISTENT : 0,
                          &statement, NULL)
      != SQLITE_OK)
    {
      news_db_note_failure (store);
      return NULL;
    }
  NewsRows *rows = g_new (NewsRows, 1);
  *rows = (NewsRows){ store, statement, .is_spare = kept != NULL };
  if (kept == NULL)
    g_hash_table_insert (store->statements, (gpointer) sql, rows);
  return rows;
}

static int
bind (sqlite3_stmt *statement, int position, const NewsArg *arg)
{
  switch (arg->kind)
    {
    case NEWS_ARG_REAL:
      return sqlite3_bind_double (statement, position, arg->real);
    case NEWS_ARG_TEXT:
      return sqlite3_bind_text (statement, position, arg->data, -1, SQLITE_STATIC);
    case NEWS_ARG_BLOB:
      return sqlite3_bind_blob64 (statement, position, arg->data, arg->number, SQLITE_STATIC);
    default:
      return sqlite3_bind_int64 (statement, position, arg->number);
    }
}

NewsRows *
news_db_query_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  NewsRows *rows = store->fault == NULL ? take_statement (store, sql) : NULL;
  if (rows == NULL)
    return NULL;
  rows->in_use = TRUE;
  for (int i = 0; args[i].kind != NEWS_ARG_END; i++)
    if (bind (rows->statement, i + 1, &args[i]) != SQLITE_OK)
      news_db_note_failure (store);
  return rows;
}

gboolean
news_rows_next (NewsRows *rows)
{
  if (rows == NULL || rows->store->fault != NULL)
    return FALSE;
  int result = sqlite3_step (rows->statement);
  if (result != SQLITE_ROW && result != SQLITE_DONE)
    news_db_note_failure (rows->store);
  return result == SQLITE_ROW;
}

void
news_rows_done (NewsRows *rows)
{
  if (rows == NULL)
    return;
  if (rows->is_spare)
    {
      free_rows (rows);
      return;
    }
  sqlite3_reset (rows->statement);
  rows->in_use = FALSE;
}

gint64
news_rows_number (NewsRows *rows, int column)
{
  return sqlite3_column_int64 (rows->statement, column);
}

double
news_rows_real (NewsRows *rows, int column)
{
  return sqlite3_column_double (rows->statement, column);
}

const char *
news_rows_text (NewsRows *rows, int column)
{
  return (const char *) sqlite3_column_text (rows->statement, column);
}

const void *
news_rows_blob (NewsRows *rows, int column, gsize *size)
{
  const void *data = sqlite3_column_blob (rows->statement, column);
  *size = sqlite3_column_bytes (rows->statement, column);
  return data;
}

gint64
news_db_run_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  g_autoptr (NewsRows) rows = news_db_query_args (store, sql, args);
  while (news_rows_next (rows))
    ;
  return store->fault == NULL ? sqlite3_changes64 (store->connection) : 0;
}

gint64
news_db_insert_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  return news_db_run_args (store, sql, args) > 0 ? sqlite3_last_insert_rowid (store->connection)
                                                 : 0;
}

gint64
news_db_number_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  g_autoptr (NewsRows) rows = news_db_query_args (store, sql, args);
  return news_rows_next (rows) ? news_rows_number (rows, 0) : 0;
}

char *
news_db_text_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  g_autoptr (NewsRows) rows = news_db_query_args (store, sql, args);
  return news_rows_next (rows) ? g_strdup (news_rows_text (rows, 0)) : NULL;
}

GArray *
news_db_numbers_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (NewsRows) rows = news_db_query_args (store, sql, args);
  while (news_rows_next (rows))
    {
      gint64 number = news_rows_number (rows, 0);
      g_array_append_val (numbers, number);
    }
  return numbers;
}

NewsSet *
news_db_set_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  NewsSet *set = roaring_bitmap_create ();
  g_autoptr (NewsRows) rows = news_db_query_args (store, sql, args);
  while (news_rows_next (rows))
    roaring_bitmap_add (set, news_rows_number (rows, 0));
  return set;
}

GPtrArray *
news_db_texts_args (NewsStore *store, const char *sql, const NewsArg *args)
{
  GPtrArray *texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (NewsRows) rows = news_db_query_args (store, sql, args);
  while (news_rows_next (rows))
    g_ptr_array_add (texts, g_strdup (news_rows_text (rows, 0)));
  return texts;
}

gboolean
news_db_commit_args (NewsStore *store, GError **error, const char *sql, const NewsArg *args)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_run_args (store, sql, args);
  return news_store_commit (store, error);
}

void
news_db_script (NewsStore *store, const char *sql)
{
  if (store->fault == NULL && sqlite3_exec (store->connection, sql, NULL, NULL, NULL) != SQLITE_OK)
    news_db_note_failure (store);
}

const char *
news_store_dir (NewsStore *store)
{
  return store->dir;
}

sqlite3 *
news_db_connection (NewsStore *store)
{
  return store->connection;
}

gpointer
news_db_module (NewsStore *store, const NewsModule *module)
{
  for (guint i = 0; i < store->modules->len; i++)
    if (g_array_index (store->modules, NewsModuleSlot, i).module == module)
      return g_array_index (store->modules, NewsModuleSlot, i).state;
  NewsModuleSlot slot = { module, module->create != NULL ? module->create (store)
                                                         : g_malloc0 (module->size) };
  g_array_append_val (store->modules, slot);
  return slot.state;
}
