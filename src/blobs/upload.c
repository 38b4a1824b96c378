#include "blobs/upload.h"

#include "base/files.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#define BLOCKS_AT_ONCE 8

static void
clear_upload (gpointer data)
{
  NewsUpload *upload = data;
  g_free (upload->url);
  g_byte_array_unref (upload->sums);
  g_clear_pointer (&upload->upload_batch, news_upload_batch_unref);
}

void
news_upload_unref (NewsUpload *upload)
{
  g_atomic_rc_box_release_full (upload, clear_upload);
}

NewsUpload *
news_upload_new (const char *url, NewsUploadBatch *upload_batch)
{
  NewsUpload *upload = g_atomic_rc_box_new0 (NewsUpload);
  upload->shared.unref = (GDestroyNotify) news_upload_unref;
  upload->url = g_strdup (url);
  upload->sums = g_byte_array_new ();
  upload->upload_batch = upload_batch != NULL ? news_upload_batch_ref (upload_batch) : NULL;
  return upload;
}

guint64
news_upload_block_sum (const void *data, gsize size)
{
  return GUINT64_TO_LE (XXH3_64bits (data, size));
}

gboolean
news_upload_has_block (const NewsUpload *upload, guint64 block, const void *data, gsize size)
{
  guint64 sum = news_upload_block_sum (data, size);
  return block < upload->sums->len / sizeof sum
         && size == MIN (upload->size - block * NEWS_BLOCK_SIZE, NEWS_BLOCK_SIZE)
         && memcmp (upload->sums->data + block * sizeof sum, &sum, sizeof sum) == 0;
}

GBytes *
news_upload_fetch (const NewsUpload *upload, NewsS3 *s3, guint64 first, guint count, GError **error)
{
  guint64 offset = first * NEWS_BLOCK_SIZE;
  gsize size = MIN ((guint64) count * NEWS_BLOCK_SIZE, upload->size - offset);
  g_autoptr (GBytes) bytes = news_s3_get (s3, upload->url, offset, size, error);
  for (gsize at = 0; bytes != NULL && at < size; at += NEWS_BLOCK_SIZE)
    if (!news_upload_has_block (upload, first + at / NEWS_BLOCK_SIZE,
                                (const char *) g_bytes_get_data (bytes, NULL) + at,
                                MIN (size - at, NEWS_BLOCK_SIZE)))
      {
        news_fail (error, NEWS_ERROR_STORAGE,
                   "%s is damaged: the checksum of the block at byte %" G_GUINT64_FORMAT
                   " is wrong",
                   upload->url, offset + at);
        return NULL;
      }
  return g_steal_pointer (&bytes);
}

gboolean
news_upload_save (const NewsUpload *upload, NewsS3 *s3, const char *path, GError **error)
{
  int fd = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0)
    return news_fail_errno (error, "Cannot write %s", path);
  gboolean saved = TRUE;
  for (guint64 block = 0; saved && block * NEWS_BLOCK_SIZE < upload->size; block += BLOCKS_AT_ONCE)
    {
      g_autoptr (GBytes) bytes = news_upload_fetch (upload, s3, block, BLOCKS_AT_ONCE, error);
      saved = bytes != NULL
              && (news_write_all (fd, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
                  || news_fail_errno (error, "Cannot write %s", path));
    }
  close (fd);
  if (!saved)
    unlink (path);
  return saved;
}

void
news_part_set_upload (NewsPart *part, NewsUpload *upload)
{
  g_clear_pointer (&part->upload, news_upload_unref);
  part->upload = g_atomic_rc_box_acquire (upload);
  part->size = upload->size;
  memcpy (part->hash, upload->hash, NEWS_HASH_SIZE);
  part->is_staged = TRUE;
}
