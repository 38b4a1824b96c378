/* Takes the text of the article, and of the comments.
 *
 * Adverts, side rails and "read more" wrappers cut an article into parts, of which the chosen
 * element may be only the largest. The other parts are told by their paragraphs, which are marked
 * up as the chosen element's are. Scraps at either end, and the site's own lines, are left out. */
#include "ingest/read/page/page.h"
#include "ingest/read/page/phrases.h"

#include <string.h>

#define MAX_TRAILING_LINK 40

typedef struct
{
  const Page *page;
  const PageBlock *blocks;
  const PageElement *chosen;
  const PageBlock *model; /* is marked up as most of the chosen element's prose is; nullable */
} Body;

/* A majority vote, by weight, on the path of each paragraph. */
static const PageBlock *
find_model (const PageBlock *blocks, const PageElement *chosen)
{
  const PageBlock *model = NULL;
  double lead = 0;
  for (guint i = chosen->first_block; i < chosen->end_block; i++)
    {
      double prose = blocks[i].prose;
      lead += model != NULL && blocks[i].box->path == model->box->path ? prose : -prose;
      if (lead < 0)
        {
          model = &blocks[i];
          lead = -lead;
        }
    }
  return model;
}

static gboolean
has_class (const PageElement *element)
{
  return *page_attribute (element, "class") != '\0';
}

static gboolean
have_one_class (const PageElement *a, const PageElement *b)
{
  return a->tag == b->tag && g_str_equal (page_attribute (a, "class"), page_attribute (b, "class"));
}

/* Whether a block stands in another element of the model's kind. */
static gboolean
is_in_twin (const PageBlock *block, const PageBlock *model)
{
  const PageElement *own = block->container;
  if (own->path == model->container->path)
    return has_class (own) || has_class (block->box) || has_class (own->parent);
  return has_class (own) && (own->roles & PAGE_ROLE_BODY) && have_one_class (own, model->container);
}

/* Whether a block stands beside the chosen element, in what wraps that. */
static gboolean
is_beside (const Body *body, const PageElement *box)
{
  return (box->tag == GUMBO_TAG_P || has_class (box)) && box->parent->tag != GUMBO_TAG_BODY
         && page_holds_block (box->parent, body->model - body->blocks);
}

/* Whether a block stands in a sibling of the model's container that is all prose, and has more. */
static gboolean
is_in_sibling (const Body *body, const PageBlock *block)
{
  const PageElement *own = block->container, *model = body->model->container;
  return own->parent == model->parent && own->tag == model->tag
         && own->parent->tag != GUMBO_TAG_BODY && block->box->tag == GUMBO_TAG_P
         && body->blocks[own->first_block].prose > 0
         && page_sum_over (body->page->prose, own) > block->prose;
}

/* "Most read" over a rail closes only the rail. Returns the block that the closing reaches. */
static guint
reach_of_closing (const Body *body, guint index)
{
  const PageElement *container = body->blocks[index].container;
  gboolean is_rail = !page_holds_block (container, body->model - body->blocks)
                     && container->end_block > index + 2
                     && page_is_heading (body->blocks[index].box);
  return is_rail ? container->end_block : PAGE_NO_BLOCK;
}

/* Goes from @from by @step up to @limit, and returns the last block that is the article's. */
static guint
find_parts (const Body *body, guint from, int step, guint limit)
{
  guint last = from;
  guint closed_until = 0;
  for (guint i = from; i != limit;)
    {
      i += step;
      const PageBlock *block = &body->blocks[i];
      if (!page_is_open (block))
        continue;
      /* Some pages go on with the next story. */
      if (block->box->tag == GUMBO_TAG_H1)
        break;
      if (step > 0 && i >= closed_until && page_is_closing_phrase (block))
        closed_until = reach_of_closing (body, i);
      gboolean is_text = block->prose > 0 || (has_class (block->box) && block->link_weight == 0);
      if (!is_text || !have_one_class (block->box, body->model->box))
        continue;
      if (is_in_twin (block, body->model)
          || (i >= closed_until
              && (is_beside (body, block->box) || is_in_sibling (body, block)
                  || (block->container->roles & PAGE_ROLE_REST))))
        {
          block->container->is_part = TRUE;
          last = i;
        }
    }
  return last;
}

/* A quoted post is often all one link. */
static gboolean
is_in_post (const PageElement *element)
{
  for (int depth = 0; depth < 5; depth++, element = element->parent)
    if (element->roles & PAGE_ROLE_POST)
      return TRUE;
  return FALSE;
}

/* A few words in italics or small type, straight after a picture. */
static gboolean
is_caption (const PageBlock *block)
{
  const PageElement *owner = block->owner;
  if ((owner->tag != GUMBO_TAG_EM && owner->tag != GUMBO_TAG_I && owner->tag != GUMBO_TAG_SMALL)
      || block->weight > 2 * PAGE_PARAGRAPH)
    return FALSE;
  for (const PageElement *before = owner; before != before->parent && owner - before < 5; before--)
    if (before->tag == GUMBO_TAG_IMG)
      return before->text_start + 1 >= block->start;
  return FALSE;
}

