#include "db/sweep.h"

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
take_slice (WorkerPool *worker_pool, gint64 finished)
{
  const NewsSweep *sweep = worker_pool->sweep;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&worker_pool->lock);
  worker_pool->done += finished;
  if (sweep->progress != NULL)
    sweep->progress (worker_pool->done, sweep->last, sweep->unit);
  if (worker_pool->error != NULL || worker_pool->next > sweep->last)
    return 0;
  worker_pool->next += sweep->slice;
  return worker_pool->next - sweep->slice;
}

static gpointer
work (gpointer data)
{
  WorkerPool *worker_pool = data;
  const NewsSweep *sweep = worker_pool->sweep;
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsStore) store = news_store_open (worker_pool->store_dir, &error);
  for (gint64 first = 0, end = 0;
       error == NULL && (first = take_slice (worker_pool, end - first)) != 0;)
    {
      end = MIN (first + sweep->slice, sweep->last + 1);
      sweep->func (store, first, end, sweep->data, &error);
    }
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&worker_pool->lock);
  if (worker_pool->error == NULL)
    worker_pool->error = g_steal_pointer (&error);
  return NULL;
}

gboolean
news_sweep (NewsStore *store, const NewsSweep *sweep, GError **error)
{
  WorkerPool worker_pool = { sweep, news_store_dir (store), .next = 1 };
  gint64 slices = (sweep->last + sweep->slice - 1) / sweep->slice;
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  while (threads->len < MIN (g_get_num_processors (), slices))
    g_ptr_array_add (threads, g_thread_new ("sweep", work, &worker_pool));
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
  g_mutex_clear (&worker_pool.lock);
  if (worker_pool.error == NULL)
    return TRUE;
  g_propagate_error (error, worker_pool.error);
  return FALSE;
}
