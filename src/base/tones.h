/* The tone of a text towards each name, packed: a hash of the folded name and one byte for each.
 * A name that is left out has a tone of 0. The bytes are part of the store's format. */
#pragma once

#include <glib.h>

/* A tone counts as positive or negative from here on, out of 100. */
#define NEWS_MARKED_TONE 10

guint32 news_tones_hash (const char *name);
void news_tones_append (GByteArray *tones, guint32 hash, int tone);
int news_tones_find (const void *tones, gsize size, guint32 hash);

/* @tones: (nullable) */
int news_tone_towards (GBytes *tones, const char *name);

/* -1, 0 or 1. */
static inline int
news_tone_sign (int tone)
{
  return (tone >= NEWS_MARKED_TONE) - (tone <= -NEWS_MARKED_TONE);
}
