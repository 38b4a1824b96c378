#include "ingest/read/page/places.h"

#include "ingest/read/page/phrases.h"

#include <string.h>

#define LONG_PROSE 600
#define CHINESE_SENTENCE 16
#define CHINESE_CLAUSES 40

static gboolean
is_prose (const PageDocument *document, const PageBlock *block)
{
  if (block->weight < CHINESE_SENTENCE || page_is_links (block)
      || page_is_heading (document, block))
    return FALSE;
  const char *text = page_block_text (document, block);
  if (block->weight < PAGE_SENTENCE)
    return memcmp (text + block->length - 3, "。", 3) == 0
           && !page_is_aside_phrase (text, block->length);
  /* Chinese writers often leave out a paragraph's last full stop. */
  gboolean reads_on =
      page_ends_sentence (text, block->length)
      || (block->weight >= PAGE_PARAGRAPH && page_has_clauses (text, block->length))
      || (block->weight >= CHINESE_CLAUSES && page_has_chinese_clauses (text, block->length));
  return reads_on && !page_is_aside_phrase (text, block->length)
         && !page_is_notice (text, block->length);
}

static void
sum_prose (PagePlaces *places)
{
  for (guint i = 0; i < places->document->blocks->len; i++)
    {
      const PageBlock *block = page_block (places->document, i);
      gboolean counts = places->is_prose[i] && page_is_open (places, i);
      places->prose[i + 1] = places->prose[i] + (counts ? block->weight - block->link_weight : 0);
    }
}

static void
hash_paths (PagePlaces *places)
{
  for (guint i = 1; i < places->document->elements->len; i++)
    {
      const PageElement *element = page_element (places->document, i);
      guint32 hash = places->paths[element->parent] * 31 + element->tag;
      /* "part-2 wide" is of one kind with "part-1". */
      for (const char *at = page_attribute (element, "class"); *at != '\0' && *at != ' '; at++)
        hash = g_ascii_isdigit (*at) ? hash : hash * 33 + (guchar) *at;
      places->paths[i] = hash;
    }
}

guint
page_container_of (const PageDocument *document, guint block)
{
  guint index = page_block (document, block)->box;
  for (int depth = 0; depth < 6; depth++)
    {
      GumboTag tag = page_element (document, index)->tag;
      if (tag != GUMBO_TAG_P && tag != GUMBO_TAG_LI && tag != GUMBO_TAG_UL && tag != GUMBO_TAG_OL
          && tag != GUMBO_TAG_BLOCKQUOTE && tag != GUMBO_TAG_PRE
          && (tag < GUMBO_TAG_H1 || tag > GUMBO_TAG_H6))
        break;
      index = page_element (document, index)->parent;
    }
  return index;
}

static gboolean
is_named (const PagePlaces *places, guint index, PagePlace place)
{
  const PageElement *element = page_element (places->document, index);
  guint roles = places->page->roles[index];
  if (place == PAGE_PLACE_COMMENTS)
    return (roles & PAGE_ROLE_COMMENTS) != 0;
  return (roles & PAGE_ROLE_FURNITURE) || element->hidden
         || ((roles & PAGE_ROLE_SMALL_FURNITURE)
             && page_sum_over (places->prose, element) < LONG_PROSE);
}

/* Whether the element holds the headline and prose under it. */
static gboolean
is_headed (const PagePlaces *places, const PageElement *element, double total)
{
  guint headline = places->page->headline;
  if (!page_holds_block (element, headline) || element->tag == GUMBO_TAG_HEADER)
    return FALSE;
  return page_sum_over (places->prose, element) > MIN (total / 4, 3 * PAGE_PARAGRAPH)
         || places->prose[element->end_block] - places->prose[headline] >= PAGE_PARAGRAPH;
}

/* A sidebar or footer can outweigh a short story. Its tag is believed if the story has begun. */
static gboolean
stands_apart (const PagePlaces *places, const PageElement *element)
{
  guint headline = places->page->headline;
  return (element->tag == GUMBO_TAG_ASIDE || element->tag == GUMBO_TAG_FOOTER
          || element->tag == GUMBO_TAG_NAV)
         && headline != PAGE_NO_BLOCK
         && (element->end_block <= headline
             || places->prose[element->first_block] > places->prose[headline]);
}

/* Marks each element named as @place, and all in it, unless it holds more than @most of the prose
 * or looks like the article. */
static void
mark_named (PagePlaces *places, PagePlace place, double most)
{
  double total = places->prose[places->document->blocks->len];
  for (guint i = 1; i < places->document->elements->len; i++)
    {
      const PageElement *element = page_element (places->document, i);
      double prose = page_sum_over (places->prose, element);
      gboolean wraps =
          (prose > most * total && !stands_apart (places, element))
          || is_headed (places, element, total)
          || ((places->page->roles[i] & PAGE_ROLE_BODY) && prose > MIN (total / 4, LONG_PROSE));
      if (places->places[i] == PAGE_PLACE_OPEN)
        places->places[i] = places->places[element->parent];
      if (places->places[i] == PAGE_PLACE_OPEN && !wraps && is_named (places, i, place))
        places->places[i] = place;
    }
  sum_prose (places);
}

