/* The directories of names that a user can merge, rename or drop. A view that is narrowed shows
 * only some of a name's items, so it has none. */
#pragma once

#include "fs-layout/dir.h"

/* The tag that @dir (nullable) stands for, if it is such a name, or 0. */
gint64 news_dir_name_tag (const NewsDir *dir);

/* Whether it lists such names, as by-person/ does. */
gboolean news_dir_lists_top_names (const NewsDir *dir);
