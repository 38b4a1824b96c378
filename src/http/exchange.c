#include "http/exchange.h"

#include "http/login.h"
#include "http/routes.h"
#include "http/upload.h"

#include <unistd.h>

#define MAX_PUBLIC_BODY (16 * 1024)
#define MAX_BODY (1024 * 1024)
#define MAX_QUEUED 512
#define MAX_QUEUED_SLOW 32

/* A refused body up to this size is read and dropped. Answering at once would close the connection
 * under a client that is still sending, which then sees a reset in place of the status. */
#define MAX_DRAINED (16 * 1024 * 1024)

typedef enum
{
  STAGE_ADMITTING, /* a thread pool decides whether its body is wanted */
  STAGE_RECEIVING,
  STAGE_ANSWERING,
} Stage;

typedef struct
{
  NewsWebRequest request;
  NewsDeadline *deadline;
  Stage stage;
  gint64 began;
  guint64 declared_size;
  gsize drained;
  gboolean is_admitted;
  GError *error;
} Exchange;

/* At a thread pool. */

static gboolean
admit (Exchange *exchange, GError **error)
{
  NewsWebRequest *request = &exchange->request;
  if (!exchange->is_admitted)
    exchange->is_admitted = news_login_load (request, error) && news_login_check (request, error);
  if (!exchange->is_admitted || !(request->route->flags & NEWS_ROUTE_UPLOAD)
      || request->upload != NULL)
    return exchange->is_admitted;
  return news_request_read_fields (request, error)
         && (request->upload = news_upload_begin (request, exchange->declared_size, error)) != NULL;
}

/* Returns: (transfer full): what a shared answer is kept under. */
static char *
cache_key (const NewsWebRequest *request)
{
  return g_strconcat (news_request_language (request) ?: "", request->path, NULL);
}

static void
answer (NewsWebRequest *request, GError **error)
{
  NewsServer *server = request->server;
  gboolean only_reads =
      g_str_equal (request->route->method, "GET") || request->route->pool == NEWS_POOL_READ;
  guint generation = news_cache_generation (server->contents);
  /* What is written must not depend on who asked. */
  news_store_speak (request->store, only_reads ? news_request_language (request) : NULL);
  if (only_reads)
    news_store_begin_reading (request->store);
  gboolean succeeded = news_request_read_fields (request, error) && news_route_run (request, error);
  /* A fault that the handler has not reported spoils its answer, and must not reach the next. */
  succeeded &= news_db_ok (request->store, succeeded ? error : NULL);
  if (only_reads)
    news_store_end_reading (request->store);
  /* The watch would do this too, but perhaps after the client's next request. */
  else
    news_server_forget (server);

  if (succeeded && request->content != NULL && request->route->flags & NEWS_ROUTE_SHARED)
    {
      g_autofree char *key = cache_key (request);
      news_cache_put (server->contents, generation, key, request->content,
                      news_content_cost (request->content));
    }
}

static gboolean
enqueue (Exchange *exchange, gboolean is_suspended)
{
  NewsWebRequest *request = &exchange->request;
  GRWLock *lock = &request->server->pools_lock;
  g_rw_lock_reader_lock (lock);
  GThreadPool *pool = request->server->pools[request->pool];
  gboolean has_room = pool != NULL
                      && g_thread_pool_unprocessed (pool)
                             < (request->pool <= NEWS_POOL_WRITE ? MAX_QUEUED : MAX_QUEUED_SLOW);
  if (has_room && !is_suspended)
    MHD_suspend_connection (request->connection);
  if (has_room)
    g_thread_pool_push (pool, exchange, NULL);
  else
    {
      news_reply_header (request, "Retry-After", "1");
      news_fail (&exchange->error, NEWS_ERROR_UNAVAILABLE, "The server is busy; try again shortly");
    }
  g_rw_lock_reader_unlock (lock);
  return has_room;
}

/* A handle that was opened while the store could not be written stays read-only, so it is not kept.
 */
