/* A pool of threads, each visiting one feed. A lock on one byte of STORE/feeds.lock for each feed
 * keeps `feed poll` and a mount's poller from fetching the same things. */
#include "base/files.h"
#include "ingest/sources/visit.h"

#include <fcntl.h>
#include <unistd.h>

#define FEEDS_AT_ONCE 8
/* After these a feed goes to the back of the line, so that a podcast's archive delays no news. */
#define LINKS_IN_A_TURN 4
#define REST_AFTER_FAULT (30 * G_TIME_SPAN_SECOND)

typedef struct
{
  const char *store_dir;
  const int *cancelled;
  NewsPollUrge urge;
  NewsPollFunc func; /* NULL in the service */
  gpointer data;
  GThreadPool *pool;

  GMutex lock;            /* for the rest, and for calls of func */
  NewsPipeline *pipeline; /* made on first use */
  GHashTable *busy;       /* the numbers of the feeds in the pool */
  gint64 rests_until;     /* monotonic; the store failed, so no back-off could be saved */
} Poller;

/* Returns a descriptor that holds the lock, or -1. The service does not wait for it. */
static int
claim (const Poller *poller, gint64 feed, GError **error)
{
  g_autofree char *path = g_build_filename (poller->store_dir, "feeds.lock", NULL);
  struct flock range = { .l_type = F_WRLCK, .l_start = feed, .l_len = 1 };
  int fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (fd < 0)
    news_fail_errno (error, "Cannot open %s", path);
  else if (fcntl (fd, poller->func != NULL ? F_OFD_SETLKW : F_OFD_SETLK, &range) != 0)
    {
      if (poller->func != NULL)
        news_fail_errno (error, "Cannot lock %s", path);
      close (g_steal_fd (&fd));
    }
  return fd;
}

static NewsPipeline *
pipeline_of (Poller *poller, GError **error)
{
  NEWS_LOCKED (poller);
  if (poller->pipeline == NULL)
    poller->pipeline = news_pipeline_new (poller->store_dir, NEWS_PIPELINE_PREPARE, error);
  return poller->pipeline;
}

static void
visit_feed (gpointer number, gpointer data)
{
  Poller *poller = data;
  gint64 feed = *(gint64 *) number;
  g_autoptr (GError) fault = NULL;
  g_autoptr (GPtrArray) trusted_hosts = g_ptr_array_new_with_free_func (g_free);
  NewsFeedVisit visit = { .cancelled = poller->cancelled,
                          .trusted_hosts = trusted_hosts,
                          .connections = news_connections_new () };
  g_auto (NewsFd) lock = claim (poller, feed, &fault);
  if (lock >= 0 && (visit.store = news_store_open (poller->store_dir, &fault)) != NULL
      && (visit.report.feed = visit.feed = news_feed_load (visit.store, feed, &fault)) != NULL
      && (visit.pipeline = pipeline_of (poller, &fault)) != NULL)
    news_feed_visit_run (&visit, poller->urge, poller->func != NULL ? G_MAXUINT : LINKS_IN_A_TURN,
                         &fault);

  g_mutex_lock (&poller->lock);
  if (fault != NULL && fault->code != NEWS_ERROR_NOT_FOUND)
    poller->rests_until = g_get_monotonic_time () + REST_AFTER_FAULT;
  if (visit.report.error == NULL)
    visit.report.error = g_steal_pointer (&fault);
  if (poller->func != NULL)
    poller->func (&visit.report, poller->data);
  g_hash_table_remove (poller->busy, number);
  g_mutex_unlock (&poller->lock);

  curl_share_cleanup (visit.connections);
  g_free (visit.paused_host);
  g_clear_error (&visit.report.error);
  g_clear_pointer (&visit.report.notes, g_ptr_array_unref);
  g_clear_pointer (&visit.feed, news_feed_free);
  g_clear_pointer (&visit.filer, news_filer_free);
  g_clear_pointer (&visit.store, news_store_close);
}

/* Exclusive threads are made by this one, and so block the signals that it blocks. */
static void
poller_add (Poller *poller, const GArray *feeds)
{
  NEWS_LOCKED (poller);
  for (guint i = 0; i < feeds->len && poller->rests_until < g_get_monotonic_time (); i++)
    {
      const gint64 *feed = &g_array_index (feeds, gint64, i);
      if (poller->pool == NULL)
        {
          poller->pool = g_thread_pool_new (visit_feed, poller, FEEDS_AT_ONCE, TRUE, NULL);
          poller->busy = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
        }
      if (g_hash_table_contains (poller->busy, feed))
        continue;
      gpointer number = g_memdup2 (feed, sizeof *feed);
      g_hash_table_add (poller->busy, number);
      g_thread_pool_push (poller->pool, number, NULL);
    }
}

static void
poller_finish (Poller *poller)
{
  if (poller->pool != NULL)
    g_thread_pool_free (poller->pool, g_atomic_int_get (poller->cancelled), TRUE);
  g_clear_pointer (&poller->pipeline, news_pipeline_free);
  g_clear_pointer (&poller->busy, g_hash_table_unref);
}

void
news_feeds_poll (const char *store_dir, const GArray *feeds, NewsPollUrge urge, NewsPollFunc func,
                 gpointer data)
{
  Poller poller = { store_dir, &(int){ FALSE }, urge, func, data };
  poller_add (&poller, feeds);
  poller_finish (&poller);
}

gboolean
news_feeds_follow (NewsStore *store, NewsStop *stop, GError **error G_GNUC_UNUSED)
{
  Poller poller = { news_store_dir (store), &stop->is_set, NEWS_POLL_DUE };
  do
    {
      g_autoptr (GArray) due = news_feeds_due (store, news_unix_now (), NULL);
      if (due != NULL)
        poller_add (&poller, due);
    }
  while (news_stop_sleep (stop, G_TIME_SPAN_SECOND));
  poller_finish (&poller);
  return TRUE;
}
