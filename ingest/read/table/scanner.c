#include "ingest/read/table/scanner.h"

#include "base/error.h"
#include "base/text.h"
#include "ingest/read/json/row.h"

#define WINDOW ((gsize) 8 << 10)

static gboolean
skip_mark (NewsStream *stream, const char *mark)
{
  gsize size;
  const char *data = news_stream_peek (stream, strlen (mark), &size);
  return size == strlen (mark) && memcmp (data, mark, size) == 0 && news_stream_skip (stream, size);
}

static gboolean
is_at (const NewsTableScanner *lines, const char *at, const char *end, char wanted)
{
  return end - at >= (gssize) lines->unit && at[lines->low_byte] == wanted
         && (lines->unit == 1 || at[1 - lines->low_byte] == '\0');
}

static gboolean
is_pair (const NewsTableScanner *lines, const char *at, const char *end)
{
  return is_at (lines, at, end, '\r') && is_at (lines, at + lines->unit, end, '\n');
}

/* Where the first line end begins, or else @end. */
static const char *
find_break (const NewsTableScanner *lines, const char *start, const char *end)
{
  const char *at = start;
  if (lines->unit == 1 && !lines->ends_at_cr)
    at = memchr (at, '\n', end - at) ?: end;
  while (at < end && !is_at (lines, at, end, '\n')
         && !(lines->ends_at_cr && is_at (lines, at, end, '\r')))
    at += MIN (end - at, (gssize) lines->unit);
  return at - start >= (gssize) lines->unit && is_pair (lines, at - lines->unit, end)
             ? at - lines->unit
             : at;
}

NewsTableScanner *
news_scanner_new (NewsStream *stream, const char *charset)
{
  if (skip_mark (stream, "\xfe\xff"))
    charset = "UTF-16BE";
  else if (skip_mark (stream, "\xff\xfe") || g_ascii_strcasecmp (charset ?: "", "UTF-16") == 0)
    charset = "UTF-16LE";
  else if (skip_mark (stream, "\ufeff"))
    charset = "UTF-8";

  NewsTableScanner *lines = g_new (NewsTableScanner, 1);
  gboolean is_wide = charset != NULL && g_ascii_strncasecmp (charset, "UTF-16", 6) == 0;
  *lines = (NewsTableScanner){ stream, g_strdup (charset), is_wide ? 2 : 1,
                               is_wide && g_ascii_toupper (charset[6]) == 'B', .number = 1 };

  /* Elsewhere a lone CR is text: MySQL, for one, leaves it in a cell as it is. */
  gsize size;
  const char *start = news_stream_peek (stream, WINDOW, &size), *end = start + size;
  lines->ends_at_cr = TRUE;
  const char *stop = find_break (lines, start, end);
  lines->ends_at_cr = is_at (lines, stop, end, '\r') && !is_pair (lines, stop, end);
  return lines;
}

void
news_scanner_free (NewsTableScanner *lines)
{
  news_stream_free (lines->stream);
  g_free (lines->charset);
  g_free (lines->decoded);
  g_free (lines);
}

/* One short line does not show its encoding, so the lines after it are asked too. */
static char *
detect_charset (NewsTableScanner *lines)
{
  gsize size;
  const char *at = news_stream_peek (lines->stream, lines->offset + NEWS_SLICE_SIZE, &size);
  g_autoptr (GString) sample = g_string_new (NULL);
  for (const char *end = at + size, *next; at < end; at = next)
    {
      next = MIN (find_break (lines, at, end) + 1, end);
      if (!g_utf8_validate_len (at, next - at, NULL))
        g_string_append_len (sample, at, next - at);
    }
  return news_text_charset (sample->str, sample->len);
}

static void
decode (NewsTableScanner *lines, gsize start, NewsScannedLine *line)
{
  if (lines->unit == 1 && g_utf8_validate_len (line->text, line->length, NULL))
    return;
  gsize size;
  if (lines->charset == NULL)
    lines->charset = detect_charset (lines);
  const char *bytes = news_stream_peek (lines->stream, lines->offset, &size) + start;
  g_free (lines->decoded);
  /* With its line end, a line of UTF-16 cannot pass for UTF-8. */
  line->text = lines->decoded = news_text_decode (bytes, size - start, lines->charset, NULL);
  line->length = line->text != NULL ? strlen (line->text) : 0;
  line->length -= MIN (line->length, lines->last_end / lines->unit);
}

gboolean
news_scanner_read (NewsTableScanner *lines, NewsScannedLine *line)
{
  for (gsize wanted = lines->offset + WINDOW, size;; wanted *= 2)
    {
      const char *data = news_stream_peek (lines->stream, wanted, &size);
      const char *start = data + lines->offset, *end = data + size;
      const char *stop = find_break (lines, start, end);
      lines->overran = stop - data > NEWS_MAX_ROW_SIZE;
      if (start == end || lines->overran)
        return FALSE;
      if (size == wanted && end - stop < 4)
        continue;

      *line = (NewsScannedLine){ start, stop - start, stop < end };
      lines->last_end = stop < end ? lines->unit * (1 + is_pair (lines, stop, end)) : 0;
      lines->offset = stop - data + lines->last_end;
      lines->ahead++;
      decode (lines, start - data, line);
      return TRUE;
    }
}

void
news_scanner_rewind (NewsTableScanner *lines)
{
  lines->ahead = 0;
  lines->offset = lines->last_end = 0;
}

GBytes *
news_scanner_take (NewsTableScanner *lines)
{
  GBytes *bytes = news_stream_take (lines->stream, lines->offset - lines->last_end);
  news_stream_skip (lines->stream, lines->last_end);
  lines->number += lines->ahead;
  news_scanner_rewind (lines);
  return bytes;
}

void
news_scanner_append_end (const NewsTableScanner *lines, GString *out)
{
  char end = lines->ends_at_cr ? '\r' : '\n';
  for (gsize i = 0; i < lines->unit; i++)
    g_string_append_c (out, i == lines->low_byte ? end : '\0');
}

gboolean
news_scanner_check (const NewsTableScanner *lines, GError **error)
{
  if (lines->overran)
    return news_fail (error, NEWS_ERROR_LIMIT,
                      "The row on line %" G_GINT64_FORMAT " is over the limit of %d MB",
                      lines->number, NEWS_MAX_ROW_SIZE >> 20);
  return news_stream_check (lines->stream, error);
}
