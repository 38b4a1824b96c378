#include "ingest/read/json/syntax.h"

#include "ingest/read/match.h"

#include <string.h>

#define MAX_EXACT_DIGITS 18

static const char *
skip_comment (const char *at, const char *end)
{
  const char *close = news_starts_with (at, end, "//") || news_starts_with (at, end, "```") ? "\n"
                      : news_starts_with (at, end, "/*")                                    ? "*/"
                                                                                            : NULL;
  if (close == NULL)
    return at;
  const char *found = memmem (at + 2, end - at - 2, close, strlen (close));
  return found != NULL ? found + strlen (close) : end;
}

const char *
news_json_skip_gap (const char *at, const char *end)
{
  for (const char *before = NULL; at < end && at != before;)
    {
      before = at;
      if ((guchar) *at <= ' ' || *at == ',' || *at == ':')
        at++;
      else
        at = news_starts_with (at, end, "\ufeff") ? at + 3 : skip_comment (at, end);
    }
  return at;
}

static const char *
skip_string (const char *at, const char *end)
{
  while ((at = memchr (at + 1, '"', end - at - 1)) != NULL)
    {
      const char *escapes = at;
      while (escapes[-1] == '\\')
        escapes--;
      if ((at - escapes) % 2 == 0)
        return at + 1;
    }
  return NULL;
}

const char *
news_json_skip_value (const char *at, const char *end)
{
  if (*at != '"' && *at != '{' && *at != '[')
    {
      do
        at++;
      while (at < end && strchr (",]}{\r\n", *at) == NULL);
      return at;
    }
  for (gsize depth = 0; at != NULL && at < end;)
    {
      depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
      at = *at == '"' ? skip_string (at, end)
                      : MAX (at + 1, *at == '/' ? skip_comment (at, end) : at);
      if (depth == 0)
        return at;
    }
  return NULL;
}

gboolean
news_json_next (JsonSpan *rest, JsonSpan *value)
{
  rest->start = news_json_skip_gap (rest->start, rest->end);
  if (rest->start == rest->end || *rest->start == ']' || *rest->start == '}')
    return FALSE;
  const char *end = news_json_skip_value (rest->start, rest->end);
  *value = (JsonSpan){ rest->start, end != NULL ? end : rest->end };
  rest->start = value->end;
  return TRUE;
}

/* Returns: the code unit of the "\uXXXX" at @at, or -1. */
static int
escaped_unit (const char *at, const char *end)
{
  if (end - at < 6 || !news_starts_with (at, end, "\\u"))
    return -1;
  int unit = 0;
  for (int i = 2; i < 6 && unit >= 0; i++)
    unit = g_ascii_isxdigit (at[i]) ? unit * 16 + g_ascii_xdigit_value (at[i]) : -1;
  return unit;
}

static void
mend_string (const char *at, const char *end, GString *out)
{
  while (at < end)
    {
      int unit = escaped_unit (at, end);
      gboolean is_pair =
          (unit & ~0x3ff) == 0xd800 && (escaped_unit (at + 6, end) & ~0x3ff) == 0xdc00;
      gssize size = is_pair ? 12 : unit >= 0 ? 6 : *at == '\\' && at + 1 < end ? 2 : 1;
      if (unit == 0 || *at == '\0')
        g_string_append_c (out, ' ');
      else if ((unit & ~0x7ff) == 0xd800 && !is_pair)
        g_string_append (out, "\ufffd");
      else if ((guchar) *at < ' ')
        g_string_append_printf (out, "\\u%04x", *at);
      else
        g_string_append_len (out, at, size);
      at += size;
    }
}

static const char *
mend_word (const char *at, const char *end, GString *out)
{
  const char *start = at;
  gssize digits = 0;
  for (; at < end && (g_ascii_isalnum (*at) || *at == '.' || *at == '-' || *at == '+'); at++)
    digits += g_ascii_isdigit (*at);
  g_autofree char *word = g_strndup (start, at - start);
  if (g_str_equal (word, "NaN") || g_str_has_suffix (word, "Infinity"))
    g_string_append (out, "null");
  else
    g_string_append_printf (out, digits > MAX_EXACT_DIGITS ? "\"%s\"" : "%s", word);
  return at;
}

static GString *
mend (const char *at, const char *end)
{
  GString *out = g_string_sized_new (end - at);
  const char *gap_end = at;
  while (at < end)
    {
      const char *next = skip_comment (at, end);
      if (next != at)
        for (gint64 lines = news_count_lines (at, next); lines > 0; lines--)
          g_string_append_c (out, '\n');
      else if (*at == '"')
        {
          next = skip_string (at, end);
          next = next != NULL ? next : end;
          mend_string (at, next, out);
        }
      else if (g_ascii_isalnum (*at) || *at == '-')
        next = mend_word (at, end, out);
      else
        {
          if (*at == ',' && gap_end <= at)
            gap_end = news_json_skip_gap (at, end);
          if (*at != ',' || gap_end == end || (*gap_end != '}' && *gap_end != ']'))
            g_string_append_c (out, *at);
          next++;
        }
      at = next;
    }
  return out;
}

json_t *
news_json_load (JsonSpan span, json_error_t *fault)
{
  json_t *value = json_loadb (span.start, span.end - span.start, JSON_DECODE_ANY, fault);
  if (value != NULL)
    return value;
  g_autoptr (GString) mended = mend (span.start, span.end);
  return json_loadb (mended->str, mended->len, JSON_DECODE_ANY, fault);
}

gint64
news_count_lines (const char *start, const char *end)
{
  gint64 count = 0;
  for (const char *at = start; (at = memchr (at, '\n', end - at)) != NULL; at++)
    count++;
  return count;
}
