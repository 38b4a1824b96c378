/* A purge in format 1 left an attachment or association inside its container's original, and kept
 * no note of which that was. So the containers are read again. */
#pragma once

#include "db/sweep.h"

gboolean news_complete_old_purges (NewsStore *store, NewsProgressFunc progress, GError **error);
