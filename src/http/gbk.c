#include "http/gbk.h"

#define FIRST_OF_THREE_BYTES 0xe0

gboolean
news_names_gbk (const char *text)
{
  return text != NULL
         && (strcasestr (text, "gbk") != NULL || strcasestr (text, "gb2312") != NULL
             || strcasestr (text, "gb18030") != NULL);
}

char *
news_gbk_to_text (const char *bytes)
{
  /* Some GBK words, such as 学校, are also valid UTF-8, but then of two-byte characters alone. */
  gboolean is_valid = g_utf8_validate (bytes, -1, NULL);
  for (const char *at = bytes; is_valid && *at != '\0'; at++)
    if ((guchar) *at >= FIRST_OF_THREE_BYTES)
      return NULL;
  return g_convert (bytes, -1, "UTF-8", "GB18030", NULL, NULL, NULL);
}

/* A pair that ends in a backslash would break a client that parses before it decodes. */
static void
append_character (GString *out, GIConv converter, const char *character)
{
  char encoded[2], *from = (char *) character, *to = encoded;
  gsize size = g_utf8_next_char (character) - character, left = size, room = sizeof encoded;
  if (g_iconv (converter, &from, &left, &to, &room) == 0 && room == 0 && encoded[1] != '\\')
    {
      g_string_append_len (out, encoded, sizeof encoded);
      return;
    }
  g_autofree gunichar2 *units = g_utf8_to_utf16 (character, size, NULL, NULL, NULL);
  for (const gunichar2 *unit = units; *unit != 0; unit++)
    g_string_append_printf (out, "\\u%04x", *unit);
}

GBytes *
news_json_to_gbk (const char *json)
{
  GString *out = g_string_new (NULL);
  GIConv converter = g_iconv_open ("GBK", "UTF-8");
  for (const char *at = json; *at != '\0'; at = g_utf8_next_char (at))
    if (g_ascii_isprint (*at) || g_ascii_iscntrl (*at))
      g_string_append_c (out, *at);
    else
      append_character (out, converter, at);
  g_iconv_close (converter);
  return g_string_free_to_bytes (out);
}
