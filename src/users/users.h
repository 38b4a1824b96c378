/* Favourites, habits and subscriptions are kept by user. A user is just a name: that of a web
 * account, or the one that the mount and the command use. */
#pragma once

#include "db/store.h"

/* Borrowed: the setting `reader`. It is empty, which no account's name is, unless it was set. */
const char *news_local_user (NewsStore *store);

/* Removes all that is kept for a user, in the caller's transaction. */
gboolean news_user_forget (NewsStore *store, const char *user, GError **error);
