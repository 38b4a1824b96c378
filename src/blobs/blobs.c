/* Reading blobs. One may be moved between finding its row and reading it, and is then looked for
 * again by its hash. */

#include "base/thread.h"
#include "blobs/blob-rows.h"
#include "blobs/object-reader.h"
#include "db/compress.h"
#include "db/db.h"
#include "db/replication.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Has one of @bytes, @fd and @reader. */
struct NewsBlob
{
  GBytes *bytes;
  int fd;
  guint64 size;
  NewsObjectReader *reader;
  NewsBlob *whole;     /* nullable; its end follows @bytes */
  GMutex lock;         /* for @reader and @successor */
  NewsBlob *successor; /* once the reader's object is gone */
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

#define WITH_DATA "SELECT blob, size, location, hash, data"
#define BLOB_OF_PART                                                                               \
  " FROM blobs WHERE blob = iif(?2 = 'original', (SELECT original FROM versions WHERE version = "  \
  "?1), (SELECT blob FROM renditions WHERE version = ?1 AND name = ?2))"

/* Takes @query. */
static NewsRows *
first_row (NewsStore *store, NewsRows *query, const char *name, GError **error)
{
  g_autoptr (NewsRows) rows = query;
  return news_rows_next (rows) ? g_steal_pointer (&rows)
                               : news_db_missing (store, error, "The item has no %s", name);
}

static NewsRows *
find_part (NewsStore *store, gint64 version, const char *name, gboolean with_data, GError **error)
{
  const char *sql =
      with_data ? WITH_DATA BLOB_OF_PART : "SELECT blob, size, location, hash" BLOB_OF_PART;
  return first_row (store, news_db_query (store, sql, version, name), name, error);
}

static NewsRows *
find_blob (NewsStore *store, gint64 blob, GError **error)
{
  return first_row (store, news_db_query (store, WITH_DATA " FROM blobs WHERE blob = ?1", blob),
                    "such file any more", error);
}

gboolean
news_part_size (NewsStore *store, gint64 version, const char *name, guint64 *size, GError **error)
{
  g_autoptr (NewsRows) rows = find_part (store, version, name, FALSE, error);
  if (rows != NULL)
    *size = news_rows_number (rows, SIZE);
  return rows != NULL;
}

GBytes *
news_original_in_row (NewsStore *store, gint64 version)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT data FROM versions CROSS JOIN blobs ON blob = original WHERE version = ?1",
      version);
  gsize size;
  const void *data = news_rows_next (rows) ? news_rows_blob (rows, 0, &size) : NULL;
  return data != NULL ? news_decompress (data, size, NULL) : NULL;
}

static char *
path_in_row (NewsStore *store, NewsRows *rows)
{
  guint8 hash[NEWS_HASH_SIZE];
  news_rows_hash (rows, HASH, hash);
  return news_blob_path (store, hash);
}

static NewsUpload *
object_in_row (NewsStore *store, NewsRows *blob, GError **error)
{
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT url, sums FROM objects WHERE blob = ?1",
                                             news_rows_number (blob, BLOB));
  if (!news_rows_next (rows))
    {
      if (news_db_ok (store, error))
        news_fail (error, NEWS_ERROR_STORAGE, "The catalogue has lost a blob's address on S3");
      return NULL;
    }
  NewsUpload *object = news_upload_new (news_rows_text (rows, 0), NULL);
  gsize size;
  const guint8 *sums = news_rows_blob (rows, 1, &size);
  g_byte_array_append (object->sums, sums, size);
  object->size = news_rows_number (blob, SIZE);
  news_rows_hash (blob, HASH, object->hash);
  return object;
}

char *
news_part_location (NewsStore *store, gint64 version, const char *name, char **host, GError **error)
{
  g_autoptr (NewsRows) rows = find_part (store, version, name, FALSE, error);
  if (rows == NULL)
    return NULL;
  if (news_rows_number (rows, LOCATION) == NEWS_BLOB_ON_S3)
    {
      g_autoptr (NewsUpload) object = object_in_row (store, rows, error);
      if (object == NULL)
        return NULL;
      g_autoptr (NewsS3) s3 = news_s3_new (news_store_settings (store), NEWS_S3_PROMPT);
      *host = news_s3_host (s3, object->url);
      return g_strdup (object->url);
    }
  *host = g_strdup (g_get_host_name ());
  if (news_rows_number (rows, LOCATION) == NEWS_BLOB_ON_DISK)
    return path_in_row (store, rows);
  return g_strdup_printf ("%s/catalogue.db#blobs/%" G_GINT64_FORMAT, news_store_dir (store),
                          news_rows_number (rows, BLOB));
}

static NewsBlob *
new_blob (NewsBlob value)
{
  return g_memdup2 (&value, sizeof value);
}

NewsBlob *
news_blob_new_from_bytes (GBytes *bytes)
{
  return new_blob ((NewsBlob){ g_bytes_ref (bytes), -1, g_bytes_get_size (bytes) });
}

NewsBlob *
news_blob_new_tail (GBytes *head, NewsBlob *whole, guint64 offset)
{
  return new_blob ((NewsBlob){ g_bytes_ref (head), -1,
                               g_bytes_get_size (head) + whole->size - offset, .whole = whole });
}

static NewsBlob *
open_object (NewsStore *store, NewsRows *rows, gboolean for_user, GError **error)
{
  NewsUpload *object = object_in_row (store, rows, error);
  if (object == NULL)
    return NULL;
  return new_blob (
      (NewsBlob){ NULL, -1, object->size, news_object_reader_new (store, object, for_user) });
}

