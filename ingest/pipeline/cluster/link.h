/* The jobs that a dispatcher has posted on one Redis node, and their answers. */
#pragma once

#include "ingest/pipeline/cluster/redis.h"
#include "ingest/pipeline/cluster/shipment.h"

typedef struct
{
  NewsRedis *redis; /* borrowed */
  char *id;         /* in its keys; a new one disowns all that was posted */
  GHashTable *owed; /* ids to the NewsShipments that have no answer yet */
  gint64 next_audit;
} NewsNodeLink;

NewsNodeLink *news_node_link_new (NewsRedis *redis);
void news_node_link_free (NewsNodeLink *link);

/* Takes the shipment's order. It is owed even if this fails, with NEWS_ERROR_FULL if the node has
 * no room for it. */
gboolean news_node_link_post (NewsNodeLink *link, NewsShipment *shipment, GError **error);
void news_node_link_withdraw (NewsNodeLink *link, const NewsShipment *shipment);

/* Returns the next shipment that has its answer as `message`, or NULL if there is none now. Sets
 * @error if the node fails or holds less than it should. */
NewsShipment *news_node_link_collect (NewsNodeLink *link, GError **error);

/* Gives up all that is owed. Returns: (transfer container): those shipments. */
GList *news_node_link_disown (NewsNodeLink *link);
