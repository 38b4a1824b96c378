/* A web archive (ISO 28500), one record at a time. Pages, feeds, documents, photos, sound, video
 * and texts are deferred as inputs of their own. The icons, scripts, redirects and error
 * pages of a crawl are not news, nor is what the crawler wrote about itself. */
#include "ingest/read/page/warc.h"

#include "base/photo-size.h"
#include "ingest/read/page/charset.h"
#include "ingest/read/page/document.h"
#include "ingest/read/readers.h"

#include <string.h>

#define MAX_HEADERS ((gsize) 64 << 10)

typedef struct
{
  const NewsInput *input;
  NewsStream *stream;
  NewsSink *sink;
  guint records;
  guint pages;
} Archive;

gboolean
news_is_warc (const char *data, gsize size)
{
  return size > 8 && (memcmp (data, "WARC/1.", 7) == 0 || memcmp (data, "WARC/0.", 7) == 0);
}

/* Takes the lines up to an empty one, from at most @most bytes. Returns: (transfer full) */
static char *
take_headers (NewsStream *stream, guint64 most)
{
  gsize size = 0;
  const char *data = news_stream_peek (stream, MIN (most, MAX_HEADERS), &size);
  const char *end = data + size;
  for (const char *at = data; (at = memchr (at, '\n', end - at)) != NULL;)
    {
      at += at + 1 < end && at[1] == '\r' ? 2 : 1;
      if (at < end && *at == '\n' && memchr (data, '\0', at - data) == NULL)
        {
          char *headers = g_strndup (data, at + 1 - data);
          news_stream_skip (stream, at + 1 - data);
          return headers;
        }
    }
  return NULL;
}

/* Returns: (transfer full): "" if it is absent. */
static char *
header_value (const char *headers, const char *name)
{
  g_autofree char *start = g_strconcat ("\n", name, ":", NULL);
  const char *found = strcasestr (headers, start);
  found = found != NULL ? found + strlen (start) : "";
  return g_strstrip (g_utf8_make_valid (found, (gssize) strcspn (found, "\n")));
}

static gboolean
header_has (const char *headers, const char *name, const char *text)
{
  g_autofree char *value = header_value (headers, name);
  return strcasestr (value, text) != NULL;
}

/* Some crawlers join the chunks and keep the header, so what is not chunked stays as it is. */
static GBytes *
join_chunks (GBytes *body)
{
  gsize size = 0;
  const char *at = g_bytes_get_data (body, &size);
  const char *end = at + size;
  GByteArray *joined = g_byte_array_new ();
  for (const char *newline;
       at < end && g_ascii_isxdigit (*at) && (newline = memchr (at, '\n', end - at)) != NULL;)
    {
      gsize length = MIN (g_ascii_strtoull (at, NULL, 16), (gsize) (end - newline - 1));
      g_byte_array_append (joined, (const guint8 *) newline + 1, length);
      for (at = newline + 1 + length; at < end && g_ascii_isspace (*at);)
        at++;
    }
  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (joined);
  return g_bytes_ref (g_bytes_get_size (bytes) > 0 ? bytes : body);
}

/* Likewise. Some servers send "deflate" without zlib's header. Plain text can begin like that, so
 * such a body counts only if it has no fault. */
static GBytes *
inflate_body (GBytes *body)
{
  g_autoptr (NewsStream) stream = news_stream_new_gzip (body);
  gsize size = 0;
  news_stream_peek (stream, NEWS_MAX_HTML_SIZE + 1, &size);
  if (size > 0)
    return news_stream_take (stream, size);
  g_autoptr (NewsStream) raw = news_stream_new_deflate (body);
  g_autoptr (GError) fault = NULL;
  news_stream_peek (raw, NEWS_MAX_HTML_SIZE + 1, &size);
  gboolean is_sound = news_stream_check (raw, &fault) || fault->code == NEWS_ERROR_INCOMPLETE;
  return is_sound && size > g_bytes_get_size (body) / 2 ? news_stream_take (raw, size)
                                                        : g_bytes_ref (body);
}

/* What has one of these in its address is news, whatever type the server gave it. */
#define NAMED                                                                                      \
  "pdf|doc|docx|odt|rtf|txt|md|eml|csv|tsv|xlsx|jsonl|zip|7z|rar|jpg|jpeg|png|heic|tif|tiff|mp3|"  \
  "m4a|wav|flac|wma|mp4|mov|mkv|avi|flv|wmv|mpg"

/* Returns: (transfer full) (nullable): that of a download's name, or else of the address. */
static char *
named_extension (const char *headers, const char *url)
{
  g_autofree char *disposition = header_value (headers, "Content-Disposition");
  gboolean is_named = strcasestr (disposition, "filename") != NULL;
  g_autofree char *name = is_named ? g_strchomp (g_strdelimit (g_strdup (disposition), "\";", ' '))
                                   : g_strndup (url, strcspn (url, "?#"));
  const NewsInput named = { .name = name };
  gboolean is_for_programs = g_regex_match_simple (
      "/(robots|(app-)?ads|humans|security|llms|sitemap)\\.txt$|\\.license\\.txt$", name,
      G_REGEX_CASELESS, 0);
  return news_input_has_extension (&named, NAMED) && !is_for_programs
             ? news_input_extension (&named)
             : NULL;
}

