/* What PDF and word-processor files have in common once read: paragraphs and a few properties. */
#pragma once

#include "ingest/read/fields.h"
#include "ingest/read/reader.h"

typedef struct
{
  char *text;
  double prominence; /* 1 for ordinary text; more for larger type or a title's style */
  int level;         /* of a heading that is marked as one, from 1; else 0 */
  gboolean is_bold;  /* all of it */
  char *link;        /* nullable; where all of it points */
  guint anchor; /* of a footnote, which follows the text: the paragraph that cites it, from 1 */
} NewsParagraph;

#define NEWS_PROMINENCE_HEADING 2
#define NEWS_PROMINENCE_TITLE 3

typedef struct
{
  GArray *paragraphs;      /* NewsParagraph */
  guint first_page;        /* how many of them are on it; 0 where pages are unknown */
  char *title;             /* the file's property, which is often junk */
  gboolean has_one_column; /* is known to, so that a short line on a page ends its paragraph */
  NewsDate created;
  NewsRecord *record; /* for its byline and notes */
  NewsParagraph next; /* the level, boldness and link of the paragraph that is being read */
} NewsDocument;

NewsDocument *news_document_new (const char *extension);
void news_document_free (NewsDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsDocument, news_document_free)

/* Adds the UTF-8 in @text as a paragraph, unless it is blank, and empties @text. */
void news_document_end_paragraph (NewsDocument *document, GString *text, double prominence);

/* The field that a line such as "Date: 2 March 2024" states, or NEWS_FIELD_NONE. */
NewsField news_paragraph_header (const char *text);

/* Returns: (transfer full): the document as one story, with its headline and date chosen. */
NewsRecord *news_document_to_record (NewsDocument *document, const NewsInput *input);

/* Gives @sink that story, or each of several if the document holds them. */
gboolean news_document_submit (NewsDocument *document, const NewsInput *input, NewsSink *sink,
                               GError **error);
