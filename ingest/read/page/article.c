/* Chooses the element that holds the article, in time linear in the page.
 *
 * Each block gets a value: positive for prose, negative for links and scraps. Prose counts for less
 * where an article is unlikely: over the headline, far from it, or after the text has ended. The
 * article is the element whose blocks sum highest. */
#include "ingest/read/page/article.h"

#include "ingest/read/page/phrases.h"

/* An element counts half with this much prose, or twice this many blocks, since the headline. */
#define FAR_PROSE 1500
#define NEAR_BLOCKS 40

/* This many links in a row end a text, unless it goes on in the same kind of element. */
#define MANY_LINKS 8

typedef struct
{
  const PagePlaces *places;
  const Page *page;
  const PageDocument *document;
  PageArticle article;
  double *values; /* running sums over the blocks */
} Finder;

static double
prose_in (const Finder *finder, const PageElement *element)
{
  return page_sum_over (finder->places->prose, element);
}

/* Comments that no class names begin at their heading, once the article has begun. */
static guint
find_comments (const Finder *finder)
{
  const PageDocument *document = finder->document;
  const double *prose = finder->places->prose;
  guint headline = finder->page->headline;
  for (guint i = headline; i < document->blocks->len; i++)
    {
      const PageBlock *block = page_block (document, i);
      if (page_is_heading (document, block) && page_is_open (finder->places, i)
          && prose[i] - prose[headline] >= 3 * PAGE_PARAGRAPH
          && page_is_comments_heading (page_block_text (document, block)))
        return i;
    }
  return document->blocks->len;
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
          && prose_in (finder, element) >= 2 * PAGE_PARAGRAPH)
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
      if (page_holds_block (element, headline) && (body != 0 || element->tag == GUMBO_TAG_ARTICLE)
          && prose_in (finder, element) >= 2 * PAGE_PARAGRAPH)
        break;
    }
  return scope;
}

static gboolean
is_summary (const Finder *finder, guint index)
{
  const guint16 *roles = finder->page->roles;
  return ((roles[page_block (finder->document, index)->box]
           | roles[page_container_of (finder->document, index)])
          & PAGE_ROLE_SUMMARY)
         != 0;
}

static double
value_of_block (const Finder *finder, guint index)
{
  const PageBlock *block = page_block (finder->document, index);
  guint headline = finder->page->headline;
  double prose = page_prose_of (finder->places, index);
  if (!page_is_open (finder->places, index) || index >= finder->article.end_block)
    return -0.1 * MIN (block->weight, PAGE_PARAGRAPH);
  if (prose > 0
      && !page_holds_block (page_element (finder->document, finder->article.scope), index))
    return prose * 0.1;
  /* A summary can be longer than the brief that it sums up. */
  if (is_summary (finder, index))
    prose *= 0.3;
  if (prose > 0)
    return index < headline && headline != PAGE_NO_BLOCK ? prose * 0.3 : prose;
  if (page_is_links (block))
    return -(double) block->weight * 0.7 - 5;
  const char *text = page_block_text (finder->document, block);
  GumboTag tag = page_element (finder->document, block->box)->tag;
  if ((tag == GUMBO_TAG_DIV && block->before != PAGE_BREAK_LINE)
      || page_is_aside_phrase (text, block->length) || page_is_notice (text, block->length))
    return -5;
  return block->weight * 0.3;
}

/* How far the text under the headline has got. */
typedef struct
{
  GHashTable *kinds; /* the paths of the elements that it has stood in */
  double value;
  const PageElement *frame; /* holds the headline, the dateline and the lead; nullable */
  gboolean is_dated;
  guint links; /* since its last paragraph, as are the next two */
  gboolean is_closed;
  gboolean is_headed;
} Progress;

/* Each sign that the text has ended lowers the worth of what follows. */
static double
share_after (const Progress *progress, guint index)
{
  gboolean has_left = progress->frame != NULL && !page_holds_block (progress->frame, index);
  return (progress->is_closed ? 0.15 : 1) * (progress->links >= MANY_LINKS ? 0.3 : 1)
         * (has_left ? 0.25 : 1) * (progress->is_headed ? 0.1 : 1);
}

static void
note_text (const Finder *finder, Progress *progress, guint index, double value)
{
  const PageBlock *block = page_block (finder->document, index);
  guint container = page_container_of (finder->document, index);
  gpointer kind = GUINT_TO_POINTER (finder->places->paths[container]);
  /* Western sites put stray sentences under the dateline, so one alone is no lead. */
  gboolean is_lead =
      !g_hash_table_add (progress->kinds, kind)
      || (finder->page->roles[container] & (PAGE_ROLE_TEXT | PAGE_ROLE_BODY))
      || page_has_chinese_clauses (page_block_text (finder->document, block), block->length);
  if (is_lead && progress->is_dated && progress->frame == NULL)
    {
      progress->frame = page_element (finder->document, container);
      while (!page_holds_block (progress->frame, finder->page->headline))
        progress->frame = page_element (finder->document, progress->frame->parent);
    }

  progress->value += value;
  progress->links = 0;
  progress->is_closed = progress->is_headed = FALSE;
}

