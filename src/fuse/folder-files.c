/* Open files in the inbox and the rejected folder, and telling the inbox who is writing. */

#include "fuse/folders-private.h"

#include <stdio.h>

/* In the ninth field of /proc/PID/stat: the process is ending because of a signal. */
#define PF_SIGNALED 0x400

/* The kernel has dealt with the rest, and O_DIRECT would ask for aligned buffers. */
#define PASSED_FLAGS (O_ACCMODE | O_APPEND | O_TRUNC | O_EXCL)

/* Returns NULL with errno set. */
static NewsHandle *
open_handle (const NewsPlace *place, struct fuse_file_info *file, int more_flags, mode_t mode)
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
close_handle (const NewsPlace *place, NewsHandle *handle)
{
  close (handle->fd);
  if (handle->is_counted && place->path != NULL)
    news_inbox_writer_closed (place->inbox, place->path, g_atomic_int_get (&handle->is_cut_short));
  g_free (handle);
}

void
news_folders_on_create (fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                        struct fuse_file_info *file)
{
  g_auto (NewsPlace) place = news_place_lock (request, parent, name);
  NewsHandle *handle = open_handle (&place, file, O_CREAT, news_workable_mode (mode));
  if (handle == NULL)
    {
      fuse_reply_err (request, errno);
      return;
    }
  news_place_give_to_caller (&place, request);
  struct fuse_entry_param entry;
  int failure = news_place_enter (&place, name, handle->fd, TRUE, &entry);
  if (failure != 0)
    {
      close_handle (&place, handle);
      fuse_reply_err (request, failure);
      return;
    }
  NewsName *made = news_name_find (place.folders->names, entry.ino);
  made->handles = g_slist_prepend (made->handles, handle);
  news_place_unlock (&place);
  fuse_reply_create (request, &entry, file);
}

void
news_folders_on_open (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  g_auto (NewsPlace) place = news_place_lock (request, ino, NULL);
  NewsHandle *handle = open_handle (&place, file, 0, 0);
  if (handle == NULL)
    {
      /* It has left since its lookup. ESTALE has the kernel look again, and create it if asked. */
      fuse_reply_err (request, errno == ENOENT ? ESTALE : errno);
      return;
    }
  place.name->handles = g_slist_prepend (place.name->handles, handle);
  news_place_unlock (&place);
  fuse_reply_open (request, file);
}

void
news_folders_on_release (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  g_auto (NewsPlace) place = news_place_lock (request, ino, NULL);
  place.name->handles = g_slist_remove (place.name->handles, handle);
  close_handle (&place, handle);
  news_name_collect (place.folders->names, place.name);
  news_place_unlock (&place);
  fuse_reply_err (request, 0);
}

void
news_folders_on_read (fuse_req_t request, fuse_ino_t ino G_GNUC_UNUSED, size_t size, off_t offset,
                      struct fuse_file_info *file)
{
  news_reply_from_fd (request, ((NewsHandle *) news_file_handle (file))->fd, size, offset);
}

void
news_folders_on_write (fuse_req_t request, fuse_ino_t ino G_GNUC_UNUSED, const char *data,
                       size_t size, off_t offset, struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  ssize_t written = pwrite (handle->fd, data, size, offset);
  /* A writer that meets a full disk gives up and closes, leaving a part. */
  g_atomic_int_set (&handle->is_cut_short, written != (ssize_t) size);
  g_atomic_int_set (&handle->is_unflushed, TRUE);
  g_atomic_int_set (&handle->is_synced, FALSE);
  g_atomic_int_set (&handle->last_writer, fuse_req_ctx (request)->pid);
  if (written >= 0)
    fuse_reply_write (request, written);
  else
    fuse_reply_err (request, errno);
}

static gboolean
is_being_killed (pid_t pid)
{
  char text[512];
  g_snprintf (text, sizeof text, "/proc/%d/stat", pid);
  int fd = open (text, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return FALSE;
  ssize_t length = read (fd, text, sizeof text - 1);
  close (fd);
  text[MAX (length, 0)] = '\0';
  /* The second field is the program's name, which may hold anything. */
  const char *field = strrchr (text, ')');
  for (int number = 2; number < 9 && field != NULL; number++)
    field = strchr (field + 1, ' ');
  return field != NULL && (g_ascii_strtoull (field, NULL, 10) & PF_SIGNALED) != 0;
}

/* A child that merely inherited the descriptor closes it too, while the writer goes on. */
static gboolean
is_bystander (NewsHandle *handle, pid_t closer)
{
  pid_t writer = g_atomic_int_get (&handle->last_writer);
  char path[64];
  g_snprintf (path, sizeof path, "/proc/%d", writer);
  if (writer == 0 || closer == 0 || writer == closer || access (path, F_OK) != 0)
    return FALSE;
  g_snprintf (path, sizeof path, "/proc/%d/task/%d", closer, writer);
  return access (path, F_OK) != 0;
}

/* A killed writer's files are closed like any others. Only now, while it waits for this answer, can
 * the two be told apart. */
void
news_folders_on_flush (fuse_req_t request, fuse_ino_t ino, struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  if (is_bystander (handle, fuse_req_ctx (request)->pid))
    {
      fuse_reply_err (request, 0);
      return;
    }
  if (handle->is_writer && is_being_killed (fuse_req_ctx (request)->pid))
    g_atomic_int_set (&handle->is_cut_short, TRUE);
  g_atomic_int_set (&handle->is_unflushed, FALSE);

  /* close() returns before RELEASE, and a crash between the two must find the file whole. */
  g_auto (NewsPlace) place = news_place_lock (request, ino, NULL);
  if (handle->is_counted && place.path != NULL && !g_atomic_int_get (&handle->is_cut_short))
    news_inbox_writer_flushed (place.inbox, place.path);
  gboolean must_last = handle->is_counted && g_atomic_int_get (&handle->is_synced);
  news_place_unlock (&place);
  fuse_reply_err (request, must_last && place.inbox != NULL ? news_inbox_sync (place.inbox) : 0);
}

/* Also for FSYNCDIR, which has no handle. The folders on the way are synced too, as a file is not
 * safe while its name is not. */
void
news_folders_on_fsync (fuse_req_t request, fuse_ino_t ino, int only_data G_GNUC_UNUSED,
                       struct fuse_file_info *file)
{
  NewsHandle *handle = news_file_handle (file);
  g_auto (NewsPlace) place = news_place_lock (request, ino, NULL);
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
  if (handle != NULL && handle->is_writer)
    g_atomic_int_set (&handle->is_synced, failure == 0);
  else if (failure == 0 && place.inbox != NULL)
    failure = news_inbox_sync (place.inbox);
  fuse_reply_err (request, failure);
}
