/* A picture is decoded once, into memory, as upright 8-bit sRGB or grey. The full size, the
 * thumbnail and the fingerprint are made from those pixels. A JPEG that is already so is its own
 * full size, and loses nothing. */
#include "ingest/media/picture/pages.h"
#include "ingest/media/picture/picture.h"
#include "ingest/media/picture/raw.h"

static gboolean
save (const NewsMediaJob *job, NewsRecord *record, const char *name, VipsImage *image, int quality,
      GError **error)
{
  g_autofree void *jpeg = NULL;
  size_t size;
  if (vips_jpegsave_buffer (image, &jpeg, &size, "Q", quality, "strip", TRUE, NULL))
    return news_fail_vips (error);
  return news_media_write_part (job, record, name, jpeg, size, error);
}

static gboolean
save_thumbnail (const NewsMediaJob *job, NewsRecord *record, VipsImage *image, GError **error)
{
  double scale = MIN (1.0, (double) NEWS_THUMBNAIL_SIDE / MAX (image->Xsize, image->Ysize));
  g_autoptr (Image) small = NULL;
  if (vips_resize (image, &small, MAX (scale, 1.0 / image->Xsize), "vscale",
                   MAX (scale, 1.0 / image->Ysize), NULL))
    return news_fail_vips (error);
  return save (job, record, "thumbnail.jpg", small, 80, error);
}

static GBytes *
print_of (VipsImage *image)
{
  return news_picture_print (vips_image_get_data (image), image->Xsize, image->Ysize, image->Bands);
}

/* The pages stand below one another, in more columns if they must. A fingerprint could not tell
 * such sheets apart, so they have none. */
static gboolean
render_pages (NewsMediaJob *job, NewsRecord *record, VipsImage *first, GError **error)
{
  int columns = 1;
  g_autoptr (GPtrArray) pages =
      news_pages_decode (job, first, vips_image_get_n_pages (first), record, &columns, error);
  if (pages == NULL)
    return FALSE;
  g_autoptr (Image) sheet = NULL;
  VipsArrayDouble *white = vips_array_double_newv (1, 255.0);
  int failed = vips_arrayjoin ((VipsImage **) pages->pdata, &sheet, (int) pages->len, "across",
                               columns, "background", white, NULL);
  vips_area_unref (VIPS_AREA (white));
  if (failed)
    return news_fail_vips (error);
  record->width = sheet->Xsize;
  record->height = sheet->Ysize;
  if (job->describe_only)
    return TRUE;
  record->media_fingerprint = pages->len == 1 ? print_of (pages->pdata[0]) : NULL;
  return save (job, record, "full.jpg", sheet, 88, error)
         && save_thumbnail (job, record, pages->pdata[0], error);
}

static gboolean
render (NewsMediaJob *job, NewsRecord *record, VipsImage **image, GError **error)
{
  gboolean is_finished =
      !job->accept_incomplete && news_picture_is_finished_jpeg (*image, job->bytes);
  /* One frame does not tell an animation from others that open with it. */
  gboolean is_still = vips_image_get_n_pages (*image) == 1;
  if (!news_picture_decode (image))
    return news_fail_vips (error);
  news_media_advance (job);
  record->media_fingerprint = is_still ? print_of (*image) : NULL;
  gsize size;
  const void *data = g_bytes_get_data (job->bytes, &size);
  return (is_finished ? news_media_write_part (job, record, "full.jpg", data, size, error)
                      : save (job, record, "full.jpg", *image, 88, error))
         && save_thumbnail (job, record, *image, error);
}

gboolean
news_module_convert (NewsMediaJob *job, NewsRecord *record, GError **error)
{
  if (job->is_sidecar)
    {
      record->type = NEWS_TYPE_TEXT;
      record->role = NEWS_ROLE_SIDECAR;
      news_picture_read_tags (job->bytes, record);
      return TRUE;
    }
  if (!news_picture_start ())
    return news_fail_vips (error);
  vips_error_clear ();
  g_autoptr (Image) image = NULL;
  if (!news_raw_open (job, record, &image, error))
    return FALSE;
  if (image == NULL)
    image = news_picture_open (job, 0, error);
  if (image == NULL || !news_picture_check_size (image, error))
    return FALSE;
  record->type = NEWS_TYPE_IMAGE;
  news_picture_read_tags (job->bytes, record);
  if (news_pages_need_layout (image))
    return render_pages (job, record, image, error);

  gboolean is_turned = vips_image_get_orientation_swap (image);
  record->width = is_turned ? image->Ysize : image->Xsize;
  record->height = is_turned ? image->Xsize : image->Ysize;
  if (vips_image_get_n_pages (image) > 1)
    news_texts_add (&record->notes, "only the first frame is shown; the original has all");
  return job->describe_only || render (job, record, &image, error);
}
