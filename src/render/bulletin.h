/* What a subscription says about some items, as its kind wants: abstracts, whole texts, a briefing,
 * or its own fields or template. */
#pragma once

#include "render/digest.h"
#include "users/subscriptions.h"

/* Checks its fields and template; a wrong one is NEWS_ERROR_USAGE. */
gboolean news_bulletin_check (const NewsSubscription *subscription, GError **error);

/* news_digest() for a subscription, which sets the title and the text. With NEWS_DIGEST_FEED and
 * news_subscription_items() this is its Atom feed. */
GBytes *news_bulletin (NewsStore *store, const NewsSubscription *subscription, const NewsSet *items,
                       NewsDigestOptions options, GError **error);

/* The item's usual JSON, with `link`, `snippet` and `moment`, and with `body` for full detail; or
 * just a custom one's fields, and its template's `text`. */
json_t *news_bulletin_json (NewsStore *store, const NewsSubscription *subscription,
                            const NewsItem *item, const NewsDigestOptions *options);

/* Returns: (transfer full): a NewsNamedQuery for each of the user's subscriptions, with its
 * matches, which it also adds to @any. */
GPtrArray *news_subscriptions_match (NewsStore *store, const char *user, gboolean only_unread,
                                     NewsSet *any, GError **error);
