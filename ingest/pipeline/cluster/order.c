#include "ingest/pipeline/cluster/order.h"

#include "ingest/pipeline/cluster/answer.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_CARRIED_REPLIES (8 * 1024 * 1024)
#define ATTEMPTS 2

typedef struct
{
  NewsRequest kind;
  NewsCursor head;
  NewsPayload payload;
  guint64 size;
  int fd; /* of the input, if it came from S3; else -1 */
} Request;

static void
clear_request (Request *request)
{
  news_payload_clear (&request->payload);
  if (request->fd >= 0)
    close (request->fd);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Request, clear_request)

void
news_order_clear (NewsWorkOrder *order)
{
  g_bytes_unref (order->configuration);
  g_free (order->their_prefix);
  g_free (order->own_prefix);
  g_clear_pointer (&order->depot.s3, news_s3_free);
}

static gboolean
fail_garbled (GError **error)
{
  return news_fail (error, NEWS_ERROR_FAILED, "The order makes no sense");
}

static gboolean
read_terms (NewsWorkOrder *order, GError **error)
{
  order->rest = news_cursor_of (order->message);
  g_autofree char *version = news_cursor_text (&order->rest);
  if (g_strcmp0 (version, NEWS_VERSION) != 0)
    return news_fail (error, NEWS_ERROR_FAILED,
                      "It runs newsfs " NEWS_VERSION ", and the catalogue node runs %s",
                      version ?: "another");

  g_autoptr (NewsSettings) settings = news_settings_new ();
  for (const char *const *key = news_order_settings; *key != NULL; key++)
    {
      g_autofree char *value = news_cursor_text (&order->rest);
      news_settings_put (settings, *key, value);
    }
  NewsCursor configuration = news_cursor_run (&order->rest);
  order->configuration = g_bytes_new (configuration.next, news_cursor_left (&configuration));
  order->conversation->timeout = news_read_timeout (settings);
  order->their_prefix = news_cursor_text (&order->rest);
  if (order->rest.damaged)
    return fail_garbled (error);
  if (order->their_prefix == NULL)
    return TRUE;
  g_autofree char *attempt = g_uuid_string_random ();
  order->own_prefix = g_strdup_printf ("%s%.8s-", order->their_prefix, attempt);
  order->depot = (NewsDepot){ news_s3_new (settings, NEWS_S3_PATIENT), order->own_prefix };
  return news_s3_check_url (order->their_prefix, error);
}

static gboolean
read_request (NewsWorkOrder *order, Request *request, GError **error)
{
  request->kind = news_cursor_number (&order->rest);
  request->head = news_cursor_run (&order->rest);
  if (request->kind == NEWS_REQUEST_READ)
    request->payload = news_cursor_payload (&order->rest, order->message,
                                            &(NewsDepot){ .prefix = order->their_prefix });
  if (order->rest.damaged
      || (request->kind != NEWS_REQUEST_READ && request->kind != NEWS_REQUEST_ANALYSE))
    return fail_garbled (error);
  if (request->payload.upload == NULL)
    {
      request->size =
          request->payload.bytes != NULL ? g_bytes_get_size (request->payload.bytes) : 0;
      return TRUE;
    }
  request->size = request->payload.upload->size;
  g_autofree char *path = news_scratch_path (order->conversation->scratch_dir);
  if (!news_payload_save (&request->payload, order->depot.s3, path, error))
    return FALSE;
  request->fd = open (path, O_RDONLY | O_CLOEXEC);
  gboolean is_open = request->fd >= 0 || news_fail_errno (error, "Cannot open %s", path);
  unlink (path);
  return is_open;
}

static void
send_request (NewsConversation *conversation, const Request *request)
{
  NewsChannel *channel = conversation->process.channel;
  GString *out = news_channel_begin (channel, request->kind);
  g_string_append_len (out, (const char *) request->head.next, news_cursor_left (&request->head));
  if (request->kind == NEWS_REQUEST_READ)
    news_conversation_put_input (conversation, out, request->fd, request->payload.bytes, 0);
  news_channel_end (channel);
  news_conversation_run (conversation);
}

static void
put_reply (GString *replies, guint kind, const void *body, gsize size)
{
  news_put_number (replies, kind);
  news_put_run (replies, body, size);
}

