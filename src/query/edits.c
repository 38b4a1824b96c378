#include "query/edits.h"

guint
news_edits_between (const char *one, const char *other)
{
  glong height, width;
  g_autofree gunichar *a = g_utf8_to_ucs4_fast (one, -1, &height);
  g_autofree gunichar *b = g_utf8_to_ucs4_fast (other, -1, &width);
  g_autofree guint *cells = g_new0 (guint, 3 * (width + 1));
  guint *row = cells;

  for (glong i = 0; i <= height; i++)
    {
      const guint *above = cells + (i + 2) % 3 * (width + 1);
      const guint *two_above = cells + (i + 1) % 3 * (width + 1);

      row = cells + i % 3 * (width + 1);
      for (glong j = 0; j <= width; j++)
        {
          row[j] = i == 0 || j == 0 ? i + j : above[j - 1] + (a[i - 1] != b[j - 1]);
          if (i > 0 && j > 0)
            row[j] = MIN (row[j], MIN (above[j], row[j - 1]) + 1);
          if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
            row[j] = MIN (row[j], two_above[j - 2] + 1);
        }
    }
  return row[width];
}
