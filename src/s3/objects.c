/* Writing, reading and removing one object. */

#include "s3/client.h"

#include <stdio.h>
#include <sys/stat.h>

/* S3 takes up to 10,000 parts, all but the last of at least 5 MiB. */
#define PART_SIZE (8 * 1024 * 1024)
#define MAX_PARTS 10000

typedef struct
{
  NewsS3 *s3;
  const char *url;
  guint64 size;
  NewsS3Source source;
  gpointer data;
} Upload;

/* Sends a stretch of the source: the whole object, or the part that @query names. */
static NewsResponse *
put_stretch (const Upload *upload, guint64 offset, gsize size, const char *const *query,
             GError **error)
{
  void *buffer = g_malloc (size);
  g_autoptr (GBytes) body = g_bytes_new_take (buffer, size);
  return size == 0 || upload->source (upload->data, buffer, size, offset, error) ? news_s3_request (
             upload->s3, &(NewsS3Request){ "PUT", upload->url, query, body }, error)
                                                                                 : NULL;
}

static char *
begin_upload (const Upload *upload, GError **error)
{
  g_autoptr (GBytes) nothing = g_bytes_new_static ("", 0);
  NewsS3Request request = { "POST", upload->url, (const char *[]){ "uploads", "", NULL }, nothing };
  g_autoptr (NewsResponse) answer = news_s3_request (upload->s3, &request, error);
  g_autoptr (NewsS3Document) document =
      answer != NULL ? news_s3_document_parse (answer->body, error) : NULL;
  if (document == NULL)
    return NULL;
  char *id = g_strdup (g_hash_table_lookup (document->fields, "UploadId"));
  if (id == NULL)
    news_fail (error, NEWS_ERROR_STORAGE, "S3 gave no upload id for %s", upload->url);
  return id;
}

typedef struct
{
  const Upload *upload;
  gboolean is_found;
} Search;

static gboolean
note_if_whole (const char *url, guint64 size, gpointer data, GError **error G_GNUC_UNUSED)
{
  Search *search = data;
  search->is_found |= g_str_equal (url, search->upload->url) && size == search->upload->size;
  return TRUE;
}

/* If the answer to a first try was lost, the second finds no upload, and the object is there. */
static gboolean
complete (const Upload *upload, const char *id, GBytes *list, GError **error)
{
  NewsS3Request request = { "POST", upload->url, (const char *[]){ "uploadId", id, NULL }, list,
                            .is_slow = TRUE };
  g_autoptr (GError) failure = NULL;
  g_autoptr (NewsResponse) answer = news_s3_request (upload->s3, &request, &failure);
  if (answer != NULL)
    return TRUE;
  Search search = { upload };
  if (failure->code == NEWS_ERROR_NOT_FOUND)
    news_s3_list (upload->s3, upload->url, note_if_whole, &search, NULL);
  if (!search.is_found)
    g_propagate_error (error, g_steal_pointer (&failure));
  return search.is_found;
}

static gboolean
put_parts (const Upload *upload, const char *id, GError **error)
{
  guint64 part_size = (upload->size / MAX_PARTS / PART_SIZE + 1) * PART_SIZE;
  g_autoptr (GString) list = g_string_new ("<CompleteMultipartUpload>");
  for (guint64 offset = 0; offset < upload->size; offset += part_size)
    {
      g_autofree char *number = g_strdup_printf ("%" G_GUINT64_FORMAT, offset / part_size + 1);
      g_autoptr (NewsResponse) answer =
          put_stretch (upload, offset, MIN (part_size, upload->size - offset),
                       (const char *[]){ "partNumber", number, "uploadId", id, NULL }, error);
      if (answer == NULL)
        return FALSE;
      g_autofree char *part =
          g_markup_printf_escaped ("<Part><PartNumber>%s</PartNumber><ETag>%s</ETag></Part>",
                                   number, (char *) g_hash_table_lookup (answer->headers, "etag"));
      g_string_append (list, part);
    }
  g_string_append (list, "</CompleteMultipartUpload>");
  g_autoptr (GBytes) body = g_bytes_new_static (list->str, list->len);
  return complete (upload, id, body, error);
}

gboolean
news_s3_delete (NewsS3 *s3, const char *url, const char *const *query, gboolean *left_marker,
                GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (NewsResponse) answer =
      news_s3_request (s3, &(NewsS3Request){ "DELETE", url, query }, &failure);
  if (answer != NULL && left_marker != NULL)
    *left_marker =
        g_strcmp0 (g_hash_table_lookup (answer->headers, "x-amz-delete-marker"), "true") == 0;
  if (answer != NULL || failure->code == NEWS_ERROR_NOT_FOUND)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
news_s3_remove (NewsS3 *s3, const char *url, GError **error)
{
  return news_s3_delete (s3, url, NULL, NULL, error);
}

gboolean
news_s3_put (NewsS3 *s3, const char *url, guint64 size, NewsS3Source source, gpointer data,
             GError **error)
{
  Upload upload = { s3, url, size, source, data };
  if (size <= PART_SIZE)
    {
      g_autoptr (NewsResponse) answer = put_stretch (&upload, 0, size, NULL, error);
      return answer != NULL;
    }
  g_autofree char *id = begin_upload (&upload, error);
  if (id == NULL)
    return FALSE;
  if (put_parts (&upload, id, error))
    return TRUE;
  /* The parts are kept, and billed, until then. */
  news_s3_delete (s3, url, (const char *[]){ "uploadId", id, NULL }, NULL, NULL);
  return FALSE;
}

static gboolean
read_stream (gpointer file, void *buffer, gsize size, guint64 offset G_GNUC_UNUSED, GError **error)
{
  return fread (buffer, 1, size, file) == size
         || news_fail (error, NEWS_ERROR_STORAGE, "Cannot read all of the file to upload");
}

gboolean
news_s3_put_file (NewsS3 *s3, const char *url, const char *path, GError **error)
{
  struct stat status;
  FILE *file = fopen (path, "rbe");
  gboolean done = file != NULL && fstat (fileno (file), &status) == 0
                      ? news_s3_put (s3, url, status.st_size, read_stream, file, error)
                      : news_fail_errno (error, "Cannot open %s", path);
  if (file != NULL)
    fclose (file);
  return done;
}

GBytes *
news_s3_get (NewsS3 *s3, const char *url, guint64 offset, gsize size, GError **error)
{
  NewsS3Request request = { "GET", url, .range_offset = offset, .range_size = size };
  g_autoptr (NewsResponse) answer = news_s3_request (s3, &request, error);
  if (answer == NULL)
    return NULL;
  if (g_bytes_get_size (answer->body) == size)
    return g_bytes_ref (answer->body);
  news_fail (error, NEWS_ERROR_STORAGE,
             "S3 gave %" G_GSIZE_FORMAT " bytes of %s in place of %" G_GSIZE_FORMAT,
             g_bytes_get_size (answer->body), url, size);
  return NULL;
}
