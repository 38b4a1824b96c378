/* A stored FLV as an MP4 that browsers play and seek. Nothing is encoded again, so it costs about
 * as much as copying the file twice. */
#pragma once

#include "ingest/media/av/source.h"

/* Reads the file @fd, and writes @path. A failure leaves no file. */
gboolean news_mp4_from_flv (int fd, const char *path, GError **error);
