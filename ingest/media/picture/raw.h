/* Cameras' RAW files, by LibRaw. Most are TIFF files whose first picture is only a thumbnail. */
#pragma once

#include "ingest/media/picture/decode.h"

/* Sets *@image to the camera's own large JPEG, or else to the sensor's data developed. It stays
 * NULL for a file that is not RAW. */
gboolean news_raw_open (NewsMediaJob *job, NewsRecord *record, VipsImage **image, GError **error);
