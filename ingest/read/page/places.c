/* Tells the parts of a page that may be the article from its menus, adverts, teasers and comments.
 *
 * Names such as "sidebar" are evidence, not law: sites also put them on what wraps the whole page,
 * or the rest of the article. So each name is weighed against the prose that its element holds. */
#include "ingest/read/page/page.h"
#include "ingest/read/page/phrases.h"

#include <string.h>

#define LONG_PROSE 600
#define CHINESE_SENTENCE 16
#define CHINESE_CLAUSES 40

static gboolean
is_prose (const PageBlock *block)
{
  if (block->weight < CHINESE_SENTENCE || page_is_links (block) || page_is_heading (block->box))
    return FALSE;
  if (block->weight < PAGE_SENTENCE)
    return memcmp (block->text + block->length - 3, "。", 3) == 0 && !page_is_aside_phrase (block);
  /* Chinese writers often leave out a paragraph's last full stop. */
  gboolean reads_on = page_ends_sentence (block)
                      || (block->weight >= PAGE_PARAGRAPH && page_has_clauses (block))
                      || (block->weight >= CHINESE_CLAUSES && page_has_chinese_clauses (block));
  return reads_on && !page_is_aside_phrase (block) && !page_is_notice (block);
}

static void
sum_prose (Page *page)
{
  for (guint i = 0; i < page->document->n_blocks; i++)
    {
      PageBlock *block = &page->blocks[i];
      block->prose =
          block->is_prose && page_is_open (block) ? block->weight - block->link_weight : 0;
      page->prose[i + 1] = page->prose[i] + block->prose;
    }
}

static guint32
path_of (const PageElement *element)
{
  guint32 hash = element->parent->path * 31 + element->tag;
  /* "part-2 wide" is of one kind with "part-1". */
  for (const char *at = page_attribute (element, "class"); *at != '\0' && *at != ' '; at++)
    hash = g_ascii_isdigit (*at) ? hash : hash * 33 + (guchar) *at;
  return hash;
}

static gboolean
is_named (const PageElement *element, PagePlace place, double prose)
{
  if (place == PAGE_PLACE_COMMENTS)
    return (element->roles & PAGE_ROLE_COMMENTS) != 0;
  return (element->roles & PAGE_ROLE_FURNITURE) || element->hidden
         || ((element->roles & PAGE_ROLE_SMALL_FURNITURE) && prose < LONG_PROSE);
}

/* Whether the element holds the headline and prose under it. */
static gboolean
is_headed (const Page *page, const PageElement *element, double total)
{
  if (!page_holds_block (element, page->headline) || element->tag == GUMBO_TAG_HEADER)
    return FALSE;
  return page_sum_over (page->prose, element) > MIN (total / 4, 3 * PAGE_PARAGRAPH)
         || page->prose[element->end_block] - page->prose[page->headline] >= PAGE_PARAGRAPH;
}

/* A sidebar or footer can outweigh a short story. Its tag is believed if the story has begun. */
static gboolean
stands_apart (const Page *page, const PageElement *element)
{
  return (element->tag == GUMBO_TAG_ASIDE || element->tag == GUMBO_TAG_FOOTER
          || element->tag == GUMBO_TAG_NAV)
         && page->headline != PAGE_NO_BLOCK
         && (element->end_block <= page->headline
             || page->prose[element->first_block] > page->prose[page->headline]);
}

/* Marks each element named as @place, and all in it, unless it holds more than @most of the prose
 * or looks like the article. */
static void
mark_named (Page *page, PagePlace place, double most)
{
  PageElement *root = page->document->root;
  double total = page_sum_over (page->prose, root);
  for (PageElement *element = root + 1; element < root->end; element++)
    {
      double prose = page_sum_over (page->prose, element);
      gboolean wraps =
          (prose > most * total && !stands_apart (page, element))
          || is_headed (page, element, total)
          || ((element->roles & PAGE_ROLE_BODY) && prose > MIN (total / 4, LONG_PROSE));
      if (element->place == PAGE_PLACE_OPEN)
        element->place = element->parent->place;
      if (element->place == PAGE_PLACE_OPEN && !wraps && is_named (element, place, prose))
        element->place = place;
    }
  sum_prose (page);
}

