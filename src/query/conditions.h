/* The parts of a query that the catalogue answers without reading any text. Faults stick to the
 * store's handle, and every result is the caller's. */
#pragma once

#include "query/node.h"

/* The visible items of a tag, or for 0 all of them. */
NewsSet *news_tagged_items (NewsStore *store, gint64 tag);

/* Returns: (nullable): the tags (gint64) of which an item needs one, if tags decide @node. */
GArray *news_condition_tags (NewsStore *store, const NewsQueryNode *node);

/* Exact among @universe; it may name other items too. */
NewsSet *news_condition_items (NewsStore *store, const NewsQueryNode *node,
                               const NewsSet *universe);
