/* Deriving everything again from the stored texts, while the store is in use. */
#pragma once

#include "db/sweep.h"

typedef struct
{
  guint64 items;
  guint64 changed;
  guint64 damaged; /* left as they are, for `check --repair` */
} NewsReindexed;

/* It may be killed at any moment. @progress may be NULL. */
gboolean news_reindex (NewsStore *store, NewsProgressFunc progress, NewsReindexed *totals,
                       GError **error);
