/* Attributes in the inbox and the rejected folder.
 *
 * The real files belong to the daemon's user. On a shared mount each also has an owner to show,
 * kept in a hidden extended attribute, so that the kernel lets whoever dropped it finish with it.
 */

#include "fuse/folders-private.h"

#include <sys/xattr.h>

#define OWNER_ATTRIBUTE "user.newsfs.owner"
#define MAX_ATTRIBUTE_BYTES 65536

typedef struct
{
  guint32 uid;
  guint32 gid;
} Owner;

/* For the calls that take no folder to start from. */
static char *
whole_path (const NewsFolderPlace *place)
{
  return place->path != NULL ? g_strdup_printf ("/proc/self/fd/%d/%s", place->top_fd, place->path)
                             : g_strdup ("");
}

static void
set_owner (const NewsFolderPlace *place, Owner owner)
{
  if (!place->folders->mount->is_shared)
    return;
  g_autofree char *path = whole_path (place);
  lsetxattr (path, OWNER_ATTRIBUTE, &owner, sizeof owner, 0);
}

void
news_place_give_to_caller (const NewsFolderPlace *place, fuse_req_t request)
{
  const struct fuse_ctx *caller = fuse_req_ctx (request);
  if (caller->uid != place->folders->mount->uid)
    set_owner (place, (Owner){ caller->uid, caller->gid });
}

int
news_place_stat (const NewsFolderPlace *place, int fd, struct stat *attributes)
{
  if ((fd >= 0 ? fstat (fd, attributes)
               : fstatat (place->top_fd, place->path ?: "", attributes, AT_SYMLINK_NOFOLLOW))
      != 0)
    return errno;
  attributes->st_ino = news_shown_ino (attributes->st_ino);
  g_autofree char *path = place->folders->mount->is_shared ? whole_path (place) : NULL;
  Owner owner;
  if (path != NULL && lgetxattr (path, OWNER_ATTRIBUTE, &owner, sizeof owner) == sizeof owner)
    {
      attributes->st_uid = owner.uid;
      attributes->st_gid = owner.gid;
    }
  return 0;
}

/* A file that has lost its name can still be reached through a handle. */
static int
any_fd (const NewsFolderPlace *place)
{
  if (place->name == NULL || place->name->handles == NULL)
    return -1;
  return ((NewsHandle *) place->name->handles->data)->fd;
}

static int
reply_attributes (fuse_req_t request, NewsFolderPlace *place, int failure)
{
  struct stat attributes;
  if (failure == 0)
    failure = news_place_stat (place, any_fd (place), &attributes);
  news_place_unlock (place);
  return failure
             ?: fuse_reply_attr (request, &attributes, news_folder_attribute_timeout (&attributes));
}

int
news_folders_on_getattr (fuse_req_t request, fuse_ino_t ino,
                         struct fuse_file_info *file G_GNUC_UNUSED)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  return reply_attributes (request, &place, 0);
}

