/* An HTML document laid flat: its elements in document order, and its text as blocks.
 *
 * An element's descendants and blocks are ranges, so nothing that uses a document recurses. */
#pragma once

#include <glib.h>
#include <gumbo.h>

#define NEWS_MAX_HTML_SIZE (64 << 20)
#define NEWS_MAX_HTML_TREE (512 << 20)
#define NEWS_MAX_HTML_DEPTH 10000

typedef struct
{
  const GumboElement *source;
  GumboTag tag;
  guint parent;      /* the root is its own */
  guint end;         /* past its last descendant */
  guint first_block; /* the blocks that begin inside it */
  guint end_block;
  guint text_start; /* in the document's text */
  guint text_end;
  gboolean hidden; /* by its own attributes or an ancestor's */
} PageElement;

typedef enum
{
  PAGE_BREAK_NONE,
  PAGE_BREAK_CELL,
  PAGE_BREAK_LINE,
  PAGE_BREAK_PARAGRAPH
} PageBreak;

/* A run of text with no break in it. Weights count a letter as 1 and a Han character as 2. */
typedef struct
{
  guint start;
  guint length;
  guint owner; /* the innermost element that holds all of it */
  guint box;   /* the innermost such element that is not inline */
  PageBreak before;
  guint weight;
  guint link_weight;
  gboolean ends_in_link;
} PageBlock;

typedef struct
{
  GArray *elements; /* PageElement */
  GArray *blocks;   /* PageBlock */
  GString *text;    /* of all blocks, each ended by a newline */
  GPtrArray *data;  /* the JSON-LD scripts */
  GPtrArray *memory;
} PageDocument;

/* @html is UTF-8. Fails with NEWS_ERROR_LIMIT. */
PageDocument *page_document_parse (const char *html, GError **error);
void page_document_free (PageDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PageDocument, page_document_free)

static inline PageElement *
page_element (const PageDocument *document, guint index)
{
  return &g_array_index (document->elements, PageElement, index);
}

static inline PageBlock *
page_block (const PageDocument *document, guint index)
{
  return &g_array_index (document->blocks, PageBlock, index);
}

static inline const char *
page_block_text (const PageDocument *document, const PageBlock *block)
{
  return document->text->str + block->start;
}

static inline gboolean
page_holds_block (const PageElement *element, guint block)
{
  return element->first_block <= block && block < element->end_block;
}

static inline gboolean
page_is_heading (const PageDocument *document, const PageBlock *block)
{
  GumboTag tag = page_element (document, block->box)->tag;
  return tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6;
}

static inline gboolean
page_is_links (const PageBlock *block)
{
  return block->link_weight * 10 > block->weight * 7;
}

/* Borrowed; "" if it is absent. */
const char *page_attribute (const PageElement *element, const char *name);

/* Returns: (transfer full) (nullable): its text on one line. */
char *page_element_text (const PageDocument *document, const PageElement *element);

/* Appends a block to @out after the break that it stands behind. */
void page_append_block (const PageDocument *document, const PageBlock *block, GString *out);
