/* Going through all the rows of a store on every core, a slice at a time. No snapshot or lock is
 * held for longer than one slice, so the log stays short and writers wait little. */
#pragma once

#include "db/store.h"

/* May be called from any thread. @unit is plural: "items". */
typedef void (*NewsProgressFunc) (guint64 done, guint64 total, const char *unit);

/* Works on the numbers from @first to just before @end. @store is the thread's own. */
typedef gboolean (*NewsSliceFunc) (NewsStore *store, gint64 first, gint64 end, gpointer data,
                                   GError **error);

typedef struct
{
  gint64 last; /* it runs from 1 to this */
  gint64 slice;
  NewsSliceFunc func;
  gpointer data;
  NewsProgressFunc progress; /* nullable */
  const char *unit;
  guint threads; /* 0 for one on each core */
} NewsSweep;

/* Stops at the first error. */
gboolean news_sweep (NewsStore *store, const NewsSweep *sweep, GError **error);
