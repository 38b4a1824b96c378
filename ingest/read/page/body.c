/* Takes the text of the article, and of the comments.
 *
 * Adverts, side rails and "read more" wrappers cut an article into parts, of which the chosen
 * element may be only the largest. The other parts are told by their paragraphs, which are marked
 * up as the chosen element's are. Scraps at either end, and the site's own lines, are left out. */
#include "ingest/read/page/article.h"
#include "ingest/read/page/phrases.h"

#include <string.h>

#define MAX_TRAILING_LINK 40

typedef struct
{
  const PagePlaces *places;
  const Page *page;
  const PageDocument *document;
  const PageElement *chosen;
  guint model;     /* a block that is marked up as most of the chosen element's prose is */
  guint8 *is_part; /* of each element: it holds paragraphs of the article */
} Body;

static const PageElement *
box_of (const Body *body, guint block)
{
  return page_element (body->document, page_block (body->document, block)->box);
}

static gboolean
says (const Body *body, guint index, gboolean (*test) (const char *, gsize))
{
  const PageBlock *block = page_block (body->document, index);
  return test (page_block_text (body->document, block), block->length);
}

/* A majority vote, by weight, on the path of each paragraph. */
static guint
find_model (const Body *body)
{
  const guint32 *paths = body->places->paths;
  guint model = PAGE_NO_BLOCK;
  double lead = 0;
  for (guint i = body->chosen->first_block; i < body->chosen->end_block; i++)
    {
      double prose = page_prose_of (body->places, i);
      gboolean agrees = model != PAGE_NO_BLOCK
                        && paths[page_block (body->document, i)->box]
                               == paths[page_block (body->document, model)->box];
      lead += agrees ? prose : -prose;
      if (lead < 0)
        {
          model = i;
          lead = -lead;
        }
    }
  return model;
}

static gboolean
have_one_class (const PageElement *a, const PageElement *b)
{
  return a->tag == b->tag && g_str_equal (page_attribute (a, "class"), page_attribute (b, "class"));
}

/* Whether a block stands in another element of the model's kind. */
static gboolean
is_in_twin (const Body *body, guint index)
{
  guint own = page_container_of (body->document, index);
  guint model = page_container_of (body->document, body->model);
  const PageElement *container = page_element (body->document, own);
  if (*page_attribute (container, "class") != '\0')
    return body->places->paths[own] == body->places->paths[model]
           || ((body->page->roles[own] & PAGE_ROLE_BODY)
               && have_one_class (container, page_element (body->document, model)));
  return body->places->paths[own] == body->places->paths[model]
         && (*page_attribute (box_of (body, index), "class") != '\0'
             || *page_attribute (page_element (body->document, container->parent), "class")
                    != '\0');
}

/* Whether a block stands beside the chosen element, in what wraps that. */
static gboolean
is_beside (const Body *body, guint index)
{
  const PageElement *box = box_of (body, index);
  const PageElement *container = page_element (body->document, box->parent);
  return (box->tag == GUMBO_TAG_P || *page_attribute (box, "class") != '\0')
         && container->tag != GUMBO_TAG_BODY && page_holds_block (container, body->model);
}

/* Whether a block stands in a sibling of the model's container that is all prose, and has more. */
static gboolean
is_in_sibling (const Body *body, guint index)
{
  const PageElement *own = page_element (body->document, page_container_of (body->document, index));
  const PageElement *model =
      page_element (body->document, page_container_of (body->document, body->model));
  return own->parent == model->parent && own->tag == model->tag
         && page_element (body->document, own->parent)->tag != GUMBO_TAG_BODY
         && box_of (body, index)->tag == GUMBO_TAG_P
         && page_prose_of (body->places, own->first_block) > 0
         && page_sum_over (body->places->prose, own) > page_prose_of (body->places, index);
}

/* "Most read" over a rail closes only the rail. Returns the block that the closing reaches. */
static guint
reach_of_closing (const Body *body, guint index)
{
  const PageElement *container =
      page_element (body->document, page_container_of (body->document, index));
  gboolean is_rail = !page_holds_block (container, body->model) && container->end_block > index + 2
                     && page_is_heading (body->document, page_block (body->document, index));
  return is_rail ? container->end_block : PAGE_NO_BLOCK;
}

