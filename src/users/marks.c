#include "users/marks.h"

#include "query/query.h"
#include "users/shared.h"

/* Takes out of @items, which it passes on and which may be NULL, those with this kind of mark.
 * Only their range is read, so asking about one costs the same however many are marked. */
static NewsSet *
without_marked (NewsStore *store, const NewsSubscription *subscription, gboolean dismissed,
                NewsSet *items)
{
  if (items == NULL || roaring_bitmap_is_empty (items))
    return items;
  g_autoptr (NewsSet) marked =
      news_db_set (store,
                   "SELECT item FROM marks WHERE subscription = ?1 AND dismissed = ?2"
                   " AND item BETWEEN ?3 AND ?4",
                   subscription->subscription, dismissed, roaring_bitmap_minimum (items),
                   roaring_bitmap_maximum (items));
  roaring_bitmap_andnot_inplace (items, marked);
  return items;
}

gboolean
news_check_mentions (NewsStore *store, const char *text, GError **error)
{
  /* A query that has words or names mentions them itself. */
  g_autoptr (NewsQuery) query = news_query_parse (text, error);
  NewsRecord itself = { .found.title = (char *) text };
  return query != NULL
         && (news_query_mentions (store, query, &(NewsItem){ .record = &itself }) > 0
             || news_fail (error, NEWS_ERROR_USAGE,
                           "A minimum of mentions needs a query that has words or names"));
}

/* It reads the text of each of @items. */
static gboolean
drop_passing_mentions (NewsStore *store, const NewsSubscription *subscription, NewsSet *items,
                       GError **error)
{
  g_autoptr (NewsQuery) query = news_query_parse (subscription->query, error);
  if (query == NULL)
    return FALSE;
  g_autoptr (NewsSet) matches = roaring_bitmap_copy (items);
  NEWS_SET_EACH (each, matches)
    {
      g_autoptr (NewsRecord) record = news_item_load_record (store, each.current_value, error);
      if (record == NULL)
        return FALSE;
      if (news_query_mentions (store, query,
                               &(NewsItem){ { each.current_value }, .record = record })
          < subscription->min_mentions)
        roaring_bitmap_remove (items, each.current_value);
    }
  return TRUE;
}

NewsSet *
news_subscription_items (NewsStore *store, const NewsSubscription *subscription,
                         const NewsSet *within, GError **error)
{
  g_autoptr (NewsSet) items = without_marked (
      store, subscription, TRUE, news_text_query_items (store, subscription->query, within, error));
  if (items != NULL && subscription->min_mentions > 1
      && !drop_passing_mentions (store, subscription, items, error))
    return NULL;
  return items != NULL && news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

NewsSet *
news_subscription_arrivals (NewsStore *store, const NewsSubscription *subscription,
                            const NewsSet *within, GError **error)
{
  g_autoptr (NewsSet) arrivals = news_db_set (store, "SELECT item FROM releases WHERE serial > ?1",
                                              subscription->after_release);
  gint64 last = news_db_number (store, "SELECT max(item) FROM items");
  if (last > subscription->after_item)
    roaring_bitmap_add_range (arrivals, subscription->after_item + 1, last + 1);
  if (within != NULL)
    roaring_bitmap_and_inplace (arrivals, within);
  if (roaring_bitmap_is_empty (arrivals))
    return news_db_ok (store, error) ? g_steal_pointer (&arrivals) : NULL;
  return news_subscription_items (store, subscription, arrivals, error);
}

NewsSet *
news_subscription_unread (NewsStore *store, const NewsSubscription *subscription,
                          const NewsSet *within, GError **error)
{
  g_autoptr (NewsSet) items = without_marked (
      store, subscription, FALSE, news_subscription_arrivals (store, subscription, within, error));
  return items != NULL && news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

char *
news_arrivals_mark (NewsStore *store)
{
  return news_db_text (store, "SELECT format('%d-%d', (SELECT max(item) FROM items),"
                              " (SELECT max(serial) FROM releases))");
}

NewsSet *
news_arrivals_by (NewsStore *store, const char *as_of, GError **error)
{
  g_auto (GStrv) numbers = g_strsplit (as_of, "-", 3);
  gint64 item, release;
  if (g_strv_length (numbers) != 2
      || !g_ascii_string_to_signed (numbers[0], 10, 0, G_MAXINT, &item, NULL)
      || !g_ascii_string_to_signed (numbers[1], 10, 0, G_MAXINT64, &release, NULL))
    {
      news_fail (error, NEWS_ERROR_USAGE, "as_of takes the `as_of` of a list of subscriptions");
      return NULL;
    }
  g_autoptr (NewsSet) later =
      news_db_set (store, "SELECT item FROM releases WHERE serial > ?1", release);
  NewsSet *items = roaring_bitmap_from_range (0, item + 1, 1);
  roaring_bitmap_andnot_inplace (items, later);
  return items;
}

#define MARK                                                                                       \
  "INSERT OR IGNORE INTO marks SELECT subscription, ?2, item FROM subscriptions, items"            \
  " WHERE subscription = ?1 AND item = ?3"

static gboolean
mark_unread_ones (NewsStore *store, const NewsSubscription *subscription, const NewsSet *items,
                  GError **error)
{
  g_autoptr (NewsSet) unread = news_subscription_unread (store, subscription, items, error);
  if (unread == NULL)
    return FALSE;
  NEWS_SET_EACH (each, unread)
    news_db_run (store, MARK, subscription->subscription, FALSE, each.current_value);
  return TRUE;
}

gboolean
news_subscription_mark_read (NewsStore *store, const NewsSubscription *subscription,
                             const NewsSet *items, GError **error)
{
  return news_store_begin (store, error)
         && news_store_finish (store, mark_unread_ones (store, subscription, items, error), error);
}

gboolean
news_mark_read_everywhere (NewsStore *store, const char *user, const NewsSet *items, GError **error)
{
  g_autoptr (GPtrArray) subscriptions = news_subscriptions_list (store, user, error);
  for (guint i = 0; subscriptions != NULL && i < subscriptions->len; i++)
    if (!mark_unread_ones (store, subscriptions->pdata[i], items, error))
      return FALSE;
  return subscriptions != NULL;
}

gboolean
news_subscription_dismiss (NewsStore *store, const NewsSubscription *subscription, gint64 item,
                           GError **error)
{
  return news_db_commit (store, error, MARK, subscription->subscription, TRUE, item);
}
