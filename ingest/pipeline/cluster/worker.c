#include "ingest/pipeline/cluster/worker.h"

#include "ingest/pipeline/cluster/job.h"
#include "ingest/pipeline/cluster/survey.h"

#include <unistd.h>

#define BEAT (G_TIME_SPAN_SECOND / 2)
#define POLL (50 * G_TIME_SPAN_MILLISECOND)
#define REPORT_SECONDS 10
#define FAILURE_PAUSE G_TIME_SPAN_SECOND

typedef struct WorkerPool WorkerPool;

/* A thread with one reader process, which dies with it. */
typedef struct
{
  WorkerPool *pool;
  GThread *thread;
  GAsyncQueue *jobs;  /* the slot itself ends it */
  NewsWorkerJob *job; /* this and the next are the worker pool's thread's */
  gint64 idle_since;
  gboolean has_failed; /* its last job */
} Slot;

struct WorkerPool
{
  const NewsWorkerPoolPlan *plan;
  char *name;
  GPtrArray *slots;
  GAsyncQueue *finished;  /* slots */
  NewsWorkerJob *suspect; /* nullable; waits to run alone */
  gboolean *is_up;        /* for each node */
  guint next_node;
  gboolean may_find_stale;
  gint64 rests_until;
  guint64 jobs_done;
};

static gpointer
run_slot (gpointer data)
{
  Slot *slot = data;
  const NewsWorkerPoolPlan *plan = slot->pool->plan;
  g_autoptr (GPtrArray) nodes = g_ptr_array_new_with_free_func ((GDestroyNotify) news_redis_free);
  for (guint i = 0; i < plan->nodes->len; i++)
    g_ptr_array_add (nodes, news_redis_copy (plan->nodes->pdata[i]));
  g_auto (NewsConversation) conversation = { .scratch_dir = plan->scratch_dir };
  for (gpointer next; (next = g_async_queue_pop (slot->jobs)) != slot;)
    {
      NewsWorkerJob *job = next;
      g_autoptr (GError) error = NULL;
      slot->has_failed = !news_job_do (job, nodes->pdata[job->node], &conversation, &error);
      if (error != NULL)
        g_printerr ("newsfs: %s\n", error->message);
      g_async_queue_push (slot->pool->finished, slot);
    }
  return NULL;
}

static void
free_slot (gpointer data)
{
  Slot *slot = data;
  g_async_queue_push (slot->jobs, slot);
  g_thread_join (slot->thread);
  g_async_queue_unref (slot->jobs);
  g_clear_pointer (&slot->job, news_worker_job_free);
  g_free (slot);
}

/* The first idle slot is chosen, so that the last ones stay idle and end. */
static void
start_job (WorkerPool *pool, NewsWorkerJob *job)
{
  Slot *slot = NULL;
  for (guint i = 0; slot == NULL && i < pool->slots->len; i++)
    if (((Slot *) pool->slots->pdata[i])->job == NULL)
      slot = pool->slots->pdata[i];
  if (slot == NULL)
    {
      slot = g_new (Slot, 1);
      *slot = (Slot){ pool, .jobs = g_async_queue_new () };
      slot->thread = g_thread_new ("slot", run_slot, slot);
      g_ptr_array_add (pool->slots, slot);
    }
  slot->job = job;
  g_async_queue_push (slot->jobs, job);
}

static void
end_job (WorkerPool *pool, Slot *slot)
{
  g_clear_pointer (&slot->job, news_worker_job_free);
  slot->idle_since = g_get_monotonic_time ();
  pool->jobs_done += !slot->has_failed;
  /* A worker that fails at once must not take every job from those that work. */
  if (slot->has_failed)
    pool->rests_until = slot->idle_since + FAILURE_PAUSE;
}

typedef struct
{
  guint all;
  guint quick;
  gboolean has_suspect;
} Load;

/* On its last chance a job runs alone, so that it is not blamed for another's harm. */
static gboolean
is_suspect (const NewsWorkerJob *job)
{
  return job->deliveries == NEWS_MAX_DELIVERIES;
}

static Load
load_of (const WorkerPool *pool)
{
  Load load = { .has_suspect = pool->suspect != NULL };
  for (guint i = 0; i < pool->slots->len; i++)
    {
      const NewsWorkerJob *job = ((Slot *) pool->slots->pdata[i])->job;
      load.all += job != NULL;
      load.quick += job != NULL && job->stream == NEWS_STREAM_QUICK;
      load.has_suspect |= job != NULL && is_suspect (job);
    }
  return load;
}

/* Tries each node in turn, from the one after the last that had a job. */
static NewsWorkerJob *
find_job (WorkerPool *pool, NewsStreamKind stream, gboolean is_stale)
{
  const GPtrArray *nodes = pool->plan->nodes;
  for (guint i = 0; i < nodes->len; i++)
    {
      guint node = (pool->next_node + i) % nodes->len;
      if (!pool->is_up[node])
        continue;
      NewsWorkerJob *job =
          is_stale ? news_job_claim (nodes->pdata[node], stream, pool->plan->lease_seconds)
                   : news_job_take (nodes->pdata[node], stream);
      if (job == NULL)
        continue;
      job->node = node;
      pool->next_node = node + 1;
      return job;
    }
  return NULL;
}

