/* How a mount or server learns at once of another process's commit: a socket in the store. */
#pragma once

#include <glib.h>

typedef struct NewsWatch NewsWatch;

/* Runs on the watch's own thread after commits, one call for a burst. Whoever waits in
 * news_watch_sync() goes on when it returns. */
typedef void (*NewsWatchFunc) (gpointer data);

NewsWatch *news_watch_start (const char *store_dir, NewsWatchFunc func, gpointer data,
                             GError **error);
void news_watch_stop (NewsWatch *watch);

/* Wakes every watcher of the store. Every commit does this. */
void news_watch_notify (const char *store_dir);

/* Also waits, for a few seconds at most, until each has caught up. A command that wrote does this
 * before it exits. */
void news_watch_sync (const char *store_dir);
