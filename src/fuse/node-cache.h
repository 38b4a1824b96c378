/* The nodes that were resolved last, by inode: directories with their sets, and generated files.
 * It is bounded in number and in bytes. Not thread-safe. */
#pragma once

#include "fs-layout/node.h"

typedef struct NewsNodeCache NewsNodeCache;

NewsNodeCache *news_node_cache_new (void);
void news_node_cache_free (NewsNodeCache *cache);

/* Borrowed, or NULL. It counts as a use. */
const NewsNode *news_node_cache_get (NewsNodeCache *cache, guint64 ino);

/* Keeps a copy of @node for @lifetime seconds, and at least for the burst of requests that one
 * command makes. */
void news_node_cache_put (NewsNodeCache *cache, guint64 ino, const NewsNode *node, guint lifetime);

void news_node_cache_clear (NewsNodeCache *cache);
