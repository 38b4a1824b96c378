/* Finds the article among a page's menus, teasers and comments, in time linear in the page.
 *
 * Each block gets a value: positive for prose, negative for links and scraps. The article is the
 * element whose blocks sum highest, less its furniture and the scraps at either end. Names such as
 * "sidebar" are evidence, not law: sites also put them on what wraps the whole page. */
#include "ingest/read/page/page.h"
#include "ingest/read/page/phrases.h"

#include <string.h>

/* Weights: a letter is 1 and a Han character 2. */
#define SENTENCE 25
#define PARAGRAPH 90
#define LONG_PROSE 600

/* An element counts half with this much prose, or twice this many blocks, since the headline. */
#define FAR_PROSE 1500
#define NEAR_BLOCKS 40

typedef enum
{
  PLACE_OPEN,
  PLACE_FURNITURE,
  PLACE_COMMENTS
} Place;

typedef struct
{
  Page *page;
  const PageDocument *document;
  guint8 *places; /* of each element */
  double *prose;  /* running sums over the blocks, one longer than they */
  double *values;
  guint end_block; /* the article does not go past it */
  guint scope;     /* the element outside which prose counts for little */
} Finder;

static gboolean
is_heading (const Finder *finder, const PageBlock *block)
{
  GumboTag tag = page_element (finder->document, block->box)->tag;
  return tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6;
}

static gboolean
is_links (const PageBlock *block)
{
  return block->link_weight * 10 > block->weight * 7;
}

static gboolean
is_prose (const Finder *finder, const PageBlock *block)
{
  if (block->weight < SENTENCE || is_links (block) || is_heading (finder, block))
    return FALSE;
  const char *text = page_block_text (finder->document, block);
  return page_ends_sentence (text, block->length)
         || (block->weight >= PARAGRAPH && page_has_clauses (text, block->length));
}

static double
sum_over (const double *sums, const PageElement *element)
{
  return sums[element->end_block] - sums[MIN (element->first_block, element->end_block)];
}

static gboolean
holds_block (const PageElement *element, guint block)
{
  return element->first_block <= block && block < element->end_block;
}

/* Sums the prose that stands in the open. */
static void
sum_prose (Finder *finder)
{
  for (guint i = 0; i < finder->document->blocks->len; i++)
    {
      const PageBlock *block = page_block (finder->document, i);
      gboolean counts = finder->places[block->owner] == PLACE_OPEN && is_prose (finder, block);
      finder->prose[i + 1] = finder->prose[i] + (counts ? block->weight - block->link_weight : 0);
    }
}

static gboolean
is_named (const Finder *finder, guint index, Place place)
{
  const PageElement *element = page_element (finder->document, index);
  guint roles = finder->page->roles[index];
  if (place == PLACE_COMMENTS)
    return (roles & PAGE_ROLE_COMMENTS) != 0;
  return (roles & PAGE_ROLE_FURNITURE) || element->hidden
         || ((roles & PAGE_ROLE_SMALL_FURNITURE) && sum_over (finder->prose, element) < LONG_PROSE);
}

/* Marks each element named as @place, and all in it, unless it holds more than @most of the prose
 * or looks like the article. */
static void
mark_places (Finder *finder, Place place, double most)
{
  const Page *page = finder->page;
  double total = finder->prose[finder->document->blocks->len];
  for (guint i = 1; i < finder->document->elements->len; i++)
    {
      const PageElement *element = page_element (finder->document, i);
      double prose = sum_over (finder->prose, element);
      gboolean is_headed =
          holds_block (element, page->headline) && element->tag != GUMBO_TAG_HEADER;
      gboolean wraps =
          prose > most * total || (is_headed && prose > MIN (total / 4, 3 * PARAGRAPH))
          || ((page->roles[i] & PAGE_ROLE_BODY) && prose > MIN (total / 4, LONG_PROSE));
      if (finder->places[i] == PLACE_OPEN)
        finder->places[i] = finder->places[element->parent];
      if (finder->places[i] == PLACE_OPEN && !wraps && is_named (finder, i, place))
        finder->places[i] = place;
    }
  sum_prose (finder);
}

