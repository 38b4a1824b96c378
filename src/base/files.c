#include "base/files.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_FOLDERS 16

gboolean
news_write_all (int fd, const void *data, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize written = TEMP_FAILURE_RETRY (write (fd, (const char *) data + done, size - done));
      if (written < 0)
        return FALSE;
      done += written;
    }
  return TRUE;
}

gboolean
news_sync_path (const char *path, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  gboolean synced = (fd >= 0 && fsync (fd) == 0) || news_fail_errno (error, "Cannot sync %s", path);
  if (fd >= 0)
    close (fd);
  return synced;
}

gboolean
news_make_folder_durably (const char *path, GError **error)
{
  if (access (path, F_OK) == 0)
    return TRUE;
  g_autofree char *above = g_path_get_dirname (path);
  if (errno == ENOENT && !news_make_folder_durably (above, error))
    return FALSE;
  if (mkdir (path, 0700) != 0 && errno != EEXIST)
    return news_fail_errno (error, "Cannot make %s", path);
  /* One may be allowed to write in a folder and not to read it. */
  return access (above, R_OK) != 0 || news_sync_path (above, error);
}

gboolean
news_move_durably (const char *from, const char *to, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (to);
  return news_sync_path (from, error) && news_make_folder_durably (folder, error)
         && (rename (from, to) == 0 || news_fail_errno (error, "Cannot move %s to %s", from, to))
         && news_sync_path (folder, error);
}

static int
remove_entry (const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
              struct FTW *walk G_GNUC_UNUSED)
{
  return remove (path);
}

gboolean
news_remove_tree (const char *path, GError **error)
{
  return nftw (path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0
         || errno == ENOENT || news_fail_errno (error, "Cannot remove %s", path);
}

gboolean
news_file_is_unchanged (const struct stat *before, const struct stat *after)
{
  return before->st_size == after->st_size
         && memcmp (&before->st_mtim, &after->st_mtim, sizeof after->st_mtim) == 0;
}

gboolean
news_path_lies_in (const char *path, const char *folder)
{
  gsize length = g_str_equal (folder, "/") ? 0 : strlen (folder);
  return strncmp (path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}
