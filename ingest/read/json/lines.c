/* JSON Lines. The file is only cut into slices of whole lines, at the speed of memchr; the slices
 * come back to this reader, on any core, to be parsed. */
#include "ingest/read/json/lines.h"

#include "base/text.h"
#include "ingest/read/json/order.h"
#include "ingest/read/json/row.h"
#include "ingest/read/readers.h"

#include <string.h>

/* Takes the next line, with no line end. */
static gboolean
next_line (JsonSpan *rest, JsonSpan *line)
{
  if (rest->start == rest->end)
    return FALSE;
  const char *newline = memchr (rest->start, '\n', rest->end - rest->start);
  *line = (JsonSpan){ rest->start, newline != NULL ? newline : rest->end };
  rest->start = newline != NULL ? newline + 1 : rest->end;
  while (line->end > line->start && line->end[-1] == '\r')
    line->end--;
  return TRUE;
}

/* Peeks at whole lines, about a slice of them. Gives a part of one only at the end or the limit. */
static JsonSpan
peek_lines (NewsStream *stream, gboolean *is_last)
{
  for (gsize wanted = NEWS_SLICE_SIZE;; wanted *= 2)
    {
      gsize size = 0;
      const char *data = news_stream_peek (stream, wanted, &size);
      const char *newline = memrchr (data, '\n', size);
      *is_last = size < wanted;
      if (*is_last || newline != NULL || wanted >= NEWS_MAX_ROW_SIZE)
        return (JsonSpan){ data, *is_last || newline == NULL ? data + size : newline + 1 };
    }
}

gboolean
news_json_has_lines (const NewsInput *input, NewsStream *stream)
{
  gboolean named = news_input_has_extension (input, "jsonl|ndjson");
  if (input->head == NULL || !g_str_equal (input->mime_type, "application/json"))
    return named && input->head != NULL;
  gboolean is_last = FALSE;
  JsonSpan rest = peek_lines (stream, &is_last);
  JsonSpan first;
  rest.start = news_json_skip_gap (rest.start, rest.end);
  /* UTF-16, an array, or lines that end in CR: all for the reader of whole documents. */
  if (!next_line (&rest, &first) || *first.start != '{' || first.end - first.start < 2
      || memchr (first.start, '\r', first.end - first.start) != NULL)
    return FALSE;
  const char *second = news_json_skip_gap (rest.start, rest.end);
  if (second == rest.end)
    return named || (!is_last && rest.start > first.end);
  if (news_json_skip_value (first.start, first.end) != NULL)
    return TRUE;
  return *second == '{' && (named || strchr ("[,:", first.end[-1]) == NULL);
}

/* Rows that are not UTF-8 are decoded together, as a short one alone does not show its encoding.
 * Returns: (transfer full): one line for each. */
static char *
decode_other_rows (JsonSpan rest, const char *charset)
{
  if (g_utf8_validate_len (rest.start, rest.end - rest.start, NULL))
    return NULL;
  g_autoptr (GString) rows = g_string_new (NULL);
  for (JsonSpan line; next_line (&rest, &line);)
    if (!g_utf8_validate_len (line.start, line.end - line.start, NULL)
        && memchr (line.start, '\0', line.end - line.start) == NULL)
      g_string_append_c (g_string_append_len (rows, line.start, line.end - line.start), '\n');
  return news_text_decode (rows->str, rows->len, charset, NULL);
}

static gboolean
read_slice (const NewsInput *input, NewsSink *sink, GError **error)
{
  gsize size = 0;
  const char *data = g_bytes_get_data (input->bytes, &size);
  JsonSpan rest = { data, data + size };
  g_autofree char *decoded = decode_other_rows (rest, input->charset);
  JsonSpan others = { decoded, decoded != NULL ? decoded + strlen (decoded) : NULL };
  gint64 number = input->first_line;
  for (JsonSpan line; next_line (&rest, &line); number++)
    {
      JsonSpan text = line;
      if (decoded != NULL && !g_utf8_validate_len (line.start, line.end - line.start, NULL)
          && memchr (line.start, '\0', line.end - line.start) == NULL)
        next_line (&others, &text);
      text.start = news_json_skip_gap (text.start, text.end);
      while (text.end > text.start && (text.end[-1] == ',' || (guchar) text.end[-1] <= ' '))
        text.end--;
      if (text.start == text.end)
        continue;
      if (line.end - line.start > 3 && memcmp (line.start, "\ufeff", 3) == 0)
        line.start += 3;
      g_autoptr (GBytes) raw =
          g_bytes_new_from_bytes (input->bytes, line.start - data, line.end - line.start);
      if (!news_json_add_row (input, sink, text, raw, number, error))
        return FALSE;
    }
  return TRUE;
}

