/* What plain text and Markdown share: header lines, then a headline, then the body. */
#pragma once

#include "ingest/read/reader.h"

/* Returns: (transfer full): the input as UTF-8 with "\n" line ends, unless it is visibly cut. */
char *news_prose_decode (const NewsInput *input, GError **error);

/* Sets the story's fields from @text. */
void news_prose_fill (NewsRecord *record, const char *text, NewsSettings *settings);

/* Does that, and gives the story to @sink. */
gboolean news_prose_add (const NewsInput *input, NewsSink *sink, NewsRecord *record,
                         const char *text, GError **error);
