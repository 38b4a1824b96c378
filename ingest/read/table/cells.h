/* Lines into cells, by libcsv. A stray quote costs at most its own row. */
#pragma once

#include "ingest/read/table/scanner.h"
#include "ingest/read/table/table.h"

/* Reads ahead one record and puts its cells in @cells, and any fault in @row. @width is the usual
 * number of cells, or 0. Returns FALSE at the end. */
gboolean news_cells_read (NewsTableScanner *lines, const NewsLayout *layout, char separator,
                          guint width, GPtrArray *cells, NewsRow *row);
