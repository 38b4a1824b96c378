/* The ordinary folders that the setting `watch` names, such as an FTP server's.
 *
 * A file is read once it has settled, and again only if it changes. Nothing in a folder is written
 * to. Folders are scanned, since inotify sees nothing of what other machines write on a share. */
#pragma once

#include "base/json.h"
#include "db/store.h"

typedef struct NewsFolderWatch NewsFolderWatch;

/* Both are borrowed until it is freed. Setting @cancelled (nullable) abandons unfiled files. */
NewsFolderWatch *news_folder_watch_new (NewsStore *store, const int *cancelled);

/* Waits for the files that are being read. */
void news_folder_watch_free (NewsFolderWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFolderWatch, news_folder_watch_free)

/* Starts reading what has settled. Returns the microseconds until the next scan is worth making. */
gint64 news_folder_watch_scan (NewsFolderWatch *watch);

/* A section of `status`. */
gboolean news_folder_watch_describe (NewsStore *store, json_t *status, json_t *problems,
                                     GError **error);
