#include "blobs/copy.h"

#include "base/files.h"
#include "base/helper.h"

#include <fcntl.h>
#include <nettle/sha2.h>
#include <unistd.h>

#define CHUNK_SIZE (256 * 1024)

static gboolean
copy_chunks (NewsBlob *blob, int fd, const char *path, guint8 *hash, GError **error)
{
  gsize room = MIN (news_blob_size (blob), CHUNK_SIZE);
  g_autofree guint8 *chunk = g_malloc (room);
  struct sha256_ctx digest;
  sha256_init (&digest);
  gssize got;
  for (guint64 offset = 0; (got = news_blob_read (blob, chunk, room, offset, error)) > 0;
       offset += got)
    {
      if (hash != NULL)
        sha256_update (&digest, got, chunk);
      if (fd >= 0 && !news_write_all (fd, chunk, got))
        return news_fail_errno (error, "Cannot write %s", path);
    }
  if (hash != NULL)
    sha256_digest (&digest, NEWS_HASH_SIZE, hash);
  return got == 0;
}

gboolean
news_blob_copy (NewsBlob *blob, const char *path, int mode, guint8 *hash, GError **error)
{
  if (path == NULL)
    return copy_chunks (blob, -1, NULL, hash, error);
  int fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  if (fd < 0)
    return news_fail_errno (error, "Cannot write %s", path);
  gboolean is_copied = copy_chunks (blob, fd, path, hash, error);
  if (close (fd) != 0 && is_copied)
    is_copied = news_fail_errno (error, "Cannot write %s", path);
  if (!is_copied)
    unlink (path);
  return is_copied;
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
  else if (!is_file && !copy_chunks (blob, fd, path, NULL, error))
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
  return news_blob_copy (blob, path, 0666, NULL, error);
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
