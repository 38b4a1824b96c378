/* What PDF and word-processor files have in common once read: paragraphs and a few properties. */
#pragma once

#include "ingest/read/reader.h"

typedef struct
{
  char *text;
  double prominence; /* 1 for ordinary text; more for larger type or a title's style */
} NewsParagraph;

#define NEWS_PROMINENCE_HEADING 2
#define NEWS_PROMINENCE_TITLE 3

typedef struct
{
  GArray *paragraphs; /* NewsParagraph */
  guint first_page;   /* how many of them are on it; 0 where pages are unknown */
  char *title;        /* the file's property, which is often junk */
  NewsDate created;
  NewsRecord *record; /* for its byline and notes */
} NewsDocument;

NewsDocument *news_document_new (const char *extension);
void news_document_free (NewsDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsDocument, news_document_free)

/* Adds the UTF-8 in @text as a paragraph, unless it is blank, and empties @text. */
void news_document_end_paragraph (NewsDocument *document, GString *text, double prominence);

/* Chooses the headline and date, and gives the story to @sink. */
gboolean news_document_submit (NewsDocument *document, const NewsInput *input, NewsSink *sink,
                               GError **error);