static gboolean
put_file (NewsWorkOrder *order, const char *name, GString *replies, GError **error)
{
  g_autofree char *path = news_process_take_file (&order->conversation->process, name, error);
  if (path == NULL)
    return FALSE;
  g_autoptr (NewsBlob) blob = news_blob_open_file (path, error);
  unlink (path);
  g_autoptr (GString) body = g_string_new (NULL);
  news_put_text (body, name);
  if (blob == NULL || !news_put_payload (body, &order->depot, blob, NEWS_INLINE_LIMIT, NULL, error))
    return FALSE;
  put_reply (replies, NEWS_REPLY_FILE, body->str, body->len);
  return TRUE;
}

static gboolean
put_end (NewsWorkOrder *order, NewsCursor end, GString *replies, GError **error)
{
  NewsCursor copy = end;
  g_autoptr (GError) failure = news_cursor_error (&copy);
  if (g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_FULL))
    return news_fail (error, NEWS_ERROR_FULL, "The disk that holds %s is full",
                      order->conversation->scratch_dir);
  g_autoptr (GDir) dir = g_dir_open (order->conversation->process.dir, 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    if (g_str_has_prefix (name, NEWS_REPLY_FILE_PREFIX) && !put_file (order, name, replies, error))
      return FALSE;
  news_process_tidy (&order->conversation->process);
  put_reply (replies, NEWS_REPLY_END, end.next, news_cursor_left (&end));
  return TRUE;
}

/* Copies the replies up to the END, which is left in @end. */
static NewsEnding
copy_replies (NewsConversation *conversation, const Request *request, GString *replies,
              NewsCursor *end)
{
  for (;;)
    {
      guint8 kind;
      NewsEnding ending = news_conversation_await (conversation, request->size, &kind, end);
      if (ending != NEWS_ANSWERED || kind == NEWS_REPLY_END)
        return ending;
      if (conversation->is_abandoned (conversation->data))
        return NEWS_ABANDONED;
      if (kind > NEWS_REPLY_END || replies->len > NEWS_MAX_MESSAGE_SIZE)
        return NEWS_CRASHED;
      if (kind != NEWS_REPLY_ALIVE)
        put_reply (replies, kind, end->next, news_cursor_left (end));
    }
}

static void
put_blame (GString *replies, GError *blame)
{
  g_autoptr (GString) end = g_string_new (NULL);
  news_put_error (end, blame);
  put_reply (replies, NEWS_REPLY_END, end->str, end->len);
  g_error_free (blame);
}

static gboolean
answer_request (NewsWorkOrder *order, const Request *request, GString *replies, GError **error)
{
  NewsConversation *conversation = order->conversation;
  gsize start = replies->len;
  for (int attempt = 1;; attempt++)
    {
      if (!news_conversation_prepare (conversation, order->configuration, error))
        return FALSE;
      send_request (conversation, request);
      NewsCursor end;
      NewsEnding ending = copy_replies (conversation, request, replies, &end);
      if (ending == NEWS_ANSWERED && put_end (order, end, replies, error))
        return TRUE;
      g_autofree char *how = news_conversation_kill (conversation);
      if (ending == NEWS_ANSWERED)
        return FALSE;
      if (ending == NEWS_ABANDONED)
        return news_fail (error, NEWS_ERROR_FAILED, "The job is abandoned");
      g_string_truncate (replies, start);
      if (attempt == ATTEMPTS)
        {
          put_blame (replies, news_conversation_blame (conversation, ending, how));
          return TRUE;
        }
    }
}

gboolean
news_order_fill (NewsWorkOrder *order, GString *answer, GError **error)
{
  if (!read_terms (order, error))
    return FALSE;
  g_autoptr (GString) replies = g_string_new (NULL);
  while (news_cursor_left (&order->rest) > 0)
    {
      g_auto (Request) request = { .fd = -1 };
      if (!read_request (order, &request, error)
          || !answer_request (order, &request, replies, error))
        return FALSE;
    }
  g_autoptr (GBytes) bytes = g_bytes_new_static (replies->str, replies->len);
  g_autoptr (NewsBlob) blob = news_blob_new_from_bytes (bytes);
  return news_put_payload (answer, &order->depot, blob, MAX_CARRIED_REPLIES, NULL, error);
}

void
news_order_undo (NewsWorkOrder *order)
{
  if (order->depot.uploads > 0)
    news_s3_remove_all (order->depot.s3, order->own_prefix, NULL, NULL, NULL, NULL);
}
