#include "ingest/pipeline/filing.h"

#include "ingest/pipeline/companions.h"
#include "ingest/worker/protocol.h"

typedef struct
{
  NewsSchedule *schedule;
  NewsStore *store;
  NewsFiler *filer;
} Filing;

/* Keeps the first error, except that a transient one says more about what to do next. */
static void
fail_job (NewsJob *job, const GError *error, gboolean is_transient)
{
  if (is_transient)
    g_atomic_int_set (&job->failed, TRUE);
  if (job->result.error != NULL && (job->result.is_transient || !is_transient))
    return;
  g_clear_error (&job->result.error);
  job->result.error = g_error_copy (error);
  job->result.is_transient = is_transient;
}

/* @records are NewsOutputs. */
static gboolean
file_together (Filing *filing, gpointer *records, guint count, GError **error)
{
  gboolean filed =
      news_filer_begin (filing->filer, error) && news_companions_expire (filing->store, error);
  for (guint i = 0; filed && i < count; i++)
    filed = news_companions_file (filing->store, filing->filer, records[i], error);
  return news_filer_finish (filing->filer, filed, error);
}

static gboolean
concerns_whole_store (const GError *error)
{
  return error->code == NEWS_ERROR_FULL || error->code == NEWS_ERROR_READ_ONLY
         || error->code == NEWS_ERROR_UNAVAILABLE || error->code == NEWS_ERROR_USAGE;
}

/* Halves a batch that fails, so that one record does not hold up the rest. Once it is clear that
 * the store is at fault, @fault says why and nothing more is tried. */
static void
file_what_can_be (Filing *filing, gpointer *records, guint count, GError **fault)
{
  g_autoptr (GError) error = NULL;
  if (*fault == NULL && file_together (filing, records, count, &error))
    return;
  if (error != NULL && (concerns_whole_store (error) || !file_together (filing, NULL, 0, NULL)))
    *fault = g_steal_pointer (&error);

  if (*fault == NULL && count > 1)
    {
      file_what_can_be (filing, records, count / 2, fault);
      file_what_can_be (filing, records + count / 2, count - count / 2, fault);
      return;
    }
  for (guint i = 0; i < count; i++)
    {
      NewsOutput *output = records[i];
      fail_job (output->job, *fault ?: error, *fault != NULL || error->code == NEWS_ERROR_STORAGE);
      news_output_drop_record (output);
    }
}

/* Sidecars and subtitles go last, to find what they belong to in the same archive. */
static int
compare_roles (gconstpointer a, gconstpointer b)
{
  const NewsOutput *first = *(NewsOutput *const *) a, *second = *(NewsOutput *const *) b;
  return (int) first->record->role - (int) second->record->role;
}

static void
file_batch (Filing *filing, const GPtrArray *batch)
{
  g_autoptr (GPtrArray) records = g_ptr_array_sized_new (batch->len);
  for (guint i = 0; i < batch->len; i++)
    {
      NewsOutput *output = batch->pdata[i];
      if (output->record != NULL && news_schedule_is_cancelled (filing->schedule, output->job))
        {
          g_autoptr (GError) error = news_cancellation ();
          fail_job (output->job, error, TRUE);
          news_output_drop_record (output);
        }
      if (output->record != NULL)
        g_ptr_array_add (records, output);
    }
  if (filing->store == NULL || records->len == 0)
    return;

  g_autoptr (GError) fault = NULL;
  g_ptr_array_sort (records, compare_roles);
  file_what_can_be (filing, records->pdata, records->len, &fault);
}

static void
tell_record (const Filing *filing, NewsOutput *output)
{
  NewsJob *job = output->job;
  gboolean was_filed = filing->store != NULL && !output->joined;
  if (was_filed)
    job->result.filed[output->receipt.outcome]++;
  job->result.joined += output->joined;
  if (job->callbacks->record != NULL)
    job->callbacks->record (job->data, output->record, was_filed ? &output->receipt : NULL);
}

static void
tell_refusal (NewsJob *job, const NewsRefusal *refusal)
{
  job->result.refused++;
  if (job->callbacks->refusal != NULL)
    job->callbacks->refusal (job->data, refusal);
}

/* A slice or member that cannot be read is refused, and the job goes on. */
static void
refuse_task (NewsTask *task)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) raw =
      task->path != NULL ? news_map_path (task->path, &error) : g_bytes_ref (task->input.bytes);
  if (raw == NULL)
    fail_job (task->job, error, TRUE);
  else
    tell_refusal (task->job, &(NewsRefusal){ (char *) task->input.name, task->input.first_line,
                                             task->error->message, raw });
}

/* Returns whether this was the end of the job, which is then freed. */
static gboolean
tell_end (NewsTask *task)
{
  NewsJob *job = task->job;
  if (task->error != NULL && (task->depth == 0 || task->is_transient))
    fail_job (job, task->error, task->is_transient);
  else if (task->error != NULL)
    refuse_task (task);
  if (task->depth > 0)
    return FALSE;

  if (job->callbacks->done != NULL)
    job->callbacks->done (job->data, &job->result);
  g_clear_error (&job->result.error);
  g_free (job->folder);
  g_free (job->group);
  g_free (job);
  return TRUE;
}

void
news_filing_run (NewsSchedule *schedule, NewsStore *store)
{
  g_autoptr (NewsFiler) filer = store != NULL ? news_filer_new (store) : NULL;
  Filing filing = { schedule, store, filer };
  g_autoptr (GPtrArray) batch = g_ptr_array_new_with_free_func ((GDestroyNotify) news_output_free);
  while (news_schedule_collect (schedule, batch))
    {
      file_batch (&filing, batch);
      guint done = 0;
      for (guint i = 0; i < batch->len; i++)
        {
          NewsOutput *output = batch->pdata[i];
          if (output->record != NULL)
            tell_record (&filing, output);
          else if (output->kind == NEWS_OUTPUT_REFUSAL)
            tell_refusal (output->job, &output->refusal);
          else if (output->kind == NEWS_OUTPUT_END)
            done += tell_end (output->task);
        }
      g_ptr_array_set_size (batch, 0);
      news_schedule_jobs_done (schedule, done);
    }
}
