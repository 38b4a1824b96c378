#include "ingest/read/document/scan.h"

#include <string.h>

/* Characters of real text. */
#define MOST_STRAY 40   /* anywhere on a page with any picture */
#define MOST_OVER 400   /* anywhere on a page that is mostly picture */
#define MOST_STAMP 1500 /* in the margins */

static gboolean
is_in_margin (PopplerPage *page, const PopplerRectangle *box)
{
  double width, height;
  poppler_page_get_size (page, &width, &height);
  return box->y2 < 0.12 * height || box->y1 > 0.86 * height || box->x2 < 0.07 * width
         || box->x1 > 0.93 * width;
}

/* The share of the page that pictures cover, or -1 if it has none. */
static double
measure_pictures (PopplerPage *page)
{
  double width, height;
  poppler_page_get_size (page, &width, &height);
  GList *pictures = poppler_page_get_image_mapping (page);
  double share = pictures != NULL ? 0 : -1;
  for (GList *each = pictures; each != NULL; each = each->next)
    {
      const PopplerRectangle *area = &((PopplerImageMapping *) each->data)->area;
      share += ABS ((area->x2 - area->x1) * (area->y2 - area->y1)) / MAX (width * height, 1);
    }
  poppler_page_free_image_mapping (pictures);
  return share;
}

gboolean
news_page_may_be_scan (PopplerPage *page, const char *text)
{
  glong length = g_utf8_strlen (text ?: "", -1);
  double pictures = length <= MOST_STAMP ? measure_pictures (page) : -1;
  if (pictures < 0 || length <= MOST_STRAY)
    return pictures >= 0;

  g_autofree PopplerRectangle *boxes = NULL;
  guint count = 0, inner = 0;
  poppler_page_get_text_layout (page, &boxes, &count);
  for (guint i = 0; i < count; i++)
    inner += !is_in_margin (page, &boxes[i]);
  return (pictures > 0.05 && inner <= MOST_STRAY) || (pictures > 0.5 && inner <= MOST_OVER);
}

/* The box of a real character in the middle part of @line, or NULL. */
static const PopplerRectangle *
find_real (const NewsLine *line, const PopplerRectangle *boxes, guint count)
{
  double x = (line->left + line->right) / 2, y = line->bottom - line->size / 3;
  for (guint i = 0; i < count; i++)
    if (ABS ((boxes[i].x1 + boxes[i].x2) / 2 - x) < 2 * line->size && boxes[i].y1 <= y
        && y <= boxes[i].y2)
      return &boxes[i];
  return NULL;
}

void
news_scan_remove_stamps (PopplerPage *page, GArray *lines, guint first)
{
  g_autofree PopplerRectangle *boxes = NULL;
  guint count = 0;
  poppler_page_get_text_layout (page, &boxes, &count);
  gsize scanned = 0;
  for (guint i = lines->len; i-- > first;)
    {
      const NewsLine *line = &g_array_index (lines, NewsLine, i);
      const PopplerRectangle *real = find_real (line, boxes, count);
      if (real == NULL)
        scanned += strlen (line->text);
      else if (is_in_margin (page, real))
        g_array_remove_index (lines, i);
    }
  if (scanned < MIN (count, 2 * MOST_STRAY))
    g_array_set_size (lines, first);
}
