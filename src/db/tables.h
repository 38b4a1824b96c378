/* What each table of the catalogue is to `check`, repair and backup.
 *
 * The columns and keys are read from the catalogue itself. A table that tables.c does not mention
 * holds what cannot be derived again, in every column, so a new one is protected from the start. */
#pragma once

#include "db/store.h"

typedef enum
{
  NEWS_TABLE_PRIMARY,  /* a damaged row comes back only from a backup */
  NEWS_TABLE_DERIVED,  /* a damaged row is deleted, and `reindex` makes it again */
  NEWS_TABLE_UNSUMMED, /* `check` verifies its content in another way, or it is of no weight */
} NewsTableKind;

typedef struct
{
  char *name; /* quoted for SQL */
  gboolean is_key;
  gboolean is_summed;
  gboolean has_default;
} NewsTableColumn;

typedef struct
{
  char *name;
  gint64 id; /* in the table `checksums` */
  NewsTableKind kind;
  GArray *columns; /* NewsTableColumn */
  guint n_keys;
} NewsDbTable;

/* Returns: (transfer full): a NewsDbTable for each table, also those of other programs. */
GPtrArray *news_db_tables (NewsStore *store);

static inline const NewsTableColumn *
news_db_table_column (const NewsDbTable *table, guint index)
{
  return &g_array_index (table->columns, NewsTableColumn, index);
}
