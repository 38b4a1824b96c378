#include "ingest/pipeline/schedule.h"

#include "base/thread.h"
#include "ingest/pipeline/file-names.h"
#include "ingest/worker/channel.h"

#define MEGABYTE (1024 * 1024)
#define LANE_JOBS 8192
#define LANE_WEIGHT (48 * MEGABYTE)
#define RUN_SIZE (MEGABYTE / 4)
#define BATCH_OUTPUTS 8000
#define BATCH_WEIGHT (48 * MEGABYTE)
#define BATCH_LINGER (400 * G_TIME_SPAN_MILLISECOND)
#define STREAM_GAP (80 * G_TIME_SPAN_MILLISECOND)
#define COLLECT_INTERVAL (50 * G_TIME_SPAN_MILLISECOND)
#define RUNNER_IDLE_TIME (60 * G_TIME_SPAN_SECOND)

typedef struct
{
  GQueue jobs;
  GSequence *pending; /* tasks, in order */
  GPtrArray *waiting; /* tasks whose queues are full */
  gsize held;         /* the weight of its records and refusals */
  guint running;      /* runners that are at work and not waiting */
  guint spare;        /* runners that are starting or idle */
  GCond startable;
} Lane;

struct NewsSchedule
{
  NewsStartRunner start_runner;
  gpointer data;
  guint cores;
  int stopping; /* atomic */

  GMutex lock; /* for all below */
  Lane lanes[NEWS_N_LANES];
  GHashTable *stems; /* to the number of jobs in the lanes that have it */
  guint64 n_submitted;
  gint64 stream_ends; /* when to stop expecting the next submission */
  guint64 n_unfinished;
  guint n_runners;
  GCond collectable;
  GCond progressed; /* outputs were collected, jobs were done or a runner retired */
};

NewsSchedule *
news_schedule_new (NewsStartRunner start_runner, gpointer data)
{
  NewsSchedule *schedule = g_new0 (NewsSchedule, 1);
  schedule->start_runner = start_runner;
  schedule->data = data;
  schedule->cores = g_get_num_processors ();
  schedule->stems = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (Lane *lane = schedule->lanes; lane < schedule->lanes + NEWS_N_LANES; lane++)
    {
      lane->pending = g_sequence_new (NULL);
      lane->waiting = g_ptr_array_new ();
    }
  return schedule;
}

void
news_schedule_free (NewsSchedule *schedule)
{
  for (Lane *lane = schedule->lanes; lane < schedule->lanes + NEWS_N_LANES; lane++)
    {
      g_sequence_free (lane->pending);
      g_ptr_array_unref (lane->waiting);
    }
  g_hash_table_unref (schedule->stems);
  g_free (schedule);
}

/* Starting tasks. */

/* Zero if one task lies within the other. */
static int
compare_tasks (gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
  const NewsTask *first = a, *second = b;
  for (guint i = 0; i <= MIN (first->depth, second->depth); i++)
    if (first->order[i] != second->order[i])
      return first->order[i] < second->order[i] ? -1 : 1;
  return 0;
}

/* The task whose output is the job's next. @parent is NULL for the root. */
static NewsTask *
front_task (const NewsJob *job, NewsTask **parent)
{
  NewsTask *task = job->root;
  *parent = NULL;
  for (NewsOutput *next;
       (next = g_queue_peek_head (&task->outputs)) != NULL && next->kind == NEWS_OUTPUT_CHILD;
       task = next->task)
    *parent = task;
  return task;
}

static NewsTask *
startable_task (NewsSchedule *schedule, Lane *lane)
{
  if (g_sequence_is_empty (lane->pending))
    return NULL;
  NewsTask *task = g_sequence_get (g_sequence_get_begin_iter (lane->pending)), *parent;
  for (guint i = 0; i < lane->waiting->len; i++)
    if (compare_tasks (task, lane->waiting->pdata[i], NULL) > 0)
      return NULL;
  gboolean has_room = lane->held < LANE_WEIGHT || lane == &schedule->lanes[NEWS_LANE_MEDIA];
  return has_room || task == front_task (lane->jobs.head->data, &parent) ? task : NULL;
}

static void
add_runner (NewsSchedule *schedule, Lane *lane)
{
  lane->spare++;
  schedule->n_runners++;
  schedule->start_runner (schedule, lane - schedule->lanes, schedule->data);
}

