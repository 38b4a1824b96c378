#include "ingest/read/container/mime.h"

#include <string.h>

GBytes *
news_mime_with_newlines (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  if (size == 0 || memchr (data, '\n', MIN (size, NEWS_MIME_MAX_LINE)) != NULL
      || memchr (data, '\r', MIN (size, NEWS_MIME_MAX_LINE - 1)) == NULL)
    return g_bytes_ref (bytes);
  char *copy = g_malloc (size);
  gsize length = 0;
  for (gsize i = 0; i < size; i++)
    if (data[i] != '\n' || i == 0 || data[i - 1] != '\r')
      copy[length++] = data[i] == '\r' ? '\n' : data[i];
  return g_bytes_new_take (copy, length);
}

GMimeMessage *
news_mime_parse (GBytes *bytes)
{
  static gsize is_ready;
  if (g_once_init_enter (&is_ready))
    {
      g_mime_init ();
      /* For headers in raw bytes, which Chinese mailers long sent. */
      g_mime_parser_options_set_fallback_charsets (
          g_mime_parser_options_get_default (),
          (const char *[]){ "utf-8", "gb18030", "windows-1252", NULL });
      g_once_init_leave (&is_ready, 1);
    }
  g_autoptr (GBytes) lines = news_mime_with_newlines (bytes);
  gsize size;
  const char *data = g_bytes_get_data (lines, &size);
  gsize start = size > 3 && memcmp (data, "\ufeff", 3) == 0 ? 3 : 0;
  while (start < size && g_ascii_isspace (data[start]))
    start++;
  g_autoptr (GMimeStream) stream = g_mime_stream_mem_new_with_buffer (data + start, size - start);
  g_autoptr (GMimeParser) parser = g_mime_parser_new_with_stream (stream);
  return g_mime_parser_construct_message (parser, NULL);
}

GBytes *
news_mime_content (GMimeObject *object)
{
  g_autoptr (GMimeStream) stream = g_mime_stream_mem_new ();
  if (GMIME_IS_MESSAGE_PART (object))
    {
      GMimeMessage *message = g_mime_message_part_get_message (GMIME_MESSAGE_PART (object));
      if (message != NULL)
        g_mime_object_write_to_stream (GMIME_OBJECT (message), NULL, stream);
    }
  else if (GMIME_IS_PART (object) && g_mime_part_get_content (GMIME_PART (object)) != NULL)
    g_mime_data_wrapper_write_to_stream (g_mime_part_get_content (GMIME_PART (object)), stream);
  g_mime_stream_mem_set_owner (GMIME_STREAM_MEM (stream), FALSE);
  return g_byte_array_free_to_bytes (g_mime_stream_mem_get_byte_array (GMIME_STREAM_MEM (stream)));
}

/* Thunderbird's flags Expunged and IMAPDeleted are 0x8 and 0x200000. Mutt, Alpine and Dovecot write
 * a D in X-Status. A mailbox is sifted by this, so it reads no more than the headers. */
gboolean
news_mime_is_deleted (GBytes *bytes)
{
  g_autoptr (GBytes) lines = news_mime_with_newlines (bytes);
  gsize size;
  const char *line = g_bytes_get_data (lines, &size), *end = line + size;
  for (const char *next; line < end && *line != '\r' && *line != '\n'; line = next + 1)
    {
      if ((next = memchr (line, '\n', end - line)) == NULL)
        break;
      if (g_ascii_toupper (*line) != 'X')
        continue;
      g_autofree char *name = g_ascii_strdown (line, next - line);
      char *value = strchr (name, ':');
      if (value == NULL)
        continue;
      *value++ = '\0';
      guint64 flags = g_ascii_strtoull (value, NULL, 16);
      g_strstrip (value);
      if ((g_str_equal (name, "x-mozilla-status") && (flags & 0x8) != 0)
          || (g_str_equal (name, "x-mozilla-status2") && (flags & 0x200000) != 0)
          || (g_str_equal (name, "x-status") && strchr (value, 'd') != NULL
              && value[strspn (value, "adft")] == '\0'))
        return TRUE;
    }
  return FALSE;
}
