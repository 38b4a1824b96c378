/* Gumbo builds the tree in an arena, which is quicker than malloc and spares its recursive
 * destructor. One walk without recursion then lays the tree flat. */
#include "ingest/read/page/document.h"

#include "base/error.h"
#include "base/text.h"
#include "ingest/read/page/prune.h"

#include <setjmp.h>
#include <string.h>

#define CHUNK_SIZE ((gsize) 64 << 10)

typedef struct
{
  GPtrArray *chunks;
  char *next;
  gsize left;
  gsize allowed;
  jmp_buf when_spent; /* Gumbo cannot take NULL, and owns nothing outside the arena */
} Arena;

typedef enum
{
  INLINE,
  BOX,
  ROW,
  CELL,
  SILENT
} Layout;

static const guint8 layouts[GUMBO_TAG_LAST + 1] = {
  [GUMBO_TAG_ADDRESS] = BOX,     [GUMBO_TAG_ARTICLE] = BOX,     [GUMBO_TAG_ASIDE] = BOX,
  [GUMBO_TAG_BLOCKQUOTE] = BOX,  [GUMBO_TAG_BODY] = BOX,        [GUMBO_TAG_CAPTION] = BOX,
  [GUMBO_TAG_CENTER] = BOX,      [GUMBO_TAG_DETAILS] = BOX,     [GUMBO_TAG_DIV] = BOX,
  [GUMBO_TAG_DL] = BOX,          [GUMBO_TAG_FIELDSET] = BOX,    [GUMBO_TAG_FIGCAPTION] = BOX,
  [GUMBO_TAG_FIGURE] = BOX,      [GUMBO_TAG_FOOTER] = BOX,      [GUMBO_TAG_FORM] = BOX,
  [GUMBO_TAG_H1] = BOX,          [GUMBO_TAG_H2] = BOX,          [GUMBO_TAG_H3] = BOX,
  [GUMBO_TAG_H4] = BOX,          [GUMBO_TAG_H5] = BOX,          [GUMBO_TAG_H6] = BOX,
  [GUMBO_TAG_HEADER] = BOX,      [GUMBO_TAG_HGROUP] = BOX,      [GUMBO_TAG_HR] = BOX,
  [GUMBO_TAG_HTML] = BOX,        [GUMBO_TAG_MAIN] = BOX,        [GUMBO_TAG_MENU] = BOX,
  [GUMBO_TAG_NAV] = BOX,         [GUMBO_TAG_OL] = BOX,          [GUMBO_TAG_P] = BOX,
  [GUMBO_TAG_PRE] = BOX,         [GUMBO_TAG_SECTION] = BOX,     [GUMBO_TAG_SUMMARY] = BOX,
  [GUMBO_TAG_TABLE] = BOX,       [GUMBO_TAG_UL] = BOX,          [GUMBO_TAG_DD] = ROW,
  [GUMBO_TAG_DT] = ROW,          [GUMBO_TAG_LI] = ROW,          [GUMBO_TAG_TR] = ROW,
  [GUMBO_TAG_TD] = CELL,         [GUMBO_TAG_TH] = CELL,         [GUMBO_TAG_AUDIO] = SILENT,
  [GUMBO_TAG_BUTTON] = SILENT,   [GUMBO_TAG_CANVAS] = SILENT,   [GUMBO_TAG_IFRAME] = SILENT,
  [GUMBO_TAG_NOEMBED] = SILENT,  [GUMBO_TAG_NOFRAMES] = SILENT, [GUMBO_TAG_OBJECT] = SILENT,
  [GUMBO_TAG_RP] = SILENT,       [GUMBO_TAG_RT] = SILENT,       [GUMBO_TAG_SCRIPT] = SILENT,
  [GUMBO_TAG_SELECT] = SILENT,   [GUMBO_TAG_STYLE] = SILENT,    [GUMBO_TAG_SVG] = SILENT,
  [GUMBO_TAG_TEMPLATE] = SILENT, [GUMBO_TAG_TEXTAREA] = SILENT, [GUMBO_TAG_TITLE] = SILENT,
  [GUMBO_TAG_VIDEO] = SILENT,
};

typedef struct
{
  GString *text;
  GArray *blocks;
  PageElement *current; /* the open element */
  PageElement *next;
  guint links; /* open links */
  guint preformatted;
  PageBreak pending;
  gboolean space;
  PageBlock block; /* open while its length is not 0 */
} Walk;

static void *
arena_allocate (void *data, size_t size)
{
  Arena *arena = data;
  size = (size + 7) & ~(gsize) 7;
  if (size > arena->left)
    {
      arena->left = MAX (size, CHUNK_SIZE);
      if (arena->left > arena->allowed)
        longjmp (arena->when_spent, 1);
      arena->allowed -= arena->left;
      arena->next = g_malloc (arena->left);
      g_ptr_array_add (arena->chunks, arena->next);
    }
  arena->left -= size;
  arena->next += size;
  return arena->next - size;
}