static void
work_with_store (NewsServer *server, Exchange *exchange)
{
  NewsWebRequest *request = &exchange->request;
  g_autoptr (NewsStore) store = g_async_queue_try_pop (server->idle_stores);
  gboolean is_kept = store != NULL || (!server->stands_by && access (server->store_dir, W_OK) == 0);
  if (store == NULL && (store = news_store_open (server->store_dir, &exchange->error)) == NULL)
    return;
  request->store = store;
  if (admit (exchange, &exchange->error) && exchange->stage == STAGE_ANSWERING)
    answer (request, &exchange->error);
  request->store = NULL;
  if (is_kept)
    g_async_queue_push_front (server->idle_stores, g_steal_pointer (&store));
}

void
news_exchange_work (gpointer job, gpointer data)
{
  Exchange *exchange = job;
  NewsServer *server = data;
  NewsWebRequest *request = &exchange->request;
  NewsPool pool = request->pool;
  g_rw_lock_reader_lock (&server->pause_lock);
  work_with_store (server, exchange);
  g_rw_lock_reader_unlock (&server->pause_lock);
  if (request->pool == pool || !enqueue (exchange, TRUE))
    MHD_resume_connection (request->connection);
}

/* On the threads that move bytes. */

static enum MHD_Result
respond (Exchange *exchange)
{
  NewsWebRequest *request = &exchange->request;
  if (exchange->error != NULL)
    news_reply_error (request, exchange->error);
  guint status = request->status ?: request->content != NULL ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT;
  gboolean is_conditional = status == MHD_HTTP_OK && g_str_equal (request->route->method, "GET");
  struct MHD_Response *response =
      request->content != NULL ? news_content_respond (
          request->content, is_conditional ? request->connection : NULL, &status)
                               : MHD_create_response_from_buffer (0, NULL, MHD_RESPMEM_PERSISTENT);
  if (response == NULL)
    return MHD_NO;
  for (guint i = 0; request->headers != NULL && i < request->headers->len; i += 2)
    MHD_add_response_header (response, request->headers->pdata[i], request->headers->pdata[i + 1]);

  news_deadline_await (exchange->deadline, NEWS_AWAIT_NOTHING);
  g_atomic_pointer_add (&request->server->answers[status / 100], 1);
  g_atomic_pointer_add (&request->server->answer_microseconds,
                        g_get_monotonic_time () - exchange->began);
  enum MHD_Result result = MHD_queue_response (request->connection, status, response);
  MHD_destroy_response (response);
  return result;
}

static enum MHD_Result
send_to_pool (Exchange *exchange, Stage stage, NewsPool pool)
{
  exchange->stage = stage;
  exchange->request.pool = pool;
  news_deadline_await (exchange->deadline, NEWS_AWAIT_NOTHING);
  return enqueue (exchange, FALSE) ? MHD_YES : respond (exchange);
}

static gboolean
check_body_size (Exchange *exchange, guint64 size)
{
  const NewsHttpRoute *route = exchange->request.route;
  guint limit = route->access == NEWS_ACCESS_NONE ? MAX_PUBLIC_BODY : MAX_BODY;
  return route->flags & NEWS_ROUTE_UPLOAD || size <= limit
         || news_fail (&exchange->error, NEWS_ERROR_LIMIT,
                       "The body of this request may have at most %u bytes", limit);
}

static enum MHD_Result
await_body (Exchange *exchange)
{
  if (exchange->error != NULL
      && (exchange->declared_size > MAX_DRAINED
          || news_request_header (&exchange->request, "Expect") != NULL))
    return respond (exchange);
  exchange->stage = STAGE_RECEIVING;
  news_deadline_await (exchange->deadline, NEWS_AWAIT_REST);
  return MHD_YES;
}

static enum MHD_Result
on_head (Exchange *exchange)
{
  NewsWebRequest *request = &exchange->request;
  const char *length = news_request_header (request, "Content-Length");
  exchange->declared_size = length != NULL ? g_ascii_strtoull (length, NULL, 10) : 0;
  gboolean has_body =
      exchange->declared_size > 0 || news_request_header (request, "Transfer-Encoding") != NULL;

  if (news_route_find (request, &exchange->error) && news_login_recall (request))
    exchange->is_admitted = news_login_check (request, &exchange->error);
  if (exchange->error == NULL && has_body && check_body_size (exchange, exchange->declared_size)
      && (!exchange->is_admitted || request->route->flags & NEWS_ROUTE_UPLOAD))
    return send_to_pool (exchange, STAGE_ADMITTING, NEWS_POOL_READ);
  return await_body (exchange);
}

