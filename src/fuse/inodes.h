/* What the kernel knows of the views, kept so that a commit can take back exactly what it outdates.
 * Thread-safe.
 *
 * A path's inode is only its parent and name; what it stands for is looked up again, through a
 * small cache. An item's inode lists the directories that gave it out. Each outdating starts a new
 * generation, and a visit that began in an older one may have read an older store, so what it hands
 * out is not to be kept. */
#pragma once

#include "catalogue/browse.h"
#include "fuse/daemon.h"

/* @changed: the Unix time of the store's last change. */
NewsInodes *news_inodes_new (gint64 changed);
void news_inodes_free (NewsInodes *inodes);

guint news_inodes_generation (NewsInodes *inodes);

/* What an inode stands for now. Errors go to the visit. */
gboolean news_inodes_resolve (NewsVisit *visit, fuse_ino_t ino, NewsNode *node);

/* The same for a name in the directory @dir, whose inode is @parent. */
gboolean news_inodes_lookup (NewsVisit *visit, fuse_ino_t parent, NewsDir *dir, const char *name,
                             NewsNode *node);

/* Describes @node, found as @name in @dir, and counts one reference of the kernel's to it. A node
 * of kind NEWS_NODE_NONE is a draft: a file being written, which no lookup finds. */
struct fuse_entry_param news_inodes_enter (NewsVisit *visit, fuse_ino_t parent, const NewsDir *dir,
                                           const char *name, const NewsNode *node);

/* Describes an inode that the kernel has. */
struct fuse_entry_param news_inodes_describe (NewsVisit *visit, fuse_ino_t ino,
                                              const NewsNode *node);

/* Describes a directory that no commit has touched since it was listed, without the store. The
 * kernel asks once after every listing, for the sake of the atime. */
gboolean news_inodes_describe_unchanged (NewsMount *mount, fuse_ino_t ino,
                                         struct fuse_entry_param *entry);

void news_inodes_forget (NewsInodes *inodes, fuse_ino_t ino, guint64 count);

/* A directory was renamed. The kernel keeps the old inode under the new name until that entry has
 * been taken back, so the old one must lead to the new place. */
void news_inodes_note_moved (NewsInodes *inodes, fuse_ino_t parent, const char *name,
                             fuse_ino_t new_parent, const char *new_name);

/* The inode of a path's directory, and its name there (transfer full, if asked for). */
fuse_ino_t news_inodes_parent (NewsInodes *inodes, fuse_ino_t ino, char **name);

gboolean news_inodes_is_draft (NewsInodes *inodes, fuse_ino_t ino);

/* Call after reading a part of a directory's listing, before replying. @end is the offset after its
 * last entry, if that was reached, or else 0. */
void news_inodes_note_listed (NewsVisit *visit, fuse_ino_t ino, const NewsDir *dir, off_t end);

/* The kernel learns that a listing is over only by asking for more. Returns, once, whether that is
 * what it asks. */
gboolean news_inodes_take_end (NewsInodes *inodes, fuse_ino_t ino, off_t offset);

/* Notes that an item's file is being opened. Returns whether it has been since its last change, so
 * that it is known to be visible; news_inodes_note_unopened() takes the note back. */
gboolean news_inodes_note_opened (NewsInodes *inodes, fuse_ino_t ino);
void news_inodes_note_unopened (NewsInodes *inodes, fuse_ino_t ino);

/* The content of a few hundred short files is kept, for readers whose pages the kernel evicts.
 * Returns: (transfer full) (nullable) */
NewsBlob *news_inodes_recent_content (NewsInodes *inodes, fuse_ino_t ino);
void news_inodes_keep_content (NewsInodes *inodes, fuse_ino_t ino, GBytes *bytes);

/* Starts a new generation and has the kernel drop what @touched outdates, and the link counts of
 * the items in @relinked. Items that are not @visible lose their content too. Entries are only
 * queued. @reshaped: every listing is outdated. Returns: (transfer full): the directories
 * (fuse_ino_t) that may no longer exist. */
GArray *news_inodes_outdate (NewsMount *mount, const NewsTouched *touched, const NewsSet *visible,
                             const NewsSet *relinked, gboolean reshaped);
