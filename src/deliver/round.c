/* A batch is committed, sent, and then marked as sent. So nothing is lost, and only a crash between
 * the last two steps repeats a message, under the same id. */

#include "deliver/round.h"

#include "base/files.h"
#include "base/thread.h"
#include "deliver/ways.h"
#include "users/routes.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* Several, so that a receiver that hangs does not hold up the rest. */
#define SENDERS 4
#define FIRST_RETRY_SECONDS 2
#define LONGEST_RETRY_SECONDS 3600
#define LONGEST_RETRY_AFTER_SECONDS (24 * 3600)

static const NewsCarrier *const carriers[NEWS_N_WAYS] = {
  [NEWS_WAY_ATOM] = &news_carrier_atom,
  [NEWS_WAY_MAIL] = &news_carrier_mail,
  [NEWS_WAY_WEBHOOK] = &news_carrier_webhook,
  [NEWS_WAY_COMMAND] = &news_carrier_command,
};

typedef struct
{
  const char *store_dir;
  const GArray *routes;
  gint next; /* atomic */

  GMutex lock; /* over the rest */
  NewsRound *round;
  GError *error;
} Work;

/* One try at sending one batch. */
typedef struct
{
  NewsSubscription *subscription;
  NewsSet *items;
  gint64 batch;
  NewsDelivery delivery;
  GBytes *content; /* NULL if there is nothing to say */
  GError *failure;
} Attempt;

static void
attempt_clear (Attempt *attempt)
{
  g_clear_pointer (&attempt->subscription, news_subscription_free);
  g_clear_pointer (&attempt->items, roaring_bitmap_free);
  g_clear_pointer (&attempt->content, g_bytes_unref);
  g_clear_error (&attempt->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Attempt, attempt_clear)

static gboolean
is_cancelled (const NewsRound *round)
{
  return round->cancelled != NULL && g_atomic_int_get (round->cancelled);
}

/* Packed anew for each try, so that what was hidden in the meantime stays out. */
static void
pack (NewsStore *store, const NewsRoute *route, Attempt *attempt)
{
  attempt->subscription = news_subscription_load (store, route->subscription, &attempt->failure);
  if (attempt->subscription == NULL || attempt->subscription->targets[route->way] == NULL)
    return;
  attempt->items = news_route_batch (store, route, &attempt->batch, &attempt->failure);
  if (attempt->items == NULL
      || (roaring_bitmap_is_empty (attempt->items) && route->way != NEWS_WAY_ATOM))
    return;
  attempt->delivery = (NewsDelivery){ store, attempt->subscription,
                                      attempt->subscription->targets[route->way], attempt->items };
  g_snprintf (attempt->delivery.id, sizeof attempt->delivery.id, "%016" G_GINT64_MODIFIER "x",
              attempt->batch);
  attempt->content = carriers[route->way]->pack (&attempt->delivery, &attempt->failure);
}

static gint64
retry_time (const NewsRoute *route, const Attempt *attempt)
{
  gint64 back_off = MIN (FIRST_RETRY_SECONDS << MIN (route->failures, 16), LONGEST_RETRY_SECONDS);
  return g_get_real_time () / G_USEC_PER_SEC + 1
         + CLAMP (attempt->delivery.retry_after, back_off, LONGEST_RETRY_AFTER_SECONDS);
}

static gboolean
record_failure (Work *work, const NewsRoute *route, const Attempt *attempt, NewsStore *store,
                GError **error)
{
  g_mutex_lock (&work->lock);
  if (work->round->problems != NULL)
    g_ptr_array_add (work->round->problems,
                     g_strdup_printf ("Cannot deliver \"%s\" by %s: %s",
                                      attempt->subscription->name, news_way_name (route->way),
                                      attempt->failure->message));
  g_mutex_unlock (&work->lock);
  return news_route_failed (store, route, attempt->failure->message, retry_time (route, attempt),
                            error);
}

/* Sends the route's batches until one fails. A route that was removed meanwhile is passed over. */
static gboolean
serve_route (Work *work, NewsStore *store, NewsRoute route, GError **error)
{
  for (; !is_cancelled (work->round); route.failures = 0)
    {
      g_auto (Attempt) attempt = { NULL };
      news_store_begin_reading (store);
      pack (store, &route, &attempt);
      news_store_end_reading (store);
      if (attempt.items == NULL)
        return attempt.failure == NULL
               || g_error_matches (attempt.failure, NEWS_ERROR, NEWS_ERROR_NOT_FOUND)
               || news_fail (error, attempt.failure->code, "%s", attempt.failure->message);
      if (attempt.batch == 0 && route.way != NEWS_WAY_ATOM)
        return TRUE;

      if (attempt.content != NULL)
        carriers[route.way]->send (&attempt.delivery, attempt.content, &attempt.failure);
      if (attempt.failure != NULL)
        return record_failure (work, &route, &attempt, store, error);
      if (!news_route_sent (store, &route, attempt.batch, attempt.items, error))
        return FALSE;
      if (route.way == NEWS_WAY_ATOM)
        break;
    }
  return TRUE;
}

static gpointer
run_sender (gpointer data)
{
  Work *work = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsStore) store = news_store_open (work->store_dir, &error);
  for (guint i; error == NULL && (i = g_atomic_int_add (&work->next, 1)) < work->routes->len;)
    serve_route (work, store, g_array_index (work->routes, NewsRoute, i), &error);

  NEWS_LOCKED (work);
  work->round->cpu_microseconds += news_thread_cpu_time ();
  if (work->error == NULL)
    work->error = g_steal_pointer (&error);
  return NULL;
}

static gboolean
send_ready (NewsStore *store, NewsRound *round, gboolean impatient, GError **error)
{
  g_autoptr (GArray) routes = news_routes_ready (store, impatient, error);
  if (routes == NULL || (routes->len > 0 && !news_routes_begin (store, routes, error)))
    return FALSE;
  Work work = { news_store_dir (store), routes, .round = round };
  GThread *senders[SENDERS];
  guint n_senders = MIN (routes->len, SENDERS);
  for (guint i = 0; i < n_senders; i++)
    senders[i] = g_thread_new ("deliver", run_sender, &work);
  for (guint i = 0; i < n_senders; i++)
    g_thread_join (senders[i]);
  g_mutex_clear (&work.lock);
  if (work.error != NULL)
    g_propagate_error (error, work.error);
  return work.error == NULL;
}

gboolean
news_deliver (NewsStore *store, NewsRound *round, GError **error)
{
  g_autofree char *path = g_build_filename (news_store_dir (store), "deliver.lock", NULL);
  g_auto (NewsFd) lock = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0)
    return news_fail_errno (error, "Cannot open %s", path);
  if (TEMP_FAILURE_RETRY (flock (lock, LOCK_EX | (round->impatient ? 0 : LOCK_NB))) != 0)
    return news_fail (error, NEWS_ERROR_UNAVAILABLE, "Another process is delivering");

  /* What earlier rounds left goes first, since a route takes nothing on until that is sent. */
  gint64 before = news_thread_cpu_time ();
  gboolean succeeded = send_ready (store, round, round->impatient, error)
                       && news_routes_take_on (store, round->early, error)
                       && send_ready (store, round, FALSE, error);
  round->cpu_microseconds += news_thread_cpu_time () - before;
  return succeeded;
}
