#include "ingest/pipeline/pipeline.h"

#include "base/files.h"
#include "blobs/blobs.h"
#include "blobs/object-sweep.h"
#include "blobs/upload-batches.h"
#include "ingest/pipeline/file-names.h"
#include "ingest/pipeline/filing.h"
#include "ingest/pipeline/runner.h"
#include "ingest/pipeline/time-slice.h"

#define LARGE_SIZE (1024 * 1024)
#define HUGE_SIZE (64 * 1024 * 1024)

struct NewsPipeline
{
  NewsSite site;
  NewsStore *store; /* the filing thread's; NULL for DESCRIBE */
  NewsSchedule *schedule;
  GThread *filing;
};

static gpointer
run_filing (gpointer data)
{
  NewsPipeline *pipeline = data;
  news_take_long_turns ();
  news_filing_run (pipeline->schedule,
                   pipeline->site.mode == NEWS_PIPELINE_FILE ? pipeline->store : NULL);
  return NULL;
}

NewsPipeline *
news_pipeline_new (const char *store_dir, NewsPipelineMode mode, GError **error)
{
  g_autoptr (NewsStore) store = NULL;
  char *scratch_dir = NULL;
  if (mode == NEWS_PIPELINE_DESCRIBE)
    scratch_dir = g_dir_make_tmp ("newsfs-XXXXXX", error);
  else if ((store = news_store_open (store_dir, error)) != NULL)
    scratch_dir = news_blobs_scratch_dir (store, error);
  if (scratch_dir == NULL)
    return NULL;

  NewsPipeline *pipeline = g_new0 (NewsPipeline, 1);
  pipeline->site = (NewsSite){ g_strdup (store_dir), scratch_dir, mode };
  if (store != NULL)
    pipeline->site.dispatcher = news_dispatcher_new (pipeline->site.store_dir, scratch_dir);
  pipeline->store = g_steal_pointer (&store);
  pipeline->schedule = news_schedule_new (news_runner_start, &pipeline->site);
  pipeline->filing = g_thread_new ("filing", run_filing, pipeline);
  return pipeline;
}

void
news_pipeline_free (NewsPipeline *pipeline)
{
  news_schedule_stop (pipeline->schedule);
  g_thread_join (pipeline->filing);
  g_clear_pointer (&pipeline->site.dispatcher, news_dispatcher_free);
  news_schedule_free (pipeline->schedule);
  if (pipeline->store != NULL)
    {
      /* What fails is left for the next sweep. */
      news_objects_sweep (pipeline->store, NEWS_S3_PROMPT, NULL);
      news_store_close (pipeline->store);
    }
  else
    news_remove_tree (pipeline->site.scratch_dir, NULL);
  g_free (pipeline->site.store_dir);
  g_free (pipeline->site.scratch_dir);
  g_free (pipeline);
}

static void
submit (NewsPipeline *pipeline, const NewsSubmission *submission, gboolean is_awaited)
{
  static const NewsCallbacks no_callbacks;
  NewsJob *job = g_new (NewsJob, 1);
  *job = (NewsJob){ .folder = g_strdup (submission->folder),
                    .group = g_strdup (submission->group),
                    .filing = submission->filing,
                    .dropped = g_get_real_time () / G_USEC_PER_SEC,
                    .callbacks = submission->callbacks ?: &no_callbacks,
                    .data = submission->data,
                    .cancelled = submission->cancelled };

  NewsTask *task = job->root = news_task_new (job);
  task->path = g_strdup (submission->path);
  task->record = submission->record;
  task->size = submission->size;
  task->input = (NewsInput){ .name = news_name_to_text (submission->name ?: ""),
                             .format = g_strdup (submission->format),
                             .charset = g_strdup (submission->charset),
                             .url = g_strdup (submission->url),
                             .accept_incomplete = submission->accept_incomplete,
                             .splitting = submission->splitting,
                             .describe_only = pipeline->site.mode == NEWS_PIPELINE_DESCRIBE };
  if (submission->bytes != NULL)
    {
      task->input.bytes = g_bytes_ref (submission->bytes);
      task->size = g_bytes_get_size (submission->bytes);
    }
  else if (task->record != NULL && task->record->body != NULL)
    task->size = strlen (task->record->body);
  news_schedule_add (pipeline->schedule, job, submission->lane, is_awaited);
}

void
news_pipeline_submit (NewsPipeline *pipeline, const NewsSubmission *submission)
{
  submit (pipeline, submission, FALSE);
}

gboolean
news_pipeline_has_room (NewsPipeline *pipeline, NewsLane lane)
{
  return news_schedule_has_room (pipeline->schedule, lane);
}

NewsLane
news_lane_for_size (guint64 size)
{
  return size > HUGE_SIZE ? NEWS_LANE_HUGE : size > LARGE_SIZE ? NEWS_LANE_LARGE : NEWS_LANE_MAIN;
}

void
news_pipeline_warm_up (NewsPipeline *pipeline)
{
  news_schedule_warm_up (pipeline->schedule);
}

void
news_pipeline_finish (NewsPipeline *pipeline)
{
  news_schedule_drain (pipeline->schedule);
}

typedef struct
{
  GPtrArray *records;
  GAsyncQueue *ended;
  const NewsCallbacks *callbacks; /* these two are the caller's */
  gpointer data;
  NewsResult result;
} Reading;

static void
discard_record (gpointer record)
{
  news_blobs_discard (record);
  news_record_free (record);
}

/* The pipeline frees the shell that is left. */
static void
keep_record (gpointer data, NewsRecord *record, const NewsReceipt *receipt G_GNUC_UNUSED)
{
  g_ptr_array_add (((Reading *) data)->records, g_memdup2 (record, sizeof *record));
  *record = (NewsRecord){ 0 };
}

static void
pass_on_refusal (gpointer data, const NewsRefusal *refusal)
{
  const Reading *reading = data;
  if (reading->callbacks != NULL)
    reading->callbacks->refusal (reading->data, refusal);
}

static void
keep_result (gpointer data, const NewsResult *result)
{
  Reading *reading = data;
  if (result->error != NULL)
    reading->result =
        (NewsResult){ .error = g_error_copy (result->error), .is_transient = result->is_transient };
  /* The reader may be gone before the push has returned. */
  g_autoptr (GAsyncQueue) ended = g_async_queue_ref (reading->ended);
  g_async_queue_push (ended, reading);
}

GPtrArray *
news_pipeline_read (NewsPipeline *pipeline, NewsSubmission submission, gboolean *is_transient,
                    GError **error)
{
  static const NewsCallbacks callbacks = { keep_record, pass_on_refusal, keep_result };
  g_autoptr (GAsyncQueue) ended = g_async_queue_new ();
  Reading reading = { g_ptr_array_new_with_free_func (discard_record), ended, submission.callbacks,
                      submission.data };
  submission.callbacks = &callbacks;
  submission.data = &reading;
  submit (pipeline, &submission, TRUE);
  g_async_queue_pop (ended);
  if (is_transient != NULL)
    *is_transient = reading.result.is_transient;
  if (reading.result.error != NULL)
    g_propagate_error (error, reading.result.error);
  return reading.records;
}
