/* Files of many stories. A reader offers what it has read to be split before it makes one story of
 * it: first as a download from a research database, then by its headings.
 *
 * The stories under a document's headings share the file as their original, since it holds pictures
 * and more that their text does not; catalogue/enclosures.h withholds it while one is hidden. Those
 * of plain text have their own text. So do those of a download, whose cover sheet is private. */
#pragma once

#include "ingest/read/document/document.h"

typedef enum
{
  NEWS_SPLIT_FAILED, /* with the error set */
  NEWS_SPLIT_DONE,   /* the sink has the stories */
  NEWS_SPLIT_WHOLE,  /* it is one story, which the reader goes on to make */
} NewsSplit;

/* What `document->record` states holds for every story, and a doubt becomes one of its notes. */
NewsSplit news_split_document (NewsDocument *document, const NewsInput *input, NewsSink *sink,
                               GError **error);

/* The same for plain text, and for the HTML that Markdown gives. @record is borrowed. */
NewsSplit news_split_text (const char *text, NewsRecord *record, const NewsInput *input,
                           NewsSink *sink, GError **error);
NewsSplit news_split_markup (const char *html, NewsRecord *record, const NewsInput *input,
                             NewsSink *sink, GError **error);

/* A web page is split only if it is a download. Other pages cost one search of their bytes. */
NewsSplit news_split_page (const NewsInput *input, NewsSink *sink, GError **error);