/* A linked headline over at most one short paragraph. */
static gboolean
is_teaser (const PagePlaces *places, guint index)
{
  const PageElement *element = page_element (places->document, index);
  guint count = element->end_block - element->first_block;
  if (element->end_block <= element->first_block || count < 2 || count > 6
      || page_holds_block (element, places->page->headline) || element->tag == GUMBO_TAG_BLOCKQUOTE
      || element->tag == GUMBO_TAG_P
      || (places->page->roles[index] & (PAGE_ROLE_POST | PAGE_ROLE_BODY))
      || (places->page->roles[element->parent] & PAGE_ROLE_POST))
    return FALSE;
  guint paragraphs = 0;
  gboolean linked_title = FALSE;
  for (guint i = element->first_block; i < element->end_block; i++)
    {
      const PageBlock *block = page_block (places->document, i);
      guint parent = page_element (places->document, block->box)->parent;
      gboolean is_advert =
          (places->page->roles[block->box] | places->page->roles[parent]) & PAGE_ROLE_ADVERT;
      linked_title |=
          paragraphs == 0 && page_is_links (block) && !is_advert
          && (block->weight >= 16 || (places->page->roles[block->box] & PAGE_ROLE_TITLE));
      paragraphs += places->is_prose[i];
    }
  return linked_title && paragraphs <= 1 && page_sum_over (places->prose, element) < 500;
}

static void
mark_teasers (PagePlaces *places)
{
  for (guint i = 1; i < places->document->elements->len; i++)
    if (places->places[i] == PAGE_PLACE_OPEN
        && (places->places[page_element (places->document, i)->parent] != PAGE_PLACE_OPEN
            || is_teaser (places, i)))
      places->places[i] = PAGE_PLACE_FURNITURE;
  sum_prose (places);
}

/* Whether an element is nearly all paragraphs of prose, of which it has at least @least. */
static gboolean
is_paragraphs (const PagePlaces *places, const PageElement *element, guint least)
{
  guint paragraphs = 0, all = 0, prose = 0;
  for (guint i = element->first_block; i < element->end_block; i++)
    {
      const PageBlock *block = page_block (places->document, i);
      const PageElement *box = page_element (places->document, block->box);
      gboolean counts = places->is_prose[i] && box->tag == GUMBO_TAG_P
                        && !(places->page->roles[block->box] & PAGE_ROLE_FURNITURE);
      paragraphs += counts;
      prose += counts ? block->weight : 0;
      all += block->weight;
    }
  return paragraphs >= least && prose >= 0.8 * all;
}

static void
reopen (PagePlaces *places, guint index)
{
  const PageElement *outer = page_element (places->document, index);
  places->places[index] = PAGE_PLACE_OPEN;
  for (guint i = index + 1; i < outer->end; i++)
    {
      const PageElement *element = page_element (places->document, i);
      gboolean is_furniture =
          (places->page->roles[i] & (PAGE_ROLE_FURNITURE | PAGE_ROLE_SMALL_FURNITURE))
          || (element->hidden && !outer->hidden);
      places->places[i] = is_furniture ? PAGE_PLACE_FURNITURE : places->places[element->parent];
    }
}

/* A name such as "print" does not outweigh being the only text under the headline. */
static gboolean
is_only_text (const PagePlaces *places, guint index)
{
  const PageElement *parent =
      page_element (places->document, page_element (places->document, index)->parent);
  guint roles = places->page->roles[index];
  return (roles & PAGE_ROLE_SMALL_FURNITURE) && !(roles & (PAGE_ROLE_FURNITURE | PAGE_ROLE_ADVERT))
         && page_holds_block (parent, places->page->headline)
         && page_sum_over (places->prose, parent) == 0
         && page_is_dateline (places->document,
                              page_element (places->document, index)->first_block - 1);
}

/* Opens what the article folds away behind "read more", or wraps with a name such as "below-ad". */
static void
open_continuations (PagePlaces *places)
{
  for (guint i = 1; i < places->document->elements->len;)
    {
      const PageElement *element = page_element (places->document, i);
      guint roles = places->page->roles[i];
      if (places->places[i] == PAGE_PLACE_OPEN)
        {
          i++;
          continue;
        }
      if (places->places[i] == PAGE_PLACE_FURNITURE
          && (places->page->headline < element->first_block
              || places->page->headline == PAGE_NO_BLOCK)
          && ((roles & PAGE_ROLE_REST) || is_only_text (places, i))
          && is_paragraphs (places, element, element->hidden ? 2 : 1))
        reopen (places, i);
      i = element->end;
    }
  sum_prose (places);
}

PagePlaces *
page_find_places (const Page *page)
{
  const PageDocument *document = page->document;
  PagePlaces *places = g_new (PagePlaces, 1);
  *places = (PagePlaces){
    .page = page,
    .document = document,
    .places = g_new0 (guint8, document->elements->len),
    .paths = g_new0 (guint32, document->elements->len),
    .is_prose = g_new0 (guint8, document->blocks->len + 1),
    .prose = g_new0 (double, document->blocks->len + 1),
  };
  for (guint i = 0; i < document->blocks->len; i++)
    places->is_prose[i] = is_prose (document, page_block (document, i));
  hash_paths (places);
  sum_prose (places);
  /* Comments can be many times the article, so their size does not clear them. */
  mark_named (places, PAGE_PLACE_COMMENTS, 0.98);
  /* The small ones first, so that a wrapper is judged by its share of what is left. */
  mark_named (places, PAGE_PLACE_FURNITURE, 0.2);
  mark_named (places, PAGE_PLACE_FURNITURE, 0.55);
  mark_teasers (places);
  open_continuations (places);
  return places;
}

void
page_places_free (PagePlaces *places)
{
  g_free (places->places);
  g_free (places->paths);
  g_free (places->is_prose);
  g_free (places->prose);
  g_free (places);
}
