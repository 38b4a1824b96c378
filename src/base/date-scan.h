/* The pieces that dates and times are read from. Private to date-parse.c and date-clock.c.
 * Each `take` moves the scan past what it matched, and leaves it alone otherwise. */
#pragma once

#include "base/date.h"

#include <string.h>

typedef struct
{
  const char *next;
  const char *end;
} DateScan;

static inline char
scan_peek (const DateScan *scan)
{
  return scan->next < scan->end ? *scan->next : '\0';
}

/* In any case. Comparing the first byte here spares nearly every call. */
static inline gboolean
scan_take (DateScan *scan, const char *text)
{
  gsize length = strlen (text);
  if ((gsize) (scan->end - scan->next) < length || (*scan->next | 0x20) != (*text | 0x20)
      || g_ascii_strncasecmp (scan->next, text, length) != 0)
    return FALSE;
  scan->next += length;
  return TRUE;
}

/* Like scan_take(), for a whole word. */
static inline gboolean
scan_take_word (DateScan *scan, const char *word)
{
  DateScan after = *scan;
  if (!scan_take (&after, word) || g_ascii_isalpha (scan_peek (&after)))
    return FALSE;
  *scan = after;
  return TRUE;
}

/* Returns: the character taken, or 0. */
static inline char
scan_take_one_of (DateScan *scan, const char *characters)
{
  char character = scan_peek (scan);
  if (character == '\0' || strchr (characters, character) == NULL)
    return '\0';
  scan->next++;
  return character;
}

static inline void
scan_skip_spaces (DateScan *scan)
{
  while (scan_take_one_of (scan, " \t") || scan_take (scan, "\u00a0") || scan_take (scan, "\u3000")
         || scan_take (scan, "\u202f"))
    ;
}

/* Takes up to @most digits, narrow or full-width. Returns: how many. */
static inline int
scan_take_digits (DateScan *scan, int most, int *value)
{
  int count = 0;
  for (*value = 0; count < most; count++)
    {
      const guchar *at = (const guchar *) scan->next;
      if (g_ascii_isdigit (scan_peek (scan)))
        *value = *value * 10 + *scan->next++ - '0';
      else if (scan->end - scan->next >= 3 && at[0] == 0xef && at[1] == 0xbc && at[2] >= 0x90
               && at[2] <= 0x99)
        {
          *value = *value * 10 + at[2] - 0x90;
          scan->next += 3;
        }
      else
        break;
    }
  return count;
}

/* "08:15", "8.15 p.m. EST", "下午3点20分", "08:15:00.5+08:00". With @compact also "081500Z". */
gboolean news_date_take_clock (DateScan *scan, gboolean compact, NewsDate *date);

/* A clock after whatever joins it to a day: "T", ", ", " at ", " 星期六 ". */
gboolean news_date_take_joined_clock (DateScan *scan, NewsDate *date);
