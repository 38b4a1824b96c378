/* A stored FLV as an MP4 that browsers play and seek. Nothing is encoded again, so it costs about
 * as much as copying the file twice. */
#pragma once

#include "ingest/media/av/source.h"

/* Reads @size bytes through @read, and writes @path. A failure leaves no file. */
gboolean news_mp4_from_flv (NewsReadFunc read, gpointer data, guint64 size, const char *path,
                            GError **error);
