/* Hands each request to the views or to the real folders, after the checks that hold for both. */

#include "fuse/folders.h"
#include "fuse/inodes.h"
#include "fuse/views.h"
#include "render/naming.h"

#include <sys/statvfs.h>

#define HANDLER(ino, operation)                                                                    \
  (news_ino_is_in_folder (ino) ? news_folders_on_##operation : news_views_on_##operation)

/* Answers with @number unless @is_accepted, which it returns. */
static gboolean
require (fuse_req_t request, gboolean is_accepted, int number)
{
  if (!is_accepted)
    fuse_reply_err (request, number);
  return is_accepted;
}

/* For the @result of a handler whose answer has content. */
static void
refuse_if_failed (fuse_req_t request, int result)
{
  require (request, result <= 0, result);
}

/* Any other answer has `ls -l` ask for the label and the ACL of every single file. */
static gboolean
require_user_attribute (fuse_req_t request, const char *name)
{
  return require (request, g_str_has_prefix (name, "user."), EOPNOTSUPP);
}

static gboolean
require_same_side (fuse_req_t request, fuse_ino_t one, fuse_ino_t other)
{
  return require (request, news_ino_is_in_folder (one) == news_ino_is_in_folder (other), EPERM);
}

/* The store may have just become writable, but nothing would count the inbox's writers yet. */
static gboolean
require_writable (fuse_req_t request)
{
  return require (request, !news_mount_is_read_only (fuse_req_userdata (request)), EROFS);
}

static void
on_init (void *data G_GNUC_UNUSED, struct fuse_conn_info *connection)
{
  connection->want |= connection->capable & FUSE_CAP_SPLICE_WRITE;
#ifdef FUSE_CAP_DIRECT_IO_ALLOW_MMAP
  connection->want |= connection->capable & FUSE_CAP_DIRECT_IO_ALLOW_MMAP;
#endif
  /* Splicing requests in costs a second system call for each, and nearly all are small. */
  connection->want &= ~(FUSE_CAP_SPLICE_READ | FUSE_CAP_READDIRPLUS_AUTO);
}

/* The kernel looks a name up before it makes it, so this is the one check of its length. */
static void
on_lookup (fuse_req_t request, fuse_ino_t parent, const char *name)
{
  if (require (request, strlen (name) <= NEWS_NAME_MAX, ENAMETOOLONG))
    refuse_if_failed (request, HANDLER (parent, lookup) (request, parent, name));
}

static void
on_forget_multi (fuse_req_t request, size_t count, struct fuse_forget_data *forgotten)
{
  NewsMount *mount = fuse_req_userdata (request);
  for (size_t i = 0; i < count; i++)
    if (news_ino_is_in_folder (forgotten[i].ino))
      news_folders_forget (mount->folders, forgotten[i].ino, forgotten[i].nlookup);
    else
      news_inodes_forget (mount->inodes, forgotten[i].ino, forgotten[i].nlookup);
  fuse_reply_none (request);
}

static void
on_forget (fuse_req_t request, fuse_ino_t ino, uint64_t count)
{
  on_forget_multi (request, 1, &(struct fuse_forget_data){ ino, count });
}

static void
on_getattr (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  refuse_if_failed (request, HANDLER (ino, getattr) (request, ino, file));
}

static void
on_setattr (fuse_req_t request, fuse_ino_t ino, struct stat *attributes, int which,
            struct fuse_file_info *file)
{
  refuse_if_failed (request, HANDLER (ino, setattr) (request, ino, attributes, which, file));
}

static void
on_readlink (fuse_req_t request, fuse_ino_t ino)
{
  refuse_if_failed (request, HANDLER (ino, readlink) (request, ino));
}

static void
on_mknod (fuse_req_t request, fuse_ino_t parent G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
          mode_t mode G_GNUC_UNUSED, dev_t device G_GNUC_UNUSED)
{
  fuse_reply_err (request, EPERM);
}

static void
on_mkdir (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
  refuse_if_failed (request, HANDLER (parent, mkdir) (request, parent, name, mode));
}

/* For rmdir too: the kernel has checked which of the two the name is. */
static void
on_unlink (fuse_req_t request, fuse_ino_t parent, const char *name)
{
  fuse_reply_err (request, HANDLER (parent, unlink) (request, parent, name));
}

static void
on_symlink (fuse_req_t request, const char *target, fuse_ino_t parent, const char *name)
{
  refuse_if_failed (request, HANDLER (parent, symlink) (request, target, parent, name));
}

static void
on_rename (fuse_req_t request, fuse_ino_t parent, const char *name, fuse_ino_t new_parent,
           const char *new_name, unsigned flags)
{
  if (require_same_side (request, parent, new_parent))
    fuse_reply_err (request,
                    HANDLER (parent, rename) (request, parent, name, new_parent, new_name, flags));
}

static void
on_link (fuse_req_t request, fuse_ino_t ino, fuse_ino_t parent, const char *name)
{
  if (require_same_side (request, ino, parent))
    refuse_if_failed (request, HANDLER (parent, link) (request, ino, parent, name));
}

static void
on_create (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
           struct fuse_file_info *file)
{
  if (require_writable (request))
    refuse_if_failed (request, HANDLER (parent, create) (request, parent, name, mode, file));
}

static void
on_open (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  if ((file->flags & O_ACCMODE) == O_RDONLY || require_writable (request))
    refuse_if_failed (request, HANDLER (ino, open) (request, ino, file));
}

static void
on_read (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset, struct fuse_file_info *file)
{
  refuse_if_failed (request, HANDLER (ino, read) (request, ino, size, offset, file));
}

static void
on_write (fuse_req_t request, fuse_ino_t ino, const char *data, size_t size, off_t offset,
          struct fuse_file_info *file)
{
  refuse_if_failed (request, HANDLER (ino, write) (request, ino, data, size, offset, file));
}

static void
on_fallocate (fuse_req_t request, fuse_ino_t ino, int mode, off_t offset, off_t length,
              struct fuse_file_info *file)
{
  if (require (request, news_ino_is_in_folder (ino), EOPNOTSUPP))
    fuse_reply_err (request, news_folders_on_fallocate (mode, offset, length, file));
}

static void
on_flush (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  fuse_reply_err (request, HANDLER (ino, flush) (request, ino, file));
}

static void
on_release (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  fuse_reply_err (request, HANDLER (ino, release) (request, ino, file));
}

/* A change in a view is durable by the time it is answered. ENOSYS would end fsync for the inbox.
 */
static void
on_fsync (fuse_req_t request, fuse_ino_t ino, int only_data, struct fuse_file_info *file)
{
  fuse_reply_err (request, news_ino_is_in_folder (ino)
                               ? news_folders_on_fsync (request, ino, only_data, file)
                               : 0);
}

/* After one ENOSYS the kernel opens directories on its own, and keeps their listings. */
static void
on_opendir (fuse_req_t request, fuse_ino_t ino G_GNUC_UNUSED,
            struct fuse_file_info *file G_GNUC_UNUSED)
{
  fuse_reply_err (request, ENOSYS);
}

static void
on_readdirplus (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                struct fuse_file_info *file)
{
  refuse_if_failed (request, HANDLER (ino, readdirplus) (request, ino, size, offset, file));
}

static void
on_statfs (fuse_req_t request, fuse_ino_t ino G_GNUC_UNUSED)
{
  const NewsMount *mount = fuse_req_userdata (request);
  struct statvfs disk;
  int failure = statvfs (mount->store_dir, &disk) == 0 ? 0 : errno;
  disk.f_namemax = NEWS_NAME_MAX;
  refuse_if_failed (request, failure ?: fuse_reply_statfs (request, &disk));
}

static void
on_getxattr (fuse_req_t request, fuse_ino_t ino, const char *name, size_t size)
{
  if (require_user_attribute (request, name))
    refuse_if_failed (request, HANDLER (ino, getxattr) (request, ino, name, size));
}

static void
on_listxattr (fuse_req_t request, fuse_ino_t ino, size_t size)
{
  refuse_if_failed (request, HANDLER (ino, listxattr) (request, ino, size));
}

static void
on_setxattr (fuse_req_t request, fuse_ino_t ino, const char *name, const char *value, size_t size,
             int flags)
{
  if (require_user_attribute (request, name))
    fuse_reply_err (request, HANDLER (ino, setxattr) (request, ino, name, value, size, flags));
}

static void
on_removexattr (fuse_req_t request, fuse_ino_t ino, const char *name)
{
  if (require_user_attribute (request, name))
    fuse_reply_err (request, HANDLER (ino, removexattr) (request, ino, name));
}

const struct fuse_lowlevel_ops news_operations = {
  .init = on_init,
  .lookup = on_lookup,
  .forget = on_forget,
  .forget_multi = on_forget_multi,
  .getattr = on_getattr,
  .setattr = on_setattr,
  .readlink = on_readlink,
  .mknod = on_mknod,
  .mkdir = on_mkdir,
  .unlink = on_unlink,
  .rmdir = on_unlink,
  .symlink = on_symlink,
  .rename = on_rename,
  .link = on_link,
  .create = on_create,
  .open = on_open,
  .read = on_read,
  .write = on_write,
  .fallocate = on_fallocate,
  .flush = on_flush,
  .release = on_release,
  .fsync = on_fsync,
  .fsyncdir = on_fsync,
  .opendir = on_opendir,
  .readdirplus = on_readdirplus,
  .statfs = on_statfs,
  .getxattr = on_getxattr,
  .listxattr = on_listxattr,
  .setxattr = on_setxattr,
  .removexattr = on_removexattr,
};
