/* The steps that turn a parsed page into a story, in their order. Each fills what is still unset.
 */
#pragma once

#include "base/record.h"
#include "base/settings.h"
#include "ingest/read/page/roles.h"

#define PAGE_NO_BLOCK G_MAXUINT

/* Weights: a letter is 1 and a Han character 2. */
#define PAGE_SENTENCE 25
#define PAGE_PARAGRAPH 90

typedef struct
{
  const char *html;
  const PageDocument *document;
  PageBlock *blocks; /* the document's */
  double *prose;     /* running sums, over the blocks, of their prose */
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

/* Gives each element its place, and each block its prose. */
void page_find_places (Page *page);

typedef struct
{
  const PageElement *element; /* holds the most of it */
  const PageElement *scope;   /* it does not leave this */
  guint end_block;            /* nor go past this */
} PageArticle;

PageArticle page_choose_article (const Page *page);

/* Sets the body and the comments. */
void page_take_article (Page *page, PageArticle article);

/* Takes the date, source and byline from the lines around the headline, and from the address. */
void page_read_dateline (Page *page);

/* Fails with NEWS_ERROR_UNSUPPORTED for a bot check or an error page. */
gboolean page_check_is_story (const Page *page, GError **error);

static inline gboolean
page_is_open (const PageBlock *block)
{
  return block->owner->place == PAGE_PLACE_OPEN;
}

/* @sums are running sums over the blocks. */
static inline double
page_sum_over (const double *sums, const PageElement *element)
{
  return sums[element->end_block] - sums[MIN (element->first_block, element->end_block)];
}
