#include "ingest/media/picture/pages.h"

#include <math.h>

#define MOST_PAGES 1000

/* An ordinary fax has half as many lines to the inch as dots. */
static double
pixel_height (const VipsImage *page)
{
  double height = page->Xres / page->Yres;
  return height > 1.2 && height < 4.2 ? height : 1;
}

gboolean
news_pages_need_layout (VipsImage *image)
{
  const char *loader = NULL;
  return vips_image_get_string (image, VIPS_META_LOADER, &loader) == 0
         && g_str_has_prefix (loader, "tiff")
         && (vips_image_get_n_pages (image) > 1 || pixel_height (image) != 1);
}

/* Scanners and maps add the first picture again, smaller. */
static gboolean
is_preview (const VipsImage *page, const VipsImage *first)
{
  return page->Xsize <= first->Xsize / 2 + 1 && page->Xsize < first->Xsize
         && fabs (page->Ysize - (double) first->Ysize * page->Xsize / first->Xsize) < 2;
}

static gboolean
decode_page (VipsImage **page, GError **error)
{
  VipsImage *next = NULL;
  double height = pixel_height (*page);
  if (height != 1
      && !news_image_replace (
          page,
          vips_resize (*page, &next, 1, "vscale", height, "kernel", VIPS_KERNEL_NEAREST, NULL),
          &next))
    return news_fail_vips (error);
  return news_picture_check_size (*page, error)
         && (news_picture_decode (page) || news_fail_vips (error));
}

/* How many columns of @count pages, each within @width and @height, make one JPEG; or 0. */
static int
count_columns (guint count, gint64 width, gint64 height)
{
  gint64 rows = MOST_SIDE / height, columns = (count + rows - 1) / rows;
  rows = (count + columns - 1) / columns;
  return columns * width <= MOST_SIDE
                 && columns * rows * width * height <= MOST_MEGAPIXELS * 1000000
             ? (int) columns
             : 0;
}

GPtrArray *
news_pages_decode (NewsMediaJob *job, const VipsImage *first, int count, NewsRecord *record,
                   int *columns, GError **error)
{
  g_autoptr (GPtrArray) pages = g_ptr_array_new_with_free_func (g_object_unref);
  int width = 0, height = 0;
  for (int i = 0; i < count; i++)
    {
      g_autoptr (Image) page = news_picture_open (job, i, error);
      news_media_advance (job);
      if (page != NULL && is_preview (page, first))
        continue;
      if (page == NULL || !decode_page (&page, error))
        return NULL;
      width = MAX (width, page->Xsize);
      height = MAX (height, page->Ysize);
      if (count_columns (pages->len + 1, width, height) == 0 || pages->len == MOST_PAGES)
        {
          g_autofree char *note =
              g_strdup_printf ("only the first %u of its %d pages are shown; the original has all",
                               pages->len, count);
          news_texts_add (&record->notes, note);
          break;
        }
      *columns = count_columns (pages->len + 1, width, height);
      g_ptr_array_add (pages, g_steal_pointer (&page));
    }
  return g_steal_pointer (&pages);
}
