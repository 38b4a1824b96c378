#include "base/files.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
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
