#include "query/closeness.h"

#include "db/ids.h"
#include "query/conditions.h"
#include "query/term-lists.h"
#include "query/topic.h"

#include <math.h>

/* A store is taken to have this many more items, so that in a small one the words' rarity in the
 * language decides. */
#define IMAGINED_ITEMS 1000

/* Scores are whole numbers. This is that of an item that has every word at full weight. */
#define FULL_SCORE 4000
#define IDF_POWER 1.3         /* running text has many common words, which no user would type */
#define LEAD_BONUS 0.2        /* for a word of the headline or abstract */
#define FURTHER_WORDINGS 0.15 /* what a word's other wordings add, beside its best */

/* Few items have most words of a long topic, so the bar is this share of FULL_SCORE for one word,
 * and falls as a power of their number. */
#define BAR 0.2
#define BAR_POWER 0.45

/* Where many items pass that, a match also needs this share of the score of one of the closest in
 * its language: that of rank 1 in ITEMS_PER_RANK, so that the bar stays as the store grows. */
#define SHARE_OF_CLOSEST 0.75
#define ITEMS_PER_RANK 2000
#define LEAST_RANK 20
#define SCORE_STEP 16

/* The items that have one wording. */
typedef struct
{
  GArray *postings;
  guint word;
  gboolean is_chinese;
  double worth;
} Found;

static void
clear_found (gpointer found)
{
  g_array_unref (((Found *) found)->postings);
}

/* Appends those of @own that are in @others too, with the lesser impact. */
static void
add_those_in_both (GArray *postings, NewsPostings own, NewsPostings others)
{
  for (gsize i = 0, j = 0; i < own.count && j < others.count;)
    if (news_posting_item (own.postings[i]) > news_posting_item (others.postings[j]))
      j++;
    else if (news_posting_item (own.postings[i++]) == news_posting_item (others.postings[j]))
      g_array_append_vals (postings,
                           &(NewsPosting){ MIN (own.postings[i - 1], others.postings[j]) }, 1);
}

static GArray *
postings_of (const NewsTermLists *lists, const NewsTopicWording *wording)
{
  GArray *postings = g_array_new (FALSE, FALSE, sizeof (NewsPosting));

  for (guint i = 0; i < wording->n_terms; i++)
    {
      NewsPostings own = news_term_lists_get (lists, wording->terms[i]);

      if (wording->also != 0)
        add_those_in_both (postings, own, news_term_lists_get (lists, wording->also));
      else
        g_array_append_vals (postings, own.postings, own.count);
    }
  return postings;
}

static NewsTermLists *
read_topic (NewsStore *store, const GArray *segments, const GArray *topic)
{
  g_autoptr (GArray) terms = g_array_new (FALSE, FALSE, sizeof (NewsTerm));

  for (guint i = 0; i < topic->len; i++)
    {
      const GArray *wordings = g_array_index (topic, NewsTopicWord, i).wordings;

      for (guint j = 0; j < wordings->len; j++)
        {
          const NewsTopicWording *wording = &g_array_index (wordings, NewsTopicWording, j);

          g_array_append_vals (terms, wording->terms, wording->n_terms);
          g_array_append_vals (terms, &wording->also, wording->also != 0);
        }
    }
  return news_term_lists_read (store, segments, (const NewsTerm *) terms->data, terms->len);
}

/* An item's score so far, in one small cell, since a million of them are written at random. */
typedef struct
{
  guint16 score;
  guint16 word : 5;  /* the last that it has, from 1 */
  guint16 best : 10; /* a quarter of what that word's best wording gave */
  guint16 is_chinese : 1;
} Cell;

/* From 0 to 1. A headline counts for less than in a search for words, where all must match. */
static double
weight_of (guint impact)
{
  if (impact < NEWS_IMPACT_ABSTRACT)
    return (impact + 0.5) / NEWS_IMPACT_ABSTRACT / (1 + LEAD_BONUS);

  const guint levels = NEWS_IMPACT_TITLE - NEWS_IMPACT_ABSTRACT;
  return ((impact % levels + 0.5) / levels + LEAD_BONUS) / (1 + LEAD_BONUS);
}

static void
add_points (Cell *cells, guint32 n_cells, const Found *found, double scale)
{
  const NewsPosting *postings = (const NewsPosting *) found->postings->data;
  const guint word = found->word + 1, further = FURTHER_WORDINGS * 256;
  guint points[NEWS_N_IMPACTS];

  for (guint impact = 0; impact < NEWS_N_IMPACTS; impact++)
    points[impact] = weight_of (impact) * found->worth * scale;
  for (guint i = 0; i < found->postings->len; i++)
    if (news_posting_item (postings[i]) < n_cells)
      {
        Cell *cell = &cells[news_posting_item (postings[i])];
        guint given = points[news_posting_impact (postings[i])];
        guint best = cell->word == word ? 4 * cell->best : 0;
        guint gain = MAX (given, best) - best + MIN (given, best) * further / 256;

        *cell = (Cell){ cell->score + gain, word, MAX (given, best) / 4,
                        cell->is_chinese | found->is_chinese };
      }
}

