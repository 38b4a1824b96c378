/* The handlers for everything outside the inbox and the rejected folder, as fuse_lowlevel.h
 * describes them. */
#pragma once

#include "fuse/daemon.h"

/* browse.c */
int news_views_on_lookup (fuse_req_t request, fuse_ino_t parent, const char *name);
int news_views_on_getattr (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);
int news_views_on_readlink (fuse_req_t request, fuse_ino_t ino);
int news_views_on_readdirplus (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                               struct fuse_file_info *file);
int news_views_on_getxattr (fuse_req_t request, fuse_ino_t ino, const char *name, size_t size);
int news_views_on_listxattr (fuse_req_t request, fuse_ino_t ino, size_t size);

/* content.c */
int news_views_on_open (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);
int news_views_on_read (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                        struct fuse_file_info *file);
int news_views_on_release (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);

/* edit.c */
int news_views_on_setxattr (fuse_req_t request, fuse_ino_t ino, const char *name, const char *value,
                            size_t size, int flags);
int news_views_on_removexattr (fuse_req_t request, fuse_ino_t ino, const char *name);
int news_views_on_rename (fuse_req_t request, fuse_ino_t parent, const char *name,
                          fuse_ino_t new_parent, const char *new_name, unsigned flags);
int news_views_on_link (fuse_req_t request, fuse_ino_t ino, fuse_ino_t parent, const char *name);
int news_views_on_symlink (fuse_req_t request, const char *target, fuse_ino_t parent,
                           const char *name);
int news_views_on_mkdir (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode);
int news_views_on_unlink (fuse_req_t request, fuse_ino_t parent, const char *name);
int news_views_on_create (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                          struct fuse_file_info *file);
int news_views_on_setattr (fuse_req_t request, fuse_ino_t ino, struct stat *attributes, int which,
                           struct fuse_file_info *file);
int news_views_on_write (fuse_req_t request, fuse_ino_t ino, const char *data, size_t size,
                         off_t offset, struct fuse_file_info *file);
int news_views_on_flush (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);

/* An open file. */
typedef struct
{
  GMutex lock;
  NewsBlob *blob;    /* the rest under lock; NULL while the page cache serves a reader */
  guint generation;  /* in which an item was last known to be visible */
  GByteArray *draft; /* for a writer */
  gboolean is_dirty;
} NewsOpenFile;

/* Answers OPEN for writing. */
int news_views_open_draft (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);

void news_open_file_free (NewsOpenFile *open_file);
