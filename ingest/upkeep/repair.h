/* Mending what `check` found: from a backup where there is one, else from the originals. */
#pragma once

#include "store/check.h"

typedef struct
{
  NewsStore *backup;         /* nullable */
  NewsProgressFunc progress; /* nullable */
  /* Hears why a fault stays. */
  void (*failed) (const NewsFault *fault, const GError *cause);
} NewsRepair;

gboolean news_repair (NewsStore *store, const GPtrArray *faults, const NewsRepair *repair,
                      GError **error);
