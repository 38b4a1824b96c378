/* An HTML document laid flat: its elements in document order, and its text as blocks.
 *
 * An element's descendants and blocks are ranges, so nothing that uses a document recurses. */
#pragma once

#include <glib.h>
#include <gumbo.h>

#define NEWS_MAX_HTML_SIZE (64 << 20)
#define NEWS_MAX_HTML_TREE (512 << 20)
#define NEWS_MAX_HTML_DEPTH 10000

typedef enum
{
  PAGE_PLACE_OPEN,
  PAGE_PLACE_FURNITURE,
  PAGE_PLACE_COMMENTS
} PagePlace;

typedef struct PageElement PageElement;
struct PageElement
{
  const GumboElement *source;
  PageElement *parent; /* the root is its own */
  PageElement *end;    /* past its last descendant */
  GumboTag tag;
  guint children_seen; /* while it is being laid flat */
  guint first_block;   /* the blocks that begin inside it */
  guint end_block;
  guint text_start; /* in the document's text */
  guint text_end;
  gboolean hidden; /* by its own attributes or an ancestor's */

  /* Found by the steps in page.h. */
  guint roles;  /* PageRole; not counting its ancestors' */
  guint32 path; /* a hash of its own and its ancestors' tags and classes */
  PagePlace place;
  gboolean is_part; /* it holds paragraphs of the article */
};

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
  const char *text; /* at `start` in the document's */
  guint start;
  guint length;
  PageElement *owner;     /* the innermost element that holds all of it */
  PageElement *box;       /* the innermost such element that is not inline */
  PageElement *container; /* the one that its paragraph or list stands in */
  PageBreak before;
  guint weight;
  guint link_weight;
  gboolean ends_in_link;

  /* Found by the steps in page.h. */
  gboolean is_prose;
  guint prose; /* its weight outside links, if it is prose in the open */
} PageBlock;

typedef struct
{
  PageElement *root; /* the others follow it */
  PageBlock *blocks;
  guint n_blocks;
  GString *text;   /* of all blocks, each ended by a newline */
  GPtrArray *data; /* the JSON-LD scripts */
  GPtrArray *memory;
} PageDocument;

/* @html is UTF-8. Fails with NEWS_ERROR_LIMIT. */
PageDocument *page_document_parse (const char *html, GError **error);
void page_document_free (PageDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PageDocument, page_document_free)

static inline gboolean
page_holds_block (const PageElement *element, guint block)
{
  return element->first_block <= block && block < element->end_block;
}

static inline gboolean
page_is_heading (const PageElement *element)
{
  return element->tag >= GUMBO_TAG_H1 && element->tag <= GUMBO_TAG_H6;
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
void page_append_block (const PageBlock *block, GString *out);
