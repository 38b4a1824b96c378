/* Writing a workbook sheet by sheet and cell by cell, within Excel's limits.
 * The first fault sticks, and news_workbook_finish() reports it. */
#pragma once

#include "base/error.h"

#include <xlsxwriter.h>

typedef enum
{
  NEWS_STYLE_HEADING,
  NEWS_STYLE_TEXT,
  NEWS_STYLE_DAY,
  NEWS_STYLE_WHOLE, /* and after it, numbers with one and two decimals */
  NEWS_N_STYLES = NEWS_STYLE_WHOLE + 3
} NewsCellStyle;

typedef struct
{
  lxw_workbook *book;
  lxw_worksheet *sheet; /* the current one */
  lxw_row_t row;        /* its last */
  guint64 n_cut;

  /* Private. */
  char *path;
  char *draft;
  char *title;         /* of the current table */
  GPtrArray *headings; /* likewise */
  lxw_col_t column;
  guint n_links;
  lxw_format *styles[NEWS_N_STYLES];
  lxw_error fault;
} NewsWorkbook;

/* It will have about @n_rows rows. */
NewsWorkbook *news_workbook_begin (const char *path, guint64 n_rows, GError **error);

/* Frees it. Unless @is_whole, the file is left as it was. */
gboolean news_workbook_finish (NewsWorkbook *workbook, gboolean is_whole, GError **error);

/* Begins a sheet under a name like @title that Excel allows. */
void news_workbook_add_table (NewsWorkbook *workbook, const char *title, const GPtrArray *headings);
void news_workbook_add_row (NewsWorkbook *workbook);

/* Each fills the row's next cell. NULL and NAN leave it empty. A day is "2024-03-02". */
void news_workbook_add_text (NewsWorkbook *workbook, const char *text);
void news_workbook_add_link (NewsWorkbook *workbook, const char *url);
void news_workbook_add_day (NewsWorkbook *workbook, const char *day);
void news_workbook_add_number (NewsWorkbook *workbook, double number, int decimals);