static void
arena_forget (G_GNUC_UNUSED void *data, G_GNUC_UNUSED void *pointer)
{
}

const char *
page_attribute (const PageElement *element, const char *name)
{
  const GumboVector *attributes = &element->source->attributes;
  for (guint i = 0; i < attributes->length; i++)
    {
      const GumboAttribute *attribute = attributes->data[i];
      if (*attribute->name == *name && strcmp (attribute->name, name) == 0)
        return attribute->value;
    }
  return "";
}

static gboolean
hides_itself (const PageElement *element)
{
  const char *style = page_attribute (element, "style");
  const char *display = strcasestr (style, "display:");
  return (display != NULL && g_str_has_prefix (display + 8 + strspn (display + 8, " "), "none"))
         || element->tag == GUMBO_TAG_NOSCRIPT
         /* SingleFile's mark for what the site's styles hid. */
         || strstr (page_attribute (element, "class"), "sf-hidden") != NULL
         || gumbo_get_attribute (&element->source->attributes, "hidden") != NULL;
}

static PageElement *
container_of (PageElement *box)
{
  for (int depth = 0; depth < 6; depth++, box = box->parent)
    if (box->tag != GUMBO_TAG_P && box->tag != GUMBO_TAG_LI && box->tag != GUMBO_TAG_UL
        && box->tag != GUMBO_TAG_OL && box->tag != GUMBO_TAG_BLOCKQUOTE && box->tag != GUMBO_TAG_PRE
        && !page_is_heading (box))
      break;
  return box;
}

static void
add_break (Walk *walk, PageBreak kind)
{
  PageBlock *block = &walk->block;
  if (block->length > 0)
    {
      block->box = block->owner;
      while (layouts[block->box->tag] == INLINE)
        block->box = block->box->parent;
      block->container = container_of (block->box);
      g_array_append_val (walk->blocks, *block);
      g_string_append_c (walk->text, '\n');
      block->length = 0;
    }
  walk->pending = MAX (walk->pending, kind);
}

static void
add_line_break (Walk *walk)
{
  add_break (walk, walk->pending >= PAGE_BREAK_LINE ? PAGE_BREAK_PARAGRAPH : PAGE_BREAK_LINE);
}

static gsize
space_size (const char *at)
{
  if ((guchar) *at <= ' ')
    return *at != '\0';
  if (at[0] == '\xc2' && at[1] == '\xa0')
    return 2;
  return at[0] == '\xe3' && at[1] == '\x80' && at[2] == '\x80' ? 3 : 0;
}

static void
add_word (Walk *walk, const char *word, gsize length, guint weight)
{
  GString *text = walk->text;
  PageBlock *block = &walk->block;
  if (block->length == 0)
    *block = (PageBlock){ .start = text->len, .owner = walk->current, .before = walk->pending };
  else if (walk->space)
    g_string_append_c (text, ' ');
  g_string_append_len (text, word, (gssize) length);
  block->length = text->len - block->start;
  block->weight += weight;
  block->link_weight += walk->links > 0 ? weight : 0;
  block->ends_in_link = walk->links > 0;
  walk->pending = PAGE_BREAK_NONE;
  walk->space = FALSE;
}

static void
add_text (Walk *walk, const char *text)
{
  if (walk->current->hidden && walk->block.length > 0 && !walk->block.owner->hidden)
    return;
  for (const char *at = text; *at != '\0';)
    {
      gsize space = space_size (at);
      if (*at == '\n' && walk->preformatted > 0)
        add_line_break (walk);
      walk->space |= space > 0;
      const char *word = at += space;
      guint weight = 0;
      for (; *at != '\0' && space_size (at) == 0; at++)
        weight += (guchar) *at >= 0xe3 ? 2 : (*at & 0xc0) != 0x80;
      if (at == word)
        continue;
      add_word (walk, word, at - word, weight);
      /* Open elements have no end yet, so this climbs to the one that holds the whole block. */
      while (walk->block.owner->end != NULL)
        walk->block.owner = walk->block.owner->parent;
    }
}

/* What an element does to the flow of text, the same at its start and its end. */
static void
cross_edge (Walk *walk, const PageElement *element, int step)
{
  static const PageBreak breaks[SILENT + 1] = {
    [BOX] = PAGE_BREAK_PARAGRAPH, [ROW] = PAGE_BREAK_LINE, [CELL] = PAGE_BREAK_CELL
  };
  if (breaks[layouts[element->tag]] != PAGE_BREAK_NONE)
    add_break (walk, breaks[layouts[element->tag]]);
  else if (element->tag == GUMBO_TAG_BR && step > 0)
    add_line_break (walk);
  else if (element->tag == GUMBO_TAG_A && *page_attribute (element, "href") != '\0')
    walk->links += step;
  if (element->tag == GUMBO_TAG_PRE)
    walk->preformatted += step;
}

