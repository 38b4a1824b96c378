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

typedef struct
{
  guint32 item;
  guint32 score;
} NewsCloseItem;

/* For a NEWS_NODE_ABOUT or NEWS_NODE_LIKE. Faults stick to the store's handle.
 * Returns: (transfer full): the NewsCloseItems that match. They are visible, and ascend. */
GArray *news_close_items (NewsStore *store, const NewsQueryNode *node);

/* Visits those of @items that are among @matches, the closest first, and takes them out of @items.
 * It leaves @matches in no order. */
void news_walk_by_closeness (NewsOrderedWalk *walk, NewsSet *items, GArray *matches);
