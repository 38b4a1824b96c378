/* The tone that a query asks about. It is the tone towards the query's people and organisations,
 * the mean if an item is filed under several of them, and the item's own if under none. Faults
 * stick to the store's handle. */
#pragma once

#include "query/node.h"

/* Gives each tone: below @root the nearest group around it that has such a name as its `scope`. */
void news_tones_bind (NewsQueryNode *root);

/* Returns: (transfer full): by item, up to @bound, the tones that @items have themselves. */
gint32 *news_own_tones (NewsStore *store, const NewsSet *items, guint32 bound);

/* Returns: (transfer full): those of @universe whose tone has the sign that @node asks for. */
NewsSet *news_toned_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe);

/* In @tones, which is by item, replaces the tone of those of @items that are filed under one of
 * the query's names. */
void news_query_tones (NewsStore *store, const NewsQuery *query, const NewsSet *items,
                       gint32 *tones);

/* Likewise for one tag of a person or organisation, under which all the @items are filed. */
void news_tag_tones (NewsStore *store, gint64 tag, const guint32 *items, guint count,
                     gint32 *tones);
