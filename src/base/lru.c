#include "base/lru.h"

typedef struct
{
  guint64 key; /* first, as the table's key */
  gpointer value;
  guint64 cost;
  GList link;
} Slot;

struct NewsLru
{
  guint max_count;
  guint64 max_cost;
  GDestroyNotify free_value;
  GHashTable *slots;
  GQueue by_use; /* the last one used first */
  guint64 cost;
};

NewsLru *
news_lru_new (guint max_count, guint64 max_cost, GDestroyNotify free_value)
{
  GHashTable *slots = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  return g_memdup2 (&(NewsLru){ max_count, max_cost, free_value, slots }, sizeof (NewsLru));
}

void
news_lru_free (NewsLru *lru)
{
  news_lru_clear (lru);
  g_hash_table_unref (lru->slots);
  g_free (lru);
}

static void
drop (NewsLru *lru, Slot *slot)
{
  g_queue_unlink (&lru->by_use, &slot->link);
  lru->cost -= slot->cost;
  lru->free_value (slot->value);
  g_hash_table_remove (lru->slots, slot);
}

gpointer
news_lru_get (NewsLru *lru, guint64 key)
{
  Slot *slot = g_hash_table_lookup (lru->slots, &key);
  if (slot == NULL)
    return NULL;
  g_queue_unlink (&lru->by_use, &slot->link);
  g_queue_push_head_link (&lru->by_use, &slot->link);
  return slot->value;
}

void
news_lru_put (NewsLru *lru, guint64 key, gpointer value, guint64 cost)
{
  Slot *slot = g_hash_table_lookup (lru->slots, &key);
  if (slot != NULL)
    drop (lru, slot);
  slot = g_new (Slot, 1);
  *slot = (Slot){ key, value, cost, { slot } };
  g_hash_table_add (lru->slots, slot);
  g_queue_push_head_link (&lru->by_use, &slot->link);
  lru->cost += cost;
  while (lru->by_use.length > 1
         && (lru->by_use.length > lru->max_count || lru->cost > lru->max_cost))
    drop (lru, lru->by_use.tail->data);
}

void
news_lru_clear (NewsLru *lru)
{
  while (lru->by_use.head != NULL)
    drop (lru, lru->by_use.head->data);
}
