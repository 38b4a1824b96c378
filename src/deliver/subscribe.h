/* Making and changing subscriptions, for every front. */
#pragma once

#include "users/subscriptions.h"

/* Checks its fields, template and targets, then does news_subscription_save(). Unless it is
 * `by_owner`, a file or a command is NEWS_ERROR_DENIED. */
gboolean news_subscribe (NewsStore *store, NewsSubscription *subscription, GError **error);

/* Returns: (transfer full): the plain addresses of a list, or NULL with NEWS_ERROR_USAGE. */
GStrv news_mail_addresses (const char *list, GError **error);
