/* Sets of item numbers, as Roaring bitmaps. */
#pragma once

#include <glib.h>
#include <roaring/roaring.h>

typedef roaring_bitmap_t NewsSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSet, roaring_bitmap_free)

/* Returns: (transfer full): the set of @numbers (gint64), which it takes; NULL for NULL. */
static inline NewsSet *
news_set_take_numbers (GArray *numbers)
{
  if (numbers == NULL)
    return NULL;
  NewsSet *set = roaring_bitmap_create ();
  for (guint i = 0; i < numbers->len; i++)
    roaring_bitmap_add (set, g_array_index (numbers, gint64, i));
  g_array_unref (numbers);
  return set;
}