static void
open_element (Walk *walk, const GumboElement *source)
{
  PageElement *element = walk->next++, *parent = walk->current;
  *element = (PageElement){ .source = source, .parent = parent, .tag = source->tag };
  element->hidden = element != parent && element->tag != GUMBO_TAG_BODY
                    && (parent->hidden || hides_itself (element));
  cross_edge (walk, element, 1);
  element->first_block = walk->blocks->len + (walk->block.length > 0);
  element->text_start = walk->text->len;
  walk->current = element;
}

static void
close_element (Walk *walk)
{
  PageElement *element = walk->current;
  cross_edge (walk, element, -1);
  element->end = walk->next;
  element->end_block = walk->blocks->len + (walk->block.length > 0);
  element->text_end = walk->text->len;
  walk->current = element->parent;
}

static guint
count_elements (const GumboNode *root)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  g_ptr_array_add (found, (GumboNode *) root);
  for (guint i = 0; i < found->len; i++)
    {
      const GumboVector *children = &((GumboNode *) found->pdata[i])->v.element.children;
      for (guint k = 0; k < children->length; k++)
        if (((GumboNode *) children->data[k])->type == GUMBO_NODE_ELEMENT)
          g_ptr_array_add (found, children->data[k]);
    }
  return found->len;
}

static void
lay_flat (PageDocument *document, const GumboNode *root)
{
  document->root = g_new (PageElement, count_elements (root));
  Walk walk = { document->text, g_array_new (FALSE, FALSE, sizeof (PageBlock)), document->root,
                document->root };
  open_element (&walk, &root->v.element);
  while (document->root->end == NULL)
    {
      const GumboVector *children = &walk.current->source->children;
      guint place = walk.current->children_seen++;
      const GumboNode *child = place < children->length ? children->data[place] : NULL;
      if (child == NULL || layouts[walk.current->tag] == SILENT)
        close_element (&walk);
      else if (child->type == GUMBO_NODE_ELEMENT)
        open_element (&walk, &child->v.element);
      else if (child->type == GUMBO_NODE_TEXT || child->type == GUMBO_NODE_WHITESPACE)
        add_text (&walk, child->v.text.text);
    }
  document->n_blocks = walk.blocks->len;
  document->blocks = (PageBlock *) g_array_free (walk.blocks, FALSE);
  for (guint i = 0; i < document->n_blocks; i++)
    document->blocks[i].text = document->text->str + document->blocks[i].start;
}

/* Unclosed formatting is copied into every later paragraph, so a tree can far outgrow its page. */
static const GumboNode *
build_tree (const GString *html, GPtrArray *chunks)
{
  Arena arena = { .chunks = chunks, .allowed = NEWS_MAX_HTML_TREE };
  GumboOptions options = kGumboDefaultOptions;
  options.allocator = arena_allocate;
  options.deallocator = arena_forget;
  options.userdata = &arena;
  options.max_errors = 0;
  if (setjmp (arena.when_spent) != 0)
    return NULL;
  return gumbo_parse_with_options (&options, html->str, html->len)->root;
}

PageDocument *
page_document_parse (const char *html, GError **error)
{
  if (strlen (html) > NEWS_MAX_HTML_SIZE)
    {
      news_fail (error, NEWS_ERROR_LIMIT, "The page is over the limit of %d MB",
                 NEWS_MAX_HTML_SIZE >> 20);
      return NULL;
    }
  g_autoptr (PageDocument) document = g_new (PageDocument, 1);
  *document = (PageDocument){
    .text = g_string_new (NULL),
    .data = g_ptr_array_new_with_free_func (g_free),
    .memory = g_ptr_array_new_with_free_func (g_free),
  };
  g_autoptr (GString) pruned = page_prune (html, document->data, error);
  if (pruned == NULL)
    return NULL;

  const GumboNode *root = build_tree (pruned, document->memory);
  if (root == NULL)
    {
      news_fail (error, NEWS_ERROR_LIMIT, "The page's elements need more than the limit of %d MB",
                 NEWS_MAX_HTML_TREE >> 20);
      return NULL;
    }
  lay_flat (document, root);
  return g_steal_pointer (&document);
}

void
page_document_free (PageDocument *document)
{
  g_free (document->root);
  g_free (document->blocks);
  g_string_free (document->text, TRUE);
  g_ptr_array_unref (document->data);
  g_ptr_array_unref (document->memory);
  g_free (document);
}

char *
page_element_text (const PageDocument *document, const PageElement *element)
{
  const GumboVector *children = &element->source->children;
  const GumboNode *child = children->length > 0 ? children->data[0] : NULL;
  if (element->tag == GUMBO_TAG_TITLE && child != NULL && child->type == GUMBO_NODE_TEXT)
    return news_text_tidy_line (child->v.text.text);
  g_autofree char *text = g_strndup (document->text->str + element->text_start,
                                     element->text_end - element->text_start);
  return news_text_tidy_line (text);
}

void
page_append_block (const PageBlock *block, GString *out)
{
  static const char *const breaks[] = { " ", "\t", "\n", "\n\n" };
  if (out->len > 0)
    g_string_append (out, breaks[block->before]);
  g_string_append_len (out, block->text, block->length);
}
