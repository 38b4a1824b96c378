/* Reads the rows of a set of items, in runs: at a cost that follows the set, however sparse it is.
 */
#pragma once

#include "db/db.h"
#include "db/set.h"

typedef void (*NewsRowVisitor) (guint32 item, NewsRows *rows, gpointer data);

/* @sql selects the item first, and only items from ?1 to ?2. */
void news_item_rows_read (NewsStore *store, const NewsSet *items, const char *sql,
                          NewsRowVisitor func, gpointer data);

/* Puts the second column into @numbers, which is by item. Returns @numbers. */
gint32 *news_item_rows_numbers (NewsStore *store, const NewsSet *items, const char *sql,
                                gint32 *numbers);
