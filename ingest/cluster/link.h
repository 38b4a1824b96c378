/* A thread that posts jobs on one Redis node and collects their answers.
 *
 * It knows which answers it is owed. If the node fails, or turns out to hold less than it should,
 * it gives all of those jobs up as lost, and they are posted again under new ids. */
#pragma once

#include "ingest/cluster/redis.h"
#include "ingest/cluster/shipment.h"

typedef struct NewsLink NewsLink;

/* Runs on the link's thread, once for each job that was posted and not withdrawn. Takes @answer,
 * which is NULL for a lost job. */
typedef void (*NewsLinkFunc) (gpointer data, const char *job, GBytes *answer);

NewsLink *news_link_new (const NewsRedis *node, NewsLinkFunc func, gpointer data);

/* Takes what it has posted off the node. */
void news_link_free (NewsLink *link);

/* Takes the shipment's order. */
void news_link_post (NewsLink *link, NewsShipment *shipment);
void news_link_withdraw (NewsLink *link, const char *job);
