#include "query/proximity.h"

#include "query/occurrences.h"

#include <math.h>

/* Neighbours get all the points, and words HALVING_GAP tokens apart get half. */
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

/* Of equally relevant items, the last to arrive are chosen. */
void
news_proximity_promise (NewsScores *scores, GPtrArray *operands)
{
  guint8 *relevance = scores->relevance;
  gsize n_below;

  if (operands->len < 2 || scores->count < 2)
    return;

  scores->operands = g_ptr_array_ref (operands);
  scores->unsettled = roaring_bitmap_create ();

  const guint lowest = news_scores_nth (scores, ITEMS_AWARDED, &n_below);
  for (gsize i = 0, count = scores->count; i < count; i++)
    if (relevance[i] == lowest && n_below > 0)
      n_below--;
    else if (relevance[i] >= lowest)
      {
        relevance[i] += NEWS_CLOSE_RELEVANCE;
        roaring_bitmap_add (scores->unsettled, scores->items[i]);
      }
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
news_proximity_settle (NewsScores *scores, const NewsSet *items)
{
  if (scores->unsettled == NULL || !roaring_bitmap_intersect (scores->unsettled, items))
    return;

  g_autoptr (NewsSet) due = roaring_bitmap_and (scores->unsettled, items);
  Operand operands[MAX_OPERANDS];
  guint n_operands = MIN (scores->operands->len, MAX_OPERANDS);
  gsize at = 0;

  for (guint i = 0; i < n_operands; i++)
    operands[i] = open_operand (scores->operands->pdata[i]);
  NEWS_SET_EACH (each, due)
    {
      at = news_scores_find (scores, at, each.current_value);
      scores->relevance[at] -=
          NEWS_CLOSE_RELEVANCE
          - lround (NEWS_CLOSE_RELEVANCE * closeness_in (operands, n_operands, each.current_value));
    }
  for (guint i = 0; i < n_operands; i++)
    clear_operand (&operands[i]);
  roaring_bitmap_andnot_inplace (scores->unsettled, due);
}
