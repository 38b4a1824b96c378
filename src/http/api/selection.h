/* The items that a request asks for with `q` and `view`, and the ways to hand them out. */
#pragma once

#include "http/request.h"
#include "render/bulletin.h"

/* Sets the request's selection. Both texts are nullable. */
gboolean news_selection_read (NewsWebRequest *request, const char *query, const char *view,
                              GError **error);

NewsSet *news_selection_items (const NewsWebRequest *request, GError **error);

/* Returns: (transfer full): the page (gint64) that `sort`, `limit` and `cursor` ask for. */
GArray *news_selection_page (NewsWebRequest *request, NewsOrder usual_order, GError **error);

/* Returns: (transfer full): the whole address of an item's part. It carries the request's feed key,
 * if it came with one. */
char *news_part_url (const NewsWebRequest *request, const NewsItem *item, const char *part);

/* Returns: (transfer full): the NewsNamedQuerys that found the items: a view's subscriptions, or
 * else the request's query. */
GPtrArray *news_selection_queries (const NewsWebRequest *request);

/* Returns: (transfer full): the passage of @item that the query, or else a subscription, matched.
 */
json_t *news_selection_snippet (const NewsWebRequest *request, const NewsItem *item);

NewsDigestOptions news_digest_options (NewsWebRequest *request, NewsDigestKind kind);

/* Takes @digest, which may be NULL. */
gboolean news_reply_digest (NewsWebRequest *request, NewsDigestKind kind, GBytes *digest);
