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

void news_put_number (GString *out, guint64 number);
void news_put_run (GString *out, const void *data, gsize size);
