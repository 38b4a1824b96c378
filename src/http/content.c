#include "http/content.h"

#include <fcntl.h>
#include <xxhash.h>

#define DESCRIPTOR_COST (256 * 1024)
#define BLOCK_SIZE (256 * 1024)

static NewsContent *
content_new (const char *type, guint64 size, guint64 hash)
{
  NewsContent *content = g_atomic_rc_box_new0 (NewsContent);
  content->type = type;
  content->policy = NEWS_POLICY_INERT;
  content->size = size;
  g_snprintf (content->etag, sizeof content->etag, "\"%016" G_GINT64_MODIFIER "x\"", hash);
  return content;
}

NewsContent *
news_content_for_bytes (GBytes *bytes, const char *type)
{
  gsize size;
  const void *data = g_bytes_get_data (bytes, &size);
  NewsContent *content = content_new (type, size, XXH3_64bits (data, size));
  content->bytes = bytes;
  return content;
}

NewsContent *
news_content_for_blob (NewsBlob *blob, const char *type, const char *identity, GError **error)
{
  if (blob == NULL)
    return NULL;
  g_autoptr (NewsBlob) taken = blob;
  guint64 size = news_blob_size (blob);
  if (size <= NEWS_INLINE_LIMIT)
    {
      g_autofree char *data = g_malloc (size + 1);
      gssize length = news_blob_read (blob, data, size, 0, error);
      return length >= 0
                 ? news_content_for_bytes (g_bytes_new_take (g_steal_pointer (&data), length), type)
                 : NULL;
    }
  NewsContent *content =
      content_new (type, size, XXH3_64bits_withSeed (identity, strlen (identity), size));
  content->blob = g_steal_pointer (&taken);
  return content;
}

static void
clear (gpointer data)
{
  NewsContent *content = data;
  g_free (content->disposition);
  g_clear_pointer (&content->bytes, g_bytes_unref);
  g_clear_pointer (&content->blob, news_blob_close);
}

void
news_content_unref (NewsContent *content)
{
  g_atomic_rc_box_release_full (content, clear);
}

NewsContent *
news_content_as_download (NewsContent *content, const char *name)
{
  if (content == NULL || name == NULL)
    return content;
  g_autofree char *escaped = g_uri_escape_string (name, NULL, FALSE);
  content->disposition = g_strconcat ("attachment; filename*=UTF-8''", escaped, NULL);
  return content;
}

gsize
news_content_cost (const NewsContent *content)
{
  return content->bytes != NULL ? content->size : DESCRIPTOR_COST;
}

