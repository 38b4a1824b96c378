#include "db/sweep.h"

#include "base/thread.h"

typedef struct
{
  const NewsSweep *sweep;
  const char *store_dir;
  GMutex lock; /* for the rest */
  gint64 next;
  guint64 done;
  GError *error;
} WorkerPool;

/* Counts @finished numbers as done. Gives the first of the next slice, or 0. */
static gint64
take_slice (WorkerPool *pool, gint64 finished)
{
  const NewsSweep *sweep = pool->sweep;
  NEWS_LOCKED (pool);
  pool->done += finished;
  if (sweep->progress != NULL)
    sweep->progress (pool->done, sweep->last, sweep->unit);
  if (pool->error != NULL || pool->next > sweep->last)
    return 0;
  pool->next += sweep->slice;
  return pool->next - sweep->slice;
}

static gpointer
work (gpointer data)
{
  WorkerPool *pool = data;
  const NewsSweep *sweep = pool->sweep;
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsStore) store = news_store_open (pool->store_dir, &error);
  for (gint64 first = 0, end = 0; error == NULL && (first = take_slice (pool, end - first)) != 0;)
    {
      end = MIN (first + sweep->slice, sweep->last + 1);
      sweep->func (store, first, end, sweep->data, &error);
    }
  NEWS_LOCKED (pool);
  if (pool->error == NULL)
    pool->error = g_steal_pointer (&error);
  return NULL;
}

gboolean
news_sweep (NewsStore *store, const NewsSweep *sweep, GError **error)
{
  WorkerPool pool = { sweep, news_store_dir (store), .next = 1 };
  gint64 slices = (sweep->last + sweep->slice - 1) / sweep->slice;
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  while (threads->len < MIN (sweep->threads ?: g_get_num_processors (), slices))
    g_ptr_array_add (threads, g_thread_new ("sweep", work, &pool));
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
  g_mutex_clear (&pool.lock);
  if (pool.error == NULL)
    return TRUE;
  g_propagate_error (error, pool.error);
  return FALSE;
}
