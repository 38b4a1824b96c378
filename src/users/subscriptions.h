/* Subscriptions: named queries with unread marks. src/render/bulletin.h checks and writes what they
 * say, and src/deliver sends it.
 *
 * No match is stored. A subscription's items are its query's; of those, the ones that first became
 * visible after it began are unread until marked. So filing costs the same with any number of
 * subscriptions. Each change is a transaction of its own. */
#pragma once

#include "catalogue/items.h"

#define NEWS_SUBSCRIPTIONS_PER_ACCOUNT 200

/* Both are stored: never renumber. */
typedef enum
{
  NEWS_SUBSCRIPTION_DETAIL,
  NEWS_SUBSCRIPTION_ABSTRACT,
  NEWS_SUBSCRIPTION_CUSTOM,
  NEWS_SUBSCRIPTION_BRIEFING,
} NewsSubscriptionKind;

typedef enum
{
  NEWS_WAY_ATOM,    /* an absolute path */
  NEWS_WAY_MAIL,    /* addresses, with commas between */
  NEWS_WAY_WEBHOOK, /* a URL */
  NEWS_WAY_COMMAND, /* a line for sh */
  NEWS_N_WAYS
} NewsWay;

/* "detail", "abstract", "custom", "briefing"; and "atom", "mail", "webhook", "command". */
const char *news_subscription_kind_name (NewsSubscriptionKind kind);
gboolean news_subscription_kind_parse (const char *name, NewsSubscriptionKind *kind,
                                       GError **error);
const char *news_way_name (NewsWay way);

typedef struct
{
  gint64 subscription; /* 0 until it is saved */
  char *user;
  char *name;
  char *query;
  NewsSubscriptionKind kind;
  char *fields;   /* this and the rest may be NULL; a custom one's, with commas between */
  char *template; /* a custom one's text for each item, with {field} */
  char *schedule; /* see base/schedule.h; NULL delivers at once */
  char *targets[NEWS_N_WAYS];
  gboolean per_event; /* only an event's first matches are delivered */
  guint min_mentions; /* of the query's words in an item that matches; 0 for any */

  /* Saved by whoever owns the store, and not through an account: only then may it write a file, run
   * a command, or call a private address. */
  gboolean by_owner;

  gint64 after_item; /* private */
  gint64 after_release;
} NewsSubscription;

void news_subscription_free (NewsSubscription *subscription);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSubscription, news_subscription_free)

/* Adds it, or changes the one with its number. A name in use is NEWS_ERROR_EXISTS. Anything with
 * fields, a template or targets goes through news_subscribe() in deliver/subscribe.h instead. */
gboolean news_subscription_save (NewsStore *store, NewsSubscription *subscription, GError **error);
gboolean news_subscription_remove (NewsStore *store, const NewsSubscription *subscription,
                                   GError **error);

/* Both fail with NEWS_ERROR_NOT_FOUND. The second is for any user. */
NewsSubscription *news_subscription_find (NewsStore *store, const char *user, const char *name,
                                          GError **error);
NewsSubscription *news_subscription_load (NewsStore *store, gint64 number, GError **error);

/* Returns: (transfer full): the user's NewsSubscriptions, oldest first. */
GPtrArray *news_subscriptions_list (NewsStore *store, const char *user, GError **error);

/* Its visible items among @within (NULL: all), and those of them that are unread. */
NewsSet *news_subscription_items (NewsStore *store, const NewsSubscription *subscription,
                                  const NewsSet *within, GError **error);
NewsSet *news_subscription_unread (NewsStore *store, const NewsSubscription *subscription,
                                   const NewsSet *within, GError **error);

/* Marks those of @items (NULL: all) that are unread. */
gboolean news_subscription_mark_read (NewsStore *store, const NewsSubscription *subscription,
                                      const NewsSet *items, GError **error);

/* Takes an item out of this subscription for good. */
gboolean news_subscription_dismiss (NewsStore *store, const NewsSubscription *subscription,
                                    gint64 item, GError **error);

/* Returns: (transfer full): {"name", "query", "kind", "fields", "template", "schedule",
 * "per_event", "min_mentions", "unread", "deliveries": [{"by", "to", "waiting", "delivered",
 * "next", "failures", "problem"}]}. */
json_t *news_subscription_json (NewsStore *store, const NewsSubscription *subscription,
                                GError **error);

/* Returns: (transfer full): a text that stands for all that has become visible so far. */
char *news_arrivals_mark (NewsStore *store);

/* Returns: (transfer full): the items that had arrived by such a mark, and were not hidden then. */
NewsSet *news_arrivals_by (NewsStore *store, const char *as_of, GError **error);