static gboolean
belongs (const Body *body, guint index)
{
  const PageBlock *block = &body->blocks[index];
  if (!page_is_open (block) || index == body->page->headline || page_is_aside_phrase (block)
      || is_caption (block) || (block->link_weight > 0 && page_offers_newsletter (block)))
    return FALSE;
  if (!page_holds_block (body->chosen, index) && !block->container->is_part)
    return FALSE;
  if ((block->owner->roles & PAGE_ROLE_DATE) && block->weight < PAGE_PARAGRAPH / 2)
    return FALSE;
  if (!page_is_links (block))
    return TRUE;
  if (is_in_post (block->owner))
    return block->weight >= PAGE_SENTENCE;
  return block->link_weight < block->weight && page_ends_sentence (block);
}

/* A few words over a list of links. */
static gboolean
is_label (const Body *body, guint index)
{
  const PageBlock *block = &body->blocks[index];
  return page_holds_block (body->chosen, index + 2) && block->weight < 40
         && block[1].link_weight * 2 > block[1].weight && block[2].link_weight * 2 > block[2].weight
         && !page_ends_sentence (block);
}

/* Whether a block that is no sentence is still the article's, at its start or its end. */
static gboolean
may_be_edge (const Body *body, guint index, gboolean is_start)
{
  const PageBlock *block = &body->blocks[index];
  if (!belongs (body, index) || page_is_notice (block))
    return FALSE;
  GumboTag tag = block->box->tag;
  if (!is_start && tag == GUMBO_TAG_LI && block->link_weight * 3 > block->weight)
    return FALSE;
  if (!is_start && block->link_weight > 0 && page_is_appeal (block))
    return FALSE;
  if (block->is_prose)
    return TRUE;
  if ((is_start && page_has_date (block)) || is_label (body, index))
    return FALSE;
  return tag == GUMBO_TAG_P || tag == GUMBO_TAG_BLOCKQUOTE || tag == GUMBO_TAG_PRE
         || (!is_start && (tag == GUMBO_TAG_TD || tag == GUMBO_TAG_LI) && block->link_weight == 0);
}

/* "…仍将持续。返回首页>>": Chinese sites put a link straight after the last sentence. */
static void
drop_trailing_link (GString *text, const PageBlock *last)
{
  const char *stop = g_strrstr (text->str + text->len - last->length, "。");
  PageBlock tail = { .text = stop != NULL ? stop + strlen ("。") : "" };
  tail.length = strlen (tail.text);
  if (last->ends_in_link && tail.length > 0 && tail.length <= MAX_TRAILING_LINK
      && !page_ends_sentence (&tail))
    g_string_truncate (text, text->len - tail.length);
}

/* Only sentences in an element that calls itself a comment's text: the rest is forms and rules. */
static char *
take_comments (const Page *page)
{
  GString *comments = g_string_new (NULL);
  for (guint i = page->end_block; i < page->document->n_blocks; i++)
    {
      const PageBlock *block = &page->blocks[i];
      guint roles = block->box->roles | block->box->parent->roles;
      if (block->owner->place == PAGE_PLACE_COMMENTS && (roles & PAGE_ROLE_TEXT)
          && (roles & PAGE_ROLE_COMMENTS) && !(roles & PAGE_ROLE_FURNITURE) && !block->box->hidden
          && block->is_prose)
        page_append_block (block, comments);
    }
  return g_string_free (comments, comments->len == 0);
}

void
page_take_article (Page *page, PageArticle article)
{
  const PageBlock *blocks = page->blocks;
  const PageElement *chosen = article.element;
  const Body body = { page, blocks, chosen, find_model (blocks, chosen) };
  const double *prose = page->prose;
  double total = page_sum_over (prose, chosen);
  guint first = chosen->first_block;
  guint end = MIN (chosen->end_block, article.end_block);

  if (body.model != NULL && first < end)
    {
      if (page->headline < first || page->headline == PAGE_NO_BLOCK)
        first = find_parts (&body, first, -1, page->headline < first ? page->headline : 0);
      guint limit = MAX (MIN (article.scope->end_block, article.end_block), end);
      end = find_parts (&body, end - 1, 1, limit - 1) + 1;
      total = prose[end] - prose[first];
    }
  if (page_holds_block (chosen, page->headline) && prose[page->headline] - prose[first] < total / 4)
    first = page->headline + 1;

  /* A closing phrase ends the text, unless the text's own kind of paragraph goes on after it. */
  for (guint i = end, goes_on = 0; i > first && body.model != NULL && goes_on < 2;)
    if (page_is_closing_phrase (&blocks[--i]) && prose[i] - prose[first] > total * 0.4
        && (page_is_open (&blocks[i]) || prose[end] - prose[i] < 2 * PAGE_PARAGRAPH)
        && prose[MIN (reach_of_closing (&body, i), end)] == prose[end])
      end = i;
    else
      goes_on += blocks[i].prose > 0 && blocks[i].box->path == body.model->box->path;

  /* With no prose at all, the page is a notice or a list, and has no edges to trim. */
  while (total > 0 && first < end && !may_be_edge (&body, first, TRUE))
    first++;
  while (total > 0 && first < end && !may_be_edge (&body, end - 1, FALSE))
    end--;

  GString *text = g_string_new (NULL);
  for (guint i = first; i < end; i++)
    if (belongs (&body, i))
      page_append_block (&blocks[i], text);
  if (first < end && belongs (&body, end - 1))
    drop_trailing_link (text, &blocks[end - 1]);
  page->first_block = text->len > 0 ? first : PAGE_NO_BLOCK;
  page->end_block = end;
  page->record->body = g_string_free (text, text->len == 0);
  page->record->comments = take_comments (page);
}
