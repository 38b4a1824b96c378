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
  WorkerPool *worker_pool;
  GThread *thread;
  GAsyncQueue *jobs;  /* the hand itself ends it */
  NewsWorkerJob *job; /* this and the next are the worker pool's thread's */
  gint64 idle_since;
  gboolean has_failed; /* its last job */
} Hand;

struct WorkerPool
{
  const NewsWorkerPoolPlan *plan;
  char *name;
  GPtrArray *hands;
  GAsyncQueue *finished;  /* hands */
  NewsWorkerJob *suspect; /* nullable; waits to run alone */
  gboolean *is_up;        /* for each node */
  guint next_node;
  gboolean may_find_stale;
  gint64 rests_until;
  guint64 jobs_done;
};

static gpointer
run_hand (gpointer data)
{
  Hand *hand = data;
  const NewsWorkerPoolPlan *plan = hand->worker_pool->plan;
  g_autoptr (GPtrArray) nodes = g_ptr_array_new_with_free_func ((GDestroyNotify) news_redis_free);
  for (guint i = 0; i < plan->nodes->len; i++)
    g_ptr_array_add (nodes, news_redis_copy (plan->nodes->pdata[i]));
  g_auto (NewsConversation) conversation = { .scratch_dir = plan->scratch_dir };
  for (gpointer next; (next = g_async_queue_pop (hand->jobs)) != hand;)
    {
      NewsWorkerJob *job = next;
      g_autoptr (GError) error = NULL;
      hand->has_failed = !news_job_do (job, nodes->pdata[job->node], &conversation, &error);
      if (error != NULL)
        g_printerr ("newsfs: %s\n", error->message);
      g_async_queue_push (hand->worker_pool->finished, hand);
    }
  return NULL;
}

static void
free_hand (gpointer data)
{
  Hand *hand = data;
  g_async_queue_push (hand->jobs, hand);
  g_thread_join (hand->thread);
  g_async_queue_unref (hand->jobs);
  g_clear_pointer (&hand->job, news_worker_job_free);
  g_free (hand);
}

/* The first idle hand is chosen, so that the last ones stay idle and end. */
static void
start_job (WorkerPool *worker_pool, NewsWorkerJob *job)
{
  Hand *hand = NULL;
  for (guint i = 0; hand == NULL && i < worker_pool->hands->len; i++)
    if (((Hand *) worker_pool->hands->pdata[i])->job == NULL)
      hand = worker_pool->hands->pdata[i];
  if (hand == NULL)
    {
      hand = g_new (Hand, 1);
      *hand = (Hand){ worker_pool, .jobs = g_async_queue_new () };
      hand->thread = g_thread_new ("hand", run_hand, hand);
      g_ptr_array_add (worker_pool->hands, hand);
    }
  hand->job = job;
  g_async_queue_push (hand->jobs, job);
}

