#include "cli/sweeper.h"

#include "blobs/object-sweep.h"
#include "blobs/upload-batches.h"

#define INTERVAL (5 * G_TIME_SPAN_SECOND)
#define LONGEST_INTERVAL (5 * G_TIME_SPAN_MINUTE)

typedef struct
{
  NewsStore *store;
  GAsyncQueue *stop;
  GThread *thread;
} Sweeper;

/* A failure stays for the next round, and `status` tells of an outage. */
static gpointer
run (gpointer data)
{
  Sweeper *sweeper = data;
  for (GTimeSpan pause = INTERVAL; g_async_queue_timeout_pop (sweeper->stop, pause) == NULL;)
    pause = news_objects_sweep (sweeper->store, NEWS_S3_PROMPT, NULL)
                ? INTERVAL
                : MIN (2 * pause, LONGEST_INTERVAL);
  return NULL;
}

gpointer
news_sweeper_start (const char *store_dir, GError **error)
{
  NewsStore *store = news_store_open (store_dir, error);
  if (store == NULL)
    return NULL;
  Sweeper *sweeper = g_new (Sweeper, 1);
  *sweeper = (Sweeper){ store, g_async_queue_new () };
  sweeper->thread = g_thread_new ("sweeper", run, sweeper);
  return sweeper;
}

void
news_sweeper_stop (gpointer data)
{
  Sweeper *sweeper = data;
  g_async_queue_push (sweeper->stop, sweeper);
  g_thread_join (sweeper->thread);
  g_async_queue_unref (sweeper->stop);
  news_store_close (sweeper->store);
  g_free (sweeper);
}
