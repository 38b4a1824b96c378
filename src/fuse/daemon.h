/* What the parts of a mount share. Inside src/fuse only.
 *
 * There are three kinds of inode, told apart by number, and all below 2^53 so that programs that
 * keep them in a double can still tell files apart:
 *
 *   an item's file     made from the item's number: one inode under every view
 *   any other path     a hash of the path: a directory cannot have two parents
 *   inbox, rejected    counted as they are met; stat shows the real file's number
 *
 * The kernel knows an item's file by a longer number than stat shows, which includes its edition.
 * So changed content is another file to the kernel, as if it had been renamed over the old one.
 *
 * The kernel keeps entries, attributes, listings and content until refresh.c says otherwise.
 *
 * A handler returns an errno, which operations.c answers with. If its answer has content, it sends
 * that itself and returns what fuse_reply_*() gave, which is never positive; else success is 0. */
#pragma once

#define FUSE_USE_VERSION 312

#include "fs-layout/views.h"
#include "fuse/mount.h"

#include <errno.h>
#include <fuse_lowlevel.h>

#define NEWS_INO_FOLDER (G_GUINT64_CONSTANT (1) << 51)
#define NEWS_INO_PATH (G_GUINT64_CONSTANT (1) << 52)
#define NEWS_INO_ITEM (G_GUINT64_CONSTANT (1) << 63)
#define NEWS_INO_EDITION_SHIFT 33

/* Unlisted attributes of the top directory, by which `unmount` knows whom to wait for. */
#define NEWS_PID_ATTRIBUTE "user.newsfs.pid"
#define NEWS_PID_NAMESPACE_ATTRIBUTE "user.newsfs.pid-namespace"

static inline char *
news_pid_namespace (void)
{
  return g_file_read_link ("/proc/self/ns/pid", NULL);
}

typedef struct NewsInodes NewsInodes;
typedef struct NewsFolders NewsFolders;
typedef struct NewsNotifier NewsNotifier;
typedef struct NewsRefresher NewsRefresher;

struct NewsMount
{
  char *store_dir;
  gboolean is_read_only; /* as asked */
  gint is_standing_by;   /* atomic: the store has not been writable yet */
  gboolean is_shared;    /* with other users, so the kernel checks permissions */
  uid_t uid;
  gid_t gid;
  struct fuse_session *session;

  GMutex lock;
  GQueue idle_stores; /* under lock; the last one used first, as its cache is warm */
  guint visits;       /* under lock */

  NewsInodes *inodes;
  NewsFolders *folders;
  NewsNotifier *notifier;
  NewsRefresher *refresher;
  pid_t guard;
};

extern const struct fuse_lowlevel_ops news_operations;

static inline gboolean
news_ino_is_item (fuse_ino_t ino)
{
  return ino >= NEWS_INO_ITEM;
}

static inline gboolean
news_ino_is_in_folder (fuse_ino_t ino)
{
  return ino >= NEWS_INO_FOLDER && ino < NEWS_INO_PATH;
}

/* The number that stat shows. */
static inline guint64
news_item_file (gint64 item, NewsQuality quality)
{
  return item * NEWS_N_QUALITIES + quality;
}

static inline fuse_ino_t
news_file_ino (guint64 file, guint32 edition)
{
  return NEWS_INO_ITEM | (guint64) edition << NEWS_INO_EDITION_SHIFT | file;
}

static inline guint64
news_ino_file (fuse_ino_t ino)
{
  return ino % (G_GUINT64_CONSTANT (1) << NEWS_INO_EDITION_SHIFT);
}

static inline gint64
news_ino_item (fuse_ino_t ino)
{
  return (gint64) (news_ino_file (ino) / NEWS_N_QUALITIES);
}

static inline NewsQuality
news_ino_quality (fuse_ino_t ino)
{
  return ino % NEWS_N_QUALITIES;
}

/* What a handler put in an open file's `fh`. */
static inline gpointer
news_file_handle (const struct fuse_file_info *file)
{
  return GSIZE_TO_POINTER (file->fh); /* NOLINT(performance-no-int-to-ptr) */
}

/* One handler's use of the store. Hold it in a g_auto. */
typedef struct
{
  NewsMount *mount;
  NewsStore *store; /* NULL, with @error set, if none could be opened */
  guint generation; /* of the inodes, from before the store was first read */
  gboolean is_reading;
  gboolean is_stopgap; /* its handle was opened during a spell in which it could not write */
  GError *error;
} NewsVisit;

/* Takes a store handle and, for the second, one snapshot of the store. */
NewsVisit news_visit_begin (NewsMount *mount);
NewsVisit news_visit_begin_reading (NewsMount *mount);

/* Takes a new snapshot, after a change. */
void news_visit_read_again (NewsVisit *visit);

void news_visit_end (NewsVisit *visit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsVisit, news_visit_end)

/* The errno for the visit's error, or 0. Faults of the store are also logged. */
int news_visit_errno (const NewsVisit *visit);

/* Answers GETXATTR or LISTXATTR, which ask only for the length when @room is 0. */
int news_reply_attribute (fuse_req_t request, size_t room, const char *value, gsize length);

/* Answers READ from a descriptor, with no copy through this process where the kernel allows. */
int news_reply_from_fd (fuse_req_t request, int fd, size_t size, off_t offset);