static void
end_job (WorkerPool *worker_pool, Hand *hand)
{
  g_clear_pointer (&hand->job, news_worker_job_free);
  hand->idle_since = g_get_monotonic_time ();
  worker_pool->jobs_done += !hand->has_failed;
  /* A worker that fails at once must not take every job from those that work. */
  if (hand->has_failed)
    worker_pool->rests_until = hand->idle_since + FAILURE_PAUSE;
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
load_of (const WorkerPool *worker_pool)
{
  Load load = { .has_suspect = worker_pool->suspect != NULL };
  for (guint i = 0; i < worker_pool->hands->len; i++)
    {
      const NewsWorkerJob *job = ((Hand *) worker_pool->hands->pdata[i])->job;
      load.all += job != NULL;
      load.quick += job != NULL && job->stream == NEWS_STREAM_QUICK;
      load.has_suspect |= job != NULL && is_suspect (job);
    }
  return load;
}

/* Tries each node in turn, from the one after the last that had a job. */
static NewsWorkerJob *
find_job (WorkerPool *worker_pool, NewsStreamKind stream, gboolean is_stale)
{
  const GPtrArray *nodes = worker_pool->plan->nodes;
  for (guint i = 0; i < nodes->len; i++)
    {
      guint node = (worker_pool->next_node + i) % nodes->len;
      if (!worker_pool->is_up[node])
        continue;
      NewsWorkerJob *job =
          is_stale ? news_job_claim (nodes->pdata[node], stream, worker_pool->plan->lease_seconds)
                   : news_job_take (nodes->pdata[node], stream);
      if (job == NULL)
        continue;
      job->node = node;
      worker_pool->next_node = node + 1;
      return job;
    }
  return NULL;
}

/* The long jobs go first, or one of them would be left running when all else is done. */
static NewsWorkerJob *
fetch (WorkerPool *worker_pool, Load load)
{
  gboolean is_full = load.all >= worker_pool->plan->capacity;
  if (load.has_suspect || (is_full && load.quick > 0)
      || g_get_monotonic_time () < worker_pool->rests_until)
    return NULL;
  NewsStreamKind first = is_full ? NEWS_STREAM_QUICK : NEWS_STREAM_SLOW;
  NewsWorkerJob *job = NULL;
  for (NewsStreamKind stream = first;
       worker_pool->may_find_stale && job == NULL && stream < NEWS_N_STREAMS; stream++)
    job = find_job (worker_pool, stream, TRUE);
  worker_pool->may_find_stale &= job != NULL || is_full;
  for (NewsStreamKind stream = first; job == NULL && stream < NEWS_N_STREAMS; stream++)
    job = find_job (worker_pool, stream, FALSE);
  return job;
}

/* Returns whether it took a job. */
static gboolean
take_on_work (WorkerPool *worker_pool)
{
  Load load = load_of (worker_pool);
  if (worker_pool->suspect != NULL && load.all == 0)
    start_job (worker_pool, g_steal_pointer (&worker_pool->suspect));
  NewsWorkerJob *job = fetch (worker_pool, load);
  if (job != NULL && is_suspect (job))
    worker_pool->suspect = job;
  else if (job != NULL)
    start_job (worker_pool, job);
  return job != NULL;
}

static void
report (WorkerPool *worker_pool, gboolean is_first)
{
  NewsWorkerReport state = { worker_pool->hands->len, load_of (worker_pool).all,
                             worker_pool->plan->capacity, worker_pool->jobs_done };
  for (guint i = 0; i < worker_pool->plan->nodes->len; i++)
    {
      NewsRedis *node = worker_pool->plan->nodes->pdata[i];
      g_autoptr (GError) error = NULL;
      gboolean is_up = news_report_worker (node, worker_pool->name, &state, REPORT_SECONDS, &error);
      if (is_up && (is_first || !worker_pool->is_up[i]))
        g_printerr ("newsfs: taking work from %s\n", news_redis_name (node));
      else if (error != NULL && (is_first || worker_pool->is_up[i]))
        g_printerr ("newsfs: %s; trying again\n", error->message);
      worker_pool->is_up[i] = is_up;
    }
}

static void
beat (WorkerPool *worker_pool)
{
  gpointer *nodes = worker_pool->plan->nodes->pdata;
  gint64 long_ago = g_get_monotonic_time () - worker_pool->plan->idle_seconds * G_TIME_SPAN_SECOND;
  for (guint i = worker_pool->hands->len; i-- > 0;)
    {
      Hand *hand = worker_pool->hands->pdata[i];
      if (hand->job != NULL)
        news_job_renew (hand->job, nodes[hand->job->node]);
      else if (hand->idle_since <= long_ago)
        g_ptr_array_remove_index (worker_pool->hands, i);
    }
  if (worker_pool->suspect != NULL)
    news_job_renew (worker_pool->suspect, nodes[worker_pool->suspect->node]);
  worker_pool->may_find_stale = TRUE;
}

static void
leave (WorkerPool *worker_pool)
{
  gpointer *nodes = worker_pool->plan->nodes->pdata;
  for (guint i = 0; i < worker_pool->hands->len; i++)
    if (((Hand *) worker_pool->hands->pdata[i])->job != NULL)
      g_atomic_int_set (&((Hand *) worker_pool->hands->pdata[i])->job->abandoned, TRUE);
  if (worker_pool->suspect != NULL)
    news_job_release (worker_pool->suspect, nodes[worker_pool->suspect->node]);
  g_clear_pointer (&worker_pool->suspect, news_worker_job_free);
  for (guint i = 0; i < worker_pool->plan->nodes->len; i++)
    news_redis_run (nodes[i], NULL, "HDEL " NEWS_KEY_WORKERS " %s", worker_pool->name);
  g_ptr_array_unref (worker_pool->hands);
}

void
news_worker_pool_run (const NewsWorkerPoolPlan *plan)
{
  g_autofree char *name = g_strdup_printf ("%s:%d", g_get_host_name (), getpid ());
  g_autofree gboolean *is_up = g_new0 (gboolean, plan->nodes->len);
  g_autoptr (GAsyncQueue) finished = g_async_queue_new ();
  WorkerPool worker_pool = { plan, name, g_ptr_array_new_with_free_func (free_hand), finished,
                             .is_up = is_up };
  for (gint64 next_beat = 0; !g_atomic_int_get (plan->stopping);)
    {
      if (g_get_monotonic_time () >= next_beat)
        {
          beat (&worker_pool);
          report (&worker_pool, next_beat == 0);
          next_beat = g_get_monotonic_time () + BEAT;
        }
      /* No one call can wait on several nodes, so an idle worker polls. */
      Hand *hand = g_async_queue_timeout_pop (finished, take_on_work (&worker_pool) ? 0 : POLL);
      for (; hand != NULL; hand = g_async_queue_try_pop (finished))
        end_job (&worker_pool, hand);
    }
  leave (&worker_pool);
}
