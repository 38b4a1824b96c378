/* The steps that turn a parsed page into a story, in their order. Each fills what is still unset.
 */
#pragma once

#include "base/record.h"
#include "base/settings.h"
#include "ingest/read/page/roles.h"

#define PAGE_NO_BLOCK G_MAXUINT

typedef struct
{
  const char *html;
  const PageDocument *document;
  const guint16 *roles;
  const char *date_order;
  NewsRecord *record;
  GPtrArray *titles; /* as the metadata gives them, the best first */
  char *description;
  char *stated_body;  /* JSON-LD's, for a page whose text is made by scripts */
  NewsDate weak_date; /* of a change, or under a name that may mean something else */
  guint headline;     /* block, or PAGE_NO_BLOCK */
  guint first_block;  /* of the article, or PAGE_NO_BLOCK */
  guint end_block;
} Page;

/* JSON-LD, OpenGraph, Dublin Core, microdata and the title element. */
void page_read_metadata (Page *page);

/* Sets the source and date of a WeChat article. */
void page_read_wechat (Page *page);

/* Sets the title, and finds the block that shows it. */
void page_find_headline (Page *page);

/* Sets the body and the comments. */
void page_find_article (Page *page);

/* Takes the date, source and byline from the lines around the headline, and from the address. */
void page_read_dateline (Page *page);

/* Whether a block is a short line with a date, and no sentence. */
gboolean page_is_dateline (const PageDocument *document, guint index);

/* Fails with NEWS_ERROR_UNSUPPORTED for a bot check or an error page. */
gboolean page_check_is_story (const Page *page, GError **error);
