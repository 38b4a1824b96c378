/* A blob as a file outside the store. */
#pragma once

#include "blobs/blobs.h"

/* Reads @blob once. Writes it to a file at @path, which a failure removes, and gives its SHA-256 in
 * @hash. Either may be NULL. */
gboolean news_blob_copy (NewsBlob *blob, const char *path, int mode, guint8 *hash, GError **error);

gboolean news_blob_save (NewsBlob *blob, const char *path, GError **error);

/* Repackages an FLV clip, with no new encoding. */
gboolean news_blob_save_as_mp4 (NewsBlob *blob, const char *path, GError **error);
