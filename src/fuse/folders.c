/* Names in the inbox and the rejected folder. */

#include "base/thread.h"
#include "fuse/folders-private.h"
#include "fuse/notifier.h"

#include <dirent.h>
#include <stdio.h>

#define FOLDER_ENTRY_SECONDS 1

static NewsFolderPlace
place_of (NewsFolders *folders, NewsName *name, const char *child)
{
  gboolean in_inbox = name != NULL && name->top == NEWS_NODE_INBOX;
  return (NewsFolderPlace){ folders, name, news_name_path (name, child),
                            in_inbox ? folders->inbox_fd : folders->rejected_fd,
                            in_inbox ? folders->inbox : NULL };
}

NewsFolderPlace
news_place_lock (fuse_req_t request, fuse_ino_t ino, const char *child)
{
  NewsFolders *folders = ((NewsMount *) fuse_req_userdata (request))->folders;
  g_mutex_lock (&folders->lock);
  return place_of (folders, news_name_find (folders->names, ino), child);
}

void
news_place_unlock (NewsFolderPlace *place)
{
  g_clear_pointer (&place->path, g_free);
  if (place->folders != NULL)
    g_mutex_unlock (&g_steal_pointer (&place->folders)->lock);
}

void
news_place_changed (const NewsFolderPlace *place)
{
  if (place->inbox != NULL && place->path != NULL && !g_str_equal (place->path, "."))
    news_inbox_changed (place->inbox, place->path);
}

int
news_place_enter (NewsFolderPlace *place, const char *child, int fd, gboolean is_new,
                  struct fuse_entry_param *entry)
{
  *entry = (struct fuse_entry_param){ 0 };
  int failure = news_place_stat (place, fd, &entry->attr);
  if (failure != 0)
    return failure;
  NewsNameTree *names = place->folders->names;
  NewsName *name = news_name_find_child (names, place->name, child);
  if (name != NULL && (is_new || name->real_ino != entry->attr.st_ino))
    news_name_remove (names, g_steal_pointer (&name));
  if (name == NULL)
    name = news_name_add (names, place->name, child, entry->attr.st_ino);
  name->references++;
  entry->ino = name->ino;
  entry->attr_timeout = news_folder_attribute_timeout (&entry->attr);
  entry->entry_timeout = S_ISDIR (entry->attr.st_mode) ? FOLDER_ENTRY_SECONDS : 0;
  return 0;
}

struct fuse_entry_param
news_folders_enter_top (NewsFolders *folders, NewsNodeKind top)
{
  g_mutex_lock (&folders->lock);
  g_auto (NewsFolderPlace) place = place_of (folders, news_name_top (folders->names, top), NULL);
  struct fuse_entry_param entry = { place.name->ino, .entry_timeout = NEWS_UNTIL_CHANGED };
  /* A read-only store that was never mounted has neither folder. */
  if (news_place_stat (&place, -1, &entry.attr) != 0)
    entry = (struct fuse_entry_param){ 0 };
  return entry;
}

void
news_folders_forget (NewsFolders *folders, fuse_ino_t ino, guint64 count)
{
  NEWS_LOCKED (folders);
  NewsName *name = news_name_find (folders->names, ino);
  if (name != NULL)
    name->references -= MIN (count, name->references);
  news_name_collect (folders->names, name);
}

/* Answers a request that looked up or made @name, unless that had a @failure. */
static int
reply_entry (fuse_req_t request, NewsFolderPlace *place, const char *name, gboolean is_new,
             int failure)
{
  struct fuse_entry_param entry;
  if (failure == 0)
    failure = news_place_enter (place, name, -1, is_new, &entry);
  if (failure == 0 && is_new)
    news_place_changed (place);
  news_place_unlock (place);
  return failure ?: fuse_reply_entry (request, &entry);
}

int
news_folders_on_lookup (fuse_req_t request, fuse_ino_t parent, const char *name)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, parent, name);
  return reply_entry (request, &place, name, FALSE, 0);
}

int
news_folders_on_mkdir (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, parent, name);
  int failure = news_errno_unless (
      mkdirat (place.top_fd, place.path ?: "", news_workable_mode (mode | S_IFDIR)) == 0);
  if (failure == 0)
    news_place_give_to_caller (&place, request);
  return reply_entry (request, &place, name, TRUE, failure);
}

int
news_folders_on_symlink (fuse_req_t request, const char *target, fuse_ino_t parent,
                         const char *name)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, parent, name);
  int failure = news_errno_unless (symlinkat (target, place.top_fd, place.path ?: "") == 0);
  return reply_entry (request, &place, name, TRUE, failure);
}

/* The inbox counts writers by name, so under a second one it would take half of the file. */
static gboolean
is_being_written (const NewsName *name)
{
  for (GSList *link = name->handles; link != NULL; link = link->next)
    if (news_writing_is_cut_short (&((NewsHandle *) link->data)->writing, TRUE))
      return TRUE;
  return FALSE;
}

