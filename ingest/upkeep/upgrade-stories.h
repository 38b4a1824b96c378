#pragma once

#include "db/store.h"

/* A slice of the upgrade from format 1, which had no stories: chains these items' events. */
gboolean news_upgrade_stories (NewsStore *store, gint64 first, gint64 end, gpointer data,
                               GError **error);
