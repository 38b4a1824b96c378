/* A user's subscriptions. Nothing here saves one as `by_owner`, or changes one that is, so an
 * account cannot have a command run, a file written or a private address called. */
#include "deliver/subscribe.h"
#include "http/api/selection.h"
#include "http/routes.h"

/* By its name, or as "~ID", which outlasts a renaming and fits in a path whatever the name is. */
static NewsSubscription *
find (NewsWebRequest *request, GError **error)
{
  const char *name = request->values[0], *user = news_request_user (request);
  gint64 id;
  g_autoptr (NewsSubscription) numbered =
      *name == '~' && g_ascii_string_to_signed (name + 1, 10, 1, G_MAXINT64, &id, NULL)
          ? news_subscription_load (request->store, id, NULL)
          : NULL;
  return numbered != NULL && g_str_equal (numbered->user, user)
             ? g_steal_pointer (&numbered)
             : news_subscription_find (request->store, user, name, error);
}

gboolean
news_get_subscriptions (NewsWebRequest *request, GError **error)
{
  g_autofree char *as_of = news_arrivals_mark (request->store);
  g_autoptr (GPtrArray) all =
      news_subscriptions_list (request->store, news_request_user (request), error);
  if (all == NULL)
    return FALSE;
  g_autoptr (json_t) list = json_array ();
  for (guint i = 0; i < all->len; i++)
    if (json_array_append_new (list, news_subscription_json (request->store, all->pdata[i], error))
        != 0)
      return FALSE;
  return news_reply_json (request, json_pack ("{sO ss}", "subscriptions", list, "as_of", as_of));
}

static gboolean
check_permission (NewsWebRequest *request, const NewsSubscription *subscription, GError **error)
{
  if (subscription->by_owner)
    return news_fail (error, NEWS_ERROR_DENIED,
                      "This subscription was made with `newsfs subscribe`; change it there");
  return news_request_text (request, news_way_name (NEWS_WAY_MAIL)) == NULL
         || news_settings_is_on (news_store_settings (request->store), "http.mail")
         || news_fail (error, NEWS_ERROR_DENIED,
                       "Accounts may not have mail sent; the setting http.mail allows it");
}

static gboolean
save (NewsWebRequest *request, NewsSubscription *subscription, GError **error)
{
  NewsSubscriptionForm form = {
    .name = g_hash_table_lookup (request->fields, "name"),
    .query = g_hash_table_lookup (request->fields, "query"),
    .kind = (char *) news_request_text (request, "kind"),
    .fields = g_hash_table_lookup (request->fields, "fields"),
    .template = g_hash_table_lookup (request->fields, "template"),
    .schedule = g_hash_table_lookup (request->fields, "schedule"),
    .per_event = g_hash_table_lookup (request->fields, "per_event"),
    .min_mentions = g_hash_table_lookup (request->fields, "min_mentions"),
  };
  for (NewsWay way = 0; way < NEWS_N_WAYS; way++)
    form.targets[way] = g_hash_table_lookup (request->fields, news_way_name (way));
  return check_permission (request, subscription, error)
         && news_subscribe (request->store, subscription, &form, error)
         && news_reply_json (request, news_subscription_json (request->store, subscription, error));
}

gboolean
news_post_subscription (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSubscription) subscription = g_new0 (NewsSubscription, 1);
  subscription->user = g_strdup (news_request_user (request));
  request->status = MHD_HTTP_CREATED;
  return save (request, subscription, error);
}

gboolean
news_patch_subscription (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (request, error);
  return subscription != NULL && save (request, subscription, error);
}

gboolean
news_delete_subscription (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (request, error);
  return subscription != NULL && news_subscription_remove (request->store, subscription, error);
}

gboolean
news_post_read_marks (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (request, error);
  const char *as_of = news_request_text (request, "as_of");
  g_autoptr (NewsSet) seen = NULL;
  return subscription != NULL
         && (as_of == NULL || (seen = news_arrivals_by (request->store, as_of, error)) != NULL)
         && news_subscription_mark_read (request->store, subscription, seen, error);
}

gboolean
news_post_subscription_key (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (request, error);
  g_autofree char *secret =
      subscription != NULL
          ? news_token_create_for (request->store, request->login->account->account,
                                   subscription->subscription, subscription->name,
                                   news_request_flag (request, "replace"), error)
          : NULL;
  request->status = MHD_HTTP_CREATED;
  return secret != NULL && news_reply_json (request, json_pack ("{ss}", "token", secret));
}

gboolean
news_get_subscription_feed (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsSubscription) subscription = find (request, error);
  g_autoptr (NewsSet) items =
      subscription != NULL ? news_subscription_items (request->store, subscription, NULL, error)
                           : NULL;
  return items != NULL
         && news_reply_digest (request, NEWS_DIGEST_FEED,
                               news_bulletin (request->store, subscription, items,
                                              news_digest_options (request, NEWS_DIGEST_FEED),
                                              error));
}