static NewsBlob *
open_row (NewsStore *store, NewsRows *rows, gboolean for_user, GError **error)
{
  if (news_rows_number (rows, LOCATION) == NEWS_BLOB_ON_S3)
    return open_object (store, rows, for_user, error);
  if (news_rows_number (rows, LOCATION) == NEWS_BLOB_ON_DISK)
    {
      g_autofree char *path = path_in_row (store, rows);
      int fd = open (path, O_RDONLY | O_CLOEXEC);
      if (fd >= 0)
        return new_blob ((NewsBlob){ NULL, fd, news_rows_number (rows, SIZE) });
      news_fail (error, NEWS_ERROR_STORAGE, "Cannot open %s: %s", path, g_strerror (errno));
      return NULL;
    }
  gsize size;
  const void *data = news_rows_blob (rows, DATA, &size);
  g_autoptr (GBytes) bytes = news_decompress (data, size, error);
  return bytes != NULL ? news_blob_new_from_bytes (bytes) : NULL;
}

/* With a handle of its own, which sees the catalogue as it is now. */
static NewsBlob *
open_again (const char *store_dir, const guint8 *hash, gboolean for_user, GError **error)
{
  g_autoptr (NewsStore) store = news_store_open (store_dir, error);
  g_autoptr (NewsRows) rows =
      store != NULL ? find_blob (store, news_blob_find (store, hash), error) : NULL;
  return rows != NULL ? open_row (store, rows, for_user, error) : NULL;
}

static NewsBlob *
open_wherever (NewsStore *store, NewsRows *rows, gboolean for_user, GError **error)
{
  if (news_rows_number (rows, LOCATION) != NEWS_BLOB_ON_DISK)
    return open_row (store, rows, for_user, error);
  if (news_store_is_standby (news_store_dir (store)))
    {
      news_fail (error, NEWS_ERROR_UNAVAILABLE, "The primary has not moved this file to S3 yet");
      return NULL;
    }
  guint8 hash[NEWS_HASH_SIZE];
  news_rows_hash (rows, HASH, hash);
  return open_row (store, rows, for_user, NULL)
             ?: open_again (news_store_dir (store), hash, for_user, error);
}

NewsBlob *
news_blob_open_file (const char *path, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd >= 0)
    return new_blob ((NewsBlob){ NULL, fd, lseek (fd, 0, SEEK_END) });
  news_fail_errno (error, "Cannot open %s", path);
  return NULL;
}

NewsBlob *
news_part_open (NewsStore *store, gint64 version, const char *name, GError **error)
{
  g_autoptr (NewsRows) rows = find_part (store, version, name, TRUE, error);
  return rows != NULL ? open_wherever (store, rows, TRUE, error) : NULL;
}

NewsBlob *
news_blob_open (NewsStore *store, gint64 blob, GError **error)
{
  g_autoptr (NewsRows) rows = find_blob (store, blob, error);
  return rows != NULL ? open_wherever (store, rows, FALSE, error) : NULL;
}

void
news_blob_close (NewsBlob *blob)
{
  if (blob == NULL)
    return;
  if (blob->fd >= 0)
    close (blob->fd);
  g_clear_pointer (&blob->reader, news_object_reader_free);
  news_blob_close (blob->successor);
  news_blob_close (blob->whole);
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

/* Takes @failure, the reader's, and tells whether the blob has been found in another place. */
static gboolean
follow_move (NewsBlob *blob, GError *failure, GError **error)
{
  const NewsObjectReader *reader = blob->reader;
  g_autoptr (GError) owned = failure;
  if (failure->code != NEWS_ERROR_NOT_FOUND)
    {
      g_propagate_error (error, g_steal_pointer (&owned));
      return FALSE;
    }
  g_autoptr (NewsBlob) found =
      open_again (reader->store_dir, reader->object->hash, reader->for_user, error);
  if (found == NULL)
    return FALSE;
  if (found->reader != NULL && g_str_equal (found->reader->object->url, reader->object->url))
    return news_store_is_standby (reader->store_dir)
               ? news_fail (error, NEWS_ERROR_UNAVAILABLE,
                            "%s; the primary may have purged or moved it since this standby's "
                            "last update",
                            failure->message)
               : news_fail (error, NEWS_ERROR_STORAGE, "%s", failure->message);
  blob->successor = g_steal_pointer (&found);
  return TRUE;
}

static gboolean
read_remote (NewsBlob *blob, void *buffer, gsize size, guint64 offset, GError **error)
{
  NEWS_LOCKED (blob);
  GError *failure = NULL;
  if (blob->successor == NULL && news_object_read (blob->reader, buffer, size, offset, &failure))
    return TRUE;
  return (failure == NULL || follow_move (blob, failure, error))
         && news_blob_read (blob->successor, buffer, size, offset, error) >= 0;
}

gssize
news_blob_read (NewsBlob *blob, void *buffer, gsize size, guint64 offset, GError **error)
{
  if (offset >= blob->size)
    return 0;
  size = MIN (size, blob->size - offset);
  if (blob->reader != NULL)
    return read_remote (blob, buffer, size, offset, error) ? (gssize) size : -1;
  if (blob->bytes != NULL)
    {
      gsize held;
      const char *data = g_bytes_get_data (blob->bytes, &held);
      gsize own = offset < held ? MIN (size, held - offset) : 0;
      if (own > 0)
        memcpy (buffer, data + offset, own);
      guint64 left = blob->size - offset - own;
      if (own < size
          && news_blob_read (blob->whole, (char *) buffer + own, size - own,
                             blob->whole->size - left, error)
                 < 0)
        return -1;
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
