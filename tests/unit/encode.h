/* Makes fixtures as other programs save them. */
#pragma once

#include "tests/unit/collect.h"

#define ZLIB_CONST
#include <zlib.h>

static inline Collected *
collect_encoded (const char *name, const char *text, const char *charset)
{
  gsize size = 0;
  g_autofree char *bytes = g_convert (text, -1, charset, "UTF-8", NULL, &size, NULL);
  g_assert_nonnull (bytes);
  return collect_bytes (name, bytes, size);
}

/* Appends one gzip member. */
static inline void
append_gzip (GString *out, const char *data, gsize size)
{
  z_stream zlib = { .next_in = (const guchar *) data, .avail_in = size };
  g_assert_cmpint (deflateInit2 (&zlib, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), ==,
                   Z_OK);
  gsize start = out->len;
  zlib.avail_out = deflateBound (&zlib, size);
  zlib.next_out = (guchar *) g_string_set_size (out, start + zlib.avail_out)->str + start;
  g_assert_cmpint (deflate (&zlib, Z_FINISH), ==, Z_STREAM_END);
  g_string_truncate (out, start + zlib.total_out);
  deflateEnd (&zlib);
}

static inline void
assert_original (const NewsRecord *record, const char *expected)
{
  g_assert_cmpmem (g_bytes_get_data (record->original, NULL), g_bytes_get_size (record->original),
                   expected, strlen (expected));
}

static inline void
assert_fails (const Collected *collected, NewsErrorCode code, const char *words)
{
  g_assert_error (collected->error, NEWS_ERROR, (int) code);
  if (strstr (collected->error->message, words) == NULL)
    g_error ("\"%s\" lacks \"%s\"", collected->error->message, words);
}
