/* The ordinary folders that the setting `watch` names, such as an FTP server's.
 *
 * A file is read once it has settled, and again only if it changes. Nothing in a folder is written
 * to. Folders are scanned, since inotify sees nothing of what other machines write on a share. */
#pragma once

#include "base/json.h"
#include "base/thread.h"
#include "db/store.h"

/* The service that scans them. With no @stop it scans once, and returns when all is filed. */
gboolean news_folders_watch (NewsStore *store, NewsStop *stop, GError **error);

/* A section of `status`. */
gboolean news_folder_watch_describe (NewsStore *store, json_t *status, json_t *problems,
                                     GError **error);
