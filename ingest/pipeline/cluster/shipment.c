#include "ingest/pipeline/cluster/shipment.h"

#include "ingest/pipeline/conversation.h"
#include "ingest/pipeline/intake.h"

#include <sys/stat.h>
#include <unistd.h>

/* Answers wait for their turn to be filed, so all but small ones wait on disk. */
#define MAX_HELD_SIZE (64 * 1024)

static guint64
count_rows (GBytes *bytes)
{
  gsize size;
  const char *next = g_bytes_get_data (bytes, &size), *end = next + size;
  guint64 rows = 0;
  for (; next < end; rows++)
    next = (const char *) (memchr (next, '\n', end - next) ?: end - 1) + 1;
  return rows;
}

void
news_work_estimate (NewsWork *work, const char *key)
{
  const NewsTask *task = work->task;
  if (work->piece.label != NULL)
    return;
  struct stat status;
  guint64 size =
      task->path != NULL && stat (task->path, &status) == 0 ? (guint64) status.st_size : task->size;
  news_estimate (&work->piece, work->kind, size, task->input.name, task->input.url, key);
  if (task->input.bytes != NULL && g_strcmp0 (task->input.format, "json-lines") == 0)
    work->piece.records = count_rows (task->input.bytes);
}

gboolean
news_work_is_bulky (const NewsWork *work)
{
  const NewsTask *task = work->task;
  return work->kind >= NEWS_KIND_IMAGE
         || (work->piece.size > NEWS_INLINE_LIMIT && task->input.first_line == 0
             && task->record == NULL);
}

GBytes *
news_shipment_terms (NewsStore *store, GError **error)
{
  NewsSettings *settings = news_store_settings (store);
  g_autoptr (GBytes) configuration = news_reader_configuration (settings, error);
  if (configuration == NULL)
    return NULL;
  GString *out = g_string_new (NULL);
  news_put_text (out, NEWS_VERSION);
  for (const char *const *key = news_order_settings; *key != NULL; key++)
    news_put_text (out, news_settings_text (settings, *key));
  news_put_run (out, g_bytes_get_data (configuration, NULL), g_bytes_get_size (configuration));
  return g_string_free_to_bytes (out);
}

static gboolean
is_bulky (const NewsSlice *slice)
{
  for (guint i = 0; i < slice->pieces->len; i++)
    if (news_work_is_bulky (slice->pieces->pdata[i]))
      return TRUE;
  return FALSE;
}

NewsShipment *
news_shipment_new (NewsStore *store, const NewsSlice *slice, GBytes *terms, const char *scratch_dir,
                   GError **error)
{
  NewsDepot depot = { 0 };
  if (news_store_uses_s3 (store) && is_bulky (slice))
    {
      if ((depot.upload_batch = news_upload_batch_open (store, error)) == NULL)
        return NULL;
      news_upload_batch_share (depot.upload_batch);
      depot.prefix = news_upload_batch_prefix (depot.upload_batch);
      depot.s3 = news_s3_new (news_store_settings (store), NEWS_S3_PATIENT);
    }
  NewsShipment *shipment = g_new (NewsShipment, 1);
  *shipment = (NewsShipment){
    g_uuid_string_random (), g_ptr_array_ref (slice->pieces), *slice, .terms = g_bytes_ref (terms),
    .depot = depot,          .scratch_dir = scratch_dir
  };
  shipment->slice.pieces = NULL;
  return shipment;
}

void
news_shipment_free (NewsShipment *shipment)
{
  g_free (shipment->id);
  g_ptr_array_unref (shipment->works);
  g_free (shipment->queue);
  g_bytes_unref (shipment->terms);
  g_clear_pointer (&shipment->depot.upload_batch, news_upload_batch_unref);
  g_clear_pointer (&shipment->depot.s3, news_s3_free);
  g_clear_pointer (&shipment->order, g_bytes_unref);
  g_clear_pointer (&shipment->message, g_bytes_unref);
  g_free (shipment->reason);
  g_free (shipment);
}

