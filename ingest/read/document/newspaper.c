/* A PDF's text comes in rows or columns of the whole page, which mixes stories that stand side by
 * side. Here lines are gathered into blocks, and each block goes to the headline that it stands
 * under. A story's blocks are then read column by column. */
#include "ingest/read/document/newspaper.h"

#include "base/text.h"
#include "ingest/read/draft.h"

#include <math.h>
#include <string.h>

/* Times the size of the text. The headings of reports and journals are smaller. */
#define HEADLINE_SIZE 1.35

enum
{
  LEAST_HEADLINE = 16, /* bytes */
  LEAST_COLUMN = 160,  /* bytes */
  LEAST_COLUMN_LINES = 3,
  MAX_MASTHEAD_SPACES = 4,
  MAX_BLOCKS = 1000, /* a page of more is a table */
};

typedef struct Block Block;
struct Block
{
  guint first, end; /* lines */
  double left, right, top, bottom, size;
  gsize bytes;
  gboolean is_headline;
  const Block *story; /* its headline; NULL above the first */
  double column;      /* the left edge of the column that it is in */
};

static NewsLine *
line_at (const GArray *lines, guint index)
{
  return &g_array_index (lines, NewsLine, index);
}

/* The size that half of the letters do not exceed, to half a point. */
static double
text_size (const GArray *lines, guint first)
{
  gsize letters[200] = { 0 }, total = 0, sum = 0;
  for (guint i = first; i < lines->len; i++)
    {
      gsize length = strlen (line_at (lines, i)->text);
      letters[lround (MIN (line_at (lines, i)->size * 2, G_N_ELEMENTS (letters) - 1))] += length;
      total += length;
    }
  guint bin = 0;
  while ((sum += letters[bin]) * 2 < total)
    bin++;
  return bin / 2.0;
}

gboolean
news_lines_have_headline (const GArray *lines, guint first)
{
  double least = text_size (lines, first) * HEADLINE_SIZE;
  for (guint i = first; i < lines->len; i++)
    if (line_at (lines, i)->size >= least && strlen (line_at (lines, i)->text) >= LEAST_HEADLINE)
      return TRUE;
  return FALSE;
}

static gboolean
is_in_line_with (const Block *a, const Block *b)
{
  return a->left < b->right && b->left < a->right;
}

static GArray *
find_blocks (const GArray *page)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  for (guint i = 0; i < page->len; i++)
    {
      const NewsLine *line = line_at (page, i);
      Block next = { i,
                     i + 1,
                     line->left,
                     line->right,
                     line->bottom - line->size,
                     line->bottom,
                     line->size,
                     strlen (line->text) };
      Block *last = blocks->len > 0 ? &g_array_index (blocks, Block, blocks->len - 1) : NULL;
      if (last != NULL && is_in_line_with (last, &next) && fabs (next.size / last->size - 1) < 0.1
          && next.bottom > last->bottom && next.top - last->bottom < 1.5 * next.size)
        {
          last->end++;
          last->bytes += next.bytes;
          last->bottom = next.bottom;
          last->left = MIN (last->left, next.left);
          last->right = MAX (last->right, next.right);
        }
      else
        g_array_append_val (blocks, next);
    }
  return blocks;
}

static char *
text_of (const GArray *page, const Block *block)
{
  GString *text = g_string_new (NULL);
  for (guint i = block->first; i < block->end; i++)
    news_draft_join (text, line_at (page, i)->text);
  return g_string_free (text, FALSE);
}

/* A paper's name is short and has the date near it. It heads no story. */
static gboolean
is_masthead (const GArray *page, const Block *block, const char *text)
{
  guint spaces = 0;
  for (const char *at = text; *at != '\0'; at++)
    spaces += *at == ' ';
  if (spaces > MAX_MASTHEAD_SPACES || block->top > line_at (page, 0)->page_height / 5)
    return FALSE;
  NewsDate date;
  for (guint i = 0; i < page->len; i++)
    if (line_at (page, i)->bottom < block->bottom + 1.5 * block->size
        && line_at (page, i)->size * 2 < block->size
        && news_date_find (line_at (page, i)->text, G_MAXINT, "dmy", &date))
      return TRUE;
  return FALSE;
}

/* The nearest headline above. A headline need not be as wide as its story, so it may also be one to
 * the left that ends just above the block. */
