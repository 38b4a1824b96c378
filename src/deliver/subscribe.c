#include "deliver/subscribe.h"

#include "base/fields.h"
#include "net/fetch.h"
#include "render/bulletin.h"

#define MAX_TARGET_BYTES 4096
#define MAX_MENTIONS 100
#define MAX_ADDRESSES 20
#define MAX_ADDRESS_BYTES 254

/* Narrower than RFC 5322: sendmail takes a leading dash for an option, and | or / for a program or
 * file. A name with no domain is a local user. */
static gboolean
is_plain_address (const char *address)
{
  return strlen (address) <= MAX_ADDRESS_BYTES
         && g_regex_match_simple ("^[A-Za-z0-9_][A-Za-z0-9_.+'=-]*(@[A-Za-z0-9][A-Za-z0-9.-]*)?\\z",
                                  address, G_REGEX_RAW, 0);
}

GStrv
news_mail_addresses (const char *list, GError **error)
{
  g_auto (GStrv) addresses = g_strsplit_set (list, ",;", -1);
  for (char **address = addresses; *address != NULL; address++)
    if (!is_plain_address (g_strstrip (*address)))
      {
        news_fail (error, NEWS_ERROR_USAGE, "\"%s\" is not a plain mail address", *address);
        return NULL;
      }
  if (addresses[0] != NULL && g_strv_length (addresses) <= MAX_ADDRESSES)
    return g_steal_pointer (&addresses);
  news_fail (error, NEWS_ERROR_USAGE, "Mail goes to between 1 and %d addresses", MAX_ADDRESSES);
  return NULL;
}

static gboolean
check_target (const NewsSubscription *subscription, NewsWay way, GError **error)
{
  const char *target = subscription->targets[way];
  if (*target == '\0' || strlen (target) > MAX_TARGET_BYTES)
    return news_fail (error, NEWS_ERROR_USAGE, "Delivery by %s needs a target of 1 to %d bytes",
                      news_way_name (way), MAX_TARGET_BYTES);
  if (way == NEWS_WAY_MAIL)
    {
      g_auto (GStrv) addresses = news_mail_addresses (target, error);
      return addresses != NULL;
    }
  if (way == NEWS_WAY_WEBHOOK)
    {
      g_autofree char *host = news_url_host (target, error);
      return host != NULL;
    }
  return subscription->by_owner
         || news_fail (error, NEWS_ERROR_DENIED,
                       "Only the store's owner can deliver to a file or a command");
}

static void
take_over (char **field, const char *value)
{
  if (value != NULL)
    news_text_replace (field, *value != '\0' ? g_strdup (value) : NULL);
}

static gboolean
apply_limits (NewsSubscription *subscription, const NewsSubscriptionForm *form, GError **error)
{
  if (form->per_event != NULL)
    {
      subscription->per_event = news_is_among (form->per_event, "yes true on 1");
      if (!subscription->per_event && *form->per_event != '\0'
          && !news_is_among (form->per_event, "no false off 0"))
        return news_fail (error, NEWS_ERROR_USAGE, "per_event takes true or false, not \"%s\"",
                          form->per_event);
    }
  if (form->min_mentions == NULL)
    return TRUE;
  guint64 count = 0;
  if (*form->min_mentions != '\0'
      && !g_ascii_string_to_unsigned (form->min_mentions, 10, 0, MAX_MENTIONS, &count, NULL))
    return news_fail (error, NEWS_ERROR_USAGE,
                      "The minimum of mentions is a number up to %d, not \"%s\"", MAX_MENTIONS,
                      form->min_mentions);
  subscription->min_mentions = count;
  return TRUE;
}

static gboolean
apply_form (NewsSubscription *subscription, const NewsSubscriptionForm *form, GError **error)
{
  if (form->kind != NULL && !news_subscription_kind_parse (form->kind, &subscription->kind, error))
    return FALSE;
  if (subscription->kind != NEWS_SUBSCRIPTION_CUSTOM)
    {
      take_over (&subscription->fields, "");
      take_over (&subscription->template, "");
    }
  if (form->name != NULL)
    news_text_replace (&subscription->name, g_strdup (form->name));
  /* An empty query follows everything. */
  if (form->query != NULL)
    news_text_replace (&subscription->query, g_strstrip (g_strdup (form->query)));
  take_over (&subscription->fields, form->fields);
  take_over (&subscription->template, form->template);
  take_over (&subscription->schedule, form->schedule);
  for (NewsWay way = 0; way < NEWS_N_WAYS; way++)
    take_over (&subscription->targets[way], form->targets[way]);

  if (subscription->name == NULL || subscription->query == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "A subscription needs a name and a query");
  if (subscription->fields != NULL)
    g_strdelimit (subscription->fields, ";", ',');
  if (form->kind == NULL && (subscription->fields != NULL || subscription->template != NULL))
    subscription->kind = NEWS_SUBSCRIPTION_CUSTOM;
  return TRUE;
}

gboolean
news_subscribe (NewsStore *store, NewsSubscription *subscription, const NewsSubscriptionForm *form,
                GError **error)
{
  if (!apply_form (subscription, form, error) || !apply_limits (subscription, form, error))
    return FALSE;
  for (NewsWay way = 0; way < NEWS_N_WAYS; way++)
    if (subscription->targets[way] != NULL && !check_target (subscription, way, error))
      return FALSE;
  return news_bulletin_check (subscription, error)
         && news_subscription_save (store, subscription, error);
}
