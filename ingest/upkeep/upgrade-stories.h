#pragma once

#include "db/sweep.h"

/* A pass of the upgrade from format 1, which had no stories. */
gboolean news_upgrade_stories (NewsStore *store, NewsProgressFunc progress, GError **error);
