/* gzip around any other format. JSON Lines and WARC stream through; the rest is unpacked whole. */
#include "ingest/read/json/lines.h"
#include "ingest/read/page/warc.h"
#include "ingest/read/readers.h"
#include "ingest/read/sniff.h"

static gboolean
accepts_gzip (const NewsInput *input)
{
  return g_str_equal (input->mime_type, "application/gzip");
}

static gboolean
read_gzip (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autoptr (NewsStream) stream = news_stream_new_gzip (input->bytes);
  gsize size = 0;
  const char *data = news_stream_peek (stream, NEWS_HEAD_SIZE, &size);
  NewsSniff sniff;
  if (!news_sniff (data, size, &sniff, error))
    return FALSE;
  NewsInput inner = *input;
  inner.mime_type = sniff.mime_type;
  inner.head = sniff.is_text ? sniff.head : NULL;
  inner.format = NULL;
  inner.depth++;
  if (news_is_warc (data, size))
    return news_warc_read (&inner, stream, sink, error);
  if (size > 0 && news_json_has_lines (&inner, stream))
    return news_json_read_lines (&inner, stream, sink, error);

  news_stream_peek (stream, NEWS_FREE_EXPANSION + 1, &size);
  if (!news_stream_check (stream, error))
    return FALSE;
  if (size > NEWS_FREE_EXPANSION)
    return news_fail (error, NEWS_ERROR_LIMIT,
                      "The gzip data expands past the limit of %zu MB: unpack it first",
                      NEWS_FREE_EXPANSION >> 20);
  g_autoptr (GBytes) bytes = news_stream_take (stream, size);
  inner.bytes = bytes;
  inner.accept_incomplete = TRUE; /* its checksum was right, so no more bytes will come */
  return news_read (&inner, sink, error);
}

const NewsReader news_reader_gzip = { "gzip", accepts_gzip, read_gzip };
