/* subscriptions: a live directory for each, with new/ for what is unread. Each directory below the
 * top has its subscription's number. */

#include "fs-layout/views/saved-names.h"
#include "render/bulletin.h"
#include "render/naming.h"
#include "users/users.h"

static gpointer
load (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_subscription_load (store, dir->number, error);
}

static const NewsSubscription *
subscription_of (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_dir_memo (store, dir, load, (GDestroyNotify) news_subscription_free, error);
}

static GBytes *
form_bulletin (NewsStore *store, NewsDir *dir, const NewsSet *items,
               const NewsDigestOptions *options, GError **error)
{
  const NewsSubscription *subscription = subscription_of (store, dir, error);
  return subscription != NULL ? news_bulletin (store, subscription, items, *options, error) : NULL;
}

static gint64
item_named (NewsStore *store, const char *name, GError **error)
{
  const char *extension;
  gint64 item = news_item_from_file_name (store, name, &extension);
  if (item == 0)
    news_fail (error, NEWS_ERROR_DENIED, "That cannot be removed");
  return item;
}

/* new/ */

static NewsSet *
select_unread (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSubscription *subscription = subscription_of (store, dir, error);
  return subscription != NULL ? news_subscription_unread (store, subscription, NULL, error) : NULL;
}

static gboolean
mark_read (NewsStore *store, NewsDir *dir, const char *name, GError **error)
{
  const NewsSubscription *subscription = subscription_of (store, dir, error);
  gint64 item = subscription != NULL ? item_named (store, name, error) : 0;
  g_autoptr (NewsSet) items = roaring_bitmap_of_ptr (1, &(guint32){ item });
  return item != 0 && news_subscription_mark_read (store, subscription, items, error);
}

static const NewsDirKind unread_kind = {
  .select = select_unread,
  .hold = news_dir_holds_all,
  .digest = form_bulletin,
  .remove = mark_read,
};

/* One subscription. */

static NewsSet *
select_matches (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSubscription *subscription = subscription_of (store, dir, error);
  return subscription != NULL ? news_subscription_items (store, subscription, NULL, error) : NULL;
}

static gboolean
fill_one (NewsStore *store G_GNUC_UNUSED, NewsDir *dir, GArray *entries,
          GError **error G_GNUC_UNUSED)
{
  news_entries_add (entries, "new", news_node_for_dir (news_dir_new (dir, &unread_kind, "new")));
  return TRUE;
}

/* Removing new/ marks all read, and so `rm -r` gets as far as the subscription itself. */
static gboolean
dismiss (NewsStore *store, NewsDir *dir, const char *name, GError **error)
{
  const NewsSubscription *subscription = subscription_of (store, dir, error);
  if (subscription == NULL)
    return FALSE;
  if (g_str_equal (name, "new"))
    return news_subscription_mark_read (store, subscription, NULL, error);
  gint64 item = item_named (store, name, error);
  return item != 0 && news_subscription_dismiss (store, subscription, item, error);
}

static NewsDir *
open_one (NewsDir *top, const NewsSubscription *subscription, const char *name)
{
  static const NewsDirKind kind = {
    .select = select_matches,
    .hold = news_dir_holds_all,
    .fill = fill_one,
    .digest = form_bulletin,
    .remove = dismiss,
  };
  NewsDir *dir = news_dir_new_numbered (top, &kind, name, subscription->subscription);
  if (subscription->kind == NEWS_SUBSCRIPTION_ABSTRACT)
    dir->quality = NEWS_QUALITY_LESSER;
  return dir;
}

/* The top. */

static gpointer
load_all (NewsStore *store, NewsDir *top G_GNUC_UNUSED, GError **error)
{
  return news_subscriptions_list (store, news_local_user (store), error);
}

static const GPtrArray *
all_of (NewsStore *store, NewsDir *top, GError **error)
{
  return news_dir_memo (store, top, load_all, (GDestroyNotify) g_ptr_array_unref, error);
}