/* A linked headline over at most one short paragraph. */
static gboolean
is_teaser (const Finder *finder, const PageElement *element)
{
  guint count = element->end_block - element->first_block;
  if (element->end_block <= element->first_block || count < 2 || count > 6
      || holds_block (element, finder->page->headline) || element->tag == GUMBO_TAG_BLOCKQUOTE
      || element->tag == GUMBO_TAG_P)
    return FALSE;
  guint paragraphs = 0;
  gboolean linked_title = FALSE;
  for (guint i = element->first_block; i < element->end_block; i++)
    {
      const PageBlock *block = page_block (finder->document, i);
      linked_title |= paragraphs == 0 && is_links (block) && block->weight >= 16;
      paragraphs += is_prose (finder, block);
    }
  return linked_title && paragraphs <= 1 && sum_over (finder->prose, element) < 500;
}

/* Comments that no class names begin at their heading, once the article has begun. */
static void
end_at_comments (Finder *finder)
{
  const PageDocument *document = finder->document;
  guint headline = finder->page->headline;
  for (guint i = headline; i < document->blocks->len && finder->end_block > i; i++)
    {
      const PageBlock *block = page_block (document, i);
      if (is_heading (finder, block) && finder->places[block->owner] == PLACE_OPEN
          && finder->prose[i] - finder->prose[headline] >= 3 * PARAGRAPH
          && page_is_comments_heading (page_block_text (document, block)))
        finder->end_block = i;
    }
}

static void
mark_teasers (Finder *finder)
{
  for (guint i = 1; i < finder->document->elements->len; i++)
    {
      const PageElement *element = page_element (finder->document, i);
      if (finder->places[i] == PLACE_OPEN
          && (finder->places[element->parent] != PLACE_OPEN || is_teaser (finder, element)))
        finder->places[i] = PLACE_FURNITURE;
    }
  sum_prose (finder);
}

/* The first and innermost element after the headline that says it is the body, or else 0. */
static guint
find_named_body (const Finder *finder)
{
  guint found = 0;
  for (guint i = 1; i < page_element (finder->document, found)->end; i++)
    {
      const PageElement *element = page_element (finder->document, i);
      if ((finder->page->roles[i] & PAGE_ROLE_BODY) && element->end_block > finder->page->headline
          && sum_over (finder->prose, element) >= 2 * PARAGRAPH)
        found = i;
    }
  return found;
}

/* A short story can be outweighed by the long ones that a page lists or loads after it. */
static guint
find_scope (const Finder *finder)
{
  guint headline = finder->page->headline;
  if (headline == PAGE_NO_BLOCK)
    return 0;
  guint body = find_named_body (finder);
  guint scope = body != 0 ? body : page_block (finder->document, headline)->owner;
  for (; scope != 0; scope = page_element (finder->document, scope)->parent)
    {
      const PageElement *element = page_element (finder->document, scope);
      if (holds_block (element, headline) && (body != 0 || element->tag == GUMBO_TAG_ARTICLE)
          && sum_over (finder->prose, element) >= 2 * PARAGRAPH)
        break;
    }
  return scope;
}

static double
value_of_block (const Finder *finder, guint index)
{
  const PageBlock *block = page_block (finder->document, index);
  double prose = finder->prose[index + 1] - finder->prose[index];
  if (finder->places[block->owner] != PLACE_OPEN || index >= finder->end_block)
    return -0.1 * MIN (block->weight, PARAGRAPH);
  if (prose > 0 && !holds_block (page_element (finder->document, finder->scope), index))
    return prose * 0.1;
  if (prose > 0)
    return index < finder->page->headline && finder->page->headline != PAGE_NO_BLOCK ? prose * 0.3
                                                                                     : prose;
  if (is_links (block))
    return -(double) block->weight * 0.7 - 5;
  GumboTag tag = page_element (finder->document, block->box)->tag;
  return tag == GUMBO_TAG_DIV && block->before != PAGE_BREAK_LINE ? -5 : block->weight * 0.3;
}

