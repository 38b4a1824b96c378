#include "base/tones.h"

#include "base/fold.h"
#include "base/hash.h"

#include <string.h>

#define ENTRY_SIZE (sizeof (guint32) + 1)

guint32
news_tones_hash (const char *name)
{
  g_autofree char *folded = news_fold (name);
  return GUINT32_TO_LE (news_hash_fnv (folded, strlen (folded)));
}

void
news_tones_append (GByteArray *tones, guint32 hash, int tone)
{
  if (tone != 0)
    g_byte_array_append (g_byte_array_append (tones, (guint8 *) &hash, sizeof hash),
                         &(guint8){ tone }, 1);
}

int
news_tones_find (const void *tones, gsize size, guint32 hash)
{
  const gint8 *bytes = tones;
  for (gsize at = 0; at + ENTRY_SIZE <= size; at += ENTRY_SIZE)
    if (memcmp (bytes + at, &hash, sizeof hash) == 0)
      return bytes[at + sizeof hash];
  return 0;
}

int
news_tone_towards (GBytes *tones, const char *name)
{
  return tones == NULL ? 0
                       : news_tones_find (g_bytes_get_data (tones, NULL), g_bytes_get_size (tones),
                                          news_tones_hash (name));
}