/* Returns: (transfer full) (nullable) */
static char *
wanted_extension (const char *headers, const char *url, gboolean is_conversion)
{
  /* The first match counts. Playlists and the pieces of streams come first, as unwanted. */
  static const char *const kinds[][2] = {
    { "mpegurl" },
    { "mp2t" },
    { "segment" },
    { "svg" },
    { "html", "html" },
    { "application/pdf", "pdf" },
    { "application/msword", "doc" },
    { "wordprocessingml", "docx" },
    { "opendocument.text", "odt" },
    { "/rtf", "rtf" },
    { "message/rfc822", "eml" },
    { "feed+json", "json" },
    { "rss+xml", "xml" },
    { "atom+xml", "xml" },
    { "/xml", "xml" },
    { "image/jp", "jpg" },
    { "image/png", "png" },
    { "image/webp", "webp" },
    { "image/avif", "avif" },
    { "image/hei", "heic" },
    { "image/gif", "gif" },
    { "image/tiff", "tif" },
    { "audio/mp4", "m4a" },
    { "audio/x-m4a", "m4a" },
    { "audio/ogg", "ogg" },
    { "audio/opus", "opus" },
    { "audio/aac", "aac" },
    { "flac", "flac" },
    { "wav", "wav" },
    { "video/mp4", "mp4" },
    { "/webm", "webm" },
    { "video/quicktime", "mov" },
    { "video/x-flv", "flv" },
    { "video/ogg", "ogv" },
    { "video/mpeg", "mpg" },
    { "audio/mp", "mp3" },
  };
  g_autofree char *type = header_value (headers, "Content-Type");
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (strcasestr (type, kinds[i][0]) != NULL)
      return g_strdup (kinds[i][1]);
  return is_conversion && strcasestr (type, "text/plain") != NULL ? g_strdup ("txt")
                                                                  : named_extension (headers, url);
}

/* Icons and site maps have the types of photos and feeds. */
static gboolean
is_furniture (const char *extension, GBytes *body)
{
  static const char *const pictures[] = {
    "jpg", "jpeg", "png", "webp", "avif", "heic", "gif", NULL
  };
  if (g_strv_contains (pictures, extension))
    return g_bytes_get_size (body) < NEWS_SURE_PHOTO_SIZE && !news_is_photo (body);
  if (!g_str_equal (extension, "xml"))
    return FALSE;
  g_autofree char *start =
      g_utf8_make_valid (g_bytes_get_data (body, NULL), MIN (g_bytes_get_size (body), 2048));
  return !g_regex_match_simple ("<(rss|feed|rdf:RDF|nitf|NewsML|newsItem|newsMessage)[\\s>]", start,
                                0, 0);
}

/* Browsers ask for sound and video as a range, which is often the whole. */
static gboolean
is_whole_answer (const char *response)
{
  const char *status = strchrnul (response, ' ');
  if (!g_str_has_prefix (status, " 206"))
    return g_str_has_prefix (status, " 200");
  g_autofree char *range = header_value (response, "Content-Range");
  char *end = NULL;
  guint64 last = g_str_has_prefix (range, "bytes 0-") ? g_ascii_strtoull (range + 8, &end, 10) : 0;
  return end != NULL && *end == '/' && g_ascii_strtoull (end + 1, NULL, 10) == last + 1;
}

/* A crawler files its command line, log and screenshots as resources too, under addresses such as
 * metadata://gnu.org/software/wget/warc/wget_arguments.txt and urn:view:https://… */
static gboolean
was_fetched (const char *url)
{
  static const char *const schemes[] = { "http", "https", "ftp", "ftps", "file", NULL };
  const char *scheme = g_uri_peek_scheme (url);
  return scheme == NULL || g_strv_contains (schemes, scheme);
}

/* Returns: (transfer full): the record's address, with no login. */
static char *
target_of (const char *record)
{
  /* WARC 1.0 put the address in angle brackets. */
  char *url = g_strstrip (g_strdelimit (header_value (record, "WARC-Target-URI"), "<>", ' '));
  char *host = strstr (url, "://");
  const char *at = host != NULL ? memrchr (host + 3, '@', strcspn (host + 3, "/?#")) : NULL;
  if (at != NULL)
    memmove (host + 3, at + 1, strlen (at + 1) + 1);
  return url;
}

