/* Sets of item numbers, as Roaring bitmaps. */
#pragma once

#include <glib.h>
#include <roaring/roaring.h>

typedef roaring_bitmap_t NewsSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSet, roaring_bitmap_free)
