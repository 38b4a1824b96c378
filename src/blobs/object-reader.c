#include "blobs/object-reader.h"

#include "blobs/block-cache.h"

#define MOST_BLOCKS_AT_ONCE 8
#define MEGABYTE 1000000

NewsObjectReader *
news_object_reader_new (NewsStore *store, NewsUpload *object, gboolean for_user)
{
  NewsSettings *settings = news_store_settings (store);
  NewsObjectReader *reader = g_new0 (NewsObjectReader, 1);
  reader->object = object;
  reader->for_user = for_user;
  reader->s3 = news_s3_new (settings, for_user ? NEWS_S3_PROMPT : NEWS_S3_PATIENT);
  reader->store_dir = g_strdup (news_store_dir (store));
  if (for_user)
    reader->cache_limit =
        (guint64) MIN (news_settings_number (settings, "s3.cache"), G_MAXINT) * MEGABYTE;
  return reader;
}

void
news_object_reader_free (NewsObjectReader *reader)
{
  news_upload_unref (reader->object);
  news_s3_free (reader->s3);
  g_free (reader->store_dir);
  g_clear_pointer (&reader->window, g_bytes_unref);
  g_free (reader);
}

static gsize
window_size (const NewsObjectReader *reader)
{
  return reader->window != NULL ? g_bytes_get_size (reader->window) : 0;
}

static GBytes *
fetch (NewsObjectReader *reader, guint64 block, GError **error)
{
  gboolean reads_on = block * NEWS_BLOCK_SIZE == reader->window_offset + window_size (reader);
  guint count =
      CLAMP (reads_on * 2 * window_size (reader) / NEWS_BLOCK_SIZE, 1, MOST_BLOCKS_AT_ONCE);
  GBytes *bytes = news_upload_fetch (reader->object, reader->s3, block, count, error);
  for (gsize at = 0; bytes != NULL && at < g_bytes_get_size (bytes); at += NEWS_BLOCK_SIZE)
    {
      g_autoptr (GBytes) one =
          g_bytes_new_from_bytes (bytes, at, MIN (g_bytes_get_size (bytes) - at, NEWS_BLOCK_SIZE));
      news_block_cache_put (reader->store_dir, reader->cache_limit, reader->object, block++, one);
    }
  return bytes;
}

static gboolean
move_window (NewsObjectReader *reader, guint64 offset, GError **error)
{
  if (offset >= reader->window_offset && offset - reader->window_offset < window_size (reader))
    return TRUE;
  guint64 block = offset / NEWS_BLOCK_SIZE;
  GBytes *bytes = reader->cache_limit > 0
                      ? news_block_cache_get (reader->store_dir, reader->object, block)
                      : NULL;
  if (bytes == NULL && (bytes = fetch (reader, block, error)) == NULL)
    return FALSE;
  g_clear_pointer (&reader->window, g_bytes_unref);
  reader->window = bytes;
  reader->window_offset = block * NEWS_BLOCK_SIZE;
  return TRUE;
}

gboolean
news_object_read (NewsObjectReader *reader, void *buffer, gsize size, guint64 offset,
                  GError **error)
{
  for (gsize done = 0, taken; done < size; done += taken)
    {
      if (!move_window (reader, offset + done, error))
        return FALSE;
      gsize start = offset + done - reader->window_offset;
      taken = MIN (size - done, window_size (reader) - start);
      memcpy ((char *) buffer + done,
              (const char *) g_bytes_get_data (reader->window, NULL) + start, taken);
    }
  return TRUE;
}
