/* The result of a SELECT on another system's SQLite file, as a table. */
#pragma once

#include "ingest/read/table/table.h"

/* With no @sql, the file must have exactly one table of stories. The file is never changed. */
NewsTable *news_table_open_query (const char *path, const char *sql, const NewsLayout *layout,
                                  GError **error);
