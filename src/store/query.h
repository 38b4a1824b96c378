/* The one query engine, behind the tree, the command and HTTP. */
#pragma once

#include "store/set.h"
#include "store/store.h"

typedef struct NewsQuery NewsQuery;

/* An empty query is every item. A wrong key value is NEWS_ERROR_USAGE; punctuation never fails. */
NewsQuery *news_query_parse (const char *text, GError **error);
void news_query_free (NewsQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsQuery, news_query_free)

/* Exactly the visible items that match, among @within unless that is NULL. */
NewsSet *news_query_items (NewsStore *store, const NewsQuery *query, const NewsSet *within,
                           GError **error);

typedef enum
{
  NEWS_ORDER_RANK,
  NEWS_ORDER_NEWEST,
  NEWS_ORDER_OLDEST
} NewsOrder;

/* Returns: (transfer full): up to @limit (0: all) matching items (gint64), after the first @skip.
 */
GArray *news_query_page (NewsStore *store, const NewsQuery *query, const NewsSet *within,
                         NewsOrder order, guint skip, guint limit, GError **error);
