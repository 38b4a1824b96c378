/* Sending a blob to S3, and summing it on the way. */

#include "blobs/upload.h"

#include <nettle/sha2.h>

typedef struct
{
  NewsUpload *upload;
  NewsBlob *blob;
  struct sha256_ctx digest;
} Sending;

/* S3's parts are whole blocks. */
static gboolean
read_and_digest (gpointer data, void *buffer, gsize size, guint64 offset, GError **error)
{
  Sending *sending = data;
  if (news_blob_read (sending->blob, buffer, size, offset, error) < 0)
    return FALSE;
  sha256_update (&sending->digest, size, buffer);
  for (gsize at = 0; at < size; at += NEWS_BLOCK_SIZE)
    {
      guint64 sum =
          news_upload_block_sum ((const char *) buffer + at, MIN (size - at, NEWS_BLOCK_SIZE));
      g_byte_array_append (sending->upload->sums, (const guint8 *) &sum, sizeof sum);
    }
  return TRUE;
}

gboolean
news_upload_send (NewsUpload *upload, NewsS3 *s3, NewsBlob *blob, GError **error)
{
  Sending sending = { upload, blob };
  sha256_init (&sending.digest);
  upload->size = news_blob_size (blob);
  if (!news_s3_put (s3, upload->url, upload->size, read_and_digest, &sending, error))
    return FALSE;
  sha256_digest (&sending.digest, NEWS_HASH_SIZE, upload->hash);
  return TRUE;
}
