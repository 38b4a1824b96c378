/* Tells a file with one heading a story from an article with subheadings, and cuts the first. */
#pragma once

#include "ingest/read/split/split.h"

/* The level of a line in plain text that looks like a heading. Lower numbers rank higher. */
#define NEWS_LEVEL_GUESSED 9

/* Whether a line is shaped as a heading: short, and no sentence, label, date or byline. */
gboolean news_line_may_be_heading (const char *line, gsize length);

NewsSplit news_headings_split (NewsDocument *document, const NewsInput *input, NewsSink *sink,
                               GError **error);
