#include "users/subscriptions.h"

#include "base/schedule.h"
#include "catalogue/history.h"
#include "users/marks.h"
#include "users/shared.h"

#define MAX_NAME_BYTES 255
#define SELECT_SUBSCRIPTIONS                                                                       \
  "SELECT subscription, reader, name, query, kind, fields, template, schedule, by_owner,"          \
  " after_item, after_release, per_event, min_mentions FROM subscriptions"

static const char *const kind_names[] = { "detail", "abstract", "custom", "briefing", NULL };

const char *
news_subscription_kind_name (NewsSubscriptionKind kind)
{
  return kind_names[kind];
}

gboolean
news_subscription_kind_parse (const char *name, NewsSubscriptionKind *kind, GError **error)
{
  return news_choose ("The kind", name, kind_names, kind, error);
}

const char *
news_way_name (NewsWay way)
{
  static const char *const names[] = { "atom", "mail", "webhook", "command" };
  return names[way];
}

void
news_subscription_free (NewsSubscription *subscription)
{
  g_free (subscription->user);
  g_free (subscription->name);
  g_free (subscription->query);
  g_free (subscription->fields);
  g_free (subscription->template);
  g_free (subscription->schedule);
  for (NewsWay way = 0; way < NEWS_N_WAYS; way++)
    g_free (subscription->targets[way]);
  g_free (subscription);
}

/* Loading. */

static NewsSubscription *
subscription_of_row (NewsStore *store, NewsRows *row)
{
  NewsSubscription *subscription = g_new (NewsSubscription, 1);
  *subscription = (NewsSubscription){
    .subscription = news_rows_number (row, 0),
    .user = g_strdup (news_rows_text (row, 1)),
    .name = g_strdup (news_rows_text (row, 2)),
    .query = g_strdup (news_rows_text (row, 3)),
    .kind = news_rows_number (row, 4),
    .fields = g_strdup (news_rows_text (row, 5)),
    .template = g_strdup (news_rows_text (row, 6)),
    .schedule = g_strdup (news_rows_text (row, 7)),
    .by_owner = news_rows_number (row, 8) != 0,
    .after_item = news_rows_number (row, 9),
    .after_release = news_rows_number (row, 10),
    .per_event = news_rows_number (row, 11) != 0,
    .min_mentions = news_rows_number (row, 12),
  };
  g_autoptr (NewsRows) routes = news_db_query (
      store, "SELECT way, target FROM routes WHERE subscription = ?1", subscription->subscription);
  while (news_rows_next (routes))
    subscription->targets[news_rows_number (routes, 0)] = g_strdup (news_rows_text (routes, 1));
  return subscription;
}

NewsSubscription *
news_subscription_load (NewsStore *store, gint64 number, GError **error)
{
  g_autoptr (NewsRows) row =
      news_db_query (store, SELECT_SUBSCRIPTIONS " WHERE subscription = ?1", number);
  g_autoptr (NewsSubscription) found =
      news_rows_next (row) ? subscription_of_row (store, row) : NULL;
  if (found == NULL || news_db_has_fault (store))
    return news_db_missing (store, error, "The subscription has been removed");
  return g_steal_pointer (&found);
}

static gint64
number_of (NewsStore *store, const char *user, const char *name)
{
  return news_db_number (
      store, "SELECT subscription FROM subscriptions WHERE reader = ?1 AND name = ?2", user, name);
}

NewsSubscription *
news_subscription_find (NewsStore *store, const char *user, const char *name, GError **error)
{
  gint64 number = number_of (store, user, name);
  return number != 0 ? news_subscription_load (store, number, error)
                     : news_db_missing (store, error, "There is no subscription \"%s\"", name);
}

GPtrArray *
news_subscriptions_list (NewsStore *store, const char *user, GError **error)
{
  g_autoptr (GPtrArray) list =
      g_ptr_array_new_with_free_func ((GDestroyNotify) news_subscription_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store, SELECT_SUBSCRIPTIONS " WHERE reader = ?1 ORDER BY subscription", user);
  while (news_rows_next (rows))
    g_ptr_array_add (list, subscription_of_row (store, rows));
  return news_db_ok (store, error) ? g_steal_pointer (&list) : NULL;
}

/* Saving. */

static gboolean
check_name (const char *name, GError **error)
{
  return news_check_line ("A subscription's name", name, error)
         && (strlen (name) <= MAX_NAME_BYTES
             || news_fail (error, NEWS_ERROR_USAGE, "A subscription's name has at most %d bytes",
                           MAX_NAME_BYTES));
}

static gboolean
has_room (NewsStore *store, const NewsSubscription *subscription, GError **error)
{
  gint64 namesake = number_of (store, subscription->user, subscription->name);
  if (namesake != 0 && namesake != subscription->subscription)
    return news_fail (error, NEWS_ERROR_EXISTS, "There is a subscription \"%s\" already",
                      subscription->name);
  const char *file = subscription->targets[NEWS_WAY_ATOM];
  if (file != NULL
      && news_db_number (
             store, "SELECT 1 FROM routes WHERE way = ?1 AND target = ?2 AND subscription != ?3",
             NEWS_WAY_ATOM, file, subscription->subscription)
             != 0)
    return news_fail (error, NEWS_ERROR_EXISTS, "Another subscription writes %s", file);
  return subscription->by_owner || subscription->subscription != 0
         || news_db_number (store, "SELECT count(*) FROM subscriptions WHERE reader = ?1",
                            subscription->user)
                < NEWS_SUBSCRIPTIONS_PER_ACCOUNT
         || news_fail (error, NEWS_ERROR_LIMIT, "An account has at most %d subscriptions",
                       NEWS_SUBSCRIPTIONS_PER_ACCOUNT);
}

