/* The parts of the picture module. */
#pragma once

#include "base/record.h"

/* Fills @record from IPTC, XMP and EXIF. A picture may have none, so this cannot fail. */
void news_picture_read_tags (GBytes *bytes, NewsRecord *record);

/* Returns: (transfer full): the fingerprint of packed grey or RGB pixels. */
GBytes *news_picture_print (const guint8 *pixels, int width, int height, int bands);
