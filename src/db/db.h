/* SQL for the modules that own tables.
 *
 * The first fault sticks to the handle: later statements do nothing, until news_db_ok() reports it.
 * So a function runs its statements and ends in `return news_db_ok (store, error)`. A transaction
 * that met a fault cannot commit. Statements are prepared once, keyed by the address of their text,
 * which must therefore be a literal or interned. Arguments bind to ?1, ?2… by their C type.
 *
 * So no statement needs to be undone by itself. One that runs for each item and may write several
 * rows, as REPLACE may, should say OR FAIL: SQLite otherwise copies each page before it changes it,
 * to a temporary file once any statement of the transaction has changed 64 KB. */
#pragma once

#include "db/store.h"

#include <sqlite3.h>

typedef struct
{
  enum
  {
    NEWS_ARG_END,
    NEWS_ARG_NUMBER,
    NEWS_ARG_REAL,
    NEWS_ARG_TEXT,
    NEWS_ARG_BLOB
  } kind;
  gint64 number; /* or the blob's size */
  double real;
  const void *data; /* borrowed until the statement is done; NULL binds NULL */
} NewsArg;

static inline NewsArg
news_arg_number (gint64 number)
{
  return (NewsArg){ NEWS_ARG_NUMBER, .number = number };
}
static inline NewsArg
news_arg_real (double real)
{
  return (NewsArg){ NEWS_ARG_REAL, .real = real };
}
static inline NewsArg
news_arg_text (const char *text)
{
  return (NewsArg){ NEWS_ARG_TEXT, .data = text };
}
static inline NewsArg
news_arg_blob (const void *data, gsize size)
{
  return (NewsArg){ NEWS_ARG_BLOB, .number = size, .data = data };
}
static inline NewsArg
news_arg_same (NewsArg arg)
{
  return arg;
}

/* clang-format off */
#define NEWS_ARG(x) _Generic ((x), char *: news_arg_text, const char *: news_arg_text, \
  double: news_arg_real, float: news_arg_real, NewsArg: news_arg_same, default: news_arg_number) (x),
#define NEWS_ARGS_1(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_2 (__VA_ARGS__))
#define NEWS_ARGS_2(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_3 (__VA_ARGS__))
#define NEWS_ARGS_3(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_4 (__VA_ARGS__))
#define NEWS_ARGS_4(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_5 (__VA_ARGS__))
#define NEWS_ARGS_5(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_6 (__VA_ARGS__))
#define NEWS_ARGS_6(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_7 (__VA_ARGS__))
#define NEWS_ARGS_7(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_8 (__VA_ARGS__))
#define NEWS_ARGS_8(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_9 (__VA_ARGS__))
#define NEWS_ARGS_9(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_10 (__VA_ARGS__))
#define NEWS_ARGS_10(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_11 (__VA_ARGS__))
#define NEWS_ARGS_11(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_12 (__VA_ARGS__))
#define NEWS_ARGS_12(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_13 (__VA_ARGS__))
#define NEWS_ARGS_13(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_14 (__VA_ARGS__))
#define NEWS_ARGS_14(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_15 (__VA_ARGS__))
#define NEWS_ARGS_15(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_16 (__VA_ARGS__))
#define NEWS_ARGS_16(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_17 (__VA_ARGS__))
#define NEWS_ARGS_17(a, ...) NEWS_ARG (a) __VA_OPT__ (NEWS_ARGS_18 (__VA_ARGS__))
#define NEWS_ARGS_18(a) NEWS_ARG (a)
#define NEWS_ARGS(...) ((const NewsArg[]){ __VA_OPT__ (NEWS_ARGS_1 (__VA_ARGS__)) { NEWS_ARG_END } })