static double
score_element (const Finder *finder, guint index)
{
  const PageElement *element = page_element (finder->document, index);
  guint headline = finder->page->headline;
  double score = sum_over (finder->values, element);
  if (headline != PAGE_NO_BLOCK && element->first_block > headline)
    score /= (finder->prose[element->first_block] - finder->prose[headline]) / FAR_PROSE
             + (double) MAX (element->first_block - headline, NEAR_BLOCKS) / NEAR_BLOCKS;
  return score;
}

/* Whether the text goes on in a sibling of the same class, as when adverts cut it into parts. */
static gboolean
has_twin (const Finder *finder, guint index)
{
  const PageElement *element = page_element (finder->document, index);
  const char *class = page_attribute (element, "class");
  guint end = page_element (finder->document, element->parent)->end;
  for (guint i = element->parent + 1; i < end; i = page_element (finder->document, i)->end)
    {
      const PageElement *sibling = page_element (finder->document, i);
      if (i != index && sibling->tag == element->tag && *class != '\0'
          && g_str_equal (page_attribute (sibling, "class"), class)
          && sum_over (finder->values, sibling) >= PARAGRAPH)
        return TRUE;
    }
  return FALSE;
}

/* A long paragraph, list, quotation or table is only ever a part of the article. */
static gboolean
may_be_article (const PageElement *element)
{
  GumboTag tag = element->tag;
  return element->end_block > element->first_block + 1 && tag != GUMBO_TAG_P && tag != GUMBO_TAG_UL
         && tag != GUMBO_TAG_OL && tag != GUMBO_TAG_BLOCKQUOTE && tag != GUMBO_TAG_TABLE
         && tag != GUMBO_TAG_TBODY;
}

/* An outer element always gains a little by a standfirst or a legal notice. This goes inwards while
 * nearly all of the value stays, or most of it in what says that it is the body. */
static guint
narrow (const Finder *finder, guint best)
{
  const PageElement *outer = page_element (finder->document, best);
  double whole = sum_over (finder->values, outer);
  for (guint i = best + 1; i < outer->end && whole > 0; i++)
    {
      const PageElement *element = page_element (finder->document, i);
      double share = sum_over (finder->values, element) / whole;
      if (share >= 0.65 && has_twin (finder, i))
        break;
      if (finder->page->roles[i] & PAGE_ROLE_BODY ? share >= 0.65
                                                  : share >= 0.8 && may_be_article (element))
        best = i;
    }
  return best;
}

static guint
choose_element (const Finder *finder)
{
  guint best = 0;
  double best_score = 0;
  for (guint i = 0; i < finder->document->elements->len; i++)
    if (finder->places[i] == PLACE_OPEN && score_element (finder, i) >= best_score
        && score_element (finder, i) > 0)
      {
        best = i;
        best_score = score_element (finder, i);
      }
  return narrow (finder, best);
}

static gboolean
belongs (const Finder *finder, guint index)
{
  const PageBlock *block = page_block (finder->document, index);
  const char *text = page_block_text (finder->document, block);
  if (finder->places[block->owner] != PLACE_OPEN || index == finder->page->headline
      || page_is_aside_phrase (text, block->length))
    return FALSE;
  if ((finder->page->roles[block->owner] & PAGE_ROLE_DATE) && block->weight < PARAGRAPH / 2)
    return FALSE;
  return !is_links (block)
         || (block->link_weight < block->weight && page_ends_sentence (text, block->length));
}

