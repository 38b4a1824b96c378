/* WARC, for the gzip reader as well. */
#pragma once

#include "ingest/read/reader.h"
#include "ingest/read/stream.h"

gboolean news_is_warc (const char *data, gsize size);
gboolean news_warc_read (const NewsInput *input, NewsStream *stream, NewsSink *sink,
                         GError **error);
