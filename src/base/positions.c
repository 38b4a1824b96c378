#include "base/positions.h"

static inline guint8 *
write_leading (guint8 *out, guint32 leading)
{
  /* One digit or none is nearly always enough, and which of the two cannot be predicted. */
  if (G_UNLIKELY (leading >= 64))
    for (guint shift = (g_bit_storage (leading) - 1) / 6 * 6; shift > 0; shift -= 6)
      *out++ = 0x40 | (leading >> shift & 0x3f);
  *out = 0x40 | (leading & 0x3f);
  return out + (leading != 0);
}

guint8 *
news_marks_write_shift (guint8 *out, guint32 sections)
{
  if (sections == 0)
    return out;

  out = write_leading (out, sections - 1);
  *out++ = 0x3f;
  return out;
}

guint8 *
news_marks_write (guint8 *out, const guint64 *marks, gsize count)
{
  guint64 before = 0;

  for (;; before = *marks++)
    {
      guint32 sections = (*marks >> NEWS_SECTION_SHIFT) - (before >> NEWS_SECTION_SHIFT);
      guint32 step = sections > 0 ? *marks : *marks - before;

      if (G_UNLIKELY (sections > 0))
        out = news_marks_write_shift (out, sections);
      if (--count == 0)
        {
          out = write_leading (out, step >> 7);
          *out++ = 0x80 | step;
          return out;
        }
      out = write_leading (out, step / 63);
      *out++ = step % 63;
    }
}
