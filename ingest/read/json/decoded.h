/* JSON in another encoding is read as UTF-8, but its rows are kept as the file has them. */
#pragma once

#include "ingest/read/reader.h"

typedef gboolean (*NewsJsonReadFunc) (const NewsInput *input, const NewsInput *original,
                                      NewsSink *sink, GError **error);

/* Decodes @original for @read, whose stories reach @sink with their rows' own bytes. */
gboolean news_json_read_decoded (const NewsInput *original, NewsJsonReadFunc read, NewsSink *sink,
                                 GError **error);