/* Goes from @from by @step up to @limit, and returns the last block that is the article's. */
static guint
find_parts (Body *body, guint from, int step, guint limit)
{
  guint last = from;
  guint closed_until = 0;
  for (guint i = from; i != limit;)
    {
      i += step;
      const PageElement *box = box_of (body, i);
      /* Some pages go on with the next story. */
      if (box->tag == GUMBO_TAG_H1 && page_is_open (body->places, i))
        break;
      if (step > 0 && i >= closed_until && page_is_open (body->places, i)
          && says (body, i, page_is_closing_phrase))
        closed_until = reach_of_closing (body, i);
      gboolean is_text =
          page_prose_of (body->places, i) > 0
          || (*page_attribute (box, "class") != '\0' && page_is_open (body->places, i)
              && page_block (body->document, i)->link_weight == 0);
      if (!is_text || !have_one_class (box, box_of (body, body->model)))
        continue;
      guint container = page_container_of (body->document, i);
      if (is_in_twin (body, i)
          || (i >= closed_until
              && (is_beside (body, i) || is_in_sibling (body, i)
                  || (body->page->roles[container] & PAGE_ROLE_REST))))
        {
          body->is_part[container] = TRUE;
          last = i;
        }
    }
  return last;
}

/* A quoted post is often all one link. */
static gboolean
is_in_post (const Body *body, guint index)
{
  guint element = page_block (body->document, index)->owner;
  for (int depth = 0; depth < 5; depth++, element = page_element (body->document, element)->parent)
    if (body->page->roles[element] & PAGE_ROLE_POST)
      return TRUE;
  return FALSE;
}

/* A few words in italics or small type, straight after a picture. */
static gboolean
is_caption (const Body *body, guint index)
{
  const PageBlock *block = page_block (body->document, index);
  GumboTag tag = page_element (body->document, block->owner)->tag;
  if ((tag != GUMBO_TAG_EM && tag != GUMBO_TAG_I && tag != GUMBO_TAG_SMALL)
      || block->weight > 2 * PAGE_PARAGRAPH)
    return FALSE;
  for (guint i = block->owner; i > 0 && i + 5 > block->owner; i--)
    if (page_element (body->document, i)->tag == GUMBO_TAG_IMG)
      return page_element (body->document, i)->text_start + 1 >= block->start;
  return FALSE;
}

static gboolean
belongs (const Body *body, guint index)
{
  const PageBlock *block = page_block (body->document, index);
  if (!page_is_open (body->places, index) || index == body->page->headline
      || says (body, index, page_is_aside_phrase) || is_caption (body, index)
      || (block->link_weight > 0 && says (body, index, page_offers_newsletter)))
    return FALSE;
  if (!page_holds_block (body->chosen, index)
      && !body->is_part[page_container_of (body->document, index)])
    return FALSE;
  if ((body->page->roles[block->owner] & PAGE_ROLE_DATE) && block->weight < PAGE_PARAGRAPH / 2)
    return FALSE;
  if (!page_is_links (block))
    return TRUE;
  if (is_in_post (body, index))
    return block->weight >= PAGE_SENTENCE;
  return block->link_weight < block->weight && says (body, index, page_ends_sentence);
}

/* A few words over a list of links. */
static gboolean
is_label (const Body *body, guint index)
{
  const PageDocument *document = body->document;
  return index + 2 < document->blocks->len && page_block (document, index)->weight < 40
         && page_block (document, index + 1)->link_weight * 2
                > page_block (document, index + 1)->weight
         && page_block (document, index + 2)->link_weight * 2
                > page_block (document, index + 2)->weight
         && page_holds_block (body->chosen, index + 2) && !says (body, index, page_ends_sentence);
}

/* Whether a block that is no sentence is still the article's, at its start or its end. */
static gboolean
may_be_edge (const Body *body, guint index, gboolean is_start)
{
  const PageBlock *block = page_block (body->document, index);
  if (!belongs (body, index) || says (body, index, page_is_notice))
    return FALSE;
  GumboTag tag = box_of (body, index)->tag;
  if (!is_start && tag == GUMBO_TAG_LI && block->link_weight * 3 > block->weight)
    return FALSE;
  if (!is_start && block->link_weight > 0 && says (body, index, page_is_appeal))
    return FALSE;
  if (body->places->is_prose[index])
    return TRUE;
  NewsDate date;
  if (is_start
      && news_date_find (page_block_text (body->document, block), block->length, "dmy", &date))
    return FALSE;
  if (is_label (body, index))
    return FALSE;
  return tag == GUMBO_TAG_P || tag == GUMBO_TAG_BLOCKQUOTE || tag == GUMBO_TAG_PRE
         || (!is_start && (tag == GUMBO_TAG_TD || tag == GUMBO_TAG_LI) && block->link_weight == 0);
}

