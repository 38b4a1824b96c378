/* A blob as a file outside the store. */
#pragma once

#include "blobs/blobs.h"

gboolean news_blob_save (NewsBlob *blob, const char *path, GError **error);

/* Repackages an FLV clip, with no new encoding. */
gboolean news_blob_save_as_mp4 (NewsBlob *blob, const char *path, GError **error);
