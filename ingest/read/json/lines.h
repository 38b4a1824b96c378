/* JSON Lines, for the gzip reader as well. */
#pragma once

#include "ingest/read/reader.h"
#include "ingest/read/stream.h"

/* Whether @stream, which @input describes, has one row on each line. */
gboolean news_json_has_lines (const NewsInput *input, NewsStream *stream);

gboolean news_json_read_lines (const NewsInput *input, NewsStream *stream, NewsSink *sink,
                               GError **error);