static const Block *
headline_over (const Block *block, const Block *blocks, guint count)
{
  const Block *over = NULL, *beside = NULL;
  for (const Block *other = blocks; other < blocks + count; other++)
    if (!other->is_headline || other == block || other->bottom > block->top + block->size)
      continue;
    else if (is_in_line_with (other, block))
      over = over == NULL || other->bottom > over->bottom ? other : over;
    else if (other->right <= block->left && block->top - other->bottom < 4 * block->size)
      beside = beside == NULL || other->right > beside->right ? other : beside;
  return beside != NULL && (over == NULL || over->bottom < beside->top - beside->size) ? beside
                                                                                       : over;
}

static int
compare_places (double a, double b)
{
  return (a > b) - (a < b);
}

static int
compare_blocks (gconstpointer a, gconstpointer b)
{
  const Block *first = *(const Block *const *) a, *second = *(const Block *const *) b;
  if (first->story != second->story)
    return first->story == NULL    ? -1
           : second->story == NULL ? 1
                                   : compare_places (first->story->first, second->story->first);
  if (first->story == NULL)
    return compare_places (first->first, second->first);
  return (second == second->story) - (first == first->story)
             ?: compare_places (first->column, second->column)
             ?: compare_places (first->top, second->top);
}

/* Returns: whether at least two stories have a column of text, and two columns stand side by side.
 */
static gboolean
assign_blocks (Block *blocks, guint count)
{
  const Block *first_story = NULL;
  gboolean has_two_stories = FALSE, has_columns = FALSE;
  /* A smaller headline right under another is its standfirst. */
  for (Block *block = blocks; block < blocks + count; block++)
    {
      const Block *over = block->is_headline ? headline_over (block, blocks, count) : NULL;
      block->is_headline &=
          over == NULL || over->size < block->size || block->top - over->bottom > over->size;
    }
  for (Block *block = blocks; block < blocks + count; block++)
    {
      /* Text with no headline above it has run on from the column before. */
      block->story = block->is_headline ? block : headline_over (block, blocks, count);
      if (block->story == NULL && block > blocks && block->end - block->first > 1)
        block->story = block[-1].story;
      block->column = block->left;
    }
  for (Block *block = blocks; block < blocks + count; block++)
    {
      gboolean is_column = !block->is_headline && block->end - block->first >= LEAST_COLUMN_LINES
                           && block->bytes >= LEAST_COLUMN;
      for (const Block *other = blocks; other < blocks + count; other++)
        if (other->story == block->story && !other->is_headline && is_in_line_with (other, block)
            && block->left - other->left < 8 * block->size)
          block->column = MIN (block->column, other->left);
        else if (is_column && !is_in_line_with (other, block) && other->top < block->bottom
                 && block->top < other->bottom && other->end - other->first >= LEAST_COLUMN_LINES)
          has_columns = TRUE;
      if (is_column && block->story != NULL)
        {
          first_story = first_story ?: block->story;
          has_two_stories |= block->story != first_story;
        }
    }
  return has_two_stories && has_columns;
}

gboolean
news_lines_take_stories (GArray *lines, GArray *page)
{
  g_autoptr (GArray) found = find_blocks (page);
  if (found->len > MAX_BLOCKS)
    return FALSE;
  Block *blocks = (Block *) (void *) found->data;
  double least = text_size (page, 0) * HEADLINE_SIZE;
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  for (guint i = 0; i < found->len; i++)
    {
      g_autofree char *text = blocks[i].size >= least ? text_of (page, &blocks[i]) : NULL;
      blocks[i].is_headline =
          text != NULL && strlen (text) >= LEAST_HEADLINE && !is_masthead (page, &blocks[i], text);
      g_ptr_array_add (order, &blocks[i]);
    }
  if (!assign_blocks (blocks, found->len))
    return FALSE;

  g_ptr_array_sort (order, compare_blocks);
  for (guint i = 0; i < order->len; i++)
    {
      const Block *block = order->pdata[i];
      if (block->is_headline)
        news_text_replace (&line_at (page, block->first)->text, text_of (page, block));
      for (guint k = block->first; k < (block->is_headline ? block->first + 1 : block->end); k++)
        {
          g_array_append_val (lines, *line_at (page, k));
          line_at (page, k)->text = NULL;
        }
    }
  return TRUE;
}
