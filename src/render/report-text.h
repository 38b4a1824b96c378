/* A report as CSV and as a table for the terminal. */
#pragma once

#include "report/report.h"

/* RFC 4180 in UTF-8. A name that a spreadsheet would run as a formula, or turn into a number or a
 * date, gets an apostrophe before it. Excel reads Chinese only after NEWS_CSV_MARK. */
#define NEWS_CSV_MARK "\xef\xbb\xbf"
GString *news_report_csv (const NewsReport *report);

/* Whether a spreadsheet would run a cell that holds @text. */
gboolean news_text_is_formula (const char *text);

/* Aligned, with bars, in about @width columns. With 0, it cuts nothing. */
GString *news_report_table (const NewsReport *report, guint width);

/* Appends a cell as the table shows it. */
void news_report_append_cell (const NewsReport *report, const NewsReportRow *row, guint column,
                              GString *out);

/* Whether a row gets a bar. */
gboolean news_report_charts_row (const NewsReport *report, const NewsReportRow *row);

/* In a terminal's columns: a Chinese character takes two. */
guint news_text_width (const char *text);

/* Cuts @text to @width columns, ending in an ellipsis if it was longer. */
void news_text_fit (GString *text, guint width);
