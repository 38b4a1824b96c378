#include "http/courier.h"

#include "ingest/inbox/client.h"

#define BUSY_TIME (100 * G_TIME_SPAN_MILLISECOND)
#define RETRY_TIME G_TIME_SPAN_MINUTE

struct NewsCourier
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
client_of (NewsCourier *courier)
{
  return courier->client ?: (courier->client = news_inbox_client_new (courier->store_dir));
}

/* Gives the time until the next look. */
static GTimeSpan
look (NewsCourier *courier, gboolean is_called)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&courier->client_lock);
  g_autoptr (GError) error = NULL;
  guint64 left = 0;
  if (is_called)
    news_inbox_client_look_again (client_of (courier));
  if (news_inbox_client_is_busy (client_of (courier), &left, &error))
    return BUSY_TIME;
  if (error != NULL)
    g_printerr ("newsfs: Uploads wait in the inbox: %s\n", error->message);

  /* Files that a full disk has stalled are not busy, and want another try. */
  g_autoptr (json_t) report = news_inbox_report (courier->store_dir);
  gboolean has_trouble =
      error != NULL || json_array_size (json_object_get (report, "problems")) > 0;
  g_clear_pointer (&courier->client, news_inbox_client_free);
  return has_trouble ? RETRY_TIME : G_TIME_SPAN_DAY;
}

static gpointer
run (gpointer data)
{
  NewsCourier *courier = data;
  g_mutex_lock (&courier->lock);
  while (!courier->is_stopping)
    {
      gboolean is_called = courier->is_called;
      courier->is_called = FALSE;
      g_mutex_unlock (&courier->lock);
      GTimeSpan pause = look (courier, is_called);
      gint64 until = g_get_monotonic_time () + pause;
      g_mutex_lock (&courier->lock);
      /* While busy it keeps its pace, as each call has the whole inbox walked. */
      while (!courier->is_stopping && (pause == BUSY_TIME || !courier->is_called)
             && g_cond_wait_until (&courier->wake, &courier->lock, until))
        continue;
    }
  g_mutex_unlock (&courier->lock);
  return NULL;
}

NewsCourier *
news_courier_start (const char *store_dir)
{
  NewsCourier *courier = g_new0 (NewsCourier, 1);
  courier->store_dir = g_strdup (store_dir);
  courier->thread = g_thread_new ("courier", run, courier);
  return courier;
}

static void
raise_flag (NewsCourier *courier, gboolean *flag)
{
  g_mutex_lock (&courier->lock);
  *flag = TRUE;
  g_cond_signal (&courier->wake);
  g_mutex_unlock (&courier->lock);
}

void
news_courier_stop (NewsCourier *courier)
{
  raise_flag (courier, &courier->is_stopping);
  g_thread_join (courier->thread);
  g_clear_pointer (&courier->client, news_inbox_client_free);
  g_free (courier->store_dir);
  g_free (courier);
}

void
news_courier_call (NewsCourier *courier)
{
  raise_flag (courier, &courier->is_called);
}

gboolean
news_courier_accept (NewsCourier *courier, const char *file, GError **error)
{
  g_mutex_lock (&courier->client_lock);
  gboolean is_accepted = news_inbox_client_accept (client_of (courier), file, error);
  g_mutex_unlock (&courier->client_lock);
  news_courier_call (courier);
  return is_accepted;
}
