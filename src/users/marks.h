/* Which of a subscription's items are new, for the modules in this folder. */
#pragma once

#include "users/subscriptions.h"

/* Its items among @within (NULL: all) that first became visible after it began, read or not. */
NewsSet *news_subscription_arrivals (NewsStore *store, const NewsSubscription *subscription,
                                     const NewsSet *within, GError **error);

/* Marks @items read in each of the user's subscriptions, in the caller's transaction. */
gboolean news_mark_read_everywhere (NewsStore *store, const char *user, const NewsSet *items,
                                    GError **error);

/* Fails unless a query has something that an item can mention. */
gboolean news_check_mentions (NewsStore *store, const char *text, GError **error);
