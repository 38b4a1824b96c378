/* Tells the kernel to drop what it has cached. Thread-safe.
 *
 * Dropping an entry waits for the lock of its directory, which a request in progress may hold, so
 * those go through a thread that holds nothing. */
#pragma once

#include "fuse/daemon.h"

NewsNotifier *news_notifier_new (struct fuse_session *session);

/* Makes all later calls do nothing. Requests must still be served, unless the tree is unmounted. */
void news_notifier_stop (NewsNotifier *notifier);
void news_notifier_free (NewsNotifier *notifier);

/* At once: an inode's attributes; and also its content or listing. Not from a READ of that file. */
void news_notifier_drop_attributes (NewsNotifier *notifier, fuse_ino_t ino);
void news_notifier_drop_inode (NewsNotifier *notifier, fuse_ino_t ino);

/* Soon, and in order. */
void news_notifier_queue_entry (NewsNotifier *notifier, fuse_ino_t parent, const char *name);
void news_notifier_queue_inode (NewsNotifier *notifier, fuse_ino_t ino, gboolean with_content);

/* Waits, for a few seconds at most, until what was queued has been dropped. */
void news_notifier_flush (NewsNotifier *notifier);
