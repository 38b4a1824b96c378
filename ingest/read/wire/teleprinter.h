/* The frame that IPTC 7901 and ANPA 1312 share: SOH header STX text ETX trailer EOT. */
#pragma once

#include "ingest/read/reader.h"

/* UTF-8 with "\n" line ends; a reader may overwrite it. */
typedef struct
{
  char *header;
  char *text;
  char *trailer;
  const char *name; /* of its file */
} NewsTelegram;

/* Whether the file begins with a message whose header matches the regular expression. */
gboolean news_teleprinter_accepts (const NewsInput *input, const char *header_pattern);

/* Adds one story for each message in the file. */
gboolean news_teleprinter_read (const NewsInput *input, NewsSink *sink,
                                void (*fill) (NewsRecord *, const NewsTelegram *), GError **error);

/* How a note about an embargo begins, unlike a headline about one. */
#define NEWS_EMBARGO_WORDS                                                                         \
  "(?:embargo(?:ed)? ?(?::|until|till)|embargoed (?:to|for release)|hold for release|sperrfrist)"

/* These formats have no field for an embargo, so it is read from a line of @notes to editors. */
void news_teleprinter_read_embargo (NewsRecord *record, const char *notes);
