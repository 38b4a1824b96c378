/* Tells the parts of a page that may be the article from its menus, adverts, teasers and comments.
 *
 * Names such as "sidebar" are evidence, not law: sites also put them on what wraps the whole page,
 * or the rest of the article. So each name is weighed against the prose that its element holds. */
#pragma once

#include "ingest/read/page/page.h"

/* Weights: a letter is 1 and a Han character 2. */
#define PAGE_SENTENCE 25
#define PAGE_PARAGRAPH 90

typedef enum
{
  PAGE_PLACE_OPEN,
  PAGE_PLACE_FURNITURE,
  PAGE_PLACE_COMMENTS
} PagePlace;

typedef struct
{
  const Page *page;
  const PageDocument *document;
  guint8 *places;   /* the PagePlace of each element */
  guint32 *paths;   /* of each element: a hash of its own and its ancestors' tags and classes */
  guint8 *is_prose; /* of each block */
  double *prose;    /* running sums, over the blocks, of the prose in the open */
} PagePlaces;

PagePlaces *page_find_places (const Page *page);
void page_places_free (PagePlaces *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PagePlaces, page_places_free)

/* The element that a block's paragraph or list stands in. */
guint page_container_of (const PageDocument *document, guint block);

static inline gboolean
page_is_open (const PagePlaces *places, guint block)
{
  return places->places[page_block (places->document, block)->owner] == PAGE_PLACE_OPEN;
}

static inline double
page_prose_of (const PagePlaces *places, guint block)
{
  return places->prose[block + 1] - places->prose[block];
}

/* @sums are running sums over the blocks. */
static inline double
page_sum_over (const double *sums, const PageElement *element)
{
  return sums[element->end_block] - sums[MIN (element->first_block, element->end_block)];
}
