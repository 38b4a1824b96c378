#include "http/api/views.h"

#include "catalogue/browse.h"
#include "catalogue/versions.h"
#include "users/favourites.h"
#include "users/habits.h"
#include "users/leading.h"

#include <xxhash.h>

/* Each gives items (gint64), best first. Those outside @within may stay. */
typedef GArray *(*Lister) (NewsStore *store, const char *reader, const NewsSet *within,
                           GError **error);

static GArray *
latest (NewsStore *store G_GNUC_UNUSED, const char *reader G_GNUC_UNUSED, const NewsSet *within,
        GError **error G_GNUC_UNUSED)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (gint64));
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator_last (within, &each); each.has_value && items->len < NEWS_LATEST_COUNT;
       roaring_previous_uint32_iterator (&each))
    g_array_append_vals (items, &(gint64){ each.current_value }, 1);
  return items;
}

static GArray *
headlines (NewsStore *store, const char *reader G_GNUC_UNUSED, const NewsSet *within,
           GError **error)
{
  return news_headlines (store, within, NEWS_HEADLINE_COUNT, error);
}

static GArray *
hot_pictures (NewsStore *store, const char *reader G_GNUC_UNUSED, const NewsSet *within,
              GError **error)
{
  return news_hot_pictures (store, within, NEWS_HOT_PICTURE_COUNT, error);
}

static GArray *
for_you (NewsStore *store, const char *reader, const NewsSet *within, GError **error)
{
  return news_for_you (store, reader, within, NEWS_FOR_YOU_COUNT, error);
}

static GArray *
favourites (NewsStore *store, const char *reader, const NewsSet *within G_GNUC_UNUSED,
            GError **error)
{
  return news_favourite_items (store, reader, error);
}

static const char *const names[] = {
  "latest",      "headlines",     "hot-pictures", "for-you",   "favourites", "subscription:NAME",
  "unread:NAME", "subscriptions", "unread",       "seen:SEEN", NULL
};
static const Lister listers[] = { latest, headlines, hot_pictures, for_you, favourites };

static gboolean
set_list (NewsSelection *selection, NewsWebRequest *request, Lister list, GError **error)
{
  g_autoptr (NewsSet) matches = news_query_items (request->store, selection->query, NULL, error);
  if (matches == NULL
      || (selection->view = list (request->store, news_request_user (request), matches, error))
             == NULL)
    return FALSE;
  selection->within = roaring_bitmap_create ();
  for (guint i = 0; i < selection->view->len; i++)
    roaring_bitmap_add (selection->within, g_array_index (selection->view, gint64, i));
  return TRUE;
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
news_selection_set_view (NewsSelection *selection, NewsWebRequest *request, const char *name,
                         GError **error)
{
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
  guint chosen;
  if (!is_unread && !g_str_has_prefix (name, "subscription:"))
    return news_choose ("view", name, names, &chosen, error)
           && set_list (selection, request, listers[chosen], error);

  g_autoptr (NewsSubscription) subscription = news_subscription_find (
      request->store, news_request_user (request), strchr (name, ':') + 1, error);
  if (subscription != NULL)
    selection->within = (is_unread ? news_subscription_unread : news_subscription_items) (
        request->store, subscription, NULL, error);
  return selection->within != NULL
         && (selection->subscriptions = news_named_queries_of (subscription->query, error)) != NULL;
}
