/* The upgrade from format 1, for what users have saved. */
#pragma once

#include "db/store.h"

/* Format 1 read `re:invent` in a saved query as two words. It would now be an unknown key. */
gboolean news_saved_queries_upgrade (NewsStore *store, GError **error);
