/* Tables for Hive and Spark: TABLE/dt=DAY/part-00000.json.gz, and schema.sql.
 *
 * One run reads one state of the store. It writes the days that the history has touched since the
 * last run, and any whose files are missing. All are drafted before the first is put in place, so
 * until then the last export stays whole. The record of how far the export has come is written
 * last: so the run after an interrupted one makes up for it. */
#pragma once

#include "db/store.h"

typedef struct
{
  guint days_written;
  guint days_removed;
  guint days_kept;
  guint64 items_written;
} NewsExportTally;

/* @where is a folder or "s3://BUCKET/PREFIX": new, empty, or an export of this store. */
gboolean news_export_hive (NewsStore *store, const char *where, gboolean rewrites_all,
                           NewsExportTally *tally, GError **error);
