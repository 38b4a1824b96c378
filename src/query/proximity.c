#include "query/proximity.h"

#include "query/occurrences.h"

#include <math.h>

/* Neighbours get all the points, and words HALVING_GAP tokens apart get half. */
#define CLOSE_POINTS 72
#define HALVING_GAP 8.0
#define MAX_OPERANDS 8

/* Fixed, so that the order does not depend on how many hits are asked for. */
#define ITEMS_AWARDED 1000

typedef struct
{
  GPtrArray *occurrences;
  GArray *spans;
} Operand;

static Operand
open_operand (const GPtrArray *lookups)
{
  Operand operand = { g_ptr_array_new_with_free_func ((GDestroyNotify) news_occurrences_free),
                      g_array_new (FALSE, FALSE, sizeof (NewsSpan)) };

  for (guint i = 0; i < lookups->len; i++)
    if (news_occurrences_are_known (lookups->pdata[i]))
      g_ptr_array_add (operand.occurrences, news_occurrences_new (lookups->pdata[i]));
  return operand;
}

static void
clear_operand (Operand *operand)
{
  g_ptr_array_unref (operand->occurrences);
  g_array_unref (operand->spans);
}

static GArray *
spans_in (Operand *operand, guint32 item)
{
  g_array_set_size (operand->spans, 0);
  for (guint i = 0; i < operand->occurrences->len; i++)
    news_occurrences_gather (operand->occurrences->pdata[i], item, operand->spans);
  if (operand->occurrences->len > 1)
    news_spans_sort (operand->spans);
  return operand->spans;
}

void
news_proximity_keep_near (NewsSet *items, const GPtrArray *one, const GPtrArray *other,
                          guint distance)
{
  Operand first = open_operand (one), second = open_operand (other);
  g_autoptr (NewsSet) near = roaring_bitmap_create ();

  NEWS_SET_EACH (each, items)
    if (news_spans_distance (spans_in (&first, each.current_value),
                             spans_in (&second, each.current_value))
        <= distance)
      roaring_bitmap_add (near, each.current_value);
  roaring_bitmap_overwrite (items, near);
  clear_operand (&first);
  clear_operand (&second);
}

/* Keeps the ITEMS_AWARDED most relevant, and of equals the last to arrive. Gives their number. */
static gsize
keep_most_relevant (const NewsScores *scores, guint32 *items, gsize count)
{
  gsize counts[G_MAXUINT8 + 1] = { 0 }, wanted = ITEMS_AWARDED, kept = 0;
  guint lowest = G_MAXUINT8;

  for (gsize i = 0; i < count; i++)
    counts[scores->items[items[i]].relevance]++;
  for (; lowest > 0 && counts[lowest] < wanted; lowest--)
    wanted -= counts[lowest];
  for (gsize i = 0; i < count; i++)
    {
      guint relevance = scores->items[items[i]].relevance;

      if (relevance > lowest || (relevance == lowest && counts[lowest]-- <= wanted))
        items[kept++] = items[i];
    }
  return kept;
}

static double
closeness_in (Operand *operands, guint count, guint32 item)
{
  double sum = 0;

  spans_in (&operands[0], item);
  for (guint i = 1; i < count; i++)
    {
      guint64 distance = news_spans_distance (operands[i - 1].spans, spans_in (&operands[i], item));

      sum += HALVING_GAP / (HALVING_GAP + (double) (distance - 1));
    }
  return sum / (count - 1);
}

void
news_proximity_award (NewsScores *scores, const NewsSet *items, const GPtrArray *lookups)
{
  Operand operands[MAX_OPERANDS];
  guint n_operands = MIN (lookups->len, MAX_OPERANDS);
  gsize count = roaring_bitmap_get_cardinality (items);

  if (n_operands < 2 || count < 2)
    return;

  g_autofree guint32 *best = g_new (guint32, count);
  roaring_bitmap_to_uint32_array (items, best);
  count = keep_most_relevant (scores, best, count);
  for (guint i = 0; i < n_operands; i++)
    operands[i] = open_operand (lookups->pdata[i]);
  for (gsize i = 0; i < count; i++)
    {
      guint8 *relevance = &scores->items[best[i]].relevance;
      long points = lround (CLOSE_POINTS * closeness_in (operands, n_operands, best[i]));

      *relevance = MIN (*relevance + points, G_MAXUINT8);
    }
  scores->most += CLOSE_POINTS;
  for (guint i = 0; i < n_operands; i++)
    clear_operand (&operands[i]);
}