const char *
news_media_type_of (const char *name)
{
  static const char *const types[][2] = {
    { ".txt", NEWS_TEXT_TYPE },
    { ".diff", NEWS_TEXT_TYPE },
    { ".csv", "text/csv; charset=utf-8" },
    { ".vtt", "text/vtt; charset=utf-8" },
    { ".json", NEWS_JSON_TYPE },
    { ".jpg", "image/jpeg" },
    { ".png", "image/png" },
    { ".svg", "image/svg+xml" },
    { ".mp3", "audio/mpeg" },
    { ".flv", "video/x-flv" },
    { ".html", "text/html; charset=utf-8" },
    { ".css", "text/css; charset=utf-8" },
    { ".js", "text/javascript; charset=utf-8" },
    { ".webmanifest", "application/manifest+json" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_has_suffix (name, types[i][0]))
      return types[i][1];
  return NULL;
}

/* A stretch of some content, kept until it has been sent. */
typedef struct
{
  NewsContent *content;
  guint64 first;
  guint64 length;
} Span;

static gboolean
take_number (const char **text, guint64 *number)
{
  if (!g_ascii_isdigit (**text))
    return FALSE;
  *number = g_ascii_strtoull (*text, (char **) text, 10);
  return TRUE;
}

/* RFC 9110 lets a server pass over a Range that is malformed or has several parts. */
static guint
apply_range (const char *range, Span *span)
{
  guint64 size = span->content->size, first = 0, last = G_MAXUINT64;
  if (g_ascii_strncasecmp (range, "bytes=", strlen ("bytes=")) != 0)
    return MHD_HTTP_OK;
  range += strlen ("bytes=");
  gboolean has_first = take_number (&range, &first);
  if (*range++ != '-')
    return MHD_HTTP_OK;
  gboolean has_last = take_number (&range, &last);
  if (*range != '\0' || (has_first ? last < first : !has_last))
    return MHD_HTTP_OK;
  if (!has_first)
    {
      first = size - MIN (last, size);
      last = size;
    }
  if (first >= size)
    {
      span->length = 0;
      return MHD_HTTP_RANGE_NOT_SATISFIABLE;
    }
  span->first = first;
  span->length = MIN (last, size - 1) - first + 1;
  return MHD_HTTP_PARTIAL_CONTENT;
}

static guint
apply_conditions (struct MHD_Connection *connection, Span *span)
{
  const char *etag = span->content->etag;
  const char *known = MHD_lookup_connection_value (connection, MHD_HEADER_KIND, "If-None-Match");
  if (known != NULL && (strstr (known, etag) != NULL || g_str_equal (known, "*")))
    return MHD_HTTP_NOT_MODIFIED;
  const char *range = MHD_lookup_connection_value (connection, MHD_HEADER_KIND, "Range");
  if (range == NULL)
    return MHD_HTTP_OK;
  const char *begun = MHD_lookup_connection_value (connection, MHD_HEADER_KIND, "If-Range");
  return begun == NULL || g_str_equal (begun, etag) ? apply_range (range, span) : MHD_HTTP_OK;
}

static ssize_t
read_span (void *data, uint64_t position, char *buffer, size_t room)
{
  const Span *span = data;
  gssize length = news_blob_read (span->content->blob, buffer, MIN (room, span->length - position),
                                  span->first + position, NULL);
  return length > 0 ? length : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void
free_span (void *span)
{
  news_content_unref (((Span *) span)->content);
  g_free (span);
}

static struct MHD_Response *
respond_with_span (const Span *span)
{
  NewsContent *content = span->content;
  int kept = content->blob != NULL ? news_blob_fd (content->blob) : -1;
  int fd = kept >= 0 ? fcntl (kept, F_DUPFD_CLOEXEC, 0) : -1;
  if (fd >= 0)
    return MHD_create_response_from_fd_at_offset64 (span->length, fd, span->first);

  g_atomic_rc_box_acquire (content);
  if (content->blob != NULL)
    return MHD_create_response_from_callback (span->length, BLOCK_SIZE, read_span,
                                              g_memdup2 (span, sizeof *span), free_span);
  char *data = (char *) (g_bytes_get_data (content->bytes, NULL) ?: "");
  return MHD_create_response_from_buffer_with_free_callback_cls (
      span->length, data + span->first, (MHD_ContentReaderFreeCallback) news_content_unref,
      content);
}

static void
add_content_range (struct MHD_Response *response, const Span *span)
{
  char text[80];
  if (span->length == 0)
    g_snprintf (text, sizeof text, "bytes */%" G_GUINT64_FORMAT, span->content->size);
  else
    g_snprintf (text, sizeof text,
                "bytes %" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT, span->first,
                span->first + span->length - 1, span->content->size);
  MHD_add_response_header (response, "Content-Range", text);
}

struct MHD_Response *
news_content_respond (NewsContent *content, struct MHD_Connection *connection, guint *status)
{
  Span span = { content, 0, content->size };
  if (connection != NULL)
    *status = apply_conditions (connection, &span);
  struct MHD_Response *response = respond_with_span (&span);
  if (response == NULL)
    return NULL;

  if (*status == MHD_HTTP_PARTIAL_CONTENT || *status == MHD_HTTP_RANGE_NOT_SATISFIABLE)
    add_content_range (response, &span);
  if (connection != NULL)
    {
      MHD_add_response_header (response, "ETag", content->etag);
      MHD_add_response_header (response, "Accept-Ranges", "bytes");
    }
  if (content->disposition != NULL)
    MHD_add_response_header (response, "Content-Disposition", content->disposition);
  MHD_add_response_header (response, "Content-Type", content->type);
  MHD_add_response_header (response, "Content-Security-Policy", content->policy);
  MHD_add_response_header (response, "X-Content-Type-Options", "nosniff");
  /* A browser asks again each time, so that what is hidden or corrected is so at once. */
  MHD_add_response_header (response, "Cache-Control",
                           connection != NULL ? "private, no-cache" : "no-store");
  return response;
}