/* A new route starts now. One that is given another target keeps what it has not yet sent. */
static void
save_route (NewsStore *store, const NewsSubscription *subscription, NewsWay way, gint64 due)
{
  if (subscription->targets[way] == NULL)
    news_db_run (store, "DELETE FROM routes WHERE subscription = ?1 AND way = ?2",
                 subscription->subscription, way);
  else
    news_db_run (store,
                 "INSERT INTO routes (subscription, way, target, checked, due, stale)"
                 " VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET target = ?3, due = ?5,"
                 " stale = stale + ?6, failures = 0, retry_at = 0, problem = NULL",
                 subscription->subscription, way, subscription->targets[way],
                 news_history_last (store), due, way == NEWS_WAY_ATOM);
}

static gboolean
write_rows (NewsStore *store, NewsSubscription *subscription, gint64 due, GError **error)
{
  if (subscription->subscription == 0)
    {
      subscription->after_item = news_db_number (store, "SELECT max(item) FROM items");
      subscription->after_release = news_db_number (store, "SELECT max(serial) FROM releases");
      subscription->subscription =
          news_db_insert (store,
                          "INSERT INTO subscriptions (reader, name, query, kind, by_owner,"
                          " after_item, after_release) VALUES (?1, ?2, '', 0, 0, ?3, ?4)",
                          subscription->user, subscription->name, subscription->after_item,
                          subscription->after_release);
    }
  gint64 found = news_db_run (
      store,
      "UPDATE subscriptions SET name = ?2, query = ?3, kind = ?4, fields = ?5, template = ?6,"
      " schedule = ?7, by_owner = ?8, per_event = ?9, min_mentions = ?10 WHERE subscription = ?1",
      subscription->subscription, subscription->name, subscription->query, subscription->kind,
      subscription->fields, subscription->template, subscription->schedule, subscription->by_owner,
      subscription->per_event, subscription->min_mentions);
  for (NewsWay way = 0; way < NEWS_N_WAYS; way++)
    save_route (store, subscription, way, due);
  return news_db_ok (store, error)
         && (found > 0
             || news_fail (error, NEWS_ERROR_NOT_FOUND, "The subscription has been removed"));
}

gboolean
news_subscription_save (NewsStore *store, NewsSubscription *subscription, GError **error)
{
  gint64 due = 0;
  if (!check_name (subscription->name, error) || !news_check_query (subscription->query, error)
      || (subscription->min_mentions > 1
          && !news_check_mentions (store, subscription->query, error))
      || (subscription->schedule != NULL
          && !news_schedule_next (subscription->schedule, g_get_real_time () / G_USEC_PER_SEC, &due,
                                  error))
      || !news_store_begin (store, error))
    return FALSE;
  return news_store_finish (
      store, has_room (store, subscription, error) && write_rows (store, subscription, due, error),
      error);
}

gboolean
news_subscription_remove (NewsStore *store, const NewsSubscription *subscription, GError **error)
{
  return news_db_commit (store, error, "DELETE FROM subscriptions WHERE subscription = ?1",
                         subscription->subscription);
}

/* Describing. */

static json_t *
time_or_null (gint64 seconds)
{
  return seconds != 0 ? news_json_time (seconds) : json_null ();
}

static json_t *
deliveries_json (NewsStore *store, gint64 subscription)
{
  json_t *deliveries = json_array ();
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT way, target, delivered_at, iif(failures > 0, retry_at, due), failures, problem,"
      " (SELECT count(*) FROM announcements WHERE route = routes.route AND batch != 0)"
      " FROM routes WHERE subscription = ?1 ORDER BY way",
      subscription);
  while (news_rows_next (rows))
    json_array_append_new (deliveries,
                           json_pack ("{ss so sI so so sI so}", "by",
                                      news_way_name (news_rows_number (rows, 0)), "to",
                                      news_json_text (news_rows_text (rows, 1)), "waiting",
                                      (json_int_t) news_rows_number (rows, 6), "delivered",
                                      time_or_null (news_rows_number (rows, 2)), "next",
                                      time_or_null (news_rows_number (rows, 3)), "failures",
                                      (json_int_t) news_rows_number (rows, 4), "problem",
                                      news_json_text (news_rows_text (rows, 5))));
  return deliveries;
}

json_t *
news_subscription_json (NewsStore *store, const NewsSubscription *subscription, GError **error)
{
  g_autoptr (NewsSet) unread = news_subscription_unread (store, subscription, NULL, error);
  if (unread == NULL)
    return NULL;
  return json_pack ("{sI ss ss ss ss? ss? ss? sb so sI so}", "id",
                    (json_int_t) subscription->subscription, "name", subscription->name, "query",
                    subscription->query, "kind", kind_names[subscription->kind], "fields",
                    subscription->fields, "template", subscription->template, "schedule",
                    subscription->schedule, "per_event", subscription->per_event, "min_mentions",
                    subscription->min_mentions > 0 ? json_integer (subscription->min_mentions)
                                                   : json_null (),
                    "unread", (json_int_t) roaring_bitmap_get_cardinality (unread), "deliveries",
                    deliveries_json (store, subscription->subscription));
}