/* @headers describe @stored: they are the HTTP response's, or else the record's. */
static gboolean
defer_page (Archive *archive, const char *record, const char *url, const char *headers,
            const char *extension, GBytes *stored, GError **error)
{
  g_autoptr (GBytes) joined = header_has (headers, "Transfer-Encoding", "chunked")
                                  ? join_chunks (stored)
                                  : g_bytes_ref (stored);
  g_autoptr (GBytes) body = header_has (headers, "Content-Encoding", "gzip")
                                    || header_has (headers, "Content-Encoding", "deflate")
                                ? inflate_body (joined)
                                : g_bytes_ref (joined);
  if (is_furniture (extension, body))
    return TRUE;
  g_autofree char *name =
      g_strdup_printf ("%s/%u.%s", archive->input->name, archive->records, extension);
  archive->pages++;
  if (header_has (headers, "Content-Encoding", "br")
      || header_has (headers, "Content-Encoding", "zstd"))
    return archive->sink->refuse (archive->sink, name, 0, body,
                                  "The page is compressed with Brotli or Zstandard, not gzip",
                                  error);

  g_autofree char *type = header_value (headers, "Content-Type");
  g_autofree char *charset = page_find_charset (type, strlen (type));
  NewsInput page = *archive->input;
  page.name = name;
  page.bytes = body;
  page.format = g_str_equal (extension, "html") ? news_reader_html.name : NULL;
  page.charset = charset;
  page.url = *url != '\0' ? url : NULL;
  if (strcasestr (record, "\nWARC-Truncated:") != NULL)
    page.note = "The crawler kept only the beginning of this";
  page.depth++;
  page.accept_incomplete = TRUE;
  return archive->sink->defer (archive->sink, &page, error);
}

static gboolean
fail_cut (const Archive *archive, GError **error)
{
  return news_stream_check (archive->stream, error)
         && news_fail (
             error, archive->input->accept_incomplete ? NEWS_ERROR_INVALID : NEWS_ERROR_INCOMPLETE,
             "The web archive breaks off in record %u", archive->records);
}

static gboolean
read_record (Archive *archive, const char *record, GError **error)
{
  g_autofree char *stated_length = header_value (record, "Content-Length");
  guint64 length = 0;
  if (!g_ascii_string_to_unsigned (stated_length, 10, 0, G_MAXINT64, &length, NULL))
    return news_fail (error, NEWS_ERROR_INVALID, "Record %u of the web archive has no length",
                      archive->records);

  g_autofree char *response =
      header_has (record, "WARC-Type", "response") ? take_headers (archive->stream, length) : NULL;
  length -= response != NULL ? strlen (response) : 0;
  gboolean is_conversion = header_has (record, "WARC-Type", "conversion");
  gboolean is_content = response != NULL
                            ? is_whole_answer (response)
                            : is_conversion || header_has (record, "WARC-Type", "resource");
  const char *headers = response != NULL ? response : record;
  g_autofree char *url = target_of (record);
  g_autofree char *extension =
      is_content && was_fetched (url) ? wanted_extension (headers, url, is_conversion) : NULL;
  if (extension == NULL || length == 0)
    return news_stream_skip (archive->stream, length) || fail_cut (archive, error);
  if (length > NEWS_FREE_EXPANSION)
    return news_fail (error, NEWS_ERROR_LIMIT,
                      "Record %u of the web archive is over the limit of %zu MB", archive->records,
                      NEWS_FREE_EXPANSION >> 20);

  gsize size = 0;
  news_stream_peek (archive->stream, length, &size);
  if (size < length)
    return fail_cut (archive, error);
  g_autoptr (GBytes) stored = news_stream_take (archive->stream, size);
  return defer_page (archive, record, url, headers, extension, stored, error);
}

gboolean
news_warc_read (const NewsInput *input, NewsStream *stream, NewsSink *sink, GError **error)
{
  Archive archive = { input, stream, sink };
  for (;;)
    {
      gsize size = 0;
      const char *data = news_stream_peek (stream, MAX_HEADERS, &size);
      if (size == 0)
        break;
      if (g_ascii_isspace (*data))
        {
          news_stream_skip (stream, 1);
          continue;
        }
      archive.records++;
      gboolean is_record = memcmp (data, "WARC/", MIN (size, 5)) == 0;
      g_autofree char *record = is_record ? take_headers (stream, MAX_HEADERS) : NULL;
      if (record == NULL && is_record && size < MAX_HEADERS)
        return fail_cut (&archive, error);
      if (record == NULL)
        return news_fail (error, NEWS_ERROR_INVALID, "The web archive is damaged at record %u",
                          archive.records);
      if (!read_record (&archive, record, error))
        return FALSE;
    }
  if (!news_stream_check (stream, error))
    return FALSE;
  return archive.pages > 0
         || news_fail (error, NEWS_ERROR_UNSUPPORTED, "The web archive holds no pages");
}

static gboolean
accepts_warc (const NewsInput *input)
{
  return news_is_warc (g_bytes_get_data (input->bytes, NULL), g_bytes_get_size (input->bytes));
}

static gboolean
read_warc (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autoptr (NewsStream) stream = news_stream_new (input->bytes);
  return news_warc_read (input, stream, sink, error);
}

const NewsReader news_reader_warc = { "warc", accepts_warc, read_warc };
