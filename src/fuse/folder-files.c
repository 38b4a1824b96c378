/* Open files in the inbox and the rejected folder, and telling the inbox who is writing. */

#include "fuse/folders-private.h"

/* The rest are the kernel's affair, or come again with each write. */
#define PASSED_FLAGS (O_ACCMODE | O_TRUNC | O_EXCL)

/* Returns NULL with errno set. */
static NewsHandle *
open_handle (const NewsFolderPlace *place, struct fuse_file_info *file, int more_flags, mode_t mode)
{
  gboolean is_writer =
      (file->flags & O_ACCMODE) != O_RDONLY || (file->flags & O_TRUNC) != 0 || more_flags != 0;
  gboolean is_counted = is_writer && place->inbox != NULL && place->path != NULL;
  if (is_counted)
    news_inbox_writer_opened (place->inbox, place->path);
  int fd = openat (place->top_fd, place->path ?: "",
                   (file->flags & PASSED_FLAGS) | more_flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                   mode);
  if (fd < 0)
    {
      int failure = errno;
      if (is_counted)
        news_inbox_writer_closed (place->inbox, place->path, FALSE);
      errno = failure;
      return NULL;
    }
  NewsHandle *handle = g_new (NewsHandle, 1);
  *handle = (NewsHandle){ fd, is_writer, is_counted };
  file->fh = GPOINTER_TO_SIZE (handle);
  file->noflush = !is_writer;
  /* Spares a second copy in the page cache, and a GETXATTR before each write. */
  file->direct_io = (file->flags & O_ACCMODE) == O_WRONLY;
  return handle;
}

static void
close_handle (const NewsFolderPlace *place, NewsHandle *handle)
{
  close (handle->fd);
  if (handle->is_counted && place->path != NULL)
    news_inbox_writer_closed (place->inbox, place->path,
                              news_writing_is_cut_short (&handle->writing, FALSE));
  g_free (handle);
}

int
news_folders_on_create (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                        struct fuse_file_info *file)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, parent, name);
  NewsHandle *handle = open_handle (&place, file, O_CREAT, news_workable_mode (mode));
  if (handle == NULL)
    return errno;
  news_place_give_to_caller (&place, request);
  struct fuse_entry_param entry;
  int failure = news_place_enter (&place, name, handle->fd, TRUE, &entry);
  if (failure != 0)
    {
      close_handle (&place, handle);
      return failure;
    }
  NewsName *made = news_name_find (place.folders->names, entry.ino);
  made->handles = g_slist_prepend (made->handles, handle);
  news_place_unlock (&place);
  return fuse_reply_create (request, &entry, file);
}

int
news_folders_on_open (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  NewsHandle *handle = open_handle (&place, file, 0, 0);
  /* It may have left since its lookup. ESTALE has the kernel look again, and create it if asked. */
  if (handle == NULL)
    return errno == ENOENT ? ESTALE : errno;
  place.name->handles = g_slist_prepend (place.name->handles, handle);
  news_place_unlock (&place);
  return fuse_reply_open (request, file);
}

int
news_folders_on_release (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  place.name->handles = g_slist_remove (place.name->handles, handle);
  close_handle (&place, handle);
  news_name_collect (place.folders->names, place.name);
  return 0;
}

int
news_folders_on_read (fuse_req_t request, fuse_ino_t ino G_GNUC_UNUSED, size_t size, off_t offset,
                      struct fuse_file_info *file)
{
  return news_reply_from_fd (request, ((NewsHandle *) news_file_handle (file))->fd, size, offset);
}

/* The folders on the way are synced too, as a file is not safe while its name is not. @handle is
 * NULL for a folder. */
static int
sync_with_name (fuse_req_t request, fuse_ino_t ino, NewsHandle *handle)
{
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  g_autofree char *path = g_steal_pointer (&place.path);
  news_place_unlock (&place);

  int failure = news_errno_unless (handle == NULL || fsync (handle->fd) == 0);
  if (handle != NULL && path != NULL)
    news_text_replace (&path, g_path_get_dirname (path));
  while (failure == 0 && path != NULL)
    {
      int fd = openat (place.top_fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
      if (fd >= 0)
        {
          failure = news_errno_unless (fsync (fd) == 0);
          close (fd);
        }
      news_text_replace (&path, g_str_equal (path, ".") ? NULL : g_path_get_dirname (path));
    }
  if (failure == 0 && handle != NULL && handle->is_writer)
    news_writing_note_sync (&handle->writing);
  else if (failure == 0 && place.inbox != NULL)
    failure = news_inbox_sync (place.inbox);
  return failure;
}

/* Also for FSYNCDIR. */
int
news_folders_on_fsync (fuse_req_t request, fuse_ino_t ino, int only_data G_GNUC_UNUSED,
                       struct fuse_file_info *file)
{
  return sync_with_name (request, ino, news_file_handle (file));
}

/* A mapping's pages come with no flags, through any handle. With direct_io, no FSYNC follows a
 * write under O_SYNC. */
int
news_folders_on_write (fuse_req_t request, fuse_ino_t ino, const char *data, size_t size,
                       off_t offset, struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  if ((file->flags & O_APPEND) != 0)
    offset = lseek (handle->fd, 0, SEEK_END);
  ssize_t written = pwrite (handle->fd, data, size, offset);
  int failure = news_errno_unless (written >= 0);
  news_writing_note_write (&handle->writing, fuse_req_ctx (request)->pid, offset, size, written);
  if (failure == 0 && (file->flags & O_DSYNC) != 0)
    failure = sync_with_name (request, ino, handle);
  return failure ?: fuse_reply_write (request, written);
}

/* Without this the C library writes a byte into each block, and the file looks written to its end.
 */
int
news_folders_on_fallocate (int mode, off_t offset, off_t length, struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  off_t old_size = lseek (handle->fd, 0, SEEK_END);
  int failure = news_errno_unless (fallocate (handle->fd, mode, offset, length) == 0);
  off_t size = lseek (handle->fd, 0, SEEK_END);
  if (size != old_size)
    news_writing_note_resize (&handle->writing, old_size, size);
  return failure;
}

/* close() returns before RELEASE, and a crash between the two must find the file whole. */
static int
vouch (fuse_req_t request, fuse_ino_t ino, NewsHandle *handle)
{
  /* After a power cut the inbox goes by the size. */
  if (news_writing_is_presized (&handle->writing) && fdatasync (handle->fd) != 0)
    return errno;
  g_auto (NewsFolderPlace) place = news_place_lock (request, ino, NULL);
  if (!handle->is_counted || place.path == NULL)
    return 0;
  news_inbox_writer_flushed (place.inbox, place.path);
  news_place_unlock (&place);
  return news_writing_is_synced (&handle->writing) ? news_inbox_sync (place.inbox) : 0;
}

int
news_folders_on_flush (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  gboolean is_whole = handle->is_writer
                      && news_writing_note_close (&handle->writing, fuse_req_ctx (request)->pid)
                      && !news_writing_is_cut_short (&handle->writing, FALSE);
  return is_whole ? vouch (request, ino, handle) : 0;
}
