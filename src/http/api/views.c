#include "http/api/views.h"

#include "catalogue/browse.h"
#include "catalogue/versions.h"
#include "fs-layout/views/picks.h"
#include "users/favourites.h"

#include <xxhash.h>

static GArray *
latest (const NewsSet *within)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (gint64));
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator_last (within, &each); each.has_value && items->len < NEWS_LATEST_COUNT;
       roaring_previous_uint32_iterator (&each))
    g_array_append_vals (items, &(gint64){ each.current_value }, 1);
  return items;
}

static const char *const names[] = {
  "latest",      "headlines",     "hot-pictures", "for-you",   "favourites", "subscription:NAME",
  "unread:NAME", "subscriptions", "unread",       "seen:SEEN", NULL
};

/* For the views that have an order of their own. */
static gboolean
set_list (NewsSelection *selection, NewsWebRequest *request, const char *name, GError **error)
{
  g_autoptr (NewsSet) matches = news_query_items (request->store, selection->query, NULL, error);
  if (matches == NULL)
    return FALSE;
  const char *user = news_request_user (request);
  const NewsPick *pick = news_pick_named (name);
  if (pick != NULL)
    selection->view = pick->pick (request->store, user, matches, pick->count, error);
  else if (g_str_equal (name, "latest"))
    selection->view = latest (matches);
  else
    selection->view = news_favourite_items (request->store, user, error);
  if (selection->view != NULL)
    selection->within = news_set_take_numbers (g_array_ref (selection->view));
  return selection->view != NULL;
}

char *
news_seen_format (const NewsSet *range, const NewsSet *items)
{
  guint64 hash = 0;
  NEWS_SET_EACH (each, items)
    hash = XXH3_64bits_withSeed (&each.current_value, sizeof each.current_value, hash);
  return g_strdup_printf ("%x-%" G_GINT64_MODIFIER "x", roaring_bitmap_maximum (range) + 1, hash);
}

NewsSet *
news_seen_range (NewsStore *store, const char *seen, GError **error)
{
  guint64 bound = news_item_next (store);
  g_autofree char *digits = seen != NULL ? g_strndup (seen, strcspn (seen, "-")) : NULL;
  if (digits != NULL && !g_ascii_string_to_unsigned (digits, 16, 1, bound, &bound, NULL))
    {
      news_fail (error, NEWS_ERROR_USAGE, "seen takes the `seen` of a dry run");
      return NULL;
    }
  return roaring_bitmap_from_range (0, bound, 1);
}

gboolean
news_selection_set_view (NewsWebRequest *request, const char *name, GError **error)
{
  NewsSelection *selection = &request->selection;
  if (g_str_has_prefix (name, "seen:"))
    return (selection->within = news_seen_range (request->store, strchr (name, ':') + 1, error))
           != NULL;
  if (news_is_among (name, "subscriptions unread"))
    {
      selection->within = roaring_bitmap_create ();
      selection->subscriptions =
          news_subscriptions_match (request->store, news_request_user (request),
                                    g_str_equal (name, "unread"), selection->within, error);
      return selection->subscriptions != NULL;
    }
  gboolean is_unread = g_str_has_prefix (name, "unread:");
  if (!is_unread && !g_str_has_prefix (name, "subscription:"))
    return news_choose ("view", name, names, &(guint){ 0 }, error)
           && set_list (selection, request, name, error);

  g_autoptr (NewsSubscription) subscription = news_subscription_find (
      request->store, news_request_user (request), strchr (name, ':') + 1, error);
  if (subscription != NULL)
    selection->within = (is_unread ? news_subscription_unread : news_subscription_items) (
        request->store, subscription, NULL, error);
  return selection->within != NULL
         && (selection->subscriptions = news_named_queries_of (subscription->query, error)) != NULL;
}
