/* The layout of pages is that of sqlite.org/fileformat2.html, sections 1.6 and 1.8. */
#include "db/seal.h"

#include <xxhash.h>

#define MOST_FAILED_MENDS 32
#define POINTER_MAP_STRIDE (NEWS_SEAL_OFFSET / 5 + 1)
#define MOST_PAGES_IN_LOG (1 << 24)

enum
{
  INTERIOR_OF_INDEX = 2,
  INTERIOR_OF_TABLE = 5,
  LEAF_OF_INDEX = 10,
  LEAF_OF_TABLE = 13
};

/* The offset is part of it, so that a page written to the wrong place shows too. */
static guint64
seal_for (const guint8 *page, guint32 number)
{
  return GUINT64_TO_LE (XXH3_64bits (page, NEWS_SEAL_OFFSET)
                        + (guint64) (number - 1) * NEWS_PAGE_SIZE);
}

void
news_page_seal (guint8 *page, guint32 number)
{
  memcpy (page + NEWS_SEAL_OFFSET, &(guint64){ seal_for (page, number) }, NEWS_SEAL_SIZE);
}

static gboolean
has_seal (const guint8 *page, guint64 seal)
{
  return memcmp (page + NEWS_SEAL_OFFSET, &seal, NEWS_SEAL_SIZE) == 0;
}

static guint
two_bytes (const guint8 *at)
{
  return at[0] << 8 | at[1];
}

static gboolean
is_leaf (const guint8 *page)
{
  return page[0] == LEAF_OF_INDEX || page[0] == LEAF_OF_TABLE;
}

static guint
end_of_cell_pointers (const guint8 *page)
{
  return (is_leaf (page) ? 8 : 12) + 2 * two_bytes (page + 3);
}

/* A wiped sector leaves a seal of zero too, but then cells begin among the zeros. */
static gboolean
has_wiped_cells (const guint8 *page)
{
  guint zeros = NEWS_SEAL_OFFSET;
  while (zeros > 0 && page[zeros - 1] == 0)
    zeros--;
  for (guint at = 8; is_leaf (page) && at < MIN (end_of_cell_pointers (page), NEWS_SEAL_OFFSET);
       at += 2)
    if (two_bytes (page + at) >= zeros)
      return TRUE;
  return FALSE;
}

NewsPageState
news_page_state (const guint8 *page, guint32 number)
{
  if (has_seal (page, seal_for (page, number)))
    return NEWS_PAGE_SEALED;
  return has_seal (page, 0) && !has_wiped_cells (page) ? NEWS_PAGE_UNSEALED : NEWS_PAGE_DAMAGED;
}

/* Of two million tries, a wrong one fits the seal's 64 bits once in 10^13 pages. */
static gboolean
mend (guint8 *page, guint32 number, gboolean whole_bytes)
{
  static gint failures[2];
  if (has_seal (page, 0) || g_atomic_int_get (&failures[whole_bytes]) >= MOST_FAILED_MENDS)
    return FALSE;
  for (guint at = 0; at < NEWS_PAGE_SIZE; at++)
    for (guint mask = 1; mask <= G_MAXUINT8; mask += whole_bytes ? 1 : mask)
      {
        page[at] ^= mask;
        if (has_seal (page, seal_for (page, number)))
          return TRUE;
        page[at] ^= mask;
      }
  g_atomic_int_inc (&failures[whole_bytes]);
  return FALSE;
}

gboolean
news_page_mend_bit (guint8 *page, guint32 number)
{
  return mend (page, number, FALSE);
}

gboolean
news_page_mend_byte (guint8 *page, guint32 number)
{
  return mend (page, number, TRUE);
}

/* Pointer maps stand at fixed places. Every other kind of page begins with a page's number. */
static gboolean
is_of_tree (const guint8 *page, guint32 number, guint32 n_pages)
{
  return (is_leaf (page) || page[0] == INTERIOR_OF_INDEX || page[0] == INTERIOR_OF_TABLE)
         && number % POINTER_MAP_STRIDE != 2 && n_pages + MOST_PAGES_IN_LOG < (guint) page[0] << 24;
}

void
news_page_scrub (guint8 *page, guint32 number, guint32 n_pages)
{
  guint from = end_of_cell_pointers (page), to = two_bytes (page + 5);
  if (is_of_tree (page, number, n_pages) && from < to && to <= NEWS_SEAL_OFFSET)
    memset (page + from, 0, to - from);
}
