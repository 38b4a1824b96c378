/* One JSON object, POSTed. Only a 2xx answer counts, and no redirect is followed. */

#include "deliver/ways.h"
#include "net/fetch.h"

static json_t *
items_json (const NewsDelivery *delivery, GError **error)
{
  NewsDigestOptions options = news_delivery_options (delivery, NEWS_DIGEST_TEXT);
  g_autoptr (json_t) items = json_array ();
  NEWS_SET_EACH (each, delivery->items)
    {
      g_autoptr (NewsItem) item = news_item_load (delivery->store, each.current_value, error);
      if (item == NULL)
        return NULL;
      json_array_append_new (
          items, news_bulletin_json (delivery->store, delivery->subscription, item, &options));
    }
  return g_steal_pointer (&items);
}

static GBytes *
pack (const NewsDelivery *delivery, GError **error)
{
  const NewsSubscription *subscription = delivery->subscription;
  g_autoptr (GBytes) text = news_delivery_text (delivery, error);
  json_t *items = text != NULL ? items_json (delivery, error) : NULL;
  if (items == NULL)
    return NULL;
  g_autoptr (json_t) message = json_pack (
      "{ss ss ss ss ss% so}", "delivery", delivery->id, "subscription", subscription->name, "query",
      subscription->query, "kind", news_subscription_kind_name (subscription->kind), "text",
      g_bytes_get_data (text, NULL), g_bytes_get_size (text), "items", items);
  char *line = news_json_line (message);
  return g_bytes_new_take (line, strlen (line));
}

static gboolean
post (NewsDelivery *delivery, GBytes *message, GError **error)
{
  g_autofree char *key = g_strconcat ("Idempotency-Key: ", delivery->id, NULL);
  NewsFetchRequest request = {
    .url = delivery->target,
    .headers = (const char *[]){ "Content-Type: application/json", "Expect:", key, NULL },
    .body = message,
    .seconds = NEWS_SEND_SECONDS,
    .ignores_body = TRUE, /* to fail on that would send a delivered message again */
    .public_only = !delivery->subscription->by_owner,
  };
  g_autoptr (NewsResponse) response = news_fetch (&request, error);
  if (response == NULL)
    return FALSE;
  delivery->retry_after = response->retry_after;
  return response->status / 100 == 2
         || news_fail (error, NEWS_ERROR_UNAVAILABLE, "The server answered with status %d",
                       response->status);
}

const NewsCarrier news_carrier_webhook = { pack, post };
