#include "ingest/read/stream.h"

#include "base/error.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#define STEP ((gsize) 256 << 10)
#define GZIP_OR_ZLIB (32 + MAX_WBITS)

struct NewsStream
{
  GBytes *source;
  gsize offset;      /* of the next byte to inflate, or else to give */
  GString *inflated; /* NULL for a plain stream */
  gsize given;       /* of inflated */
  guint64 total;
  z_stream zlib;
  gboolean ended;
  GError *fault;
};

NewsStream *
news_stream_new (GBytes *bytes)
{
  NewsStream *stream = g_new0 (NewsStream, 1);
  stream->source = g_bytes_ref (bytes);
  return stream;
}

NewsStream *
news_stream_new_gzip (GBytes *bytes)
{
  NewsStream *stream = news_stream_new (bytes);
  stream->inflated = g_string_new (NULL);
  if (inflateInit2 (&stream->zlib, GZIP_OR_ZLIB) != Z_OK)
    news_fail (&stream->fault, NEWS_ERROR_FAILED, "There is no memory to unpack gzip");
  return stream;
}

NewsStream *
news_stream_new_deflate (GBytes *bytes)
{
  NewsStream *stream = news_stream_new_gzip (bytes);
  inflateReset2 (&stream->zlib, -MAX_WBITS);
  return stream;
}

NewsStream *
news_stream_again (const NewsStream *stream)
{
  return (stream->inflated != NULL ? news_stream_new_gzip : news_stream_new) (stream->source);
}

void
news_stream_free (NewsStream *stream)
{
  if (stream->inflated != NULL)
    {
      inflateEnd (&stream->zlib);
      g_string_free (stream->inflated, TRUE);
    }
  g_clear_error (&stream->fault);
  g_bytes_unref (stream->source);
  g_free (stream);
}

static void
inflate_step (NewsStream *stream)
{
  gsize size = 0;
  const guchar *source = g_bytes_get_data (stream->source, &size);
  z_stream *zlib = &stream->zlib;
  GString *out = stream->inflated;
  g_string_set_size (out, out->len + STEP);
  zlib->next_in = source + stream->offset;
  zlib->avail_in = MIN (size - stream->offset, STEP);
  zlib->next_out = (guchar *) out->str + out->len - STEP;
  zlib->avail_out = STEP;
  int status = inflate (zlib, Z_NO_FLUSH);
  g_string_truncate (out, out->len - zlib->avail_out);
  stream->offset = zlib->next_in - source;
  stream->total += STEP - zlib->avail_out;

  if (stream->total > NEWS_FREE_EXPANSION && stream->total / NEWS_MAX_EXPANSION > stream->offset)
    news_fail (&stream->fault, NEWS_ERROR_LIMIT,
               "The gzip data expands past the limit of %d times its size", NEWS_MAX_EXPANSION);
  else if (status == Z_STREAM_END)
    {
      /* Members may follow one another. Anything else is padding, as it is to gzip itself. */
      stream->ended = stream->offset == size || source[stream->offset] != 0x1f;
      inflateReset (zlib);
    }
  else if (status == Z_BUF_ERROR)
    news_fail (&stream->fault, NEWS_ERROR_INCOMPLETE, "The gzip data breaks off before its end");
  else if (status != Z_OK)
    news_fail (&stream->fault, NEWS_ERROR_INVALID, "The gzip data is damaged: %s",
               zlib->msg != NULL ? zlib->msg : zError (status));
}

const char *
news_stream_peek (NewsStream *stream, gsize wanted, gsize *size)
{
  GString *inflated = stream->inflated;
  if (inflated == NULL)
    {
      const char *source = g_bytes_get_data (stream->source, size);
      *size = MIN (*size - stream->offset, wanted);
      return source != NULL ? source + stream->offset : "";
    }
  while (inflated->len - stream->given < wanted && !stream->ended && stream->fault == NULL)
    {
      g_string_erase (inflated, 0, (gssize) stream->given);
      stream->given = 0;
      inflate_step (stream);
    }
  *size = MIN (inflated->len - stream->given, wanted);
  return inflated->str + stream->given;
}

GBytes *
news_stream_take (NewsStream *stream, gsize size)
{
  GBytes *bytes = stream->inflated != NULL
                      ? g_bytes_new (stream->inflated->str + stream->given, size)
                      : g_bytes_new_from_bytes (stream->source, stream->offset, size);
  news_stream_skip (stream, size);
  return bytes;
}

gboolean
news_stream_skip (NewsStream *stream, guint64 size)
{
  for (gsize step = 1; size > 0 && step > 0; size -= step)
    {
      news_stream_peek (stream, MIN (size, STEP), &step);
      *(stream->inflated != NULL ? &stream->given : &stream->offset) += step;
    }
  return size == 0;
}

gboolean
news_stream_check (const NewsStream *stream, GError **error)
{
  if (stream->fault != NULL)
    g_propagate_error (error, g_error_copy (stream->fault));
  return stream->fault == NULL;
}
