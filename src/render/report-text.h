/* A report as CSV and as a table for the terminal. */
#pragma once

#include "render/csv.h"
#include "report/report.h"

GString *news_report_csv (const NewsReport *report);

/* Aligned, with bars, in about @width columns. With 0, it cuts nothing. A comparison has its topics
 * side by side, and no bars. */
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
