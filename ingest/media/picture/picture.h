/* The parts of the picture module. */
#pragma once

#include "base/story.h"

/* Fills @story from IPTC, XMP and EXIF. A picture may have none, so this cannot fail. */
void news_picture_read_tags (GBytes *bytes, NewsStory *story);

/* Returns: (transfer full): the print of packed grey or RGB pixels. */
GBytes *news_picture_print (const guint8 *pixels, int width, int height, int bands);
