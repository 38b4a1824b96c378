#include "ingest/read/json/decoded.h"

#include "base/tracer.h"
#include "ingest/read/readers.h"

typedef struct
{
  NewsSink sink;
  GBytes *source;
  GBytes *text;
  NewsTracer *tracer;
} Restorer;

/* Rows are stretches of the text, and come in its order. */
static GBytes *
source_of (Restorer *restorer, GBytes *row)
{
  gsize offset = GPOINTER_TO_SIZE (g_bytes_get_data (row, NULL))
                 - GPOINTER_TO_SIZE (g_bytes_get_data (restorer->text, NULL));
  if (offset >= g_bytes_get_size (restorer->text))
    return g_bytes_ref (row);
  gsize start = news_tracer_advance (restorer->tracer, offset);
  gsize end = news_tracer_advance (restorer->tracer, offset + g_bytes_get_size (row));
  return g_bytes_new_from_bytes (restorer->source, start, end - start);
}

/* Refused rows stay UTF-8, since a few rows with no mark would not show their encoding. */
static gboolean
add (NewsSink *sink, const NewsInput *input, NewsRecord *record, GError **error)
{
  Restorer *restorer = (Restorer *) sink;
  g_autoptr (GBytes) row = record->original;
  record->original = row != NULL ? source_of (restorer, row) : NULL;
  return sink->outer->add (sink->outer, input, record, error);
}

/* Another process would have only the text. */
static gboolean
read_here (NewsSink *sink, const NewsInput *slice, GError **error)
{
  gboolean is_list = g_str_equal (slice->format, news_reader_json.name);
  return (is_list ? news_reader_json : news_reader_json_lines).read (slice, sink, error);
}

gboolean
news_json_read_decoded (const NewsInput *original, NewsJsonReadFunc read, NewsSink *sink,
                        GError **error)
{
  char *text = news_input_decode (original, error);
  if (text == NULL)
    return FALSE;
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));
  g_autoptr (NewsTracer) tracer =
      news_tracer_new (g_bytes_get_data (original->bytes, NULL), g_bytes_get_size (original->bytes),
                       original->charset);
  Restorer restorer = { news_sink_before (sink, add), original->bytes, bytes, tracer };
  restorer.sink.defer = read_here;
  NewsInput decoded = *original;
  decoded.bytes = bytes;
  return read (&decoded, original, &restorer.sink, error);
}