/* Call after anything that may let a task start. */
static void
dispatch (NewsSchedule *schedule, Lane *lane)
{
  if (lane->running >= schedule->cores || startable_task (schedule, lane) == NULL)
    return;
  if (lane->spare > 0)
    g_cond_signal (&lane->startable);
  /* Processes are slow to start, so for much work they start side by side. */
  if (lane->spare == 0
      || (lane->running + lane->spare < schedule->cores
          && (guint) g_sequence_get_length (lane->pending) > lane->spare * NEWS_CHANNEL_MAX_FILES))
    add_runner (schedule, lane);
}

static void
make_pending (NewsSchedule *schedule, NewsTask *task)
{
  Lane *lane = &schedule->lanes[task->job->lane];
  g_sequence_insert_sorted (lane->pending, task, compare_tasks, NULL);
  dispatch (schedule, lane);
}

/* Small tasks go together, but leave a share for the other cores. */
static void
take_run (NewsSchedule *schedule, Lane *lane, GPtrArray *tasks)
{
  guint most =
      MIN (g_sequence_get_length (lane->pending) / schedule->cores + 1, NEWS_CHANNEL_MAX_FILES);
  guint64 size = 0;
  for (NewsTask *task; tasks->len < most && (task = startable_task (schedule, lane)) != NULL;)
    {
      size += task->runs_alone ? RUN_SIZE + 1 : task->size;
      if (tasks->len > 0 && size > RUN_SIZE)
        break;
      g_sequence_remove (g_sequence_get_begin_iter (lane->pending));
      g_ptr_array_add (tasks, task);
    }
}

gboolean
news_schedule_take (NewsSchedule *schedule, NewsLane number, GPtrArray *tasks)
{
  NEWS_LOCKED (schedule);
  Lane *lane = &schedule->lanes[number];
  gint64 deadline = g_get_monotonic_time () + RUNNER_IDLE_TIME;
  for (gboolean needed = TRUE;;)
    {
      if (lane->running < schedule->cores)
        take_run (schedule, lane, tasks);
      if (tasks->len > 0 || !needed || (schedule->stopping && schedule->n_unfinished == 0))
        break;
      needed = g_cond_wait_until (&lane->startable, &schedule->lock, deadline);
    }
  lane->spare--;
  lane->running += tasks->len > 0;
  dispatch (schedule, lane);
  return tasks->len > 0;
}

void
news_schedule_release (NewsSchedule *schedule, NewsLane lane)
{
  NEWS_LOCKED (schedule);
  schedule->lanes[lane].running--;
  schedule->lanes[lane].spare++;
  g_cond_signal (&schedule->collectable);
}

void
news_schedule_retire (NewsSchedule *schedule)
{
  NEWS_LOCKED (schedule);
  schedule->n_runners--;
  g_cond_broadcast (&schedule->progressed);
}

/* What runners hand in. */

static gboolean
queue_is_full (NewsSchedule *schedule, const NewsTask *task)
{
  return task->queued > MAX (8, 3 * schedule->cores) * MEGABYTE;
}

void
news_schedule_push (NewsSchedule *schedule, NewsTask *task, NewsOutput *output)
{
  NEWS_LOCKED (schedule);
  Lane *lane = &schedule->lanes[task->job->lane];
  g_queue_push_tail_link (&task->outputs, &output->link);
  task->queued += output->weight;
  task->n_outputs++;
  if (output->kind == NEWS_OUTPUT_CHILD)
    {
      NewsTask *child = output->task;
      memcpy (child->order, task->order, sizeof task->order);
      child->depth = task->depth + 1;
      child->order[child->depth] = task->n_outputs;
      make_pending (schedule, child);
    }
  else
    lane->held += output->weight;
  if (!queue_is_full (schedule, task))
    return;

  g_ptr_array_add (lane->waiting, task);
  lane->running--;
  dispatch (schedule, lane);
  g_cond_signal (&schedule->collectable);
  while (queue_is_full (schedule, task))
    g_cond_wait (&schedule->progressed, &schedule->lock);
  lane->running++;
  g_ptr_array_remove_fast (lane->waiting, task);
  dispatch (schedule, lane);
}

void
news_schedule_end_task (NewsSchedule *schedule, NewsTask *task)
{
  NEWS_LOCKED (schedule);
  task->ended = TRUE;
}

void
news_schedule_put_back (NewsSchedule *schedule, NewsTask *task)
{
  NEWS_LOCKED (schedule);
  make_pending (schedule, task);
}

