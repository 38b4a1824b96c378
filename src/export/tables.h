/* The exported tables: their columns, and their rows as gzipped JSON Lines. */
#pragma once

#include "db/set.h"
#include "db/store.h"

#define NEWS_N_TABLES 3

typedef struct
{
  const char *name;
  const char *texts[16]; /* its columns of each type, up to a NULL */
  const char *numbers[4];
} NewsExportTable;

extern const NewsExportTable news_tables[NEWS_N_TABLES];

typedef struct NewsTableWriter NewsTableWriter;

/* Use it inside one news_store_begin_reading(). */
NewsTableWriter *news_table_writer_new (NewsStore *store);
void news_table_writer_free (NewsTableWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTableWriter, news_table_writer_free)

/* Writes each table's rows for @items to its one of @paths. Equal rows give equal bytes. */
gboolean news_tables_write (NewsTableWriter *writer, const NewsSet *items, char *const *paths,
                            GError **error);

/* Returns: (transfer full): statements for Hive and Spark that declare the tables at @location. */
char *news_tables_schema (const char *location);
