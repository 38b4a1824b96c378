#include "ingest/pipeline/cluster/message.h"

#include <unistd.h>

const char *const news_order_settings[] = { "s3.endpoint", "s3.region", "read.timeout", NULL };

NewsVerdict
news_verdict_of (const GError *error)
{
  return g_error_matches (error, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE) ? NEWS_VERDICT_OUTAGE
                                                                     : NEWS_VERDICT_FAULT;
}

void
news_payload_clear (NewsPayload *payload)
{
  g_clear_pointer (&payload->bytes, g_bytes_unref);
  g_clear_pointer (&payload->upload, news_upload_unref);
}

static gboolean
put_carried (GString *out, NewsBlob *blob, GError **error)
{
  guint64 size = news_blob_size (blob);
  if (out->len + size > NEWS_MAX_MESSAGE_SIZE)
    return news_fail (
        error, NEWS_ERROR_LIMIT,
        "It is more than the 256 MiB that may pass through Redis; keep `blobs` on S3");
  news_put_text (out, NULL);
  news_put_number (out, size);
  g_string_set_size (out, out->len + size);
  return news_blob_read (blob, out->str + out->len - size, size, 0, error) >= 0;
}

gboolean
news_put_payload (GString *out, NewsDepot *depot, NewsBlob *blob, gsize carried,
                  NewsUpload **upload, GError **error)
{
  if (depot->prefix == NULL || news_blob_size (blob) <= carried)
    return put_carried (out, blob, error);
  g_autofree char *url = g_strdup_printf ("%s%u", depot->prefix, depot->uploads++);
  g_autoptr (NewsUpload) sent = news_upload_new (url, depot->upload_batch);
  if (!news_upload_send (sent, depot->s3, blob, error))
    return FALSE;
  news_put_text (out, url);
  news_put_number (out, sent->size);
  news_put_run (out, sent->hash, NEWS_HASH_SIZE);
  news_put_run (out, sent->sums->data, sent->sums->len);
  if (upload != NULL)
    *upload = g_steal_pointer (&sent);
  return TRUE;
}

static NewsUpload *
take_upload (NewsCursor *cursor, const char *url, const NewsDepot *depot)
{
  guint64 size = news_cursor_number (cursor);
  NewsCursor hash = news_cursor_run (cursor), sums = news_cursor_run (cursor);
  cursor->damaged |= depot->prefix == NULL || !g_str_has_prefix (url, depot->prefix)
                     || strstr (url, "/../") != NULL || news_cursor_left (&hash) != NEWS_HASH_SIZE;
  if (cursor->damaged)
    return NULL;
  NewsUpload *upload = news_upload_new (url, depot->upload_batch);
  upload->size = size;
  memcpy (upload->hash, hash.next, NEWS_HASH_SIZE);
  g_byte_array_append (upload->sums, sums.next, news_cursor_left (&sums));
  return upload;
}

NewsPayload
news_cursor_payload (NewsCursor *cursor, GBytes *message, const NewsDepot *depot)
{
  g_autofree char *url = news_cursor_text (cursor);
  if (url != NULL)
    return (NewsPayload){ .upload = take_upload (cursor, url, depot) };
  NewsCursor run = news_cursor_run (cursor);
  if (news_cursor_left (&run) == 0)
    return (NewsPayload){ g_bytes_new_static ("", 0) };
  gsize offset = run.next - (const guint8 *) g_bytes_get_data (message, NULL);
  return (NewsPayload){ g_bytes_new_from_bytes (message, offset, news_cursor_left (&run)) };
}

gboolean
news_payload_save (const NewsPayload *payload, NewsS3 *s3, const char *path, GError **error)
{
  if (payload->upload != NULL)
    return news_upload_save (payload->upload, s3, path, error);
  gsize size;
  const char *data = g_bytes_get_data (payload->bytes, &size);
  if (g_file_set_contents_full (path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, error))
    return TRUE;
  unlink (path);
  return FALSE;
}

NewsCursor
news_cursor_of (GBytes *message)
{
  return news_cursor (g_bytes_get_data (message, NULL), g_bytes_get_size (message));
}
