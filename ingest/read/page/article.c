/* Chooses the element that holds the article, in time linear in the page.
 *
 * Each block gets a value: positive for prose, negative for links and scraps. Prose counts for less
 * where an article is unlikely: over the headline, far from it, or after the text has ended. The
 * article is the element whose blocks sum highest. */
#include "ingest/read/page/page.h"
#include "ingest/read/page/phrases.h"

/* An element counts half with this much prose, or twice this many blocks, since the headline. */
#define FAR_PROSE 1500
#define NEAR_BLOCKS 40

/* This many links in a row end a text, unless it goes on in the same kind of element. */
#define MANY_LINKS 8

/* Comments that no class names begin at their heading, once the article has begun. */
static guint
find_comments (const Page *page)
{
  for (guint i = page->headline; i < page->document->n_blocks; i++)
    if (page_is_heading (page->blocks[i].box) && page_is_open (&page->blocks[i])
        && page->prose[i] - page->prose[page->headline] >= 3 * PAGE_PARAGRAPH
        && page_is_comments_heading (&page->blocks[i]))
      return i;
  return page->document->n_blocks;
}

/* The first and innermost element after the headline that says it is the body, or else the root. */
static const PageElement *
find_named_body (const Page *page)
{
  const PageElement *found = page->document->root;
  for (const PageElement *element = found + 1; element < found->end; element++)
    if ((element->roles & PAGE_ROLE_BODY) && element->end_block > page->headline
        && page_sum_over (page->prose, element) >= 2 * PAGE_PARAGRAPH)
      found = element;
  return found;
}

/* A short story can be outweighed by the long ones that a page lists or loads after it. */
static const PageElement *
find_scope (const Page *page)
{
  const PageElement *root = page->document->root;
  if (page->headline == PAGE_NO_BLOCK)
    return root;
  const PageElement *body = find_named_body (page);
  const PageElement *scope = body != root ? body : page->blocks[page->headline].owner;
  for (; scope != root; scope = scope->parent)
    if (page_holds_block (scope, page->headline)
        && (body != root || scope->tag == GUMBO_TAG_ARTICLE)
        && page_sum_over (page->prose, scope) >= 2 * PAGE_PARAGRAPH)
      break;
  return scope;
}

static gboolean
is_summary (const PageBlock *block)
{
  return ((block->box->roles | block->container->roles) & PAGE_ROLE_SUMMARY) != 0;
}

