/* What the three files behind folders.h share. Functions that return an int give 0 or an errno. */
#pragma once

#include "fuse/folder-names.h"
#include "fuse/folders.h"
#include "fuse/writing.h"
#include "ingest/inbox.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct NewsFolders
{
  NewsMount *mount;
  NewsInbox *inbox; /* NULL on a read-only mount */
  int inbox_fd;
  int rejected_fd;

  /* Held from working out a path until it has been used, so that no rename comes between, and no
   * folder on the way can have become a symbolic link. */
  GMutex lock;
  NewsNameTree *names;
};

/* An open file. */
typedef struct
{
  int fd;
  gboolean is_writer;
  gboolean is_counted; /* as a writer, by the inbox; under the lock */
  NewsWriting writing;
} NewsHandle;

/* A locked place in one of the folders: an inode, or a name in one. Hold it in a g_auto. */
typedef struct
{
  NewsFolders *folders;
  NewsName *name; /* of the inode; NULL if unknown */
  char *path;     /* relative to top_fd; NULL, and so ENOENT, if it is gone */
  int top_fd;
  NewsInbox *inbox; /* NULL in the rejected folder */
} NewsFolderPlace;

NewsFolderPlace news_place_lock (fuse_req_t request, fuse_ino_t ino, const char *child);
void news_place_unlock (NewsFolderPlace *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsFolderPlace, news_place_unlock)

/* What fstatat() says, as the mount shows it. @fd, unless it is -1, is used in place of the path.
 */
int news_place_stat (const NewsFolderPlace *place, int fd, struct stat *attributes);

/* Has the caller own what it has just made there, on a shared mount. */
void news_place_give_to_caller (const NewsFolderPlace *place, fuse_req_t request);

/* Counts a reference of the kernel's to @child, for which @place was locked. A file that @is_new
 * gets a new inode even where the disk has reused the number of one that left. */
int news_place_enter (NewsFolderPlace *place, const char *child, int fd, gboolean is_new,
                      struct fuse_entry_param *entry);

/* Tells the inbox, if the place is in it. */
void news_place_changed (const NewsFolderPlace *place);

/* The daemon must be able to read and remove whatever is dropped, and runs nothing of it. */
static inline mode_t
news_workable_mode (mode_t mode)
{
  return S_ISDIR (mode) ? (mode & 01777) | 0700 : (mode & 0777) | 0600;
}

static inline ino_t
news_shown_ino (ino_t real_ino)
{
  return NEWS_INO_FOLDER | (real_ino & (NEWS_INO_FOLDER - 1));
}

static inline double
news_folder_attribute_timeout (const struct stat *attributes)
{
  return S_ISDIR (attributes->st_mode) ? 0 : 1;
}

static inline int
news_errno_unless (gboolean succeeded)
{
  return succeeded ? 0 : errno;
}