static int
set_size (const NewsFolderPlace *place, const struct fuse_file_info *file, off_t old_size,
          off_t size)
{
  if (file != NULL)
    {
      NewsHandle *handle = news_file_handle (file);
      if (ftruncate (handle->fd, size) != 0)
        return errno;
      news_writing_note_resize (&handle->writing, old_size, size);
      return 0;
    }
  int fd = openat (place->top_fd, place->path ?: "", O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
  int failure = news_errno_unless (fd >= 0 && ftruncate (fd, size) == 0);
  if (fd >= 0)
    close (fd);
  return failure;
}

static int
set_mode (const NewsFolderPlace *place, mode_t mode)
{
  int fd = any_fd (place);
  return news_errno_unless (
      (fd >= 0 ? fchmod (fd, news_workable_mode (mode))
               : fchmodat (place->top_fd, place->path, news_workable_mode (mode), 0))
      == 0);
}

static struct timespec
time_to_set (struct timespec given, gboolean is_set, gboolean is_now)
{
  return is_set && !is_now ? given
                           : (struct timespec){ .tv_nsec = is_now ? UTIME_NOW : UTIME_OMIT };
}

static int
set_times (const NewsFolderPlace *place, const struct stat *wanted, int which)
{
  struct timespec times[] = {
    time_to_set (wanted->st_atim, which & FUSE_SET_ATTR_ATIME, which & FUSE_SET_ATTR_ATIME_NOW),
    time_to_set (wanted->st_mtim, which & FUSE_SET_ATTR_MTIME, which & FUSE_SET_ATTR_MTIME_NOW),
  };
  int fd = any_fd (place);
  return news_errno_unless (
      (fd >= 0 ? futimens (fd, times)
               : utimensat (place->top_fd, place->path, times, AT_SYMLINK_NOFOLLOW))
      == 0);
}

int
news_folders_on_setattr (fuse_req_t request, fuse_ino_t ino, struct stat *attributes, int which,
                         struct fuse_file_info *file)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  struct stat now;
  int failure = news_place_stat (&place, any_fd (&place), &now);
  if (failure == 0 && (which & FUSE_SET_ATTR_SIZE) != 0)
    failure = set_size (&place, file, now.st_size, attributes->st_size);
  if (failure == 0 && (which & FUSE_SET_ATTR_MODE) != 0 && !S_ISLNK (now.st_mode))
    failure = set_mode (&place, (now.st_mode & S_IFMT) | (attributes->st_mode & ~S_IFMT));
  if (failure == 0 && (which & (FUSE_SET_ATTR_ATIME | FUSE_SET_ATTR_MTIME)) != 0)
    failure = set_times (&place, attributes, which);
  if (failure == 0 && (which & (FUSE_SET_ATTR_UID | FUSE_SET_ATTR_GID)) != 0)
    set_owner (&place,
               (Owner){ (which & FUSE_SET_ATTR_UID) != 0 ? attributes->st_uid : now.st_uid,
                        (which & FUSE_SET_ATTR_GID) != 0 ? attributes->st_gid : now.st_gid });
  if (failure == 0)
    news_place_changed (&place);
  return reply_attributes (request, &place, failure);
}

/* Browsers, curl and `cp -a` leave extended attributes on what they write. Those of newsfs itself
 * are hidden. */

static gboolean
is_hidden (const char *name)
{
  return g_str_has_prefix (name, "user.newsfs.") || !g_str_has_prefix (name, "user.");
}

int
news_folders_on_getxattr (fuse_req_t request, fuse_ino_t ino, const char *name, size_t size)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  g_autofree char *path = whole_path (&place);
  g_autofree char *value = g_malloc (MAX_ATTRIBUTE_BYTES);
  ssize_t length = lgetxattr (path, name, value, MAX_ATTRIBUTE_BYTES);
  if (is_hidden (name))
    return ENODATA;
  return length < 0 ? errno : news_reply_attribute (request, size, value, length);
}

int
news_folders_on_listxattr (fuse_req_t request, fuse_ino_t ino, size_t size)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  g_autofree char *path = whole_path (&place);
  g_autofree char *all = g_malloc (MAX_ATTRIBUTE_BYTES);
  ssize_t length = llistxattr (path, all, MAX_ATTRIBUTE_BYTES);
  g_autoptr (GString) shown = g_string_new (NULL);
  for (ssize_t at = 0; at < length; at += (ssize_t) strlen (all + at) + 1)
    if (!is_hidden (all + at))
      g_string_append_c (g_string_append (shown, all + at), '\0');
  return news_reply_attribute (request, size, shown->str, shown->len);
}

int
news_folders_on_setxattr (fuse_req_t request, fuse_ino_t ino, const char *name, const char *value,
                          size_t size, int flags)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  g_autofree char *path = whole_path (&place);
  return is_hidden (name) ? EPERM
                          : news_errno_unless (lsetxattr (path, name, value, size, flags) == 0);
}

int
news_folders_on_removexattr (fuse_req_t request, fuse_ino_t ino, const char *name)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  g_autofree char *path = whole_path (&place);
  return is_hidden (name) ? EPERM : news_errno_unless (lremovexattr (path, name) == 0);
}
