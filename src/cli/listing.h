/* Printing a list of items that no query chose. */
#pragma once

#include "cli/command.h"

/* Prints @items (gint64), which it takes and which are NULL after an error: a line or a JSON object
 * for each. */
gboolean news_print_items (const NewsCall *call, GArray *items, GError **error);

/* Begins CSV with the byte-order mark that Excel needs, if the output is a new file. A pipe's
 * reader wants none. */
void news_print_csv_mark (void);
