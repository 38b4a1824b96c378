/* Tidying takes any bytes and gives valid UTF-8. It is idempotent, and copies plain runs whole. */
#include "base/text.h"

#include <string.h>

typedef enum
{
  VISIBLE,
  SPACE,
  LINE_END,
  DROPPED,
  MALFORMED
} Kind;

static Kind
classify_wide (gunichar character)
{
  if (character > 0x3000)
    return character == 0xfeff ? DROPPED : VISIBLE;
  if (character == 0x85 || character == 0x2028 || character == 0x2029)
    return LINE_END;
  if (character == 0xa0 || character == 0x3000 || (character >= 0x2000 && character <= 0x200a))
    return SPACE;
  /* Controls, the soft hyphen and the zero-width space would hide words from grep. */
  return character < 0xa0 || character == 0xad || character == 0x200b ? DROPPED : VISIBLE;
}

/* Classifies the character at @at, which is not the final NUL, and gives its @size. */
static Kind
classify (const char *at, gsize *size)
{
  guchar byte = *at;
  *size = byte == '\r' && at[1] == '\n' ? 2 : 1;
  if (byte == '\n' || byte == '\r' || byte == '\f' || byte == '\v')
    return LINE_END;
  if (byte == ' ' || byte == '\t')
    return SPACE;
  /* A terminal's colour code, in text that a program printed. */
  if (byte == '\033' && at[1] == '[' && at[2 + strspn (at + 2, "0123456789;")] == 'm')
    *size = 3 + strspn (at + 2, "0123456789;");
  if (byte < 0x80)
    return byte < ' ' || byte == 0x7f ? DROPPED : VISIBLE;
  gunichar character = g_utf8_get_char_validated (at, -1);
  if (character > 0x10ffff)
    return MALFORMED;
  *size = g_utf8_next_char (at) - at;
  return classify_wide (character);
}

static inline gboolean
is_graphic_ascii (guchar byte)
{
  return byte > ' ' && byte < 0x7f;
}

/* The end of the run that needs no change: ASCII words with single spaces, and common Han. */
static const char *
skip_plain (const char *text)
{
  const guchar *at = (const guchar *) text;
  for (;;)
    if (at[0] >= ' ' && at[0] < 0x7f && is_graphic_ascii (at[1]))
      at += 2;
    else if (is_graphic_ascii (at[0]))
      at++;
    else if (at[0] >= 0xe4 && at[0] <= 0xe9 && (at[1] & 0xc0) == 0x80 && (at[2] & 0xc0) == 0x80)
      at += 3;
    else
      return (const char *) at;
}

static char *
tidy (const char *text, gboolean keep_lines)
{
  if (text == NULL)
    return NULL;
  GString *out = g_string_sized_new (strlen (text));
  int line_ends = 0;
  const char *space = NULL;
  gsize size = 0;
  for (const char *at = text; *at != '\0'; at += size)
    {
      Kind kind = classify (at, &size);
      if (kind == LINE_END && keep_lines)
        line_ends = MIN (line_ends + 1, 2);
      else if (kind == SPACE || kind == LINE_END)
        space = keep_lines && *at == '\t' ? "\t" : " ";
      if (kind != VISIBLE && kind != MALFORMED)
        continue;

      if (out->len > 0 && line_ends > 0)
        g_string_append_len (out, "\n\n", line_ends);
      else if (out->len > 0 && space != NULL)
        g_string_append_c (out, *space);
      line_ends = 0;
      space = NULL;
      if (kind == MALFORMED)
        g_string_append (out, "\ufffd");
      else
        {
          size = skip_plain (at + size) - at;
          g_string_append_len (out, at, (gssize) size);
        }
    }
  return g_string_free (out, out->len == 0);
}

char *
news_text_tidy_line (const char *text)
{
  return tidy (text, FALSE);
}

char *
news_text_tidy_body (const char *text)
{
  return tidy (text, TRUE);
}

char *
news_text_shorten (const char *text, gsize max_bytes)
{
  const gsize longest_word = 24;
  if (strnlen (text, max_bytes + 1) <= max_bytes)
    return g_strdup (text);
  gsize cut = max_bytes;
  while (cut > 0 && (text[cut] & 0xc0) == 0x80)
    cut--;
  for (gsize at = cut; at > cut / 2 && cut - at <= longest_word; at--)
    if (g_ascii_isspace (text[at]))
      return g_strchomp (g_strndup (text, at));
  return g_strndup (text, cut);
}