/* Rows for news_rows_next(). Hold them in a g_autoptr (NewsRows). */
#define news_db_query(store, sql, ...) news_db_query_args (store, sql, NEWS_ARGS (__VA_ARGS__))
/* Runs a statement and gives the number of rows that it changed. */
#define news_db_run(store, sql, ...) news_db_run_args (store, sql, NEWS_ARGS (__VA_ARGS__))
/* Runs an INSERT and gives the new rowid, or 0 if it added nothing. */
#define news_db_insert(store, sql, ...) news_db_insert_args (store, sql, NEWS_ARGS (__VA_ARGS__))
/* The first column of the first row: 0, or NULL, if there is none. The text is the caller's. */
#define news_db_number(store, sql, ...) news_db_number_args (store, sql, NEWS_ARGS (__VA_ARGS__))
#define news_db_text(store, sql, ...) news_db_text_args (store, sql, NEWS_ARGS (__VA_ARGS__))
/* The first column of every row, as a new GArray of gint64, GPtrArray of texts, or NewsSet. */
#define news_db_numbers(store, sql, ...) news_db_numbers_args (store, sql, NEWS_ARGS (__VA_ARGS__))
#define news_db_texts(store, sql, ...) news_db_texts_args (store, sql, NEWS_ARGS (__VA_ARGS__))
#define news_db_set(store, sql, ...) news_db_set_args (store, sql, NEWS_ARGS (__VA_ARGS__))
/* Runs a statement as a transaction of its own. Returns whether that committed. */
#define news_db_commit(store, error, sql, ...) \
  news_db_commit_args (store, error, sql, NEWS_ARGS (__VA_ARGS__))
/* clang-format on */

typedef struct NewsRows NewsRows;

NewsRows *news_db_query_args (NewsStore *store, const char *sql, const NewsArg *args);
gint64 news_db_run_args (NewsStore *store, const char *sql, const NewsArg *args);
gint64 news_db_insert_args (NewsStore *store, const char *sql, const NewsArg *args);
gint64 news_db_number_args (NewsStore *store, const char *sql, const NewsArg *args);
char *news_db_text_args (NewsStore *store, const char *sql, const NewsArg *args);
GArray *news_db_numbers_args (NewsStore *store, const char *sql, const NewsArg *args);
GPtrArray *news_db_texts_args (NewsStore *store, const char *sql, const NewsArg *args);
struct roaring_bitmap_s *news_db_set_args (NewsStore *store, const char *sql, const NewsArg *args);
gboolean news_db_commit_args (NewsStore *store, GError **error, const char *sql,
                              const NewsArg *args);

/* Runs several statements that take no arguments, without keeping them. */
void news_db_script (NewsStore *store, const char *sql);

gboolean news_rows_next (NewsRows *rows);
void news_rows_done (NewsRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsRows, news_rows_done)

/* Text and blobs are borrowed until the next row, and NULL for NULL. */
gint64 news_rows_number (NewsRows *rows, int column);
double news_rows_real (NewsRows *rows, int column);
const char *news_rows_text (NewsRows *rows, int column);
const void *news_rows_blob (NewsRows *rows, int column, gsize *size);

/* For a row that was not found: reports the fault, or else NEWS_ERROR_NOT_FOUND. Returns NULL. */
gpointer news_db_missing (NewsStore *store, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

gboolean news_db_has_fault (NewsStore *store);
gboolean news_db_is_writing (NewsStore *store);

/* Makes @fault, which it takes, stick as a statement's would. */
void news_db_fault (NewsStore *store, GError *fault);

/* Makes SQLite's last error on the connection stick. */
void news_db_note_failure (NewsStore *store);

/* For SQL functions and incremental blobs. */
sqlite3 *news_db_connection (NewsStore *store);

/* What a module keeps for each handle, such as writes that it gathers until the commit. */
typedef struct
{
  gpointer (*create) (NewsStore *store);                /* NULL for a zeroed state of @size bytes */
  void (*flush) (NewsStore *store, gpointer state);     /* nullable; before each commit */
  void (*committed) (NewsStore *store, gpointer state); /* nullable */
  void (*outdate) (gpointer state); /* nullable; after a rollback or another handle's commit */
  GDestroyNotify free;
  gboolean flushes_first; /* its flush changes items, which other modules then write out */
  gsize size;
} NewsModule;

/* The module's state, made on first use. */
gpointer news_db_module (NewsStore *store, const NewsModule *module);
