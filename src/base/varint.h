/* LEB128 numbers and length-prefixed runs: the units of every packed record. */
#pragma once

#include <glib.h>

/* Reads past the end or of a malformed number set @damaged and give zero or an empty run. */
typedef struct
{
  const guint8 *next;
  const guint8 *end;
  gboolean damaged;
} NewsCursor;

NewsCursor news_cursor (const void *data, gsize size);
guint64 news_cursor_number (NewsCursor *cursor);
NewsCursor news_cursor_run (NewsCursor *cursor);

static inline gsize
news_cursor_left (const NewsCursor *cursor)
{
  return cursor->end - cursor->next;
}

/* The same as news_cursor_number(), where numbers are many and most take one or two bytes. */
static inline guint64
news_cursor_short_number (NewsCursor *cursor)
{
  const guint8 *at = cursor->next;

  if (G_UNLIKELY (cursor->end - at < 2 || (at[0] & at[1] & 0x80)))
    {
      NewsCursor own = *cursor; /* so that the caller's can stay in registers */
      guint64 number = news_cursor_number (&own);

      *cursor = own;
      return number;
    }

  guint is_long = at[0] >> 7;
  cursor->next += 1 + is_long;
  return (at[0] & 0x7f) | (at[1] << 7 & -is_long);
}

/* Gives the byte after. */
static inline guint8 *
news_write_number (guint8 *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    *out++ = number | 0x80;
  *out++ = number;
  return out;
}

void news_put_number (GString *out, guint64 number);
void news_put_run (GString *out, const void *data, gsize size);
