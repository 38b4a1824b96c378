#include "ingest/media/picture/decode.h"

#include <string.h>

static void
ignore_log (const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
            const char *message G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

gboolean
news_picture_start (void)
{
  static gboolean started;
  if (started)
    return TRUE;
  g_log_set_handler ("VIPS", G_LOG_LEVEL_WARNING | G_LOG_LEVEL_INFO, ignore_log, NULL);
  if (VIPS_INIT ("newsfs") != 0)
    return FALSE;
  vips_block_untrusted_set (TRUE);
  vips_cache_set_max (0);
  vips_concurrency_set (1); /* there is a worker for each core */
  return started = TRUE;
}

gboolean
news_fail_vips (GError **error)
{
  g_autofree char *report = vips_error_buffer_copy ();
  gboolean is_cut = strstr (report, "Read error") != NULL || strstr (report, "Seek error") != NULL
                    || strstr (report, "Can not read TIFF directory") != NULL;
  report[strcspn (report, "\n")] = '\0';
  g_autofree char *reason = g_utf8_make_valid (*report != 0 ? report : "it cannot be decoded", -1);
  if (is_cut)
    return news_fail (error, NEWS_ERROR_INCOMPLETE, "The picture is cut short (%s)", reason);
  return news_fail (error, NEWS_ERROR_INVALID, "The picture is damaged (%s)", reason);
}

VipsImage *
news_picture_open (const NewsMediaJob *job, int page, GError **error)
{
  static const char *const loaders[] = {
    "jpegload_buffer", "pngload_buffer",  "webpload_buffer",
    "heifload_buffer", "tiffload_buffer", "gifload_buffer",
  };
  gsize size;
  const void *data = g_bytes_get_data (job->bytes, &size);
  for (gsize i = 0; i < G_N_ELEMENTS (loaders); i++)
    {
      if (!vips_foreign_is_a_buffer (loaders[i], data, size))
        continue;
      VipsImage *image = NULL;
      VipsBlob *blob = vips_blob_new (NULL, data, size);
      if (vips_call (loaders[i], blob, &image, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on",
                     job->accept_incomplete ? VIPS_FAIL_ON_NONE : VIPS_FAIL_ON_TRUNCATED,
                     page > 0 ? "page" : NULL, page, NULL))
        news_fail_vips (error);
      vips_area_unref (VIPS_AREA (blob));
      return image;
    }
  news_fail (error, NEWS_ERROR_UNSUPPORTED,
             "Only JPEG, PNG, WebP, HEIC, AVIF, TIFF and GIF pictures can be read, and the RAW "
             "photos that LibRaw knows");
  return NULL;
}

static gboolean
has_foreign_profile (VipsImage *image)
{
  const void *profile;
  size_t size;
  return vips_image_get_typeof (image, VIPS_META_ICC_NAME) != 0
         && vips_image_get_blob (image, VIPS_META_ICC_NAME, &profile, &size) == 0
         && memmem (profile, size, "sRGB", 4) == NULL
         && memmem (profile, size, "s\0R\0G\0B", 7) == NULL;
}

gboolean
news_picture_is_finished_jpeg (VipsImage *image, GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  return data[0] == 0xff && data[1] == 0xd8 && image->Bands <= 3
         && vips_image_get_orientation (image) == 1 && !has_foreign_profile (image);
}

gboolean
news_image_replace (VipsImage **image, int failed, VipsImage **result)
{
  if (failed)
    return FALSE;
  g_object_unref (*image);
  *image = g_steal_pointer (result);
  return TRUE;
}

static gboolean
make_srgb (VipsImage **image)
{
  VipsImage *next = NULL;
  /* A broken profile is no reason to lose the picture. */
  if (has_foreign_profile (*image)
      && !news_image_replace (
          image, vips_icc_transform (*image, &next, "srgb", "embedded", TRUE, NULL), &next))
    vips_error_clear ();
  VipsInterpretation space =
      (*image)->Bands < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
  if (!news_image_replace (image, vips_colourspace (*image, &next, space, NULL), &next))
    return FALSE;

  int colours = (*image)->Bands < 3 ? 1 : 3;
  if ((*image)->Bands > colours + 1
      && !news_image_replace (image, vips_extract_band (*image, &next, 0, "n", colours + 1, NULL),
                              &next))
    return FALSE;
  if ((*image)->Bands > colours)
    {
      VipsArrayDouble *white = vips_array_double_newv (1, 255.0);
      int failed = vips_flatten (*image, &next, "background", white, NULL);
      vips_area_unref (VIPS_AREA (white));
      if (!news_image_replace (image, failed, &next))
        return FALSE;
    }
  return news_image_replace (image, vips_cast_uchar (*image, &next, NULL), &next);
}

static gboolean
hold_in_memory (VipsImage **image)
{
  VipsImage *held = vips_image_copy_memory (*image);
  /* libvips only lends the profile of a colour transform, and that is about to be freed. */
  if (held != NULL)
    vips_image_remove (held, VIPS_META_ICC_NAME);
  return news_image_replace (image, held == NULL, &held);
}

/* Turning needs all the rows at once, and the loader gives them only in order. */
gboolean
news_picture_decode (VipsImage **image)
{
  VipsImage *next = NULL;
  return make_srgb (image) && hold_in_memory (image)
         && (vips_image_get_orientation (*image) == 1
             || (news_image_replace (image, vips_autorot (*image, &next, NULL), &next)
                 && hold_in_memory (image)));
}

gboolean
news_picture_check_size (const VipsImage *image, GError **error)
{
  return ((gint64) image->Xsize * image->Ysize <= MOST_MEGAPIXELS * 1000000
          && MAX (image->Xsize, image->Ysize) <= MOST_SIDE)
         || news_fail (error, NEWS_ERROR_LIMIT,
                       "The picture is %dx%d; the limit is %d megapixels and %d pixels a side",
                       image->Xsize, image->Ysize, MOST_MEGAPIXELS, MOST_SIDE);
}
