/* The items' inodes that the kernel has, each with the entries that lead to it. Past a fixed number
 * the oldest are taken back, so memory does not grow with the store. Not thread-safe. */
#pragma once

#include "fuse/daemon.h"

typedef struct NewsKnownItems NewsKnownItems;

NewsKnownItems *news_known_items_new (void);
void news_known_items_free (NewsKnownItems *known);

/* Counts one reference of the kernel's, given as @name in @parent. @name is NULL for an entry that
 * the kernel is not to keep. Returns whether it may keep it. */
gboolean news_known_items_enter (NewsKnownItems *known, NewsNotifier *notifier, fuse_ino_t ino,
                                 fuse_ino_t parent, const char *name);

void news_known_items_forget (NewsKnownItems *known, fuse_ino_t ino, guint64 count);

gboolean news_known_items_has (NewsKnownItems *known, fuse_ino_t ino);

/* Sets whether the file was opened since its last change, and returns what that was before. */
gboolean news_known_items_set_opened (NewsKnownItems *known, fuse_ino_t ino, gboolean is_opened);

/* Queues the dropping of its entries. Returns whether the kernel has the inode. */
gboolean news_known_items_take_back (NewsKnownItems *known, NewsNotifier *notifier, fuse_ino_t ino);