/* Whether a block that is no sentence is still the article's, at its start or its end. */
static gboolean
may_be_edge (const Finder *finder, guint index, gboolean is_start)
{
  const PageBlock *block = page_block (finder->document, index);
  if (!belongs (finder, index))
    return FALSE;
  if (is_prose (finder, block))
    return TRUE;
  GumboTag tag = page_element (finder->document, block->box)->tag;
  NewsDate date;
  if (is_start
      && news_date_find (page_block_text (finder->document, block), block->length, "dmy", &date))
    return FALSE;
  return tag == GUMBO_TAG_P || tag == GUMBO_TAG_BLOCKQUOTE || tag == GUMBO_TAG_PRE
         || (!is_start && (tag == GUMBO_TAG_TD || tag == GUMBO_TAG_LI) && block->link_weight == 0);
}

static void
take_article (const Finder *finder, const PageElement *element)
{
  Page *page = finder->page;
  guint first = element->first_block;
  guint end = MIN (element->end_block, finder->end_block);
  if (holds_block (element, page->headline)
      && finder->prose[page->headline] - finder->prose[first]
             < sum_over (finder->prose, element) / 4)
    first = page->headline + 1;
  for (guint i = first; i < end; i++)
    if (finder->prose[i] - finder->prose[first] > sum_over (finder->prose, element) * 0.6
        && page_is_closing_phrase (
            page_block_text (finder->document, page_block (finder->document, i)),
            page_block (finder->document, i)->length))
      end = i;

  /* With no prose at all, the page is a notice or a list, and has no edges to trim. */
  gboolean has_prose = sum_over (finder->prose, element) > 0;
  while (has_prose && first < end && !may_be_edge (finder, first, TRUE))
    first++;
  while (has_prose && first < end && !may_be_edge (finder, end - 1, FALSE))
    end--;

  GString *body = g_string_new (NULL);
  for (guint i = first; i < end; i++)
    if (belongs (finder, i))
      page_append_block (finder->document, page_block (finder->document, i), body);
  page->first_block = body->len > 0 ? first : PAGE_NO_BLOCK;
  page->end_block = end;
  page->record->body = g_string_free (body, body->len == 0);
}

/* Only sentences in an element that calls itself a comment's text: the rest is forms and rules. */
static char *
take_comments (const Finder *finder)
{
  GString *comments = g_string_new (NULL);
  for (guint i = finder->page->end_block; i < finder->document->blocks->len; i++)
    {
      const PageBlock *block = page_block (finder->document, i);
      const PageElement *box = page_element (finder->document, block->box);
      guint roles = finder->page->roles[block->box] | finder->page->roles[box->parent];
      if (finder->places[block->owner] == PLACE_COMMENTS && (roles & PAGE_ROLE_TEXT)
          && (roles & PAGE_ROLE_COMMENTS) && !(roles & PAGE_ROLE_FURNITURE) && !box->hidden
          && is_prose (finder, block))
        page_append_block (finder->document, block, comments);
    }
  return g_string_free (comments, comments->len == 0);
}

void
page_find_article (Page *page)
{
  const PageDocument *document = page->document;
  g_autofree guint8 *places = g_new0 (guint8, document->elements->len);
  g_autofree double *prose = g_new0 (double, document->blocks->len + 1);
  g_autofree double *values = g_new0 (double, document->blocks->len + 1);
  Finder finder = { page, document, places, prose, values, document->blocks->len };
  sum_prose (&finder);
  /* Comments can be many times the article, so their size does not clear them. */
  mark_places (&finder, PLACE_COMMENTS, 0.98);
  /* The small ones first, so that a wrapper is judged by its share of what is left. */
  mark_places (&finder, PLACE_FURNITURE, 0.2);
  mark_places (&finder, PLACE_FURNITURE, 0.55);
  mark_teasers (&finder);
  end_at_comments (&finder);
  finder.scope = find_scope (&finder);
  for (guint i = 0; i < document->blocks->len; i++)
    values[i + 1] = values[i] + value_of_block (&finder, i);

  take_article (&finder, page_element (document, choose_element (&finder)));
  page->record->comments = take_comments (&finder);
}
