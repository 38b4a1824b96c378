/* Replicating the catalogue. Litestream copies its log to S3; this tells it when.
 *
 * Left to itself, Litestream 0.5.10 can lose what is committed while it makes a checkpoint or while
 * it is not running, and a checkpoint during a snapshot can spoil that. So it reads the log only
 * under the store's write lock, each run begins a new generation, and its one snapshot is finished
 * before it reads any more. A purge needs it gone too, and so ends the generation. */
#pragma once

#include "db/store.h"

#include <signal.h>

/* Runs until @stop is set, and waits out failures that may pass. @url is nullable. Fails, and makes
 * the store read-only for good, when a standby has been promoted. */
gboolean news_primary_replicate (NewsStore *store, const char *url,
                                 const volatile sig_atomic_t *stop, GError **error);

/* Erases the replica if it is this store's, and forgets it. */
gboolean news_primary_end_replica (NewsStore *store, GError **error);

/* The Unix time at which the primary last wrote the time into this catalogue, or 0. It does so
 * every ten seconds, so that a standby can tell a quiet primary from a dead one. */
gint64 news_primary_last_heartbeat (NewsStore *store);
