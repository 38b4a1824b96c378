/* How much a store holds. */
#pragma once

#include "catalogue/items.h"

typedef struct
{
  guint64 items; /* visible, as are the next three */
  guint64 of_type[NEWS_N_TYPES];
  guint64 copies;
  guint64 events;
  guint64 hidden[NEWS_STATE_PURGED]; /* by state */
} NewsCounts;

/* Scans two indexes: some tens of milliseconds for a million items. */
gboolean news_store_count (NewsStore *store, NewsCounts *counts, GError **error);
