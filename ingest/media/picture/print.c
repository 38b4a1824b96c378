/* Cells are exact means, with pixels on a border shared by area, so that the same picture gives
 * the same cells at any size. */
#include "base/media-print.h"
#include "ingest/media/picture/picture.h"

#include <math.h>

#define SIDE NEWS_PRINT_LUMA_SIDE

/* How much of @pixel lies in @cell, as a share of the cell, on an axis of @length pixels. */
static float
share (gint64 pixel, gint64 cell, gint64 length)
{
  return (float) (MIN ((pixel + 1) * SIDE, (cell + 1) * length) - MAX (pixel * SIDE, cell * length))
         / length;
}

static void
add_row (float *restrict sums, const guint8 *restrict row, gsize count, float weight)
{
  for (gsize i = 0; i < count; i++)
    sums[i] += weight * row[i];
}

static void
average_cells (const guint8 *pixels, int width, int height, int bands, float (*cells)[3])
{
  gsize stride = (gsize) width * bands;
  for (int v = 0; v < SIDE; v++)
    {
      g_autofree float *columns = g_new0 (float, stride);
      for (int y = v * height / SIDE; y * SIDE < (v + 1) * height; y++)
        add_row (columns, pixels + y * stride, stride, share (y, v, height));
      for (int u = 0; u < SIDE; u++)
        for (int x = u * width / SIDE; x * SIDE < (u + 1) * width; x++)
          for (int band = 0; band < 3; band++)
            cells[v * SIDE + u][band] += share (x, u, width) * columns[x * bands + band % bands];
    }
}

GBytes *
news_picture_print (const guint8 *pixels, int width, int height, int bands)
{
  enum
  {
    BLOCK = SIDE / NEWS_PRINT_CHROMA_SIDE,
    CHROMA_CELLS = NEWS_PRINT_CHROMA_SIDE * NEWS_PRINT_CHROMA_SIDE
  };
  float cells[SIDE * SIDE][3] = { 0 };
  float chroma[2][CHROMA_CELLS] = { 0 };
  average_cells (pixels, width, height, bands, cells);

  NewsPrintPicture picture;
  for (int i = 0; i < SIDE * SIDE; i++)
    {
      float luma = 0.299F * cells[i][0] + 0.587F * cells[i][1] + 0.114F * cells[i][2];
      int block = i / SIDE / BLOCK * NEWS_PRINT_CHROMA_SIDE + i % SIDE / BLOCK;
      picture.luma[i] = lroundf (luma);
      chroma[0][block] += 0.56F * (cells[i][2] - luma) / (BLOCK * BLOCK);
      chroma[1][block] += 0.71F * (cells[i][0] - luma) / (BLOCK * BLOCK);
    }
  for (int plane = 0; plane < 2; plane++)
    for (int i = 0; i < CHROMA_CELLS; i++)
      picture.chroma[plane][i] = 128 + lroundf (chroma[plane][i]);
  return news_media_print_pack (
      &(NewsMediaPrint){ .width = width, .height = height, .picture = &picture });
}
