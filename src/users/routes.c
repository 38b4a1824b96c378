#include "users/routes.h"

#include "base/schedule.h"
#include "catalogue/history.h"
#include "users/marks.h"
#include "users/shared.h"

#define PROBLEMS_SHOWN 10

/* More events than this at once, as in a bulk load, share messages. */
#define MAX_EVENT_MESSAGES 20
#define HAS_UNSENT                                                                                 \
  "EXISTS (SELECT 1 FROM announcements INDEXED BY unsent_announcements"                            \
  " WHERE route = routes.route AND batch != 0)"

/* What one route is about to take on. */
typedef struct
{
  gint64 route;
  NewsWay way;
  gint64 due;
  guint batch_size;
  GPtrArray *groups; /* NewsSet: no two share a batch */
} Intake;

static void
clear_intake (gpointer intake)
{
  g_clear_pointer (&((Intake *) intake)->groups, g_ptr_array_unref);
}

/* Groups @items by event, and leaves out the events that the route has announced. */
static void
group_by_new_event (NewsStore *store, const NewsSet *items, Intake *intake)
{
  g_autoptr (GHashTable) groups = g_hash_table_new (NULL, NULL); /* by event; NULL if announced */
  NEWS_SET_EACH (each, items)
    {
      gsize event = news_item_event (store, each.current_value);
      gpointer group = NULL;
      if (!g_hash_table_lookup_extended (groups, GSIZE_TO_POINTER (event), NULL, &group))
        {
          if (!news_db_number (store,
                               "SELECT 1 FROM items CROSS JOIN announcements USING (item)"
                               " WHERE event = ?1 AND route = ?2",
                               event, intake->route))
            g_ptr_array_add (intake->groups, group = roaring_bitmap_create ());
          g_hash_table_insert (groups, GSIZE_TO_POINTER (event), group);
        }
      /* In a feed, each entry is a message. */
      if (group != NULL
          && roaring_bitmap_get_cardinality (group)
                 < (intake->way == NEWS_WAY_ATOM ? 1 : intake->batch_size))
        roaring_bitmap_add (group, each.current_value);
    }
}

static void
join_groups (GPtrArray *groups)
{
  for (; groups->len > 1; g_ptr_array_set_size (groups, (int) groups->len - 1))
    roaring_bitmap_or_inplace (groups->pdata[0], groups->pdata[groups->len - 1]);
}

static gboolean
match (NewsStore *store, gint64 number, const NewsSet *changed, Intake *intake, GError **error)
{
  g_autoptr (NewsSubscription) subscription = news_subscription_load (store, number, error);
  if (subscription == NULL)
    return FALSE;
  if (subscription->schedule != NULL
      && !news_schedule_next (subscription->schedule, g_get_real_time () / G_USEC_PER_SEC,
                              &intake->due, error))
    return FALSE;
  g_autoptr (NewsSet) items = news_subscription_arrivals (store, subscription, changed, error);
  if (items == NULL)
    return FALSE;

  gboolean is_feed = intake->way == NEWS_WAY_ATOM;
  intake->batch_size = is_feed ? G_MAXUINT
                       : subscription->kind == NEWS_SUBSCRIPTION_BRIEFING
                           ? NEWS_BRIEFING_BATCH_ITEMS
                           : NEWS_BATCH_ITEMS;
  intake->groups = g_ptr_array_new_with_free_func ((GDestroyNotify) roaring_bitmap_free);
  if (subscription->per_event)
    group_by_new_event (store, items, intake);
  else
    g_ptr_array_add (intake->groups, g_steal_pointer (&items));
  if (is_feed || subscription->schedule != NULL || intake->groups->len > MAX_EVENT_MESSAGES)
    join_groups (intake->groups);
  return TRUE;
}

