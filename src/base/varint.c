#include "base/varint.h"

NewsCursor
news_cursor (const void *data, gsize size)
{
  return (NewsCursor){ .next = data, .end = size > 0 ? (const guint8 *) data + size : data };
}

guint64
news_cursor_number (NewsCursor *cursor)
{
  guint64 number = 0;
  for (guint shift = 0; shift < 64 && cursor->next < cursor->end; shift += 7)
    {
      guint8 byte = *cursor->next++;
      number |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return number;
    }
  cursor->next = cursor->end;
  cursor->damaged = TRUE;
  return 0;
}

NewsCursor
news_cursor_run (NewsCursor *cursor)
{
  guint64 size = news_cursor_number (cursor);
  if (cursor->damaged || size > news_cursor_left (cursor))
    {
      cursor->next = cursor->end;
      cursor->damaged = TRUE;
      return news_cursor ("", 0);
    }
  cursor->next += size;
  return news_cursor (cursor->next - size, size);
}

void
news_put_number (GString *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    g_string_append_c (out, (char) (number | 0x80));
  g_string_append_c (out, (char) number);
}

void
news_put_run (GString *out, const void *data, gsize size)
{
  news_put_number (out, size);
  g_string_append_len (out, data, size);
}