/* Fills @matches with those of @candidates that pass both bars. */
static void
choose_matches (Cell *cells, guint32 n_cells, guint bar, const NewsSet *candidates, GArray *matches)
{
  guint counts[2][FULL_SCORE / SCORE_STEP + 1] = { 0 }, bars[2];
  guint rank = MAX (LEAST_RANK, roaring_bitmap_get_cardinality (candidates) / ITEMS_PER_RANK);
  g_autoptr (NewsSet) others = roaring_bitmap_flip (candidates, 0, n_cells);

  NEWS_SET_EACH (each, others)
    if (each.current_value < n_cells)
      cells[each.current_value].score = 0;
  for (guint32 item = 0; item < n_cells; item++)
    if (cells[item].score > bar)
      {
        counts[cells[item].is_chinese][MIN (cells[item].score, FULL_SCORE) / SCORE_STEP]++;
        g_array_append_vals (matches, &(NewsCloseItem){ item, cells[item].score }, 1);
      }
  for (int language = 0; language < 2; language++)
    {
      guint step = FULL_SCORE / SCORE_STEP;

      for (guint above = counts[language][step]; above < rank && step > 0;)
        above += counts[language][--step];
      bars[language] = SHARE_OF_CLOSEST * step * SCORE_STEP;
    }

  NewsCloseItem *all = (NewsCloseItem *) matches->data;
  guint kept = 0;
  for (guint i = 0; i < matches->len; i++)
    if (all[i].score > bars[cells[all[i].item].is_chinese])
      all[kept++] = all[i];
  g_array_set_size (matches, kept);
}

static void
find_matches (NewsStore *store, const GArray *topic, const NewsSet *candidates, GArray *matches)
{
  g_autoptr (GArray) segments = news_segments_load (store, NULL);
  g_autoptr (NewsTermLists) lists = read_topic (store, segments, topic);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Found));
  guint32 n_cells = 0;
  double full = 0, squares = 0;

  for (guint i = 0; i < segments->len; i++)
    n_cells = MAX (n_cells, g_array_index (segments, NewsSegment, i).highest + 1);
  g_array_set_clear_func (all, clear_found);
  for (guint i = 0; i < topic->len; i++)
    {
      const NewsTopicWord *word = &g_array_index (topic, NewsTopicWord, i);
      double most = 0;

      for (guint j = 0; j < word->wordings->len; j++)
        {
          const NewsTopicWording *wording = &g_array_index (word->wordings, NewsTopicWording, j);
          Found found = { postings_of (lists, wording), i, !news_term_is_word (wording->terms[0]) };
          double idf = log1p ((n_cells + IMAGINED_ITEMS) / (1.0 + found.postings->len));

          found.worth = word->weight * wording->weight * pow (MIN (idf, word->most_idf), IDF_POWER);
          most = MAX (most, found.worth);
          g_array_append_val (all, found);
        }
      full += most;
      squares += most * most;
    }
  if (full == 0)
    return;

  g_autofree Cell *cells = g_new0 (Cell, n_cells);
  for (guint i = 0; i < all->len; i++)
    add_points (cells, n_cells, &g_array_index (all, Found, i), FULL_SCORE / full);

  /* Words of little weight count as less than one. */
  guint bar = FULL_SCORE * BAR / pow (full * full / squares, BAR_POWER);
  choose_matches (cells, n_cells, bar, candidates, matches);
}

static gboolean
was_ever_an_id (NewsStore *store, const char *id)
{
  return news_db_number (store,
                         "SELECT ?1 BETWEEN 1 AND seq FROM sqlite_sequence WHERE name = 'items'",
                         news_item_from_id (store, id));
}

/* An item that is hidden, or gone, has no topic: its words must not show through what is like it,
 * and a subscription must outlive it. */
static GArray *
topic_of_item (NewsStore *store, const char *id, gint64 *item)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsRecord) record = NULL;

  *item = news_item_find (store, id, &error);
  if (*item != 0)
    record = news_item_load_record (store, *item, &error);
  if (*item == 0 && !was_ever_an_id (store, id))
    news_db_fault (store, g_error_new (NEWS_ERROR, NEWS_ERROR_USAGE,
                                       "like: takes an item's id, and there is no item %s", id));
  else if (error != NULL && !g_error_matches (error, NEWS_ERROR, NEWS_ERROR_NOT_FOUND))
    news_db_fault (store, g_steal_pointer (&error));
  return record != NULL ? news_topic_of_record (record) : NULL;
}

GArray *
news_close_items (NewsStore *store, const NewsQueryNode *node)
{
  GArray *matches = g_array_new (FALSE, FALSE, sizeof (NewsCloseItem));
  g_autoptr (NewsSet) candidates = news_tagged_items (store, 0);
  gint64 model = 0;
  g_autoptr (GArray) topic = node->kind == NEWS_NODE_LIKE
                                 ? topic_of_item (store, node->value, &model)
                                 : news_topic_of_text (node->value);

  roaring_bitmap_remove (candidates, model);
  if (topic != NULL)
    find_matches (store, topic, candidates, matches);
  return matches;
}

static gboolean
is_closer (NewsCloseItem a, NewsCloseItem b)
{
  return a.score != b.score ? a.score > b.score : a.item > b.item;
}

static void
sift_down (NewsCloseItem *heap, gsize size, gsize at)
{
  NewsCloseItem moved = heap[at];

  for (gsize child; (child = 2 * at + 1) < size; at = child)
    {
      child += child + 1 < size && is_closer (heap[child + 1], heap[child]);
      if (!is_closer (heap[child], moved))
        break;
      heap[at] = heap[child];
    }
  heap[at] = moved;
}

/* A heap, since a page is mostly a few of very many matches. */
void
news_walk_by_closeness (NewsOrderedWalk *walk, NewsSet *items, GArray *matches)
{
  NewsCloseItem *heap = (NewsCloseItem *) matches->data;

  for (gsize i = matches->len / 2; i-- > 0;)
    sift_down (heap, matches->len, i);
  for (gsize size = matches->len; size > 0 && walk->wanted > 0;)
    {
      if (roaring_bitmap_remove_checked (items, heap->item))
        walk->visit (walk, heap->item);
      heap[0] = heap[--size];
      sift_down (heap, size, 0);
    }
}
