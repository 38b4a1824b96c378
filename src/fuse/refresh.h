/* Follows the store's commits, and has the kernel drop what each outdates. */
#pragma once

#include "fuse/daemon.h"

NewsRefresher *news_refresher_new (NewsMount *mount, GError **error);

/* Catches up now, after a handler's own commit. Entries are only queued: flush the notifier to wait
 * for them, unless the request holds a directory's lock. */
void news_refresher_catch_up (NewsRefresher *refresher);

/* The next catching up opens it anew. */
void news_refresher_close_store (NewsRefresher *refresher);

/* Starts and stops following other processes. It is started from birth unless the mount stands by.
 */
gboolean news_refresher_start (NewsRefresher *refresher, GError **error);
void news_refresher_stop (NewsRefresher *refresher);
void news_refresher_free (NewsRefresher *refresher);
