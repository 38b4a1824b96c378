/* Runs a round after commits and when one is due. It rests after each for many times the CPU that
 * the round took, so that under a bulk load rounds grow rarer and larger, and filing keeps its
 * pace with any number of subscriptions. */

#include "catalogue/watch.h"
#include "deliver/round.h"
#include "users/routes.h"

#define REST_FACTOR 19
#define SHORTEST_REST (G_TIME_SPAN_SECOND / 2)
#define LONGEST_REST G_TIME_SPAN_MINUTE
#define REST_AFTER_ERROR (5 * G_TIME_SPAN_SECOND)

typedef struct
{
  NewsStore *store;
  NewsWatch *watch;
  GThread *thread;

  GMutex lock;
  GCond changed;
  gboolean has_news; /* under lock */
  gint is_stopping;  /* atomic; set under lock */
} Service;

static void
on_commit (gpointer data)
{
  Service *service = data;
  g_mutex_lock (&service->lock);
  service->has_news = TRUE;
  g_cond_signal (&service->changed);
  g_mutex_unlock (&service->lock);
}

/* Waits for @rest, and then until there is news or @longest has passed. */
static void
pause_for (Service *service, GTimeSpan rest, GTimeSpan longest)
{
  gint64 start = g_get_monotonic_time ();
  g_mutex_lock (&service->lock);
  while (!service->is_stopping
         && g_cond_wait_until (&service->changed, &service->lock,
                               start + (service->has_news ? rest : MAX (rest, longest))))
    continue;
  service->has_news = FALSE;
  g_mutex_unlock (&service->lock);
}

/* Never long, since the clock may be set or the machine suspended. */
static GTimeSpan
time_until_due (NewsStore *store)
{
  gint64 due = news_routes_next_time (store);
  return due != 0 ? MIN (due * G_USEC_PER_SEC - g_get_real_time (), LONGEST_REST) : LONGEST_REST;
}

static gpointer
run (gpointer data)
{
  Service *service = data;
  g_autofree char *last_problem = NULL;
  while (!g_atomic_int_get (&service->is_stopping))
    {
      NewsRound round = { .cancelled = &service->is_stopping };
      g_autoptr (GError) error = NULL;
      if (news_deliver (service->store, &round, &error))
        {
          pause_for (service,
                     CLAMP (REST_FACTOR * round.cpu_microseconds, SHORTEST_REST, LONGEST_REST),
                     time_until_due (service->store));
          continue;
        }
      gboolean is_busy = g_error_matches (error, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE);
      if (!is_busy && g_strcmp0 (error->message, last_problem) != 0)
        g_printerr ("newsfs: Cannot deliver subscriptions: %s\n", error->message);
      g_free (last_problem);
      last_problem = g_strdup (error->message);
      pause_for (service, is_busy ? SHORTEST_REST : REST_AFTER_ERROR, 0);
    }
  return NULL;
}

gpointer
news_deliveries_start (const char *store_dir, GError **error)
{
  Service *service = g_new0 (Service, 1);
  service->store = news_store_open (store_dir, error);
  if (service->store != NULL)
    service->watch = news_watch_start (store_dir, on_commit, service, error);
  if (service->watch == NULL)
    {
      news_deliveries_stop (service);
      return NULL;
    }
  service->thread = g_thread_new ("deliveries", run, service);
  return service;
}

void
news_deliveries_stop (gpointer data)
{
  Service *service = data;
  news_watch_stop (service->watch);
  g_mutex_lock (&service->lock);
  g_atomic_int_set (&service->is_stopping, TRUE);
  g_cond_signal (&service->changed);
  g_mutex_unlock (&service->lock);
  if (service->thread != NULL)
    g_thread_join (service->thread);
  news_store_close (service->store);
  g_cond_clear (&service->changed);
  g_mutex_clear (&service->lock);
  g_free (service);
}