/* Most routes have come equally far, and so share one reading of the history. */
static gboolean
match_all (NewsStore *store, gboolean early, gint64 last, GArray *intakes, GError **error)
{
  g_autoptr (NewsSet) changed = NULL;
  gint64 changed_since = -1;
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT route, way, subscription, checked FROM routes"
                     " WHERE iif(due = 0 OR ?2, checked < ?1, due <= unixepoch())"
                     " AND NOT " HAS_UNSENT " ORDER BY checked",
                     last, early);
  while (news_rows_next (rows))
    {
      if (news_rows_number (rows, 3) != changed_since)
        {
          changed_since = news_rows_number (rows, 3);
          g_clear_pointer (&changed, roaring_bitmap_free);
          changed =
              news_db_set (store, "SELECT item FROM history WHERE change > ?1", changed_since);
        }
      Intake intake = { news_rows_number (rows, 0), news_rows_number (rows, 1) };
      if (!match (store, news_rows_number (rows, 2), changed, &intake, error))
        return FALSE;
      g_array_append_val (intakes, intake);
    }
  return news_db_ok (store, error);
}

static gint64
new_batch_number (void)
{
  return (gint64) g_random_int_range (1, G_MAXINT32) << 32 | g_random_int ();
}

static void
record_group (NewsStore *store, const Intake *intake, const NewsSet *items)
{
  gint64 batch = new_batch_number ();
  gint64 in_batch = 0;
  NEWS_SET_EACH (each, items)
    {
      in_batch += news_db_run (
          store,
          "INSERT OR IGNORE INTO announcements SELECT ?1, item, ?3 FROM items WHERE item = ?2",
          intake->route, each.current_value, batch);
      if (in_batch == intake->batch_size)
        {
          batch = new_batch_number ();
          in_batch = 0;
        }
    }
}

/* The route may have been removed, or an item purged, since they were matched. */
static void
record (NewsStore *store, const Intake *intake, gint64 last)
{
  if (news_db_run (store,
                   "UPDATE routes SET checked = ?2, due = iif(due = 0, 0, ?3) WHERE route = ?1",
                   intake->route, last, intake->due)
      == 0)
    return;
  for (guint i = 0; i < intake->groups->len; i++)
    record_group (store, intake, intake->groups->pdata[i]);
}

gboolean
news_routes_take_on (NewsStore *store, gboolean early, GError **error)
{
  g_autoptr (GArray) intakes = g_array_new (FALSE, FALSE, sizeof (Intake));
  g_array_set_clear_func (intakes, clear_intake);

  /* The queries run before the write lock is taken, so that filing goes on meanwhile. */
  news_store_begin_reading (store);
  gint64 last = news_history_last (store);
  gboolean matched = match_all (store, early, last, intakes, error);
  news_store_end_reading (store);
  if (!matched || intakes->len == 0)
    return matched;

  if (!news_store_begin (store, error))
    return FALSE;
  for (guint i = 0; i < intakes->len; i++)
    record (store, &g_array_index (intakes, Intake, i), last);
  return news_store_commit (store, error);
}

GArray *
news_routes_ready (NewsStore *store, gboolean impatient, GError **error)
{
  g_autoptr (GArray) routes = g_array_new (FALSE, FALSE, sizeof (NewsRoute));
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT route, subscription, way, failures, stale FROM routes"
                     " WHERE (?1 OR retry_at <= unixepoch()) AND (stale > 0 OR " HAS_UNSENT ")"
                     " ORDER BY failures, route",
                     impatient);
  while (news_rows_next (rows))
    {
      NewsRoute route = { news_rows_number (rows, 0), news_rows_number (rows, 1),
                          news_rows_number (rows, 2), news_rows_number (rows, 3),
                          news_rows_number (rows, 4) };
      g_array_append_val (routes, route);
    }
  return news_db_ok (store, error) ? g_steal_pointer (&routes) : NULL;
}