static enum MHD_Result
on_body (Exchange *exchange, const char *data, size_t *unread)
{
  NewsWebRequest *request = &exchange->request;
  gsize size = *unread;
  *unread = 0;
  news_deadline_note_bytes (exchange->deadline, size);
  if (exchange->error != NULL)
    return (exchange->drained += size) <= MAX_DRAINED ? MHD_YES : MHD_NO;
  if (request->upload != NULL)
    {
      if (!news_upload_write (request->upload, data, size, &exchange->error))
        g_clear_pointer (&request->upload, news_upload_free);
      return MHD_YES;
    }
  if (request->body == NULL)
    request->body = g_string_new (NULL);
  if (check_body_size (exchange, request->body->len + size))
    g_string_append_len (request->body, data, size);
  return MHD_YES;
}

static enum MHD_Result
on_whole_request (Exchange *exchange)
{
  NewsWebRequest *request = &exchange->request;
  if (exchange->error != NULL)
    return respond (exchange);
  if (request->route->pool == NEWS_POOL_NONE)
    {
      request->route->handler (request, &exchange->error);
      return respond (exchange);
    }
  g_autofree char *key = exchange->is_admitted && request->route->flags & NEWS_ROUTE_SHARED
                             ? cache_key (request)
                             : NULL;
  if (key != NULL && news_reply (request, news_cache_get (request->server->contents, key)))
    return respond (exchange);
  return send_to_pool (exchange, STAGE_ANSWERING, request->route->pool);
}

static NewsDeadline *
deadline_of (struct MHD_Connection *connection)
{
  return MHD_get_connection_info (connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

enum MHD_Result
news_exchange_on_progress (void *data, struct MHD_Connection *connection, const char *path,
                           const char *method, const char *version G_GNUC_UNUSED, const char *body,
                           size_t *size, void **context)
{
  Exchange *exchange = *context;
  if (exchange == NULL)
    {
      exchange = *context = g_new (Exchange, 1);
      *exchange = (Exchange){ .request = { data, connection, method, path },
                              .deadline = deadline_of (connection),
                              .began = g_get_monotonic_time () };
      return on_head (exchange);
    }
  switch (exchange->stage)
    {
    case STAGE_ADMITTING:
      return await_body (exchange);
    case STAGE_RECEIVING:
      return *size > 0 ? on_body (exchange, body, size) : on_whole_request (exchange);
    default:
      return respond (exchange);
    }
}

void
news_exchange_on_connection (void *data, struct MHD_Connection *connection, void **context,
                             enum MHD_ConnectionNotificationCode code)
{
  if (code == MHD_CONNECTION_NOTIFY_STARTED)
    *context = news_deadline_add (
        ((NewsServer *) data)->deadlines,
        MHD_get_connection_info (connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
  else if (*context != NULL)
    news_deadline_remove (*context);
}

void *
news_exchange_on_first_line (void *data G_GNUC_UNUSED, const char *uri G_GNUC_UNUSED,
                             struct MHD_Connection *connection)
{
  news_deadline_await (deadline_of (connection), NEWS_AWAIT_REST);
  return NULL;
}

void
news_exchange_on_end (void *data G_GNUC_UNUSED, struct MHD_Connection *connection G_GNUC_UNUSED,
                      void **context, enum MHD_RequestTerminationCode code G_GNUC_UNUSED)
{
  Exchange *exchange = g_steal_pointer (context);
  if (exchange == NULL)
    return;
  news_deadline_await (exchange->deadline, NEWS_AWAIT_REQUEST);
  news_request_clear (&exchange->request);
  g_clear_error (&exchange->error);
  g_free (exchange);
}
