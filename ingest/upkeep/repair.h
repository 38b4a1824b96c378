/* Mending what `check` found: from a backup where there is one, else from the originals. */
#pragma once

#include "upkeep/check.h"

typedef struct
{
  NewsSalvage salvage;
  NewsCheck check;
  /* Hears why a fault stays. */
  void (*failed) (const NewsFault *fault, const GError *cause);
} NewsRepair;

/* Fails, and leaves the catalogue as it is, rather than lose rows that it may not. */
gboolean news_repair (NewsStore *store, const GPtrArray *faults, const NewsRepair *repair,
                      GError **error);