static NewsTask *
task_at (const NewsShipment *shipment, guint index)
{
  return ((NewsWork *) shipment->works->pdata[index])->task;
}

static void
note_failure (NewsShipment *shipment, const GError *error)
{
  shipment->verdict = news_verdict_of (error);
  news_text_replace (&shipment->reason, g_strdup (error->message));
}

static gboolean
put_input (NewsShipment *shipment, const NewsAttempt *attempt, GString *out, GError **error)
{
  NewsTask *task = attempt->task;
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", attempt->fd);
  g_autoptr (NewsBlob) blob = attempt->fd >= 0 ? news_blob_open_file (path, error)
                                               : news_blob_new_from_bytes (attempt->bytes);
  task->answer->input_status = attempt->status;
  return blob != NULL
         && news_put_payload (out, &shipment->depot, blob, NEWS_INLINE_LIMIT, &task->answer->input,
                              error);
}

static gboolean
put_request (NewsShipment *shipment, NewsTask *task, GString *out, GError **error)
{
  NewsAttempt attempt;
  gboolean is_open = news_attempt_open (&attempt, task), is_put = TRUE;
  if (is_open)
    {
      g_autoptr (GString) head = g_string_new (NULL);
      news_put_number (out, news_task_request (task));
      news_task_put_request (task, head);
      news_put_run (out, head->str, head->len);
      task->answer = news_answer_new ();
      is_put = task->record != NULL || put_input (shipment, &attempt, out, error);
    }
  news_attempt_clear (&attempt);
  return is_put;
}

void
news_shipment_pack (NewsShipment *shipment)
{
  g_autoptr (GString) out = g_string_new_len (g_bytes_get_data (shipment->terms, NULL),
                                              g_bytes_get_size (shipment->terms));
  news_put_text (out, shipment->depot.prefix);
  g_autoptr (GError) error = NULL;
  for (guint i = 0; i < shipment->works->len; i++)
    if (!put_request (shipment, task_at (shipment, i), out, &error))
      {
        note_failure (shipment, error);
        return;
      }
  shipment->order = g_string_free_to_bytes (g_steal_pointer (&out));
}

static GBytes *
hold (const NewsShipment *shipment, const NewsPayload *payload, GError **error)
{
  if (payload->bytes != NULL && g_bytes_get_size (payload->bytes) <= MAX_HELD_SIZE)
    return g_bytes_ref (payload->bytes);
  g_autofree char *path = news_scratch_path (shipment->scratch_dir);
  if (!news_payload_save (payload, shipment->depot.s3, path, error))
    return NULL;
  GBytes *mapped = news_map_path (path, error);
  unlink (path);
  return mapped;
}

static gboolean
fail_garbled (GError **error)
{
  return news_fail (error, NEWS_ERROR_FAILED, "A worker gave an answer that makes no sense");
}

static gboolean
share_out (NewsShipment *shipment, NewsCursor *message, GError **error)
{
  g_auto (NewsPayload) payload = news_cursor_payload (message, shipment->message, &shipment->depot);
  if (message->damaged)
    return fail_garbled (error);
  g_autoptr (GBytes) replies = hold (shipment, &payload, error);
  if (replies == NULL)
    return FALSE;
  NewsCursor cursor = news_cursor_of (replies);
  for (guint i = 0; i < shipment->works->len; i++)
    if (task_at (shipment, i)->answer != NULL)
      news_answer_read (task_at (shipment, i)->answer, &cursor, replies, &shipment->depot);
  return (!cursor.damaged && news_cursor_left (&cursor) == 0) || fail_garbled (error);
}

void
news_shipment_unpack (NewsShipment *shipment)
{
  NewsCursor message = news_cursor_of (shipment->message);
  g_free (news_cursor_text (&message));
  shipment->verdict = news_cursor_number (&message);
  shipment->reason = news_cursor_text (&message) ?: g_strdup ("No reason was given");
  g_autoptr (GError) error = NULL;
  if (shipment->verdict == NEWS_VERDICT_DONE && !share_out (shipment, &message, &error))
    note_failure (shipment, error);
}
