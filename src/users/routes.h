/* The queue behind deliveries. A route is one way of delivering one subscription.
 *
 * A route follows the history. It takes each new match on once, in a batch that is committed
 * before it is sent and that keeps its number through every retry. While it has a batch to send it
 * takes on no more. One process at a time may use these; each change is a transaction of its own.
 */
#pragma once

#include "users/subscriptions.h"

#define NEWS_BATCH_ITEMS 100
#define NEWS_BRIEFING_BATCH_ITEMS 1000
#define NEWS_ATOM_ITEMS 200

typedef struct
{
  gint64 route;
  gint64 subscription;
  NewsWay way;
  guint failures; /* in a row */
  gint64 stale;   /* private */
} NewsRoute;

/* Has the routes that are due, or all if @early, take on what is new. It costs a query for each,
 * over the items that have changed. */
gboolean news_routes_take_on (NewsStore *store, gboolean early, GError **error);

/* Returns: (transfer full): the NewsRoutes that have something to send; unless @impatient, without
 * those that wait for a retry. */
GArray *news_routes_ready (NewsStore *store, gboolean impatient, GError **error);

/* Notes that they are being tried. It fails if nothing can be written, when a message must not go
 * out: it could not be marked as sent, and would go again at every round. */
gboolean news_routes_begin (NewsStore *store, const GArray *routes, GError **error);

/* The visible items of the route's first batch, whose number goes to @batch (0 if it has none).
 * For an Atom file, the latest that it has sent are among them too. */
NewsSet *news_route_batch (NewsStore *store, const NewsRoute *route, gint64 *batch, GError **error);

/* @items were sent. The rest of the batch was hidden, and is taken on again if it comes back. */
gboolean news_route_sent (NewsStore *store, const NewsRoute *route, gint64 batch,
                          const NewsSet *items, GError **error);
gboolean news_route_failed (NewsStore *store, const NewsRoute *route, const char *problem,
                            gint64 retry_at, GError **error);

/* The Unix time of the next retry or scheduled delivery, or 0. */
gint64 news_routes_next_time (NewsStore *store);

/* Returns: (transfer full): {"count", "waiting", "failing"} for all users. Adds a sentence to
 * @problems for the first few routes that fail. */
json_t *news_routes_report (NewsStore *store, json_t *problems, GError **error);
