/* How a mount or server learns at once of another process's commit: a socket in the store (see
 * db/notify.h). Its thread also ends embargoes when their time comes. */
#pragma once

#include <glib.h>

typedef struct NewsWatch NewsWatch;

/* Runs on the watch's own thread after commits, one call for a burst. Whoever waits in
 * news_watch_sync() goes on when it returns. */
typedef void (*NewsWatchFunc) (gpointer data);

NewsWatch *news_watch_start (const char *store_dir, NewsWatchFunc func, gpointer data,
                             GError **error);
void news_watch_stop (NewsWatch *watch);
