/* Blocks of S3 objects on the local disk, for all processes on a store: cache/HASH/BLOCK.
 *
 * Nothing is synced, since each block is verified when it is read. The least recently used go when
 * there is more than the limit. A failure to cache is no error. */
#pragma once

#include "blobs/upload.h"

/* Returns: (transfer full): the block, or NULL. */
GBytes *news_block_cache_get (const char *store_dir, const NewsUpload *object, guint64 block);

void news_block_cache_put (const char *store_dir, guint64 limit, const NewsUpload *object,
                           guint64 block, GBytes *bytes);

void news_block_cache_forget (const char *store_dir, const guint8 *hash);
