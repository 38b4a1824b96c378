/* Reading a blob from its storage path and comparing it with its hash. */

#include "blobs/blob-rows.h"
#include "blobs/copy.h"

#include <sys/stat.h>
#include <unistd.h>

gboolean
news_blob_verify (NewsStore *store, gint64 number, const char *copy_path, GError **error)
{
  g_autoptr (NewsBlob) blob = news_blob_open (store, number, error);
  guint8 hash[NEWS_HASH_SIZE];
  if (blob == NULL || !news_blob_copy (blob, copy_path, 0600, hash, error))
    return FALSE;
  struct stat status;
  gboolean is_file = news_blob_fd (blob) >= 0 && fstat (news_blob_fd (blob), &status) == 0;
  guint64 size = is_file ? (guint64) status.st_size : news_blob_size (blob);
  if (news_blob_find (store, hash) == number
      && news_db_number (store, "SELECT size = ?2 FROM blobs WHERE blob = ?1", number, size))
    return TRUE;
  if (copy_path != NULL)
    unlink (copy_path);
  return news_db_ok (store, error)
         && news_fail (error, NEWS_ERROR_STORAGE, "Its bytes do not match their SHA-256");
}
