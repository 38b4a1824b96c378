#include "http/upload-dispatcher.h"

#include "base/thread.h"
#include "ingest/inbox/client.h"
#include "ingest/inbox/receipts.h"

#define BUSY_TIME (100 * G_TIME_SPAN_MILLISECOND)
#define RETRY_TIME G_TIME_SPAN_MINUTE

struct NewsUploadDispatcher
{
  char *store_dir;
  NewsTicker *ticker;
  gint is_called; /* atomic */
  GMutex lock;
  NewsInboxClient *client; /* under lock; NULL while there is no work */
};

static NewsInboxClient *
client_of (NewsUploadDispatcher *dispatcher)
{
  return dispatcher->client ?: (dispatcher->client = news_inbox_client_new (dispatcher->store_dir));
}

/* Returns the time until the next look, or 0 while the inbox is busy. */
static GTimeSpan
look (NewsUploadDispatcher *dispatcher)
{
  NEWS_LOCKED (dispatcher);
  g_autoptr (GError) error = NULL;
  guint64 left = 0;
  if (g_atomic_int_exchange (&dispatcher->is_called, FALSE))
    news_inbox_client_look_again (client_of (dispatcher));
  if (news_inbox_client_is_busy (client_of (dispatcher), &left, &error))
    return 0;
  if (error != NULL)
    g_printerr ("newsfs: Uploads wait in the inbox: %s\n", error->message);

  news_receipts_expire (dispatcher->store_dir);
  /* Files that a full disk has stalled are not busy, and want another try. */
  g_autoptr (json_t) report = news_inbox_report (dispatcher->store_dir);
  gboolean has_trouble =
      error != NULL || json_array_size (json_object_get (report, "problems")) > 0;
  g_clear_pointer (&dispatcher->client, news_inbox_client_free);
  return has_trouble ? RETRY_TIME : G_TIME_SPAN_DAY;
}

/* A call does not shorten the pause while the inbox is busy, as each look after one walks it all.
 */
static GTimeSpan
tick (gpointer dispatcher)
{
  GTimeSpan pause = look (dispatcher);
  if (pause == 0)
    g_usleep (BUSY_TIME);
  return pause;
}

NewsUploadDispatcher *
news_upload_dispatcher_start (const char *store_dir)
{
  NewsUploadDispatcher *dispatcher = g_new0 (NewsUploadDispatcher, 1);
  dispatcher->store_dir = g_strdup (store_dir);
  dispatcher->ticker = news_ticker_start ("uploads", 0, tick, dispatcher);
  return dispatcher;
}

void
news_upload_dispatcher_stop (NewsUploadDispatcher *dispatcher)
{
  news_ticker_stop (dispatcher->ticker);
  g_clear_pointer (&dispatcher->client, news_inbox_client_free);
  g_free (dispatcher->store_dir);
  g_free (dispatcher);
}

void
news_upload_dispatcher_call (NewsUploadDispatcher *dispatcher)
{
  g_atomic_int_set (&dispatcher->is_called, TRUE);
  news_ticker_wake (dispatcher->ticker);
}

gboolean
news_upload_dispatcher_accept (NewsUploadDispatcher *dispatcher, const char *file, GError **error)
{
  NEWS_LOCKED (dispatcher);
  news_upload_dispatcher_call (dispatcher);
  return news_inbox_client_accept (client_of (dispatcher), file, error);
}