/* The long jobs go first, or one of them would be left running when all else is done. */
static NewsWorkerJob *
fetch (WorkerPool *pool, Load load)
{
  gboolean is_full = load.all >= pool->plan->capacity;
  if (load.has_suspect || (is_full && load.quick > 0)
      || g_get_monotonic_time () < pool->rests_until)
    return NULL;
  NewsStreamKind first = is_full ? NEWS_STREAM_QUICK : NEWS_STREAM_SLOW;
  NewsWorkerJob *job = NULL;
  for (NewsStreamKind stream = first;
       pool->may_find_stale && job == NULL && stream < NEWS_N_STREAMS; stream++)
    job = find_job (pool, stream, TRUE);
  pool->may_find_stale &= job != NULL || is_full;
  for (NewsStreamKind stream = first; job == NULL && stream < NEWS_N_STREAMS; stream++)
    job = find_job (pool, stream, FALSE);
  return job;
}

/* Returns whether it took a job. */
static gboolean
take_on_work (WorkerPool *pool)
{
  Load load = load_of (pool);
  if (pool->suspect != NULL && load.all == 0)
    start_job (pool, g_steal_pointer (&pool->suspect));
  NewsWorkerJob *job = fetch (pool, load);
  if (job != NULL && is_suspect (job))
    pool->suspect = job;
  else if (job != NULL)
    start_job (pool, job);
  return job != NULL;
}

static void
report (WorkerPool *pool, gboolean is_first)
{
  NewsWorkerReport state = { pool->slots->len, load_of (pool).all, pool->plan->capacity,
                             pool->jobs_done };
  for (guint i = 0; i < pool->plan->nodes->len; i++)
    {
      NewsRedis *node = pool->plan->nodes->pdata[i];
      g_autoptr (GError) error = NULL;
      gboolean is_up = news_report_worker (node, pool->name, &state, REPORT_SECONDS, &error);
      if (is_up && (is_first || !pool->is_up[i]))
        g_printerr ("newsfs: taking work from %s\n", news_redis_name (node));
      else if (error != NULL && (is_first || pool->is_up[i]))
        g_printerr ("newsfs: %s; trying again\n", error->message);
      pool->is_up[i] = is_up;
    }
}

static void
beat (WorkerPool *pool)
{
  gpointer *nodes = pool->plan->nodes->pdata;
  gint64 long_ago = g_get_monotonic_time () - pool->plan->idle_seconds * G_TIME_SPAN_SECOND;
  for (guint i = pool->slots->len; i-- > 0;)
    {
      Slot *slot = pool->slots->pdata[i];
      if (slot->job != NULL)
        news_job_renew (slot->job, nodes[slot->job->node]);
      else if (slot->idle_since <= long_ago)
        g_ptr_array_remove_index (pool->slots, i);
    }
  if (pool->suspect != NULL)
    news_job_renew (pool->suspect, nodes[pool->suspect->node]);
  pool->may_find_stale = TRUE;
}

static void
leave (WorkerPool *pool)
{
  gpointer *nodes = pool->plan->nodes->pdata;
  for (guint i = 0; i < pool->slots->len; i++)
    if (((Slot *) pool->slots->pdata[i])->job != NULL)
      g_atomic_int_set (&((Slot *) pool->slots->pdata[i])->job->abandoned, TRUE);
  if (pool->suspect != NULL)
    news_job_release (pool->suspect, nodes[pool->suspect->node]);
  g_clear_pointer (&pool->suspect, news_worker_job_free);
  for (guint i = 0; i < pool->plan->nodes->len; i++)
    news_redis_run (nodes[i], NULL, "HDEL " NEWS_KEY_WORKERS " %s", pool->name);
  g_ptr_array_unref (pool->slots);
}

void
news_worker_pool_run (const NewsWorkerPoolPlan *plan)
{
  g_autofree char *name = g_strdup_printf ("%s:%d", g_get_host_name (), getpid ());
  g_autofree gboolean *is_up = g_new0 (gboolean, plan->nodes->len);
  g_autoptr (GAsyncQueue) finished = g_async_queue_new ();
  WorkerPool pool = { plan, name, g_ptr_array_new_with_free_func (free_slot), finished,
                      .is_up = is_up };
  for (gint64 next_beat = 0; !g_atomic_int_get (plan->stopping);)
    {
      if (g_get_monotonic_time () >= next_beat)
        {
          beat (&pool);
          report (&pool, next_beat == 0);
          next_beat = g_get_monotonic_time () + BEAT;
        }
      /* No one call can wait on several nodes, so an idle worker polls. */
      Slot *slot = g_async_queue_timeout_pop (finished, take_on_work (&pool) ? 0 : POLL);
      for (; slot != NULL; slot = g_async_queue_try_pop (finished))
        end_job (&pool, slot);
    }
  leave (&pool);
}
