#include "http/upload-dispatcher.h"

#include "ingest/inbox/client.h"
#include "ingest/inbox/receipts.h"

#define BUSY_TIME (100 * G_TIME_SPAN_MILLISECOND)
#define RETRY_TIME G_TIME_SPAN_MINUTE

struct NewsUploadDispatcher
{
  char *store_dir;
  GThread *thread;

  GMutex client_lock;
  NewsInboxClient *client; /* NULL while there is no work */

  GMutex lock; /* for the rest */
  GCond wake;
  gboolean is_called;
  gboolean is_stopping;
};

static NewsInboxClient *
client_of (NewsUploadDispatcher *upload_dispatcher)
{
  return upload_dispatcher->client
             ?: (upload_dispatcher->client = news_inbox_client_new (upload_dispatcher->store_dir));
}

/* Gives the time until the next look. */
static GTimeSpan
look (NewsUploadDispatcher *upload_dispatcher, gboolean is_called)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&upload_dispatcher->client_lock);
  g_autoptr (GError) error = NULL;
  guint64 left = 0;
  if (is_called)
    news_inbox_client_look_again (client_of (upload_dispatcher));
  if (news_inbox_client_is_busy (client_of (upload_dispatcher), &left, &error))
    return BUSY_TIME;
  if (error != NULL)
    g_printerr ("newsfs: Uploads wait in the inbox: %s\n", error->message);

  news_receipts_expire (upload_dispatcher->store_dir);
  /* Files that a full disk has stalled are not busy, and want another try. */
  g_autoptr (json_t) report = news_inbox_report (upload_dispatcher->store_dir);
  gboolean has_trouble =
      error != NULL || json_array_size (json_object_get (report, "problems")) > 0;
  g_clear_pointer (&upload_dispatcher->client, news_inbox_client_free);
  return has_trouble ? RETRY_TIME : G_TIME_SPAN_DAY;
}

static gpointer
run (gpointer data)
{
  NewsUploadDispatcher *upload_dispatcher = data;
  g_mutex_lock (&upload_dispatcher->lock);
  while (!upload_dispatcher->is_stopping)
    {
      gboolean is_called = upload_dispatcher->is_called;
      upload_dispatcher->is_called = FALSE;
      g_mutex_unlock (&upload_dispatcher->lock);
      GTimeSpan pause = look (upload_dispatcher, is_called);
      gint64 until = g_get_monotonic_time () + pause;
      g_mutex_lock (&upload_dispatcher->lock);
      /* While busy it keeps its pace, as each call has the whole inbox walked. */
      while (!upload_dispatcher->is_stopping
             && (pause == BUSY_TIME || !upload_dispatcher->is_called)
             && g_cond_wait_until (&upload_dispatcher->wake, &upload_dispatcher->lock, until))
        continue;
    }
  g_mutex_unlock (&upload_dispatcher->lock);
  return NULL;
}

NewsUploadDispatcher *
news_upload_dispatcher_start (const char *store_dir)
{
  NewsUploadDispatcher *upload_dispatcher = g_new0 (NewsUploadDispatcher, 1);
  upload_dispatcher->store_dir = g_strdup (store_dir);
  upload_dispatcher->thread = g_thread_new ("uploads", run, upload_dispatcher);
  return upload_dispatcher;
}

static void
raise_flag (NewsUploadDispatcher *upload_dispatcher, gboolean *flag)
{
  g_mutex_lock (&upload_dispatcher->lock);
  *flag = TRUE;
  g_cond_signal (&upload_dispatcher->wake);
  g_mutex_unlock (&upload_dispatcher->lock);
}

void
news_upload_dispatcher_stop (NewsUploadDispatcher *upload_dispatcher)
{
  raise_flag (upload_dispatcher, &upload_dispatcher->is_stopping);
  g_thread_join (upload_dispatcher->thread);
  g_clear_pointer (&upload_dispatcher->client, news_inbox_client_free);
  g_free (upload_dispatcher->store_dir);
  g_free (upload_dispatcher);
}

void
news_upload_dispatcher_call (NewsUploadDispatcher *upload_dispatcher)
{
  raise_flag (upload_dispatcher, &upload_dispatcher->is_called);
}

gboolean
news_upload_dispatcher_accept (NewsUploadDispatcher *upload_dispatcher, const char *file,
                               GError **error)
{
  g_mutex_lock (&upload_dispatcher->client_lock);
  gboolean is_accepted = news_inbox_client_accept (client_of (upload_dispatcher), file, error);
  g_mutex_unlock (&upload_dispatcher->client_lock);
  news_upload_dispatcher_call (upload_dispatcher);
  return is_accepted;
}
