/* A cache that drops the values used least lately, once they pass a number or a total cost. The
 * last one put stays, whatever it costs. Not thread-safe. */
#pragma once

#include <glib.h>

typedef struct NewsLru NewsLru;

NewsLru *news_lru_new (guint max_count, guint64 max_cost, GDestroyNotify free_value);
void news_lru_free (NewsLru *lru);

/* Borrowed, or NULL. It counts as a use. */
gpointer news_lru_get (NewsLru *lru, guint64 key);

/* Takes @value, in place of any other with that key. */
void news_lru_put (NewsLru *lru, guint64 key, gpointer value, guint64 cost);

void news_lru_clear (NewsLru *lru);
