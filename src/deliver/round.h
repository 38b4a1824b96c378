/* One round of deliveries: take on what is new, and send what is ready. One process at a time. */
#pragma once

#include "base/thread.h"
#include "db/store.h"

typedef struct
{
  gboolean early;        /* disregard schedules */
  gboolean impatient;    /* wait for another process's round, and for no retry's time */
  const gint *cancelled; /* nullable; atomic. What is under way is finished and recorded. */

  /* Results. */
  GPtrArray *problems; /* nullable; gets a sentence for each route that failed */
  gint64 cpu_microseconds;
} NewsRound;

/* A route that fails is no error. Another process's round is NEWS_ERROR_UNAVAILABLE. */
gboolean news_deliver (NewsStore *store, NewsRound *round, GError **error);

/* The service that runs rounds after commits and on schedule; see cli/services.h. */
gboolean news_deliveries_run (NewsStore *store, NewsStop *stop, GError **error);
