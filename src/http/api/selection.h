/* The items that a request asks for with `q` and `view`, and the ways to hand them out. */
#pragma once

#include "http/request.h"
#include "query/query.h"
#include "render/bulletin.h"

typedef struct
{
  NewsQuery *query;
  GArray *view;    /* nullable: the items (gint64) of a view that has an order of its own */
  NewsSet *within; /* nullable: the view's items */
  GPtrArray *subscriptions; /* nullable: the NewsNamedQuerys of a view of subscriptions */
  json_t *next;             /* once a page is chosen: the cursor of the following one, or null */
} NewsSelection;

void news_selection_clear (NewsSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsSelection, news_selection_clear)

/* Both texts are nullable. */
gboolean news_selection_init (NewsSelection *selection, NewsWebRequest *request, const char *query,
                              const char *view, GError **error);
gboolean news_selection_read (NewsSelection *selection, NewsWebRequest *request, GError **error);

NewsSet *news_selection_items (const NewsSelection *selection, NewsStore *store, GError **error);

/* Returns: (transfer full): the page (gint64) that `sort`, `limit` and `cursor` ask for. */
GArray *news_selection_page (NewsSelection *selection, NewsWebRequest *request,
                             NewsOrder usual_order, GError **error);

/* news_selection_read(), and then all the items, or a page of them that is by rank unless `sort`
 * says otherwise. */
NewsSet *news_selection_read_items (NewsSelection *selection, NewsWebRequest *request,
                                    GError **error);
GArray *news_selection_read_page (NewsSelection *selection, NewsWebRequest *request,
                                  GError **error);

/* Returns: (transfer full): the whole address of an item's part. It carries the request's feed key,
 * if it came with one. */
char *news_part_url (const NewsWebRequest *request, const NewsItem *item, const char *part);

/* Returns: (transfer full): the NewsNamedQuerys that found the items: a view's subscriptions, or
 * else the request's query. */
GPtrArray *news_selection_queries (const NewsSelection *selection, const NewsWebRequest *request);

/* Returns: (transfer full): the passage of @item that the query, or else a subscription, matched.
 */
json_t *news_selection_snippet (const NewsSelection *selection, NewsStore *store,
                                const NewsItem *item);

NewsDigestOptions news_digest_options (NewsWebRequest *request, NewsDigestKind kind);

/* Takes @digest, which may be NULL. */
gboolean news_reply_digest (NewsWebRequest *request, NewsDigestKind kind, GBytes *digest);
