/* FNV-1a, for hashes that are stored and so may not change with a library's version. */
#pragma once

#include <glib.h>

static inline guint32
news_hash_fnv (const void *bytes, gsize size)
{
  guint32 hash = 2166136261u;

  for (gsize i = 0; i < size; i++)
    hash = (hash ^ ((const guchar *) bytes)[i]) * 16777619u;
  return hash;
}
