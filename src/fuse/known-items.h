/* The items' inodes that the kernel has, each with the entries that lead to it. Past a fixed number
 * the oldest are taken back, so memory does not grow with the store. Not thread-safe. */
#pragma once

#include "fuse/daemon.h"

typedef struct NewsKnownItems NewsKnownItems;

NewsKnownItems *news_known_items_new (void);
void news_known_items_free (NewsKnownItems *known);

/* Counts one reference of the kernel's, given as @name in @parent for @node. @name is NULL for an
 * entry that the kernel is not to keep. Returns whether it may keep it. */
gboolean news_known_items_enter (NewsKnownItems *known, NewsNotifier *notifier, fuse_ino_t ino,
                                 fuse_ino_t parent, const char *name, const NewsNode *node);

void news_known_items_forget (NewsKnownItems *known, fuse_ino_t ino, guint64 count);

/* Appends the inodes that the kernel has of a file, one for each edition, to @inodes. */
void news_known_items_list (NewsKnownItems *known, guint64 file, GArray *inodes);

/* Gives @node the size and time of the inode's own edition. */
void news_known_items_recall (NewsKnownItems *known, fuse_ino_t ino, NewsNode *node);

/* Sets whether the file was opened since its last change, and returns what that was before. */
gboolean news_known_items_set_opened (NewsKnownItems *known, fuse_ino_t ino, gboolean is_opened);

/* Queues the dropping of a file's entries. */
void news_known_items_take_back (NewsKnownItems *known, NewsNotifier *notifier, guint64 file);