static double
value_of_block (const Page *page, const PageArticle *article, guint index)
{
  const PageBlock *block = &page->blocks[index];
  double prose = block->prose;
  if (!page_is_open (block) || index >= article->end_block)
    return -0.1 * MIN (block->weight, PAGE_PARAGRAPH);
  if (prose > 0 && !page_holds_block (article->scope, index))
    return prose * 0.1;
  /* A summary can be longer than the brief that it sums up. */
  if (is_summary (block))
    prose *= 0.3;
  if (prose > 0)
    return index < page->headline && page->headline != PAGE_NO_BLOCK ? prose * 0.3 : prose;
  if (page_is_links (block))
    return -(double) block->weight * 0.7 - 5;
  if ((block->box->tag == GUMBO_TAG_DIV && block->before != PAGE_BREAK_LINE)
      || page_is_aside_phrase (block) || page_is_notice (block))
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
note_text (const Page *page, Progress *progress, const PageBlock *block, double value)
{
  /* Western sites put stray sentences under the dateline, so one alone is no lead. */
  gboolean is_lead = !g_hash_table_add (progress->kinds, GUINT_TO_POINTER (block->container->path))
                     || (block->container->roles & (PAGE_ROLE_TEXT | PAGE_ROLE_BODY))
                     || page_has_chinese_clauses (block);
  if (is_lead && progress->is_dated && progress->frame == NULL)
    {
      progress->frame = block->container;
      while (!page_holds_block (progress->frame, page->headline))
        progress->frame = progress->frame->parent;
    }

  progress->value += value;
  progress->links = 0;
  progress->is_closed = progress->is_headed = FALSE;
}

static void
note_other (Progress *progress, const PageBlock *block, gboolean is_known)
{
  if (progress->value == 0)
    progress->is_dated |= page_is_dateline (block);
  if (progress->value < PAGE_PARAGRAPH / 2.0 && progress->frame == NULL)
    return;
  progress->links += page_is_links (block);
  progress->is_closed |= page_is_closing_phrase (block);
  progress->is_headed |=
      progress->frame != NULL && !is_known && page_is_heading (block->box) && page_is_open (block);
}

/* Text in the kind of element that the text has stood in so far always counts in full.
 * Returns: (transfer full): running sums over the blocks. */
static double *
sum_values (const Page *page, const PageArticle *article)
{
  double *values = g_new0 (double, page->document->n_blocks + 1);
  g_autoptr (GHashTable) kinds = g_hash_table_new (NULL, NULL);
  Progress progress = { kinds };
  for (guint i = 0; i < page->document->n_blocks; i++)
    {
      const PageBlock *block = &page->blocks[i];
      double value = value_of_block (page, article, i);
      guint roles = block->container->roles;
      gboolean is_known = g_hash_table_contains (kinds, GUINT_TO_POINTER (block->container->path));
      /* Short lines are text too where the page says so. */
      gboolean is_line =
          progress.is_dated && value > 0 && (roles & (PAGE_ROLE_TEXT | PAGE_ROLE_BODY))
          && block->box->tag == GUMBO_TAG_P && !page_holds_block (block->container, page->headline);
      if (is_line && block->prose == 0)
        value *= 2;
      gboolean is_text = is_line || block->prose > 0;
      double share =
          is_text && (is_known || (roles & PAGE_ROLE_BODY)) ? 1 : share_after (&progress, i);
      if (i > page->headline && is_text && share == 1 && !is_summary (block))
        note_text (page, &progress, block, value);
      else if (i > page->headline)
        note_other (&progress, block, is_known);
      values[i + 1] = values[i] + (value > 0 ? value * share : value);
    }
  return values;
}

static double
score_element (const Page *page, const double *values, const PageElement *element)
{
  double score = page_sum_over (values, element);
  if (element->first_block > page->headline)
    score /= (page->prose[element->first_block] - page->prose[page->headline]) / FAR_PROSE
             + (double) MAX (element->first_block - page->headline, NEAR_BLOCKS) / NEAR_BLOCKS;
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
static const PageElement *
narrow (const double *values, const PageElement *outer)
{
  const PageElement *best = outer;
  double whole = page_sum_over (values, outer);
  for (const PageElement *element = outer + 1; element < outer->end && whole > 0; element++)
    {
      double share = page_sum_over (values, element) / whole;
      if (element->roles & PAGE_ROLE_BODY ? share >= 0.55
                                          : share >= 0.8 && may_be_article (element))
        best = element;
    }
  return best;
}

PageArticle
page_choose_article (const Page *page)
{
  PageArticle article = { .scope = find_scope (page), .end_block = find_comments (page) };
  g_autofree double *values = sum_values (page, &article);

  const PageElement *root = page->document->root, *best = root;
  double best_score = 0;
  for (const PageElement *element = root; element < root->end; element++)
    {
      double score = element->place == PAGE_PLACE_OPEN ? score_element (page, values, element) : 0;
      if (score > 0 && score >= best_score)
        {
          best = element;
          best_score = score;
        }
    }
  /* One paragraph may be a standfirst, over a text that is no longer. */
  gboolean is_standfirst = best->tag == GUMBO_TAG_P
                           && page_holds_block (best->parent, page->headline)
                           && best->parent->tag != GUMBO_TAG_BODY;
  article.element = is_standfirst ? best->parent : narrow (values, best);
  return article;
}
