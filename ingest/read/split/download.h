/* Cuts a research database's download into articles, by its description in databases.c. */
#pragma once

#include "ingest/read/split/split.h"

/* What a paragraph has beside its text. */
typedef struct
{
  gsize offset;     /* in the text */
  const char *link; /* nullable */
  gboolean stands_out;
} NewsTextMark;

/* The quick first test: whether @text has one of the words in a list of databases.h, or of any. */
gboolean news_download_has_word (const char *text, const char *words);
gboolean news_download_is_possible (const char *text);

/* Whether @text has a line that only downloads have. */
gboolean news_download_has_sign (const char *text);

/* @text has no space at either end of a line. @marks (nullable) are in order. */
NewsSplit news_download_split (const char *text, const GArray *marks, const NewsInput *input,
                               NewsSink *sink, GError **error);
