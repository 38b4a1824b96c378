/* Removing from S3 the objects that no row names: purged ones, and what upload batches left. */
#pragma once

#include "db/store.h"
#include "s3/s3.h"

/* Settles the store's claims on the objects of one that it was copied from; see owned-prefixes.h.
 */
gboolean news_objects_claim (NewsStore *store, NewsS3 *s3, GError **error);

/* Does that, and removes its own purged objects and what closed upload batches left. It makes no
 * request if there is nothing to do. Call it outside a transaction. What fails stays for the next
 * call. */
gboolean news_objects_sweep (NewsStore *store, NewsS3Patience patience, GError **error);

/* Lists the store's own owned prefixes, and removes what has no row. */
gboolean news_objects_sweep_all (NewsStore *store, guint64 *removed, GError **error);

typedef struct
{
  guint64 objects;
  guint64 bytes;
  guint64 doomed;
  guint64 foreign; /* those of `objects`, and of `doomed`, that another store uploaded */
  guint64 foreign_doomed;
} NewsObjectCounts;

gboolean news_objects_count (NewsStore *store, NewsObjectCounts *counts, GError **error);
