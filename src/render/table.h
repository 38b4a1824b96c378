/* Items as the rows of a table, for CSV, workbooks and JSON with chosen keys.
 *
 * A column is a key of an item's JSON, one of its texts, the passage that a query matched, or one
 * of its row's own columns. Rows are made one at a time, so memory does not grow with them. */
#pragma once

#include "query/query.h"

typedef struct
{
  const char *fields;     /* names between commas; NULL for the usual ones */
  gboolean with_body;     /* among the usual ones */
  const NewsQuery *query; /* nullable; for `snippet` and `moment` */

  /* Nullable; gives `path` (transfer full) in place of the one in the tree. */
  char *(*locate) (const NewsItem *item, gpointer data);
  gpointer locate_data;
} NewsColumnChoice;

typedef struct
{
  NewsStore *store;
  const GArray *items; /* gint64, borrowed */
  NewsColumnChoice choice;
  GPtrArray *names; /* of the columns */
} NewsItemTable;

/* A wrong name is NEWS_ERROR_USAGE. With @is_flat, `extra` stands for each of the items' own
 * columns. */
NewsItemTable *news_item_table_new (NewsStore *store, const GArray *items,
                                    const NewsColumnChoice *choice, gboolean is_flat,
                                    GError **error);
void news_item_table_free (NewsItemTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsItemTable, news_item_table_free)

/* Calls @func with an object for each item, and passes over those hidden in the meantime. */
typedef gboolean (*NewsItemRowFunc) (json_t *row, gpointer data, GError **error);
gboolean news_item_table_each (const NewsItemTable *table, NewsItemRowFunc func, gpointer data,
                               GError **error);

/* Returns: (transfer full): a row's value as one cell: a string, a number or null. */
json_t *news_item_cell (const json_t *row, const char *name);

gboolean news_item_table_write_csv (const NewsItemTable *table, FILE *out, GError **error);

/* The CSV with its byte-order mark, mapped from a temporary file that has no name. */
GBytes *news_item_table_csv (const NewsItemTable *table, GError **error);

/* Whether @name is a column, or one of @others, which stand between spaces and may be NULL. */
gboolean news_column_check (const char *name, const char *others, GError **error);

/* Returns: (transfer full): an item's value in every column. @query may be NULL. */
json_t *news_item_columns (NewsStore *store, const NewsItem *item, const NewsQuery *query);
