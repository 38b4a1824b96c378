/* Tables and reports as Excel workbooks. Text is stored as text, so no cell is a formula.
 *
 * Rows pass through temporary files, and memory does not grow with them. Those past a sheet's last
 * go on to another sheet. A text that is too long for a cell is cut, and ends in a mark that says
 * so; @n_cut (nullable) is set to how many were. @path is replaced in one step. */
#pragma once

#include "render/table.h"
#include "report/report.h"

#define NEWS_WORKBOOK_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

/* Of Excel, in UTF-16 units. */
#define NEWS_WORKBOOK_CELL_LENGTH 32767

gboolean news_workbook_of_items (const char *path, const NewsItemTable *table, guint64 *n_cut,
                                 GError **error);

/* A comparison gets a sheet for each measure, and unless @store is NULL one with the items of each
 * query. */
gboolean news_workbook_of_report (const char *path, const NewsReport *report, NewsStore *store,
                                  GError **error);
