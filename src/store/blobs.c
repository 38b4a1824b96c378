/* Reading blobs. */

#include "store/blob-rows.h"
#include "store/compress.h"
#include "store/db.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct NewsBlob
{
  GBytes *bytes;
  int fd;
  guint64 size;
};

enum
{
  BLOB,
  SIZE,
  LOCATION,
  HASH,
  DATA
};

const char *
news_best_part (NewsType type)
{
  static const char *const names[NEWS_N_TYPES] = { NULL, "full.jpg", "high.mp3", "hd.flv" };
  return names[type];
}

#define BLOB_OF_PART                                                                               \
  " FROM blobs WHERE blob = iif(?2 = 'original', (SELECT original FROM versions WHERE version = "  \
  "?1), (SELECT blob FROM renditions WHERE version = ?1 AND name = ?2))"

static NewsRows *
find_part (NewsStore *store, gint64 version, const char *name, gboolean with_data, GError **error)
{
  const char *sql = with_data ? "SELECT blob, size, location, hash, data" BLOB_OF_PART
                              : "SELECT blob, size, location, hash" BLOB_OF_PART;
  g_autoptr (NewsRows) rows = news_db_query (store, sql, version, name);
  if (news_rows_next (rows))
    return g_steal_pointer (&rows);
  if (news_db_ok (store, error))
    news_fail (error, NEWS_ERROR_NOT_FOUND, "The item has no %s", name);
  return NULL;
}

gboolean
news_part_size (NewsStore *store, gint64 version, const char *name, guint64 *size, GError **error)
{
  g_autoptr (NewsRows) rows = find_part (store, version, name, FALSE, error);
  if (rows != NULL)
    *size = news_rows_number (rows, SIZE);
  return rows != NULL;
}

static char *
path_in_row (NewsStore *store, NewsRows *rows)
{
  gsize size;
  const void *stored = news_rows_blob (rows, HASH, &size);
  guint8 hash[NEWS_HASH_SIZE] = { 0 };
  if (size == sizeof hash)
    memcpy (hash, stored, sizeof hash);
  return news_blob_path (store, hash);
}

char *
news_part_location (NewsStore *store, gint64 version, const char *name, char **host, GError **error)
{
  g_autoptr (NewsRows) rows = find_part (store, version, name, FALSE, error);
  if (rows == NULL)
    return NULL;
  *host = g_strdup (g_get_host_name ());
  if (news_rows_number (rows, LOCATION) == NEWS_BLOB_ON_DISK)
    return path_in_row (store, rows);
  return g_strdup_printf ("%s/catalogue.db#blobs/%" G_GINT64_FORMAT, news_store_dir (store),
                          news_rows_number (rows, BLOB));
}

NewsBlob *
news_blob_new_from_bytes (GBytes *bytes)
{
  NewsBlob *blob = g_new (NewsBlob, 1);
  *blob = (NewsBlob){ g_bytes_ref (bytes), -1, g_bytes_get_size (bytes) };
  return blob;
}

static NewsBlob *
open_file (const char *path, guint64 size, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    {
      news_fail (error, NEWS_ERROR_STORAGE, "Cannot open %s: %s", path, g_strerror (errno));
      return NULL;
    }
  NewsBlob *blob = g_new (NewsBlob, 1);
  *blob = (NewsBlob){ NULL, fd, size };
  return blob;
}

NewsBlob *
news_blob_open_file (const char *path, GError **error)
{
  NewsBlob *blob = open_file (path, 0, error);
  if (blob != NULL)
    blob->size = lseek (blob->fd, 0, SEEK_END);
  return blob;
}

NewsBlob *
news_part_open (NewsStore *store, gint64 version, const char *name, GError **error)
{
  g_autoptr (NewsRows) rows = find_part (store, version, name, TRUE, error);
  if (rows == NULL)
    return NULL;
  if (news_rows_number (rows, LOCATION) == NEWS_BLOB_ON_DISK)
    {
      g_autofree char *path = path_in_row (store, rows);
      return open_file (path, news_rows_number (rows, SIZE), error);
    }
  gsize size;
  const void *data = news_rows_blob (rows, DATA, &size);
  g_autoptr (GBytes) bytes = news_decompress (data, size, error);
  return bytes != NULL ? news_blob_new_from_bytes (bytes) : NULL;
}

void
news_blob_close (NewsBlob *blob)
{
  if (blob == NULL)
    return;
  if (blob->fd >= 0)
    close (blob->fd);
  g_clear_pointer (&blob->bytes, g_bytes_unref);
  g_free (blob);
}

guint64
news_blob_size (NewsBlob *blob)
{
  return blob->size;
}

int
news_blob_fd (NewsBlob *blob)
{
  return blob->fd;
}

gssize
news_blob_read (NewsBlob *blob, void *buffer, gsize size, guint64 offset, GError **error)
{
  if (offset >= blob->size)
    return 0;
  size = MIN (size, blob->size - offset);
  if (blob->bytes != NULL)
    {
      memcpy (buffer, (const char *) g_bytes_get_data (blob->bytes, NULL) + offset, size);
      return size;
    }
  for (gsize done = 0; done < size;)
    {
      gssize got =
          TEMP_FAILURE_RETRY (pread (blob->fd, (char *) buffer + done, size - done, offset + done));
      if (got <= 0)
        {
          news_fail (error, NEWS_ERROR_STORAGE, "Cannot read a stored file: %s",
                     got < 0 ? g_strerror (errno) : "it is cut short; run `newsfs check`");
          return -1;
        }
      done += got;
    }
  return size;
}