static void
move_job_to_media (NewsSchedule *schedule, NewsJob *job)
{
  g_queue_unlink (&schedule->lanes[job->lane].jobs, &job->link);
  job->lane = NEWS_LANE_MEDIA;
  g_queue_push_tail_link (&schedule->lanes[job->lane].jobs, &job->link);
  g_cond_broadcast (&schedule->progressed);
}

void
news_schedule_move_to_media (NewsSchedule *schedule, NewsTask *task)
{
  NEWS_LOCKED (schedule);
  move_job_to_media (schedule, task->job);
  make_pending (schedule, task);
}

/* Collecting outputs. */

static void
count_stem (NewsSchedule *schedule, const char *stem, int change)
{
  int count = GPOINTER_TO_INT (g_hash_table_lookup (schedule->stems, stem)) + change;
  if (count > 0)
    g_hash_table_insert (schedule->stems, g_strdup (stem), GINT_TO_POINTER (count));
  else
    g_hash_table_remove (schedule->stems, stem);
}

static void
forget_stem (NewsSchedule *schedule, NewsJob *job)
{
  if (job->stem != NULL)
    count_stem (schedule, job->stem, -1);
  g_clear_pointer (&job->stem, g_free);
}

/* A sidecar or subtitles let the files that they may belong to go first. */
static gboolean
waits_for_companions (NewsSchedule *schedule, NewsJob *job, const NewsOutput *output)
{
  if (output->record == NULL || output->record->role == NEWS_ROLE_ITEM || job->folder == NULL
      || job->root->n_outputs != 1 || output != g_queue_peek_head (&job->root->outputs)
      || queue_is_full (schedule, job->root))
    return FALSE;
  forget_stem (schedule, job);
  g_autofree char *stem = news_name_stem (job->folder, output->record->name, output->record->role);
  if (job->root->ended && !g_hash_table_contains (schedule->stems, stem))
    return FALSE;
  if (job->root->ended && job->lane != NEWS_LANE_MEDIA)
    {
      schedule->lanes[job->lane].held -= output->weight;
      move_job_to_media (schedule, job);
      schedule->lanes[job->lane].held += output->weight;
    }
  return TRUE;
}

static NewsOutput *
pop_output (NewsTask *task)
{
  NewsOutput *output = g_queue_pop_head_link (&task->outputs)->data;
  task->queued -= output->weight;
  return output;
}

/* Returns the job's next output, or NULL if that is still to come. */
static NewsOutput *
next_output (NewsSchedule *schedule, NewsJob *job)
{
  NewsTask *parent, *task = front_task (job, &parent);
  NewsOutput *output = g_queue_peek_head (&task->outputs);
  if (output != NULL)
    {
      if (waits_for_companions (schedule, job, output))
        return NULL;
      schedule->lanes[job->lane].held -= output->weight;
      return pop_output (task);
    }
  if (!task->ended)
    return NULL;

  if (parent != NULL)
    {
      output = pop_output (parent);
      output->kind = NEWS_OUTPUT_END;
      return output;
    }
  g_queue_unlink (&schedule->lanes[job->lane].jobs, &job->link);
  forget_stem (schedule, job);
  output = news_output_new (NEWS_OUTPUT_END, job, 0);
  output->task = g_steal_pointer (&job->root);
  return output;
}

typedef struct
{
  GPtrArray *outputs;
  gsize weight;
} Batch;

static gboolean
batch_is_full (const Batch *batch)
{
  return batch->outputs->len >= BATCH_OUTPUTS || batch->weight >= BATCH_WEIGHT;
}

static void
collect_lane (NewsSchedule *schedule, NewsLane number, Batch *batch)
{
  Lane *lane = &schedule->lanes[number];
  for (GList *link = lane->jobs.head, *next; link != NULL; link = next)
    {
      NewsJob *job = link->data;
      next = link->next;
      for (NewsOutput *output; job->root != NULL && !batch_is_full (batch)
                               && (output = next_output (schedule, job)) != NULL;)
        {
          g_ptr_array_add (batch->outputs, output);
          batch->weight += output->weight;
        }
      if (job->root != NULL && job->lane == number && number != NEWS_LANE_MEDIA)
        break;
    }
  dispatch (schedule, lane);
}

/* A commit costs as much as many records, so it is worth a short wait for them. */
static gboolean
more_comes_soon (const NewsSchedule *schedule, gint64 now)
{
  for (NewsLane lane = 0; lane < NEWS_LANE_MEDIA; lane++)
    if (schedule->lanes[lane].jobs.length > 0)
      return TRUE;
  return now < schedule->stream_ends;
}