gboolean
news_routes_begin (NewsStore *store, const GArray *routes, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  for (guint i = 0; i < routes->len; i++)
    news_db_run (store, "UPDATE routes SET retry_at = unixepoch() WHERE route = ?1",
                 g_array_index (routes, NewsRoute, i).route);
  return news_store_commit (store, error);
}

NewsSet *
news_route_batch (NewsStore *store, const NewsRoute *route, gint64 *batch, GError **error)
{
  *batch = news_db_number (store,
                           "SELECT batch FROM announcements INDEXED BY unsent_announcements"
                           " WHERE route = ?1 AND batch != 0 ORDER BY item LIMIT 1",
                           route->route);
  g_autoptr (NewsSet) items = news_db_set (
      store,
      "SELECT item FROM announcements INDEXED BY unsent_announcements CROSS JOIN items USING (item)"
      " WHERE route = ?1 AND batch != 0 AND batch = ?2 AND state = 0"
      " UNION ALL SELECT * FROM (SELECT item FROM announcements CROSS JOIN items USING (item)"
      " WHERE route = ?1 AND state = 0 ORDER BY announcements.item DESC LIMIT ?3)",
      route->route, *batch, route->way == NEWS_WAY_ATOM ? NEWS_ATOM_ITEMS : 0);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

gboolean
news_route_sent (NewsStore *store, const NewsRoute *route, gint64 batch, const NewsSet *items,
                 GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  NEWS_SET_EACH (each, items)
    news_db_run (store,
                 "UPDATE announcements SET batch = 0 WHERE route = ?1 AND item = ?2 AND batch != 0",
                 route->route, each.current_value);
  news_db_run (store,
               "DELETE FROM announcements INDEXED BY unsent_announcements"
               " WHERE route = ?1 AND batch != 0 AND batch = ?2",
               route->route, batch);
  /* An item may have been hidden while the file was being written. */
  news_db_run (
      store,
      "UPDATE routes SET stale = iif(stale = ?2, 0, stale), failures = 0, retry_at = 0,"
      " problem = NULL, delivered_at = iif(?3, unixepoch(), delivered_at) WHERE route = ?1",
      route->route, route->stale, !roaring_bitmap_is_empty (items));
  return news_store_commit (store, error);
}

gboolean
news_route_failed (NewsStore *store, const NewsRoute *route, const char *problem, gint64 retry_at,
                   GError **error)
{
  return news_db_commit (store, error,
                         "UPDATE routes SET failures = failures + 1, problem = ?2, retry_at = ?3"
                         " WHERE route = ?1",
                         route->route, problem, retry_at);
}

gint64
news_routes_next_time (NewsStore *store)
{
  return news_db_number (store, "SELECT min(nullif(iif(failures > 0 AND (stale > 0 OR " HAS_UNSENT
                                "), retry_at, due), 0)) FROM routes");
}

json_t *
news_routes_report (NewsStore *store, json_t *problems, GError **error)
{
  json_int_t failing = 0;
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT way, name, reader, problem FROM routes JOIN subscriptions USING (subscription)"
             " WHERE failures > 0 AND (stale > 0 OR " HAS_UNSENT ") ORDER BY route");
  while (news_rows_next (rows))
    {
      const char *user = news_rows_text (rows, 2);
      g_autofree char *sentence =
          g_strdup_printf ("Cannot deliver \"%s\"%s%s by %s, and will try again: %s",
                           news_rows_text (rows, 1), *user != '\0' ? " of " : "", user,
                           news_way_name (news_rows_number (rows, 0)), news_rows_text (rows, 3));
      if (failing++ < PROBLEMS_SHOWN)
        json_array_append_new (problems, news_json_text (sentence));
    }
  json_int_t count = news_db_number (store, "SELECT count(*) FROM subscriptions");
  json_int_t waiting =
      news_db_number (store, "SELECT count(*) FROM announcements WHERE batch != 0");
  if (!news_db_ok (store, error))
    return NULL;
  return json_pack ("{sI sI sI}", "count", count, "waiting", waiting, "failing", failing);
}
