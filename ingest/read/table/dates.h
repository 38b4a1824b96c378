/* Dates in the cells of a table. */
#pragma once

#include "ingest/read/table/table.h"

/* What a column's dates show about the order of day and month. Each is the first of its kind. */
typedef struct
{
  char *ambiguous;
  char *day_first;
  char *month_first;
} NewsDateClues;

void news_date_clues_add (NewsDateClues *clues, const char *cell);
void news_date_clues_clear (NewsDateClues *clues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsDateClues, news_date_clues_clear)

/* "dmy" or "mdy": as the column shows, or else as is set. @line is that of the ambiguous date. */
const char *news_date_clues_order (const NewsDateClues *clues, NewsSettings *settings, gint64 line,
                                   GError **error);

/* The setting date.order: "dmy", "mdy" or NULL. */
const char *news_date_order_set (NewsSettings *settings);

/* Returns: (transfer full): the cell in a spelling that needs no layout to be read.
 * Fails only if it does not fit the layout's format. */
char *news_date_cell_spell (const char *cell, const NewsLayout *layout, const char *order,
                            GError **error);

/* Returns: (transfer full): a spreadsheet's count of days since day @epoch, as a date or, below 1,
 * as a time of day. */
char *news_date_serial_spell (double serial, int epoch);
