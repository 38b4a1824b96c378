#include "ingest/pipeline/cluster/answer.h"

static void
free_payload (gpointer payload)
{
  news_payload_clear (payload);
  g_free (payload);
}

NewsAnswer *
news_answer_new (void)
{
  NewsAnswer *answer = g_new0 (NewsAnswer, 1);
  answer->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_payload);
  return answer;
}

void
news_answer_free (NewsAnswer *answer)
{
  g_clear_pointer (&answer->input, news_upload_unref);
  g_clear_pointer (&answer->message, g_bytes_unref);
  g_hash_table_unref (answer->files);
  g_free (answer);
}

void
news_answer_read (NewsAnswer *answer, NewsCursor *cursor, GBytes *message, const NewsDepot *depot)
{
  answer->message = g_bytes_ref (message);
  answer->replies = *cursor;
  for (guint64 kind = 0; kind != NEWS_REPLY_END && !cursor->damaged;)
    {
      kind = news_cursor_number (cursor);
      NewsCursor body = news_cursor_run (cursor);
      if (kind != NEWS_REPLY_FILE)
        continue;
      char *name = news_cursor_text (&body) ?: g_strdup ("");
      NewsPayload payload = news_cursor_payload (&body, message, depot);
      g_hash_table_replace (answer->files, name, g_memdup2 (&payload, sizeof payload));
      cursor->damaged |= body.damaged;
    }
  answer->replies.end = cursor->next;
}

gboolean
news_answer_next (NewsAnswer *answer, guint8 *kind, NewsCursor *body)
{
  do
    {
      *kind = news_cursor_number (&answer->replies);
      *body = news_cursor_run (&answer->replies);
    }
  while (*kind == NEWS_REPLY_FILE && !answer->replies.damaged);
  return !answer->replies.damaged;
}

NewsUpload *
news_answer_upload (const NewsAnswer *answer, const char *name)
{
  const NewsPayload *payload = g_hash_table_lookup (answer->files, name);
  return payload != NULL ? payload->upload : NULL;
}

char *
news_scratch_path (const char *scratch_dir)
{
  static gint serial;
  return g_strdup_printf ("%s/payload-%d", scratch_dir, g_atomic_int_add (&serial, 1));
}

char *
news_answer_take_file (const NewsAnswer *answer, NewsStore *store, const char *name, GError **error)
{
  const NewsPayload *payload = g_hash_table_lookup (answer->files, name);
  if (payload == NULL)
    {
      news_fail (error, NEWS_ERROR_INVALID, "The reader named a file that it did not make");
      return NULL;
    }
  g_autofree char *scratch_dir = news_blobs_scratch_dir (store, error);
  if (scratch_dir == NULL)
    return NULL;
  g_autofree char *path = news_scratch_path (scratch_dir);
  g_autoptr (NewsS3) s3 =
      payload->upload != NULL ? news_s3_new (news_store_settings (store), NEWS_S3_PATIENT) : NULL;
  return news_payload_save (payload, s3, path, error) ? g_steal_pointer (&path) : NULL;
}
