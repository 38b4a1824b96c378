/* What a dropped file's name says about it. Paths are relative, with "/" between their parts. */
#pragma once

#include "base/record.h"

/* What desktops leave behind, such as .DS_Store, and all that lies in __MACOSX/. */
gboolean news_name_is_litter (const char *path);

/* Whether it is hidden, or has a name that programs use while they are still writing. */
gboolean news_name_is_temporary (const char *path);

/* Returns: (transfer full): what files that belong together have in common. */
char *news_name_stem (const char *folder, const char *path, NewsRole role);

/* A browser saves "X.html" with its scripts, styles and pictures in "X_files/". Both return:
 * (transfer full) (nullable): "X", if @path is such a page, or such a file and no news itself. */
char *news_name_as_page (const char *path);
char *news_name_as_page_resource (const char *path, GBytes *bytes); /* NULL for a large file */

/* The same for a file under @folder. */
char *news_file_as_page_resource (const char *folder, const char *path);

/* Whether a page's source points into such a folder. */
gboolean news_page_has_resources (GBytes *source);

/* The same for the page that @folder holds under the name "X". */
gboolean news_page_on_disk_has_resources (const char *folder, const char *page);

/* Returns: (transfer full): @path in UTF-8, decoded if it was written in another encoding. */
char *news_name_to_text (const char *path);