/* "…仍将持续。返回首页>>": Chinese sites put a link straight after the last sentence. */
static void
drop_trailing_link (GString *text, const PageBlock *last)
{
  const char *stop = g_strrstr (text->str + text->len - last->length, "。");
  const char *tail = stop != NULL ? stop + strlen ("。") : "";
  if (last->ends_in_link && *tail != '\0' && strlen (tail) <= MAX_TRAILING_LINK
      && !page_ends_sentence (tail, strlen (tail)))
    g_string_truncate (text, tail - text->str);
}

static void
take_article (Page *page, const PagePlaces *places, PageArticle article)
{
  const PageDocument *document = page->document;
  const PageElement *chosen = page_element (document, article.element);
  const PageElement *scope = page_element (document, article.scope);
  g_autofree guint8 *is_part = g_new0 (guint8, document->elements->len);
  Body body = { places, page, document, chosen, .is_part = is_part };
  const double *prose = places->prose;
  double total = page_sum_over (prose, chosen);
  guint first = chosen->first_block;
  guint end = MIN (chosen->end_block, article.end_block);

  body.model = find_model (&body);
  if (body.model != PAGE_NO_BLOCK && first < end)
    {
      if (page->headline < first || page->headline == PAGE_NO_BLOCK)
        first = find_parts (&body, first, -1, page->headline < first ? page->headline : 0);
      end = find_parts (&body, end - 1, 1, MAX (MIN (scope->end_block, article.end_block), end) - 1)
            + 1;
      total = prose[end] - prose[first];
    }
  if (page_holds_block (chosen, page->headline) && prose[page->headline] - prose[first] < total / 4)
    first = page->headline + 1;

  /* A closing phrase ends the text, unless the text's own kind of paragraph goes on after it. */
  for (guint i = end, goes_on = 0; i > first && body.model != PAGE_NO_BLOCK && goes_on < 2;)
    if (says (&body, --i, page_is_closing_phrase) && prose[i] - prose[first] > total * 0.4
        && (page_is_open (places, i) || prose[end] - prose[i] < 2 * PAGE_PARAGRAPH)
        && prose[MIN (reach_of_closing (&body, i), end)] == prose[end])
      end = i;
    else
      goes_on += page_prose_of (places, i) > 0
                 && places->paths[page_block (document, i)->box]
                        == places->paths[page_block (document, body.model)->box];

  /* With no prose at all, the page is a notice or a list, and has no edges to trim. */
  while (total > 0 && first < end && !may_be_edge (&body, first, TRUE))
    first++;
  while (total > 0 && first < end && !may_be_edge (&body, end - 1, FALSE))
    end--;

  GString *text = g_string_new (NULL);
  for (guint i = first; i < end; i++)
    if (belongs (&body, i))
      page_append_block (document, page_block (document, i), text);
  if (first < end && belongs (&body, end - 1))
    drop_trailing_link (text, page_block (document, end - 1));
  page->first_block = text->len > 0 ? first : PAGE_NO_BLOCK;
  page->end_block = end;
  page->record->body = g_string_free (text, text->len == 0);
}

/* Only sentences in an element that calls itself a comment's text: the rest is forms and rules. */
static char *
take_comments (const Page *page, const PagePlaces *places)
{
  GString *comments = g_string_new (NULL);
  for (guint i = page->end_block; i < page->document->blocks->len; i++)
    {
      const PageBlock *block = page_block (page->document, i);
      const PageElement *box = page_element (page->document, block->box);
      guint roles = page->roles[block->box] | page->roles[box->parent];
      if (places->places[block->owner] == PAGE_PLACE_COMMENTS && (roles & PAGE_ROLE_TEXT)
          && (roles & PAGE_ROLE_COMMENTS) && !(roles & PAGE_ROLE_FURNITURE) && !box->hidden
          && places->is_prose[i])
        page_append_block (page->document, block, comments);
    }
  return g_string_free (comments, comments->len == 0);
}

void
page_find_article (Page *page)
{
  g_autoptr (PagePlaces) places = page_find_places (page);
  take_article (page, places, page_choose_article (places));
  page->record->comments = take_comments (page, places);
}
