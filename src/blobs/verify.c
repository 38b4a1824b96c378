/* Reading a blob from its storage path and comparing it with its hash. */

#include "base/files.h"
#include "blobs/blob-rows.h"

#include <nettle/sha2.h>
#include <sys/stat.h>

#define CHUNK_SIZE (256 * 1024)

/* Also writes the content to @copy_fd, unless that is -1. */
static gboolean
hash_blob (NewsBlob *blob, int copy_fd, guint8 *hash, GError **error)
{
  guint64 size = news_blob_size (blob);
  gsize room = MIN (size, CHUNK_SIZE);
  g_autofree guint8 *chunk = g_malloc (room);
  struct sha256_ctx digest;
  sha256_init (&digest);
  for (guint64 offset = 0; offset < size; offset += room)
    {
      gssize got = news_blob_read (blob, chunk, room, offset, error);
      if (got < 0)
        return FALSE;
      sha256_update (&digest, got, chunk);
      if (copy_fd >= 0 && !news_write_all (copy_fd, chunk, got))
        return news_fail_errno (error, "Cannot write a copy");
    }
  sha256_digest (&digest, NEWS_HASH_SIZE, hash);
  return TRUE;
}

gboolean
news_blob_copy_verified (NewsStore *store, gint64 number, int copy_fd, guint64 *size,
                         GError **error)
{
  g_autoptr (NewsBlob) blob = news_blob_open (store, number, error);
  guint8 hash[NEWS_HASH_SIZE];
  if (blob == NULL || !hash_blob (blob, copy_fd, hash, error))
    return FALSE;
  struct stat status;
  gboolean is_file = news_blob_fd (blob) >= 0 && fstat (news_blob_fd (blob), &status) == 0;
  *size = is_file ? (guint64) status.st_size : news_blob_size (blob);
  return (news_blob_find (store, hash) == number
          && news_db_number (store, "SELECT size = ?2 FROM blobs WHERE blob = ?1", number, *size))
         || (news_db_ok (store, error)
             && news_fail (error, NEWS_ERROR_STORAGE, "Its bytes do not match their SHA-256"));
}

gboolean
news_blob_verify (NewsStore *store, gint64 blob, GError **error)
{
  return news_blob_copy_verified (store, blob, -1, &(guint64){ 0 }, error);
}