int
news_folders_on_link (fuse_req_t request, fuse_ino_t ino, fuse_ino_t parent, const char *name)
{
  g_auto (NewsFolderPlace) to = news_place_lock (request, parent, name);
  NewsFolderPlace from = place_of (to.folders, news_name_find (to.folders->names, ino), NULL);
  int failure = from.path == NULL || to.path == NULL ? ENOENT
                : is_being_written (from.name)       ? EPERM
                                                     : 0;
  if (failure == 0)
    failure = news_errno_unless (linkat (from.top_fd, from.path, to.top_fd, to.path, 0) == 0);
  if (failure == 0)
    news_place_changed (&from);
  g_free (from.path);
  return reply_entry (request, &to, name, TRUE, failure);
}

int
news_folders_on_readlink (fuse_req_t request, fuse_ino_t ino)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  char target[PATH_MAX];
  ssize_t length = readlinkat (place.top_fd, place.path ?: "", target, sizeof target);
  if (length >= 0)
    return fuse_reply_buf (request, target, length);
  return errno;
}

static void
remove_name (NewsFolderPlace *place, const char *child)
{
  NewsName *name = news_name_find_child (place->folders->names, place->name, child);
  if (name != NULL)
    news_name_remove (place->folders->names, name);
}

/* The inbox counts writers by path, so those of a file about to lose its name are taken off. */
static void
count_writers (NewsFolderPlace *place, const char *child, gboolean are_counted)
{
  NewsName *name = news_name_find_child (place->folders->names, place->name, child);
  for (GSList *link = name != NULL ? name->handles : NULL; link != NULL; link = link->next)
    {
      NewsHandle *handle = link->data;
      if (place->inbox == NULL || !handle->is_writer || handle->is_counted == are_counted)
        continue;
      handle->is_counted = are_counted;
      if (are_counted)
        news_inbox_writer_opened (place->inbox, place->path);
      else
        news_inbox_writer_closed (place->inbox, place->path, FALSE);
    }
}

int
news_folders_on_unlink (fuse_req_t request, fuse_ino_t parent, const char *name)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, parent, name);
  const char *path = place.path ?: "";
  int failure =
      news_errno_unless (unlinkat (place.top_fd, path, 0) == 0
                         || (errno == EISDIR && unlinkat (place.top_fd, path, AT_REMOVEDIR) == 0));
  if (failure == 0)
    {
      count_writers (&place, name, FALSE);
      remove_name (&place, name);
      news_place_changed (&place);
    }
  return failure;
}

static int
move (NewsFolderPlace *from, const NewsName *moved, NewsFolderPlace *to, unsigned flags)
{
  if (from->inbox != NULL && to->inbox != NULL)
    return news_inbox_rename (from->inbox, from->path, to->path, flags);

  /* Between the two, mv copies a folder or an open file, so the inbox meets each file as it comes.
   */
  struct stat attributes;
  if (fstatat (from->top_fd, from->path, &attributes, AT_SYMLINK_NOFOLLOW) != 0)
    return errno;
  if (from->top_fd != to->top_fd && (S_ISDIR (attributes.st_mode) || moved->handles != NULL))
    return EXDEV;
  /* To the inbox that is a writing, which mends a half file of that name. */
  if (to->inbox != NULL)
    news_inbox_writer_opened (to->inbox, to->path);
  int failure =
      news_errno_unless (renameat2 (from->top_fd, from->path, to->top_fd, to->path, flags) == 0);
  if (to->inbox != NULL)
    news_inbox_writer_closed (to->inbox, to->path, FALSE);
  news_place_changed (from);
  return failure;
}

static int
rename_locked (NewsFolderPlace *from, const char *name, NewsFolderPlace *to, const char *new_name,
               unsigned flags)
{
  NewsNameTree *names = from->folders->names;
  NewsName *moved = from->path != NULL ? news_name_find_child (names, from->name, name) : NULL;
  if (moved == NULL || to->path == NULL)
    return ENOENT;
  if ((flags & ~RENAME_NOREPLACE) != 0)
    return EINVAL;
  count_writers (to, new_name, FALSE);
  int failure = move (from, moved, to, flags);
  if (failure != 0)
    {
      count_writers (to, new_name, TRUE);
      return failure;
    }
  remove_name (to, new_name);
  news_name_move (names, moved, to->name, new_name);
  return 0;
}

int
news_folders_on_rename (fuse_req_t request, fuse_ino_t parent, const char *name,
                        fuse_ino_t new_parent, const char *new_name, unsigned flags)
{
  g_auto (NewsFolderPlace) from = news_place_lock (request, parent, name);
  NewsFolderPlace to =
      place_of (from.folders, news_name_find (from.folders->names, new_parent), new_name);
  int failure = rename_locked (&from, name, &to, new_name, flags);
  g_free (to.path);
  return failure;
}