/* Returns: the start of a last row that was begun and not closed, or else the end. */
static const char *
find_cut_row (JsonSpan lines)
{
  const char *newline = memrchr (lines.start, '\n', lines.end - lines.start);
  const char *last = newline != NULL ? newline + 1 : lines.start;
  const char *value = news_json_skip_gap (last, lines.end);
  gboolean cut =
      value < lines.end && *value == '{' && news_json_skip_value (value, lines.end) == NULL;
  /* In GBK and Big5 a character can end in a backslash, which hides a closing quote. */
  if (cut && lines.end[-1] == '}' && !g_utf8_validate_len (value, lines.end - value, NULL))
    return lines.end;
  return cut ? last : lines.end;
}

static const char *
find_date_order (const NewsStream *whole, NewsSettings *settings)
{
  g_autoptr (NewsStream) stream = news_stream_again (whole);
  NewsRowDates dates = { 0 };
  for (gboolean is_last = FALSE, wants_more = TRUE; wants_more && !is_last;)
    {
      JsonSpan lines = peek_lines (stream, &is_last), rest = lines;
      /* The file is refused at a line that is over the limit. */
      wants_more = is_last || lines.end[-1] == '\n';
      for (JsonSpan line; wants_more && next_line (&rest, &line);)
        {
          /* Dates are ASCII, so the encoding of the rest does not matter. */
          g_autofree char *text = g_utf8_make_valid (line.start, line.end - line.start);
          const char *end = text + strlen (text);
          JsonSpan row, all = { text, end };
          wants_more = !news_json_next (&all, &row) || news_row_dates_add (&dates, row);
        }
      news_stream_skip (stream, lines.end - lines.start);
    }
  return news_row_dates_finish (&dates, settings);
}

gboolean
news_json_read_lines (const NewsInput *input, NewsStream *stream, NewsSink *sink, GError **error)
{
  NewsInput dated = *input;
  dated.date_order = find_date_order (stream, input->settings);
  gint64 line = 1;
  gboolean is_cut = FALSE;
  gboolean blank = TRUE;
  for (gboolean is_last = FALSE; !is_last;)
    {
      JsonSpan lines = peek_lines (stream, &is_last);
      if (!is_last && lines.end[-1] != '\n')
        return news_fail (error, NEWS_ERROR_LIMIT,
                          "Line %" G_GINT64_FORMAT " is over the limit of %d MB for a row", line,
                          NEWS_MAX_ROW_SIZE >> 20);
      const char *end = is_last && !input->accept_incomplete ? find_cut_row (lines) : lines.end;
      is_cut = end != lines.end;
      blank = blank && news_json_skip_gap (lines.start, end) == end;
      gint64 count = news_count_lines (lines.start, end);
      g_autoptr (GBytes) slice = news_stream_take (stream, end - lines.start);
      if (end > lines.start
          && !news_json_hand_out (&dated, sink, &news_reader_json_lines, slice, line,
                                  is_last && line == 1, error))
        return FALSE;
      line += count;
    }
  if (!news_stream_check (stream, error))
    return FALSE;
  if (!is_cut && blank)
    return news_fail (error, NEWS_ERROR_INVALID, "The file has no rows");
  return !is_cut
         || news_fail (error, NEWS_ERROR_INCOMPLETE,
                       "The last row, on line %" G_GINT64_FORMAT ", is cut short", line);
}

static gboolean
accepts_lines (const NewsInput *input)
{
  g_autoptr (NewsStream) stream = news_stream_new (input->bytes);
  return news_json_has_lines (input, stream);
}

static gboolean
read_lines (const NewsInput *input, NewsSink *sink, GError **error)
{
  if (input->first_line > 0)
    return read_slice (input, sink, error);
  g_autoptr (NewsStream) stream = news_stream_new (input->bytes);
  return news_json_read_lines (input, stream, sink, error);
}

const NewsReader news_reader_json_lines = { "json-lines", accepts_lines, read_lines };