static void
note_other (const Finder *finder, Progress *progress, guint index, gboolean is_known)
{
  const PageBlock *block = page_block (finder->document, index);
  if (progress->value == 0)
    progress->is_dated |= page_is_dateline (finder->document, index);
  if (progress->value < PAGE_PARAGRAPH / 2.0 && progress->frame == NULL)
    return;
  progress->links += page_is_links (block);
  progress->is_closed |=
      page_is_closing_phrase (page_block_text (finder->document, block), block->length);
  progress->is_headed |= progress->frame != NULL && !is_known
                         && page_is_heading (finder->document, block)
                         && page_is_open (finder->places, index);
}

/* Text in the kind of element that the text has stood in so far always counts in full. */
static void
sum_values (Finder *finder)
{
  g_autoptr (GHashTable) kinds = g_hash_table_new (NULL, NULL);
  Progress progress = { kinds };
  for (guint i = 0; i < finder->document->blocks->len; i++)
    {
      double value = value_of_block (finder, i);
      guint container = page_container_of (finder->document, i);
      guint roles = finder->page->roles[container];
      gboolean is_known =
          g_hash_table_contains (kinds, GUINT_TO_POINTER (finder->places->paths[container]));
      /* Short lines are text too where the page says so. */
      gboolean is_line =
          progress.is_dated && value > 0 && (roles & (PAGE_ROLE_TEXT | PAGE_ROLE_BODY))
          && page_element (finder->document, page_block (finder->document, i)->box)->tag
                 == GUMBO_TAG_P
          && !page_holds_block (page_element (finder->document, container), finder->page->headline);
      if (is_line && page_prose_of (finder->places, i) == 0)
        value *= 2;
      gboolean is_text = is_line || page_prose_of (finder->places, i) > 0;
      double share =
          is_text && (is_known || (roles & PAGE_ROLE_BODY)) ? 1 : share_after (&progress, i);
      if (i > finder->page->headline && is_text && share == 1 && !is_summary (finder, i))
        note_text (finder, &progress, i, value);
      else if (i > finder->page->headline)
        note_other (finder, &progress, i, is_known);
      finder->values[i + 1] = finder->values[i] + (value > 0 ? value * share : value);
    }
}

static double
score_element (const Finder *finder, guint index)
{
  const PageElement *element = page_element (finder->document, index);
  const double *prose = finder->places->prose;
  guint headline = finder->page->headline;
  double score = page_sum_over (finder->values, element);
  if (headline != PAGE_NO_BLOCK && element->first_block > headline)
    score /= (prose[element->first_block] - prose[headline]) / FAR_PROSE
             + (double) MAX (element->first_block - headline, NEAR_BLOCKS) / NEAR_BLOCKS;
  return score;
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
  double whole = page_sum_over (finder->values, outer);
  for (guint i = best + 1; i < outer->end && whole > 0; i++)
    {
      const PageElement *element = page_element (finder->document, i);
      double share = page_sum_over (finder->values, element) / whole;
      if (finder->page->roles[i] & PAGE_ROLE_BODY ? share >= 0.55
                                                  : share >= 0.8 && may_be_article (element))
        best = i;
    }
  return best;
}

PageArticle
page_choose_article (const PagePlaces *places)
{
  const PageDocument *document = places->document;
  g_autofree double *values = g_new0 (double, document->blocks->len + 1);
  Finder finder = { places, places->page, document, .values = values };
  finder.article.end_block = find_comments (&finder);
  finder.article.scope = find_scope (&finder);
  sum_values (&finder);

  guint best = 0;
  double best_score = 0;
  for (guint i = 0; i < document->elements->len; i++)
    {
      double score = places->places[i] == PAGE_PLACE_OPEN ? score_element (&finder, i) : 0;
      if (score > 0 && score >= best_score)
        {
          best = i;
          best_score = score;
        }
    }
  /* One paragraph may be a standfirst, over a text that is no longer. */
  guint parent = page_element (document, best)->parent;
  if (page_element (document, best)->tag == GUMBO_TAG_P
      && page_holds_block (page_element (document, parent), finder.page->headline)
      && page_element (document, parent)->tag != GUMBO_TAG_BODY)
    finder.article.element = parent;
  else
    finder.article.element = narrow (&finder, best);
  return finder.article;
}
