/* Where a term stands in an item's texts, and the bytes in which that is stored.
 *
 * A position is a section in its high half, and in its low half the number of tokens before it in
 * that section. A section is one part of one of the item's texts. A mark is a position as it is
 * stored: a word's has the word's NewsLetterCase shifted in below the number of tokens.
 *
 * The marks of one posting ascend, and each is written as the step from the one before:
 *
 *   0x40…0x7f  six more leading bits of the number that follows
 *   0x00…0x3e  a step's last digit, in base 63
 *   0x80…0xff  the last step's last digit, in base 128
 *   0x3f       moves to the start of a later section, leaving out as many as the leading bits say
 *
 * Only a posting's last byte has its top bit set, so postings are skipped eight bytes at a time.
 * For that, NEWS_MARKS_PADDING must follow the last posting in memory. */
#pragma once

#include <glib.h>
#include <string.h>

typedef guint64 NewsPosition;

#define NEWS_NO_POSITION G_MAXUINT64
#define NEWS_SECTION_SHIFT 32

typedef enum
{
  NEWS_TEXT_BODY,
  NEWS_TEXT_TITLE,
  NEWS_TEXT_ABSTRACT,
  NEWS_N_TEXT_PARTS
} NewsTextPart;

#define NEWS_MARKS_PADDING "\x80\x80\x80\x80\x80\x80\x80\x80"
#define NEWS_MARKS_PADDING_BYTES 8
#define NEWS_MAX_MARK_BYTES 14

/* These write at @out and give the byte after. @count is at least 1. */
guint8 *news_marks_write (guint8 *out, const guint64 *marks, gsize count);

/* What, put before a posting's marks, moves them all @sections on. */
guint8 *news_marks_write_shift (guint8 *out, guint32 sections);

/* Gives the byte after the marks of @count postings. */
static inline const guint8 *
news_marks_skip (const guint8 *at, guint32 count)
{
  for (; count > 0; at += sizeof (guint64))
    {
      guint64 ends;

      memcpy (&ends, at, sizeof ends);
      ends = GUINT64_FROM_LE (ends) >> 7 & 0x0101010101010101;

      guint found = ends * 0x0101010101010101 >> 56;
      if (found >= count)
        {
          while (--count > 0)
            ends &= ends - 1;
          return at + __builtin_ctzll (ends) / 8 + 1;
        }
      count -= found;
    }
  return at;
}

/* Reads one posting's marks. Set `next` and leave `mark` zero. */
typedef struct
{
  const guint8 *next; /* NULL after the last */
  guint64 mark;
} NewsMarks;

static inline gboolean
news_marks_next (NewsMarks *marks)
{
  for (guint64 leading = 0; marks->next != NULL;)
    {
      guint byte = *marks->next++;

      if (byte >= 0x80)
        {
          marks->mark += leading << 7 | (byte & 0x7f);
          marks->next = NULL;
          return TRUE;
        }
      if (byte < 0x3f)
        {
          marks->mark += leading * 63 + byte;
          return TRUE;
        }
      if (byte == 0x3f)
        marks->mark = ((marks->mark >> NEWS_SECTION_SHIFT) + leading + 1) << NEWS_SECTION_SHIFT;
      leading = byte == 0x3f ? 0 : leading << 6 | (byte & 0x3f);
    }
  return FALSE;
}
