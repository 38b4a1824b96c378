/* inbox/ and rejected/: real folders in the store, passed through.
 *
 * Files leave them without the kernel's knowledge, so it keeps no entry for a file, and asks for a
 * folder's mtime before each listing. Writes go straight to the real file: what close() returned
 * for survives this process. */
#pragma once

#include "fuse/daemon.h"

/* Starts the inbox too, unless the mount is read-only. */
NewsFolders *news_folders_new (NewsMount *mount, GError **error);
void news_folders_free (NewsFolders *folders);

/* Starts the inbox of a mount that has stood by, unless that is done. */
gboolean news_folders_start (NewsFolders *folders, GError **error);

struct fuse_entry_param news_folders_enter_top (NewsFolders *folders, NewsNodeKind top);
void news_folders_forget (NewsFolders *folders, fuse_ino_t ino, guint64 count);

/* The handlers, as fuse_lowlevel.h describes them. In folders.c: */
int news_folders_on_lookup (fuse_req_t request, fuse_ino_t parent, const char *name);
int news_folders_on_readdirplus (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                                 struct fuse_file_info *file);
int news_folders_on_readlink (fuse_req_t request, fuse_ino_t ino);
int news_folders_on_mkdir (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode);
int news_folders_on_symlink (fuse_req_t request, const char *target, fuse_ino_t parent,
                             const char *name);
int news_folders_on_link (fuse_req_t request, fuse_ino_t ino, fuse_ino_t parent, const char *name);
int news_folders_on_unlink (fuse_req_t request, fuse_ino_t parent, const char *name);
int news_folders_on_rename (fuse_req_t request, fuse_ino_t parent, const char *name,
                            fuse_ino_t new_parent, const char *new_name, unsigned flags);

/* folder-attributes.c */
int news_folders_on_getattr (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);
int news_folders_on_setattr (fuse_req_t request, fuse_ino_t ino, struct stat *attributes, int which,
                             struct fuse_file_info *file);
int news_folders_on_getxattr (fuse_req_t request, fuse_ino_t ino, const char *name, size_t size);
int news_folders_on_listxattr (fuse_req_t request, fuse_ino_t ino, size_t size);
int news_folders_on_setxattr (fuse_req_t request, fuse_ino_t ino, const char *name,
                              const char *value, size_t size, int flags);
int news_folders_on_removexattr (fuse_req_t request, fuse_ino_t ino, const char *name);

/* folder-files.c */
int news_folders_on_create (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                            struct fuse_file_info *file);
int news_folders_on_open (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);
int news_folders_on_read (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                          struct fuse_file_info *file);
int news_folders_on_write (fuse_req_t request, fuse_ino_t ino, const char *data, size_t size,
                           off_t offset, struct fuse_file_info *file);
int news_folders_on_fallocate (int mode, off_t offset, off_t length, struct fuse_file_info *file);
int news_folders_on_flush (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);
int news_folders_on_fsync (fuse_req_t request, fuse_ino_t ino, int only_data,
                           struct fuse_file_info *file);
int news_folders_on_release (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file);
