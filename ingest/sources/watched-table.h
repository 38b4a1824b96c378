/* The files of watched folders that have been read. */
#pragma once

#include "base/json.h"
#include "db/store.h"

/* Returns: (transfer full): each file's stamp by its path in @folder. */
GHashTable *news_watched_stamps (NewsStore *store, const char *folder, GError **error);

/* A fault in these two sticks. @problem may be NULL. */
void news_watched_put (NewsStore *store, const char *folder, const char *path, const char *stamp,
                       const char *problem);
void news_watched_forget (NewsStore *store, const char *folder, const char *path);

/* Adds "files", "unread" and "last_file" to @summary, and the latest few problems to @problems. */
gboolean news_watched_describe (NewsStore *store, const char *folder, json_t *summary,
                                json_t *problems, GError **error);
