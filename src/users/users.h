/* Favourites, habits and subscriptions are kept by user. A user is just a name: that of a web
 * account, or the one that the mount and the command use. */
#pragma once

#include "db/store.h"

/* Borrowed: the setting `reader`. It is empty, which no account's name is, unless it was set. */
static inline const char *
news_local_user (NewsStore *store)
{
  return news_settings_text (news_store_settings (store), "reader");
}
