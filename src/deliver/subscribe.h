/* Making and changing subscriptions, for every front. */
#pragma once

#include "users/subscriptions.h"

/* What a user has given: NULL leaves a value alone, and an empty one removes it. */
typedef struct
{
  char *name, *query, *kind, *fields, *template, *schedule;
  char *per_event, *min_mentions; /* "yes" or "no", and a number */
  char *targets[NEWS_N_WAYS];
} NewsSubscriptionForm;

/* Applies @form to a subscription, which is all zeros but for its user if it is new, then checks
 * and saves it. Unless it is `by_owner`, a file or a command is NEWS_ERROR_DENIED. */
gboolean news_subscribe (NewsStore *store, NewsSubscription *subscription,
                         const NewsSubscriptionForm *form, GError **error);

/* Returns: (transfer full): the plain addresses of a list, or NULL with NEWS_ERROR_USAGE. */
GStrv news_mail_addresses (const char *list, GError **error);