/* A linked headline over at most one short paragraph. */
static gboolean
is_teaser (const Page *page, const PageElement *element)
{
  if (element->end_block < element->first_block + 2 || element->end_block > element->first_block + 6
      || page_holds_block (element, page->headline) || element->tag == GUMBO_TAG_BLOCKQUOTE
      || element->tag == GUMBO_TAG_P || (element->roles & (PAGE_ROLE_POST | PAGE_ROLE_BODY))
      || (element->parent->roles & PAGE_ROLE_POST))
    return FALSE;
  guint paragraphs = 0;
  gboolean linked_title = FALSE;
  for (guint i = element->first_block; i < element->end_block; i++)
    {
      const PageBlock *block = &page->blocks[i];
      gboolean is_advert = (block->box->roles | block->box->parent->roles) & PAGE_ROLE_ADVERT;
      linked_title |= paragraphs == 0 && page_is_links (block) && !is_advert
                      && (block->weight >= 16 || (block->box->roles & PAGE_ROLE_TITLE));
      paragraphs += block->is_prose;
    }
  return linked_title && paragraphs <= 1 && page_sum_over (page->prose, element) < 500;
}

static void
mark_teasers (Page *page)
{
  PageElement *root = page->document->root;
  for (PageElement *element = root + 1; element < root->end; element++)
    if (element->place == PAGE_PLACE_OPEN
        && (element->parent->place != PAGE_PLACE_OPEN || is_teaser (page, element)))
      element->place = PAGE_PLACE_FURNITURE;
  sum_prose (page);
}

/* Whether an element is nearly all paragraphs of prose, of which it has at least @least. */
static gboolean
is_paragraphs (const Page *page, const PageElement *element, guint least)
{
  guint paragraphs = 0, all = 0, prose = 0;
  for (guint i = element->first_block; i < element->end_block; i++)
    {
      const PageBlock *block = &page->blocks[i];
      gboolean counts = block->is_prose && block->box->tag == GUMBO_TAG_P
                        && !(block->box->roles & PAGE_ROLE_FURNITURE);
      paragraphs += counts;
      prose += counts ? block->weight : 0;
      all += block->weight;
    }
  return paragraphs >= least && prose >= 0.8 * all;
}

static void
reopen (PageElement *outer)
{
  outer->place = PAGE_PLACE_OPEN;
  for (PageElement *element = outer + 1; element < outer->end; element++)
    {
      gboolean is_furniture = (element->roles & (PAGE_ROLE_FURNITURE | PAGE_ROLE_SMALL_FURNITURE))
                              || (element->hidden && !outer->hidden);
      element->place = is_furniture ? PAGE_PLACE_FURNITURE : element->parent->place;
    }
}

/* A name such as "print" does not outweigh being the only text under the headline. */
static gboolean
is_only_text (const Page *page, const PageElement *element)
{
  return (element->roles & PAGE_ROLE_SMALL_FURNITURE)
         && !(element->roles & (PAGE_ROLE_FURNITURE | PAGE_ROLE_ADVERT))
         && page_holds_block (element->parent, page->headline)
         && page_sum_over (page->prose, element->parent) == 0
         && page_is_dateline (&page->blocks[element->first_block - 1]);
}

/* Opens what the article folds away behind "read more", or wraps with a name such as "below-ad". */
static void
open_continuations (Page *page)
{
  PageElement *root = page->document->root;
  for (PageElement *element = root + 1, *next; element < root->end; element = next)
    {
      next = element->place == PAGE_PLACE_OPEN ? element + 1 : element->end;
      if (element->place == PAGE_PLACE_FURNITURE
          && (page->headline < element->first_block || page->headline == PAGE_NO_BLOCK)
          && ((element->roles & PAGE_ROLE_REST) || is_only_text (page, element))
          && is_paragraphs (page, element, element->hidden ? 2 : 1))
        reopen (element);
    }
  sum_prose (page);
}

void
page_find_places (Page *page)
{
  PageElement *root = page->document->root;
  for (PageElement *element = root + 1; element < root->end; element++)
    element->path = path_of (element);
  for (guint i = 0; i < page->document->n_blocks; i++)
    page->blocks[i].is_prose = is_prose (&page->blocks[i]);
  sum_prose (page);
  /* Comments can be many times the article, so their size does not clear them. */
  mark_named (page, PAGE_PLACE_COMMENTS, 0.98);
  /* The small ones first, so that a wrapper is judged by its share of what is left. */
  mark_named (page, PAGE_PLACE_FURNITURE, 0.2);
  mark_named (page, PAGE_PLACE_FURNITURE, 0.55);
  mark_teasers (page);
  open_continuations (page);
}
