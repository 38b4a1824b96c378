#include "ingest/media/picture/raw.h"

#include <libraw.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (libraw_data_t, libraw_close)

/* LibRaw knows some files by their size alone, so it is not shown the ordinary formats. */
static gboolean
is_ordinary (const void *data, gsize size)
{
  static const char *const loaders[] = { "jpegload_buffer", "pngload_buffer", "webpload_buffer",
                                         "heifload_buffer", "gifload_buffer" };
  for (gsize i = 0; i < G_N_ELEMENTS (loaders); i++)
    if (vips_foreign_is_a_buffer (loaders[i], data, size))
      return TRUE;
  return FALSE;
}

/* In place of LibRaw's own, which prints. Its offset's type differs between versions. */
static void
ignore_data_error (void)
{
}

static int
report_progress (void *job, enum LibRaw_progress stage G_GNUC_UNUSED, int done G_GNUC_UNUSED,
                 int all G_GNUC_UNUSED)
{
  news_media_advance (job);
  return 0;
}

/* The image owns @made from here on. */
static VipsImage *
image_of (libraw_processed_image_t *made)
{
  VipsImage *image = NULL;
  if (made->type == LIBRAW_IMAGE_JPEG)
    vips_jpegload_buffer (made->data, made->data_size, &image, "access", VIPS_ACCESS_SEQUENTIAL,
                          "fail_on", VIPS_FAIL_ON_TRUNCATED, NULL);
  else if (made->bits == 8 && (made->colors == 1 || made->colors == 3))
    image = vips_image_new_from_memory (made->data, made->data_size, made->width, made->height,
                                        made->colors, VIPS_FORMAT_UCHAR);
  if (image == NULL)
    libraw_dcraw_clear_mem (made);
  else
    g_object_set_data_full (G_OBJECT (image), "pixels", made,
                            (GDestroyNotify) libraw_dcraw_clear_mem);
  vips_error_clear ();
  return image;
}

/* A preview lies as the sensor did. */
static VipsImage *
open_preview (libraw_data_t *raw)
{
  static const int orientations[8] = { 1, 2, 4, 3, 5, 8, 6, 7 }; /* EXIF's, by LibRaw's flip */
  libraw_processed_image_t *made =
      libraw_unpack_thumb (raw) == LIBRAW_SUCCESS ? libraw_dcraw_make_mem_thumb (raw, NULL) : NULL;
  VipsImage *image = made != NULL ? image_of (made) : NULL;
  if (image != NULL)
    vips_image_set_int (image, VIPS_META_ORIENTATION, orientations[raw->sizes.flip & 7]);
  return image;
}

static VipsImage *
develop (libraw_data_t *raw)
{
  raw->params.use_camera_wb = 1;
  raw->params.user_qual = 2; /* PPG, the quickest that leaves edges sharp */
  libraw_processed_image_t *made =
      libraw_dcraw_process (raw) == LIBRAW_SUCCESS ? libraw_dcraw_make_mem_image (raw, NULL) : NULL;
  return made != NULL ? image_of (made) : NULL;
}

gboolean
news_raw_open (NewsMediaJob *job, NewsRecord *record, VipsImage **image, GError **error)
{
  gsize size;
  const void *data = g_bytes_get_data (job->bytes, &size);
  if (is_ordinary (data, size))
    return TRUE;
  g_autoptr (libraw_data_t) raw = libraw_init (0);
  libraw_set_dataerror_handler (raw, (data_callback) ignore_data_error, NULL);
  libraw_set_progress_handler (raw, report_progress, job);
  if (libraw_open_buffer (raw, (void *) data, size) != LIBRAW_SUCCESS)
    return TRUE;
  int side = MAX (raw->sizes.width, raw->sizes.height);
  if ((gint64) raw->sizes.raw_width * raw->sizes.raw_height > MOST_MEGAPIXELS * 1000000)
    return news_fail (error, NEWS_ERROR_LIMIT, "The RAW photo is %dx%d; the limit is %d megapixels",
                      raw->sizes.raw_width, raw->sizes.raw_height, MOST_MEGAPIXELS);

  g_autoptr (Image) preview = open_preview (raw);
  /* The sensor's data comes last, so only unpacking it shows that the file is whole. */
  int status = libraw_unpack (raw);
  if (status == LIBRAW_IO_ERROR && !job->accept_incomplete)
    return news_fail (error, NEWS_ERROR_INCOMPLETE, "The RAW photo is cut short");
  gboolean is_large = preview != NULL && 2 * MAX (preview->Xsize, preview->Ysize) >= side;
  if (!is_large && status == LIBRAW_SUCCESS && (*image = develop (raw)) != NULL)
    return TRUE;
  if (preview == NULL)
    return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                      "The RAW photo has no preview, and LibRaw %s cannot develop it",
                      libraw_version ());
  if (!is_large)
    news_texts_add (&record->notes,
                    "only the small preview of this RAW photo can be shown; the original has all");
  *image = g_steal_pointer (&preview);
  return TRUE;
}
