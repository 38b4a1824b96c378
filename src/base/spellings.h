/* The ways in which one person or place is written. */
#pragma once

#include <glib.h>

typedef struct
{
  char *english;     /* NULL if unknown */
  char *chinese;     /* NULL if unknown */
  GPtrArray *others; /* nullable: "U.S.", "Obama", "重庆市" */
  gboolean is_city;
} NewsSpellings;

static inline void
news_spellings_free (NewsSpellings *spellings)
{
  g_free (spellings->english);
  g_free (spellings->chinese);
  g_clear_pointer (&spellings->others, g_ptr_array_unref);
  g_free (spellings);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSpellings, news_spellings_free)
