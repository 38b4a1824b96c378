/* The reading of a PDF. It stands apart from its row, so that a program can load it on first use.
 */
#pragma once

#include "ingest/read/reader.h"

gboolean news_pdf_read (const NewsInput *input, NewsSink *sink, GError **error);
