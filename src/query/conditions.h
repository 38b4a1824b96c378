/* The parts of a query that the catalogue answers without reading any text. */
#pragma once

#include "query/node.h"

/* Exact among @universe; it may name other items too. */
NewsSet *news_condition_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe,
                               GError **error);
