/* The passes that bring the versions of a format 1 store up to date. Both go by item. The reindex
 * after them works out what each item shows. */
#pragma once

#include "db/store.h"

/* Records what format 1 did not: the state that a wire's original gives, and each id's scope. */
gboolean news_upgrade_versions (NewsStore *store, gint64 first, gint64 end, gpointer data,
                                GError **error);

/* Parts the stories that were wrongly one item, and joins those that an id failed to. */
gboolean news_upgrade_identities (NewsStore *store, gint64 first, gint64 end, gpointer data,
                                  GError **error);
