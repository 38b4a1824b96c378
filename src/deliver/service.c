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

static void
on_commit (gpointer stop)
{
  news_stop_wake (stop);
}

/* Never long, since the clock may be set or the machine suspended. */
static GTimeSpan
time_until_due (NewsStore *store)
{
  gint64 due = news_routes_next_time (store);
  return due != 0 ? MIN (due * G_USEC_PER_SEC - g_get_real_time (), LONGEST_REST) : LONGEST_REST;
}

gboolean
news_deliveries_run (NewsStore *store, NewsStop *stop, GError **error)
{
  NewsWatch *watch = news_watch_start (news_store_dir (store), on_commit, stop, error);
  if (watch == NULL)
    return FALSE;
  g_autofree char *last_problem = NULL;
  while (!g_atomic_int_get (&stop->is_set))
    {
      NewsRound round = { .cancelled = &stop->is_set };
      g_autoptr (GError) failure = NULL;
      if (news_deliver (store, &round, &failure))
        {
          news_stop_sleep (
              stop, CLAMP (REST_FACTOR * round.cpu_microseconds, SHORTEST_REST, LONGEST_REST));
          news_stop_await_wake (stop, time_until_due (store));
          continue;
        }
      gboolean is_busy = g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE);
      if (!is_busy && g_strcmp0 (failure->message, last_problem) != 0)
        g_printerr ("newsfs: Cannot deliver subscriptions: %s\n", failure->message);
      g_free (last_problem);
      last_problem = g_strdup (failure->message);
      news_stop_sleep (stop, is_busy ? SHORTEST_REST : REST_AFTER_ERROR);
    }
  news_watch_stop (watch);
  return TRUE;
}
