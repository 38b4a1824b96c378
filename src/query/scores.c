#include "query/scores.h"

#include <math.h>

#define MAX_SCORED_PROBES 32

/* So many items' points are gathered at a time, in memory that stays in the processor's cache. */
#define WINDOW_ITEMS 32768

void
news_scores_begin (NewsScores *scores, const NewsSet *items)
{
  scores->count = roaring_bitmap_get_cardinality (items);
  scores->items = g_new (guint32, scores->count + 1);
  scores->relevance = g_malloc0 (scores->count + 1);
  roaring_bitmap_to_uint32_array (items, scores->items);
}

void
news_scores_clear (NewsScores *scores)
{
  g_free (scores->items);
  g_free (scores->relevance);
  g_clear_pointer (&scores->unsettled, roaring_bitmap_free);
  g_clear_pointer (&scores->operands, g_ptr_array_unref);
}

/* The candidates from one place to another. */
typedef struct
{
  gsize from;
  gsize end;
  guint8 points[NEWS_N_IMPACTS];
  guint8 best[WINDOW_ITEMS + 1]; /* by item, from the first; the last is for all outside */
} Window;

/* Leaves @list before the first group that reaches beyond the window. */
static void
read_list (const NewsScores *scores, NewsList *list, Window *window)
{
  const guint32 lowest = scores->items[window->from], highest = scores->items[window->end - 1];
  NewsPosting postings[NEWS_GROUP_POSTINGS];
  NewsList ahead = *list;

  if (ahead.last + 1 > highest || ahead.highest < lowest)
    return;
  for (gsize at = window->from; (at = news_scores_find (scores, at, ahead.last + 1)) < window->end
                                && news_list_seek (&ahead, scores->items[at]);)
    {
      for (guint count = news_list_read (&ahead, postings), i = 0; i < count; i++)
        {
          guint8 *best =
              &window->best[MIN (news_posting_item (postings[i]) - lowest, WINDOW_ITEMS)];

          *best = MAX (*best, window->points[news_posting_impact (postings[i])]);
        }
      if (ahead.last <= highest)
        *list = ahead;
    }
}

/* A probe counts once, by the best of its lists that have the item. */
static void
add_probe (NewsScores *scores, const NewsLookup *lookup, const NewsProbe *probe, double share)
{
  const guint32 *items = scores->items;
  guint8 *relevance = scores->relevance;
  const guint n_lists = probe->end_list - probe->first_list;
  g_autofree NewsList *lists = g_new (NewsList, n_lists);
  Window window;

  for (guint i = 0; i < n_lists; i++)
    lists[i] = g_array_index (lookup->lists, NewsProbeList, probe->first_list + i).list;
  for (guint impact = 0; impact < NEWS_N_IMPACTS; impact++)
    window.points[impact] = lround (share * news_impact_weight (impact));
  for (window.from = 0; window.from < scores->count; window.from = window.end)
    {
      const guint32 lowest = items[window.from];
      const gsize end = window.end = news_scores_find (scores, window.from, lowest + WINDOW_ITEMS);

      memset (window.best, 0, sizeof window.best);
      for (guint i = 0; i < n_lists; i++)
        read_list (scores, &lists[i], &window);
      for (gsize i = window.from; i < end; i++)
        relevance[i] =
            MIN (relevance[i] + window.best[items[i] - lowest], G_MAXUINT8 - NEWS_CLOSE_RELEVANCE);
    }
}

void
news_scores_add (NewsScores *scores, const NewsLookup *lookup, double points)
{
  for (guint i = 0; i < lookup->probes->len; i++)
    {
      const NewsProbe *probe = &g_array_index (lookup->probes, NewsProbe, i);

      if (!probe->is_in_pair && scores->n_probes++ < MAX_SCORED_PROBES)
        add_probe (scores, lookup, probe, points * probe->rarity / lookup->rarity);
    }
}

guint
news_scores_nth (const NewsScores *scores, guint64 nth, gsize *n_below)
{
  /* Neighbours are often equal, and one counter would have each wait for the last. */
  guint32 counts[4][G_MAXUINT8 + 1] = { 0 };
  guint64 reaching = 0;
  guint relevance = G_MAXUINT8 + 1;

  for (gsize i = 0; i < scores->count; i++)
    counts[i % 4][scores->relevance[i]]++;
  while (reaching < nth && relevance > 0)
    {
      relevance--;
      for (guint i = 0; i < 4; i++)
        reaching += counts[i][relevance];
    }
  *n_below = reaching - MIN (reaching, nth);
  return relevance;
}
