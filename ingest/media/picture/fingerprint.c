/* Cells are exact means, with pixels on a border shared by area, so that the same picture gives
 * the same cells at any size. */
#include "base/media-fingerprint.h"
#include "ingest/media/picture/picture.h"

#include <math.h>

#define SIDE NEWS_FINGERPRINT_DETAIL_SIDE

/* How much of @pixel lies in @cell, as a share of the cell, on an axis of @length pixels. */
static float
share (gint64 pixel, gint64 cell, gint64 length)
{
  return (float) (MIN ((pixel + 1) * SIDE, (cell + 1) * length) - MAX (pixel * SIDE, cell * length))
         / length;
}

/* The inner loop has a fixed length, so that the compiler uses vectors. */
static void
add_row (float *restrict sums, const guint8 *restrict row, gsize count, float weight)
{
  for (; count >= 16; count -= 16, sums += 16, row += 16)
    for (int i = 0; i < 16; i++)
      sums[i] += weight * row[i];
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
          {
            float weight = share (x, u, width);
            for (int band = 0; band < 3; band++)
              cells[v * SIDE + u][band] += weight * columns[bands == 1 ? x : 3 * x + band];
          }
    }
}

/* Averages @weights of red, green and blue down to a grid of @side. */
static void
mix_cells (float (*cells)[3], const float weights[3], float offset, int side, guint8 *out)
{
  int block = SIDE / side;
  g_autofree float *sums = g_new0 (float, side *side);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      {
        const float *rgb = cells[y * SIDE + x];
        sums[y / block * side + x / block] +=
            weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2];
      }
  for (int i = 0; i < side * side; i++)
    out[i] = lrintf (offset + sums[i] / (block * block));
}

GBytes *
news_picture_print (const guint8 *pixels, int width, int height, int bands)
{
  static const float luma[] = { 0.299F, 0.587F, 0.114F };
  static const float chroma[2][3] = { { -0.167F, -0.328F, 0.495F }, { 0.495F, -0.415F, -0.08F } };
  g_autofree float (*cells)[3] = g_malloc0_n (NEWS_FINGERPRINT_DETAIL_CELLS, sizeof *cells);
  average_cells (pixels, width, height, bands, cells);

  NewsFingerprintPicture picture;
  guint8 detail[NEWS_FINGERPRINT_DETAIL_CELLS];
  mix_cells (cells, luma, 0, SIDE, detail);
  mix_cells (cells, luma, 0, NEWS_FINGERPRINT_LUMA_SIDE, picture.luma);
  for (int plane = 0; plane < 2; plane++)
    mix_cells (cells, chroma[plane], 128, NEWS_FINGERPRINT_CHROMA_SIDE, picture.chroma[plane]);
  return news_media_fingerprint_pack (
      &(NewsMediaFingerprint){ .width = width,
                               .height = height,
                               .picture = &picture,
                               .detail = news_fingerprint_is_graphic (detail) ? detail : NULL });
}
