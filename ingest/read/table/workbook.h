/* Excel workbooks (.xlsx). Each sheet becomes the CSV that it shows, one line for each row.
 * Sheets, rows and columns that are hidden are left out. */
#pragma once

#include "ingest/read/table/table.h"

/* Of its XML and its CSV together. */
#define NEWS_MAX_WORKBOOK_SIZE (512 << 20)

typedef struct
{
  char *name;
  GBytes *csv;
  char *fault;    /* why it is no table of stories, or NULL */
  char *left_out; /* a note on what the whole workbook hides, or NULL */
} NewsSheet;

gboolean news_is_workbook (GBytes *bytes);

/* Returns: (transfer full): the sheets (NewsSheet) that are not empty. Fails unless one of them is
 * a table of stories. */
GArray *news_workbook_read (GBytes *bytes, const NewsLayout *layout, GError **error);
