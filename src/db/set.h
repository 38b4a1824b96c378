/* Sets of item numbers, as Roaring bitmaps. */
#pragma once

/* Roaring's header includes every x86 intrinsic, which takes two thirds of a file's compile time,
 * and uses none below SSE 4.2. These are the include guards of GCC and Clang. */
#ifndef __SSE4_2__
#define _X86INTRIN_H_INCLUDED
#define __X86INTRIN_H
#endif

#include <glib.h>
#include <roaring/roaring.h>

typedef roaring_bitmap_t NewsSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSet, roaring_bitmap_free)

static inline roaring_uint32_iterator_t
news_set_first (const NewsSet *set)
{
  roaring_uint32_iterator_t first;
  roaring_init_iterator (set, &first);
  return first;
}

/* Loops over a set in rising order. The number is `each.current_value`. */
#define NEWS_SET_EACH(each, set)                                                                   \
  for (roaring_uint32_iterator_t each = news_set_first (set); (each).has_value;                    \
       roaring_advance_uint32_iterator (&(each)))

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