gboolean
news_schedule_collect (NewsSchedule *schedule, GPtrArray *outputs)
{
  NEWS_LOCKED (schedule);
  Batch batch = { outputs };
  for (gint64 due = 0;;)
    {
      /* Media first: they are few, and a bulk load would else fill every batch. */
      for (guint i = 0; i < NEWS_N_LANES; i++)
        collect_lane (schedule, (NEWS_LANE_MEDIA + i) % NEWS_N_LANES, &batch);
      g_cond_broadcast (&schedule->progressed);

      gint64 now = g_get_monotonic_time ();
      if (outputs->len > 0 && due == 0)
        due = now + BATCH_LINGER;
      if (outputs->len > 0
          && (batch_is_full (&batch) || now >= due || !more_comes_soon (schedule, now)))
        return TRUE;
      if (schedule->n_unfinished > 0)
        g_cond_wait_until (&schedule->collectable, &schedule->lock, now + COLLECT_INTERVAL);
      else if (schedule->stopping)
        return FALSE;
      else
        g_cond_wait (&schedule->collectable, &schedule->lock);
    }
}

void
news_schedule_jobs_done (NewsSchedule *schedule, guint count)
{
  NEWS_LOCKED (schedule);
  schedule->n_unfinished -= count;
  g_cond_broadcast (&schedule->progressed);
}

/* Submitting. */

static gboolean
has_room (const NewsSchedule *schedule, NewsLane lane)
{
  return schedule->lanes[lane].jobs.length < LANE_JOBS;
}

gboolean
news_schedule_has_room (NewsSchedule *schedule, NewsLane lane)
{
  NEWS_LOCKED (schedule);
  return has_room (schedule, lane);
}

void
news_schedule_add (NewsSchedule *schedule, NewsJob *job, NewsLane number, gboolean is_awaited)
{
  if (job->folder != NULL)
    job->stem = news_name_stem (job->folder, job->root->input.name, NEWS_ROLE_ITEM);
  job->lane = number;
  job->link.data = job;

  NEWS_LOCKED (schedule);
  Lane *lane = &schedule->lanes[number];
  while (!has_room (schedule, number))
    g_cond_wait (&schedule->progressed, &schedule->lock);
  if (job->stem != NULL)
    count_stem (schedule, job->stem, 1);
  if (schedule->n_unfinished++ == 0)
    g_cond_signal (&schedule->collectable);
  schedule->stream_ends = is_awaited ? 0 : g_get_monotonic_time () + STREAM_GAP;
  job->root->order[0] = schedule->n_submitted++;
  g_queue_push_tail_link (&lane->jobs, &job->link);
  g_sequence_append (lane->pending, job->root);
  dispatch (schedule, lane);
}

void
news_schedule_warm_up (NewsSchedule *schedule)
{
  NEWS_LOCKED (schedule);
  Lane *lane = &schedule->lanes[NEWS_LANE_MAIN];
  if (lane->running + lane->spare == 0)
    add_runner (schedule, lane);
}

void
news_schedule_drain (NewsSchedule *schedule)
{
  NEWS_LOCKED (schedule);
  schedule->stream_ends = 0;
  while (schedule->n_unfinished > 0)
    g_cond_wait (&schedule->progressed, &schedule->lock);
}

void
news_schedule_stop (NewsSchedule *schedule)
{
  g_mutex_lock (&schedule->lock);
  g_atomic_int_set (&schedule->stopping, TRUE);
  g_mutex_unlock (&schedule->lock);
  news_schedule_drain (schedule);

  NEWS_LOCKED (schedule);
  g_cond_signal (&schedule->collectable);
  for (NewsLane lane = 0; lane < NEWS_N_LANES; lane++)
    g_cond_broadcast (&schedule->lanes[lane].startable);
  while (schedule->n_runners > 0)
    g_cond_wait (&schedule->progressed, &schedule->lock);
}

gboolean
news_schedule_is_cancelled (NewsSchedule *schedule, const NewsJob *job)
{
  return g_atomic_int_get (&schedule->stopping)
         || (job != NULL
             && (g_atomic_int_get (&job->failed)
                 || (job->cancelled != NULL && g_atomic_int_get (job->cancelled))));
}

GError *
news_cancellation (void)
{
  return g_error_new_literal (NEWS_ERROR, NEWS_ERROR_UNAVAILABLE, "Stopped before it was filed");
}
