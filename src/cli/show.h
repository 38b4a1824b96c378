/* Naming and printing items, for the commands that take ids. */
#pragma once

#include "catalogue/items.h"

/* The item that an id or a file of the tree names, in whatever state; it need not exist. */
gint64 news_item_from_operand (NewsStore *store, const char *operand, GError **error);

void news_print_item (NewsStore *store, const NewsItem *item, gboolean as_json);

/* Prints the id of each of @items (gint64), one a line. */
void news_print_ids (NewsStore *store, const GArray *items);