/* A name that was cut ends in its number. */
static NewsSubscription *
find (NewsStore *store, const char *name, GError **error)
{
  const char *user = news_local_user (store);
  const char *tilde = strrchr (name, '~');
  g_autoptr (NewsSubscription) numbered =
      tilde != NULL ? news_subscription_load (store, g_ascii_strtoll (tilde + 1, NULL, 10), NULL)
                    : NULL;
  if (numbered != NULL && g_str_equal (numbered->user, user)
      && news_name_is_for (name, numbered->name, numbered->subscription))
    return g_steal_pointer (&numbered);
  g_autofree char *value = news_name_value (name);
  return news_subscription_find (store, user, value ?: name, error);
}

static gboolean
lookup (NewsStore *store, NewsDir *top, const char *name, NewsNode *node, GError **error)
{
  GError *failure = NULL;
  g_autoptr (NewsSubscription) subscription = find (store, name, &failure);
  if (subscription == NULL)
    return news_is_only_missing (failure, error);
  *node = news_node_for_dir (open_one (top, subscription, name));
  return TRUE;
}

static gboolean
list (NewsStore *store, NewsDir *top, NewsListing *listing, GError **error)
{
  const GPtrArray *all = all_of (store, top, error);
  for (guint i = 0; all != NULL && i < all->len && !listing->is_full; i++)
    {
      const NewsSubscription *subscription = all->pdata[i];
      g_autofree char *name = news_value_name (subscription->name, subscription->subscription);
      news_listing_add_dir (listing, subscription->subscription,
                            open_one (top, subscription, name));
    }
  return all != NULL;
}

/* What matches any of them, for digests and narrowing. */
static NewsSet *
select_any (NewsStore *store, NewsDir *top G_GNUC_UNUSED, GError **error)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();
  g_autoptr (GPtrArray) queries =
      news_subscriptions_match (store, news_local_user (store), FALSE, items, error);
  return queries != NULL ? g_steal_pointer (&items) : NULL;
}

/* A briefing is of what is unread, as long as anything is. */
static GBytes *
form_digest_of_all (NewsStore *store, NewsDir *top G_GNUC_UNUSED, const NewsSet *items,
                    const NewsDigestOptions *options, GError **error)
{
  if (!news_digest_is_briefing (options->kind))
    return news_digest (store, items, options, error);
  g_autoptr (NewsSet) any = roaring_bitmap_create ();
  g_autoptr (GPtrArray) queries =
      news_subscriptions_match (store, news_local_user (store), TRUE, any, error);
  NewsDigestOptions own = *options;
  if (queries != NULL && roaring_bitmap_is_empty (any))
    {
      g_ptr_array_unref (queries);
      queries = news_subscriptions_match (store, news_local_user (store), FALSE, any, error);
      own.title = "subscriptions (all read)";
    }
  own.queries = queries;
  roaring_bitmap_and_inplace (any, items);
  return queries != NULL ? news_digest (store, any, &own, error) : NULL;
}

static gboolean
subscribe (NewsStore *store, NewsDir *top G_GNUC_UNUSED, const char *name, GError **error)
{
  g_autofree char *query = news_name_query (name, error);
  g_autofree char *user = g_strdup (news_local_user (store));
  NewsSubscription subscription = { .user = user, .name = query, .query = query, .by_owner = TRUE };
  return query != NULL && news_subscription_save (store, &subscription, error);
}

static gboolean
unsubscribe (NewsStore *store, NewsDir *top G_GNUC_UNUSED, const char *name, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (store, name, error);
  return subscription != NULL && news_subscription_remove (store, subscription, error);
}

static const NewsDirKind kind = {
  .select = select_any,
  .lookup = lookup,
  .list = list,
  .digest = form_digest_of_all,
  .make_dir = subscribe,
  .remove = unsubscribe,
};

const NewsView news_view_subscriptions = { "subscriptions", &kind, NEWS_NEVER_KEPT,
                                           .is_private = TRUE };
