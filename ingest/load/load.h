/* Loads: tables from other systems, merged into the store by source and key.
 *
 * A load extracts all rows into a staging database, transforms them there, and only then takes the
 * write lock, to merge the rows that change something in one transaction. So readers see all of it
 * or none, also after a crash, and a row that is as before costs a hash and one lookup. Memory
 * does not grow with the files. */
#pragma once

#include "ingest/load/load-table.h"

typedef enum
{
  NEWS_LOAD_INSERT,
  NEWS_LOAD_UPSERT,
  NEWS_LOAD_REFRESH,
} NewsLoadMode;

/* By NewsLoadMode; ends at NULL. */
extern const char *const news_load_modes[];

typedef struct
{
  char **paths;       /* "-" is the standard input */
  const char *format; /* these three are nullable */
  const char *source;
  const char *query;
  NewsLoadMode mode;
  gboolean is_dry_run;
  gboolean is_forced; /* a refresh may remove any number of rows */

  /* The first may run on any thread. */
  void (*progress) (const char *unit, guint64 done, guint64 total, guint64 count, gpointer data);
  void (*note) (const char *sentence, gpointer data);
  NewsRefusedFunc refused;
  void (*removed) (const char *line, gpointer data); /* by a load that may yet fail */
  gpointer data;
} NewsLoad;

typedef struct
{
  gint64 load; /* 0 for a dry run */
  NewsLoadCounts counts;
  guint64 copies;      /* inserted under an item that was there */
  guint64 quarantined; /* inserted or updated, and held */
  guint64 left;        /* unchanged though they differ, as the load only inserts */
} NewsLoadReport;

/* After a failure the store has the record of it and is otherwise as it was. */
gboolean news_load_run (NewsStore *store, const NewsLoad *load, NewsLoadReport *report,
                        GError **error);
