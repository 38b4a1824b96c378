/* zstd for what the catalogue keeps in rows. Each frame has a checksum. Thread-safe.
 *
 * A short text compresses poorly alone, so it gets a dictionary of common English or Chinese words.
 * These are built in: one trained on the store's own texts would outlive a purge. */
#pragma once

#include <glib.h>

GBytes *news_compress (const void *data, gsize size);

/* Fails with NEWS_ERROR_STORAGE if the frame is damaged. */
GBytes *news_decompress (const void *data, gsize size, GError **error);

/* The same for a frame that may refer to the bytes of @base (nullable) in place of holding them. */
GBytes *news_compress_against (const void *data, gsize size, GBytes *base);
GBytes *news_decompress_against (const void *data, gsize size, GBytes *base, GError **error);
