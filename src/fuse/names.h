/* `mv` and `rmdir` on the directory of a person, organisation, place or source. */
#pragma once

#include "fs-layout/dir.h"

/* Renames the name of @dir, or merges it into the one that it is moved into or onto. */
gboolean news_name_dir_move (NewsStore *store, const NewsDir *dir, const NewsDir *to,
                             const char *new_name, GError **error);

/* Removes the entry @name of @above for the thread @caller. Only a name's directory can go, which
 * drops the name; anything else is NEWS_ERROR_DENIED. */
gboolean news_name_dir_remove (NewsStore *store, NewsDir *above, const char *name, int caller,
                               GError **error);
