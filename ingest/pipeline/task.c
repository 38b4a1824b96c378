#include "ingest/pipeline/task.h"

#include "blobs/blobs.h"
#include "ingest/pipeline/cluster/answer.h"

#include <unistd.h>

NewsTask *
news_task_new (NewsJob *job)
{
  NewsTask *task = g_new0 (NewsTask, 1);
  task->job = job;
  return task;
}

void
news_task_free (NewsTask *task)
{
  if (task->owns_path)
    unlink (task->path);
  g_free (task->path);
  news_input_clear (&task->input);
  news_record_free (task->record);
  news_task_set_shared (task, NULL);
  g_clear_pointer (&task->pages, g_hash_table_unref);
  g_clear_pointer (&task->answer, news_answer_free);
  g_clear_error (&task->error);
  g_free (task);
}

void
news_task_set_shared (NewsTask *task, NewsRecord *shared)
{
  if (task->shared != NULL)
    news_blobs_discard (task->shared);
  news_record_free (task->shared);
  task->shared = shared;
}

NewsRequest
news_task_request (const NewsTask *task)
{
  return task->record != NULL ? NEWS_REQUEST_ANALYSE : NEWS_REQUEST_READ;
}

void
news_task_put_request (const NewsTask *task, GString *out)
{
  if (task->record == NULL)
    {
      news_put_description (out, &task->input);
      return;
    }
  NewsRecord without_parts = *task->record;
  without_parts.parts = NULL;
  news_record_pack (&without_parts, NEWS_PACK_EVERYTHING, out);
}

gboolean
news_task_fail (NewsTask *task, GError *error, gboolean is_transient)
{
  if (task->error != NULL)
    {
      g_error_free (error);
      return FALSE;
    }
  task->error = error;
  task->is_transient = is_transient || error->domain != NEWS_ERROR || error->code == NEWS_ERROR_FULL
                       || error->code == NEWS_ERROR_READ_ONLY;
  return FALSE;
}

NewsOutput *
news_output_new (NewsOutputKind kind, NewsJob *job, gsize weight)
{
  NewsOutput *output = g_new (NewsOutput, 1);
  *output = (NewsOutput){
    .kind = kind, .job = job, .weight = weight + sizeof (NewsRecord), .link.data = output
  };
  return output;
}

void
news_output_drop_record (NewsOutput *output)
{
  if (output->record != NULL)
    news_blobs_discard (output->record);
  g_clear_pointer (&output->record, news_record_free);
}

void
news_output_free (NewsOutput *output)
{
  news_output_drop_record (output);
  g_free (output->refusal.name);
  g_free (output->refusal.reason);
  g_clear_pointer (&output->refusal.raw, g_bytes_unref);
  g_clear_pointer (&output->task, news_task_free);
  g_free (output);
}
