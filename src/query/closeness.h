/* `about:` and `like:`: how close each item is to a topic.
 *
 * It is BM25 over the word index, in which a word of the topic counts by the best of its wordings
 * that an item has. So nothing is stored for it. An item matches if its score reaches a bar, which
 * the whole store sets for each language. The rest of the query has no say in it, so a subscription
 * can judge one new item, and `lang:en` beside the key hides no English item behind Chinese ones.
 */
#pragma once

#include "query/node.h"
#include "query/order.h"

typedef struct NewsCloseness NewsCloseness;

/* For a NEWS_NODE_ABOUT or NEWS_NODE_LIKE. Faults stick to the store's handle. */
NewsCloseness *news_closeness_new (NewsStore *store, const NewsQueryNode *node);
void news_closeness_free (NewsCloseness *closeness);

/* Returns: (transfer full): the visible items that match. */
NewsSet *news_closeness_items (const NewsCloseness *closeness);

/* Visits those of @items that match any of @all (NewsCloseness), the closest first, and takes them
 * out of @items. */
void news_walk_by_closeness (NewsOrderedWalk *walk, NewsSet *items, const GPtrArray *all);