/* Offsets are the real folder's, which hold from one opening of it to the next. Entries come with
 * no inode, since the kernel may not keep them anyway. */
int
news_folders_on_readdirplus (fuse_req_t request, fuse_ino_t ino, size_t size, off_t offset,
                             struct fuse_file_info *file G_GNUC_UNUSED)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  int fd = openat (place.top_fd, place.path ?: "", O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  DIR *folder = fd >= 0 ? fdopendir (fd) : NULL;
  int failure = news_errno_unless (folder != NULL);
  news_place_unlock (&place);
  if (folder == NULL)
    return failure;

  seekdir (folder, offset);
  g_autofree char *buffer = g_malloc (size);
  gsize used = 0;
  for (const struct dirent *found; (found = readdir (folder)) != NULL;)
    {
      struct fuse_entry_param entry = { .attr = { .st_ino = news_shown_ino (found->d_ino),
                                                  .st_mode = DTTOIF (found->d_type) } };
      gsize needed = fuse_add_direntry_plus (request, buffer + used, size - used, found->d_name,
                                             &entry, found->d_off);
      if (needed > size - used)
        break;
      used += needed;
    }
  closedir (folder);
  return fuse_reply_buf (request, buffer, used);
}

/* A coarse clock may leave a folder's mtime as it was, so its listing is dropped as well. */
static void
follow_departure (NewsFolders *folders, NewsNodeKind top, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);
  g_autoptr (GArray) changed = g_array_new (FALSE, FALSE, sizeof (fuse_ino_t));
  g_mutex_lock (&folders->lock);
  NewsName *name = news_name_top (folders->names, top);
  for (char **step = steps; *step != NULL && name != NULL; step++)
    {
      g_array_append_val (changed, name->ino);
      name = news_name_find_child (folders->names, name, *step);
    }
  /* Another file may have taken the name already. */
  if (top == NEWS_NODE_INBOX && name != NULL
      && faccessat (folders->inbox_fd, path, F_OK, AT_SYMLINK_NOFOLLOW) != 0)
    news_name_remove (folders->names, name);
  g_mutex_unlock (&folders->lock);

  for (guint i = 0; i < changed->len; i++)
    news_notifier_drop_inode (folders->mount->notifier, g_array_index (changed, fuse_ino_t, i));
}

static void
on_left (const char *path, gpointer data)
{
  follow_departure (data, NEWS_NODE_INBOX, path);
  follow_departure (data, NEWS_NODE_REJECTED, path);
}

/* Takes @path. */
static gboolean
open_top (char *path, int *fd, GError **error)
{
  g_mkdir_with_parents (path, 0700);
  if (*fd < 0 && (*fd = open (path, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
    news_fail_errno (error, "Cannot open %s", path);
  g_free (path);
  return *fd >= 0;
}

static gboolean
open_tops (NewsFolders *folders, GError **error)
{
  const char *store_dir = folders->mount->store_dir;
  return open_top (news_inbox_dir (store_dir), &folders->inbox_fd, error)
         && open_top (news_rejected_dir (store_dir), &folders->rejected_fd, error);
}

gboolean
news_folders_start (NewsFolders *folders, GError **error)
{
  NEWS_LOCKED (folders);
  if (folders->inbox == NULL && open_tops (folders, error))
    folders->inbox = news_inbox_start (folders->mount->store_dir, on_left, folders, error);
  return folders->inbox != NULL;
}

NewsFolders *
news_folders_new (NewsMount *mount, GError **error)
{
  NewsFolders *folders = g_new0 (NewsFolders, 1);
  folders->mount = mount;
  folders->names = news_name_tree_new ();
  folders->inbox_fd = folders->rejected_fd = -1;
  if (news_mount_is_read_only (mount))
    open_tops (folders, NULL);
  else if (!news_folders_start (folders, error))
    g_clear_pointer (&folders, news_folders_free);
  return folders;
}

/* A writer that is still there was cut off by the unmounting, and has written only a part. */
static void
cut_off_writers (NewsName *name, gpointer data)
{
  NewsFolders *folders = data;
  g_autofree char *path = news_name_path (name, NULL);
  for (GSList *link = name->handles; link != NULL; link = link->next)
    {
      NewsHandle *handle = link->data;
      close (handle->fd);
      if (handle->is_counted && path != NULL)
        news_inbox_writer_closed (folders->inbox, path,
                                  news_writing_is_cut_short (&handle->writing, TRUE));
    }
}

void
news_folders_free (NewsFolders *folders)
{
  g_mutex_lock (&folders->lock);
  news_name_tree_each (folders->names, cut_off_writers, folders);
  g_mutex_unlock (&folders->lock);
  g_clear_pointer (&folders->inbox, news_inbox_stop);
  news_name_tree_free (folders->names);
  close (folders->inbox_fd);
  close (folders->rejected_fd);
  g_free (folders);
}
