#include "fuse/node-cache.h"

#define MAX_NODES 128
#define MAX_BYTES (16 * 1024 * 1024)

typedef struct
{
  guint64 ino; /* first, as the table's key */
  GList link;
  gint64 expiry;
  NewsNode node;
} Slot;

struct NewsNodeCache
{
  GHashTable *slots;
  GQueue by_use; /* the last one used first */
  guint64 bytes;
};

NewsNodeCache *
news_node_cache_new (void)
{
  NewsNodeCache *cache = g_new0 (NewsNodeCache, 1);
  cache->slots = g_hash_table_new (g_int64_hash, g_int64_equal);
  return cache;
}

void
news_node_cache_free (NewsNodeCache *cache)
{
  news_node_cache_clear (cache);
  g_hash_table_unref (cache->slots);
  g_free (cache);
}

/* What is larger is a table in a temporary file, which takes little memory and long to make. */
static guint64
weight (const Slot *slot)
{
  return slot->node.bytes != NULL ? MIN (slot->node.size, MAX_BYTES / 2) : 0;
}

static void
drop (NewsNodeCache *cache, Slot *slot)
{
  g_hash_table_remove (cache->slots, slot);
  g_queue_unlink (&cache->by_use, &slot->link);
  cache->bytes -= weight (slot);
  news_node_clear (&slot->node);
  g_free (slot);
}

const NewsNode *
news_node_cache_get (NewsNodeCache *cache, guint64 ino)
{
  Slot *slot = g_hash_table_lookup (cache->slots, &ino);
  if (slot == NULL)
    return NULL;
  if (g_get_monotonic_time () >= slot->expiry)
    {
      drop (cache, slot);
      return NULL;
    }
  g_queue_unlink (&cache->by_use, &slot->link);
  g_queue_push_head_link (&cache->by_use, &slot->link);
  return &slot->node;
}

void
news_node_cache_put (NewsNodeCache *cache, guint64 ino, const NewsNode *node, guint lifetime)
{
  Slot *slot = g_hash_table_lookup (cache->slots, &ino);
  if (slot != NULL)
    drop (cache, slot);
  slot = g_new (Slot, 1);
  gint64 expiry = g_get_monotonic_time () + MAX (lifetime, 1) * G_TIME_SPAN_SECOND;
  *slot = (Slot){ ino, { slot }, expiry, news_node_copy (node) };
  g_hash_table_add (cache->slots, slot);
  g_queue_push_head_link (&cache->by_use, &slot->link);
  cache->bytes += weight (slot);
  while (cache->by_use.length > MAX_NODES || (cache->bytes > MAX_BYTES && cache->by_use.length > 1))
    drop (cache, cache->by_use.tail->data);
}

void
news_node_cache_clear (NewsNodeCache *cache)
{
  while (cache->by_use.head != NULL)
    drop (cache, cache->by_use.head->data);
}
