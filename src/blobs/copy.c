#include "blobs/copy.h"

#include "base/files.h"
#include "base/helper.h"

#include <fcntl.h>
#include <unistd.h>

#define BLOCK_SIZE (1 << 20)

static gboolean
copy_blob (NewsBlob *blob, int fd, const char *path, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_SIZE);
  gssize length;
  for (guint64 offset = 0; (length = news_blob_read (blob, block, BLOCK_SIZE, offset, error)) > 0;
       offset += length)
    if (!news_write_all (fd, block, length))
      return news_fail_errno (error, "Cannot write %s", path);
  return length == 0;
}

/* The helper needs a file to seek in. */
static int
open_as_file (NewsBlob *blob, const char *path, GError **error)
{
  gboolean is_file = news_blob_fd (blob) >= 0;
  int fd = is_file ? fcntl (news_blob_fd (blob), F_DUPFD_CLOEXEC, 0)
                   : open (path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  unlink (path);
  if (fd < 0)
    news_fail_errno (error, "Cannot write %s", path);
  else if (!is_file && !copy_blob (blob, fd, path, error))
    close (g_steal_fd (&fd));
  return fd;
}

static void
use_as_input (gpointer fd)
{
  dup2 (GPOINTER_TO_INT (fd), STDIN_FILENO);
}

static gboolean
run_helper (int input, const char *path, GError **error)
{
  g_autofree char *helper = news_helper_path ("newsfs-mp4");
  g_autofree char *complaint = NULL;
  int status;
  return g_spawn_sync (NULL, (char *[]){ helper, (char *) path, NULL }, NULL,
                       G_SPAWN_STDOUT_TO_DEV_NULL, use_as_input, GINT_TO_POINTER (input), NULL,
                       &complaint, &status, error)
         && (status == 0
             || news_fail (error, NEWS_ERROR_FAILED, "The clip cannot be repackaged. %s",
                           g_strstrip (complaint)));
}

gboolean
news_blob_save (NewsBlob *blob, const char *path, GError **error)
{
  int fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (fd < 0)
    return news_fail_errno (error, "Cannot write %s", path);
  gboolean is_copied = copy_blob (blob, fd, path, error);
  return close (fd) == 0 ? is_copied
                         : is_copied && news_fail_errno (error, "Cannot write %s", path);
}

gboolean
news_blob_save_as_mp4 (NewsBlob *blob, const char *path, GError **error)
{
  int input = open_as_file (blob, path, error);
  if (input < 0)
    return FALSE;
  gboolean succeeded = run_helper (input, path, error);
  close (input);
  return succeeded;
}
