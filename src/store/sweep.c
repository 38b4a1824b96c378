#include "store/sweep.h"

typedef struct
{
  const NewsSweep *sweep;
  const char *store_dir;
  GMutex lock; /* for the rest */
  gint64 next;
  guint64 done;
  GError *error;
} Crew;

/* Counts @finished numbers as done. Gives the first of the next slice, or 0. */
static gint64
take_slice (Crew *crew, gint64 finished)
{
  const NewsSweep *sweep = crew->sweep;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->lock);
  crew->done += finished;
  if (sweep->progress != NULL)
    sweep->progress (crew->done, sweep->last, sweep->unit);
  if (crew->error != NULL || crew->next > sweep->last)
    return 0;
  crew->next += sweep->slice;
  return crew->next - sweep->slice;
}

static gpointer
work (gpointer data)
{
  Crew *crew = data;
  const NewsSweep *sweep = crew->sweep;
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsStore) store = news_store_open (crew->store_dir, &error);
  for (gint64 first = 0, end = 0; error == NULL && (first = take_slice (crew, end - first)) != 0;)
    {
      end = MIN (first + sweep->slice, sweep->last + 1);
      sweep->func (store, first, end, sweep->data, &error);
    }
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->lock);
  if (crew->error == NULL)
    crew->error = g_steal_pointer (&error);
  return NULL;
}

gboolean
news_sweep (NewsStore *store, const NewsSweep *sweep, GError **error)
{
  Crew crew = { sweep, news_store_dir (store), .next = 1 };
  gint64 slices = (sweep->last + sweep->slice - 1) / sweep->slice;
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  while (threads->len < MIN (g_get_num_processors (), slices))
    g_ptr_array_add (threads, g_thread_new ("sweep", work, &crew));
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
  g_mutex_clear (&crew.lock);
  if (crew.error == NULL)
    return TRUE;
  g_propagate_error (error, crew.error);
  return FALSE;
}
