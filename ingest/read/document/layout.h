/* Makes paragraphs of the lines on printed pages, from a PDF's text layer or from OCR. */
#pragma once

#include "ingest/read/document/document.h"

/* Lengths are in points, from the page's top left. */
typedef struct
{
  char *text;
  int page;
  double left;
  double right;
  double bottom;
  double size; /* of its type */
  double page_width;
  double page_height;
} NewsLine;

GArray *news_lines_new (void);

/* Adds @line with a copy of the first @length bytes of @text, unless they are blank. */
void news_lines_add (GArray *lines, NewsLine line, const char *text, gsize length);

/* @lines are in reading order. Drops running heads and page numbers. */
void news_lines_to_paragraphs (GArray *lines, NewsDocument *document);
