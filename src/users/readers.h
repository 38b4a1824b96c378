/* Favourites, habits and subscriptions are kept by reader. A reader is just a name: that of a web
 * account, or the one that the mount and the command use. */
#pragma once

#include "db/store.h"

/* Borrowed: the setting `reader`. It is empty, which no account's name is, unless it was set. */
const char *news_local_reader (NewsStore *store);

/* Removes all that is kept for a reader, in the caller's transaction. */
gboolean news_reader_forget (NewsStore *store, const char *reader, GError **error);
