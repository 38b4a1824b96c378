/* The fuzzer's seeds are also the readers' fixtures. */
#pragma once

#include "tests/unit/collect.h"

static inline GString *
seed_load (const char *name)
{
  g_autofree char *path = g_build_filename (NEWS_SEEDS, "read", name, NULL);
  g_autofree char *data = NULL;
  gsize size;
  g_assert_true (g_file_get_contents (path, &data, &size, NULL));
  return g_string_new_len (data, (gssize) size);
}

/* Reads a seed with @from (nullable) replaced by @to. */
static inline Collected *
collect_seed (const char *name, const char *from, const char *to)
{
  g_autoptr (GString) seed = seed_load (name);
  if (from != NULL)
    g_assert_cmpuint (g_string_replace (seed, from, to, 0), >, 0);
  return collect_bytes (name, seed->str, seed->len);
}

static inline NewsRecord *
record_among (const Collected *collected, guint index, guint count)
{
  g_assert_no_error (collected->error);
  g_assert_cmpuint (collected->records->len, ==, count);
  return collected->records->pdata[index];
}

/* Cut anywhere from byte @from to @spare bytes before its end, the seed is incomplete. */
static inline void
assert_cuts_are_incomplete (const char *name, gsize from, gsize spare)
{
  g_autoptr (GString) seed = seed_load (name);
  for (gsize size = from; size < seed->len - spare; size++)
    {
      g_autoptr (Collected) cut = collect_bytes (name, seed->str, size);
      g_assert_error (cut->error, NEWS_ERROR, NEWS_ERROR_INCOMPLETE);
      g_assert_cmpuint (cut->records->len, ==, 0);
    }
}
