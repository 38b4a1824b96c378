/* A rank is a small whole number: relevance, plus points for stars and for recency. Both of those
 * come from tags' sets, so the matches that are relevant enough fall into a few classes with no row
 * read. Classes are scanned best first for the top ranks, and those that cannot reach them are
 * skipped. */
#include "db/memo.h"
#include "query/conditions.h"
#include "query/days.h"
#include "query/order.h"
#include "query/proximity.h"

#define MOST_STARS 5
#define POINTS_PER_STAR 8
#define N_RANKS 320
#define ITEMS_AT_ONCE 1024

/* One in this many is few enough to be worth a set of their own. */
#define FEW_RELEVANT 4

/* When many candidates are turned down or lose their points, each scan looks for this many times
 * more. */
#define GROWTH 4

/* Points for the store's latest years, months and days that have news; each level adds to the one
 * above. Dates that lie ahead count for nothing. */
static const struct
{
  guint count;
  guint points;
} recent[] = { { 2, 8 }, { 2, 8 }, { 3, 8 } };

/* Indexed by points; NULL where there are no items. */
typedef NewsSet *Ranks[N_RANKS];

static void
clear_ranks (Ranks ranks)
{
  for (guint i = 0; i < N_RANKS; i++)
    g_clear_pointer (&ranks[i], roaring_bitmap_free);
}

static NewsSet *
rank_set (Ranks ranks, guint rank)
{
  if (ranks[rank] == NULL)
    ranks[rank] = roaring_bitmap_create ();
  return ranks[rank];
}

/* Moves @items up by @points, from the classes that have at most @most. */
static void
award (Ranks classes, guint most, const NewsSet *items, guint points)
{
  for (guint i = MIN (most + 1, N_RANKS - points); i-- > 0;)
    if (classes[i] != NULL)
      {
        g_autoptr (NewsSet) moved = roaring_bitmap_and (classes[i], items);

        roaring_bitmap_andnot_inplace (classes[i], moved);
        if (classes[i + points] != NULL)
          roaring_bitmap_or_inplace (classes[i + points], moved);
        else if (!roaring_bitmap_is_empty (moved))
          classes[i + points] = g_steal_pointer (&moved);
      }
}

/* The items that earn points whatever the query. */
typedef struct
{
  NewsSet *starred[MOST_STARS + 1];
  NewsSet *recent[G_N_ELEMENTS (recent)];
  guint most; /* that any item of the store can have */
} Merits;

static void
free_merits (gpointer data)
{
  Merits *merits = data;

  for (guint stars = 0; stars <= MOST_STARS; stars++)
    g_clear_pointer (&merits->starred[stars], roaring_bitmap_free);
  for (gsize level = 0; level < G_N_ELEMENTS (recent); level++)
    g_clear_pointer (&merits->recent[level], roaring_bitmap_free);
  g_free (merits);
}

static int
get_tomorrow (void)
{
  return news_days_resolve ((NewsDays){ 1, 1, TRUE }).first;
}

static void
load_stars (NewsStore *store, Merits *merits)
{
  for (int stars = 2; stars <= MOST_STARS; stars++)
    {
      gint64 tag = news_tag_find (store, NEWS_FACET_STARS, (char[]){ '0' + stars, '\0' });

      merits->starred[stars] = tag != 0 ? news_tagged_items (store, tag) : roaring_bitmap_create ();
      if (!roaring_bitmap_is_empty (merits->starred[stars]))
        merits->most = (stars - 1) * POINTS_PER_STAR;
    }
}

static void
load_recency (NewsStore *store, Merits *merits)
{
  int tomorrow = get_tomorrow ();
  g_autoptr (GArray) periods = g_array_new (FALSE, TRUE, sizeof (gint64));

  g_array_set_size (periods, 1);
  for (gsize level = 0; level < G_N_ELEMENTS (recent); level++)
    {
      g_autoptr (GArray) above = g_steal_pointer (&periods);
      NewsSet *items = merits->recent[level] = roaring_bitmap_create ();

      periods = g_array_new (FALSE, FALSE, sizeof (gint64));
      for (guint i = 0; i < above->len && periods->len < recent[level].count; i++)
        {
          g_autoptr (GArray) tags = news_date_tags (store, g_array_index (above, gint64, i));

          for (guint j = 0; j < tags->len && periods->len < recent[level].count; j++)
            {
              NewsDateTag part = g_array_index (tags, NewsDateTag, j);

              if (part.days.first == 0 || part.days.first > tomorrow)
                continue;

              g_autoptr (NewsSet) own = news_tagged_items (store, part.tag);
              roaring_bitmap_or_inplace (items, own);
              if (!roaring_bitmap_is_empty (own))
                g_array_append_val (periods, part.tag);
            }
        }
      merits->most += recent[level].points;
    }
}

static gpointer
load_merits (NewsStore *store)
{
  Merits *merits = g_new0 (Merits, 1);

  load_stars (store, merits);
  load_recency (store, merits);
  return merits;
}

/* Takes @items. */
static void
classify (NewsSet *items, const Merits *merits, Ranks classes)
{
  classes[0] = items;
  for (guint stars = 0; stars <= MOST_STARS; stars++)
    if (merits->starred[stars] != NULL)
      award (classes, 0, merits->starred[stars], (stars - 1) * POINTS_PER_STAR);
  for (gsize level = 0; level < G_N_ELEMENTS (recent); level++)
    if (merits->recent[level] != NULL)
      award (classes, N_RANKS, merits->recent[level], recent[level].points);
}

typedef struct
{
  guint32 at; /* in the scores */
  guint32 points;
} Gathered;

/* Gathers the items that rank below @ceiling, giving up low ranks as enough high ones turn up. */
typedef struct
{
  GArray *gathered;
  guint64 counts[N_RANKS];
  guint floor;
  guint ceiling;
  guint64 count; /* from the floor up */
  guint64 enough;
} Scan;

static void
gather (Scan *scan, Gathered item, guint rank)
{
  g_array_append_val (scan->gathered, item);
  scan->counts[rank]++;
  scan->count++;
  while (scan->count - scan->counts[scan->floor] >= scan->enough)
    scan->count -= scan->counts[scan->floor++];
}

static void
scan_class (Scan *scan, const NewsSet *class, guint points, const NewsScores *scores)
{
  roaring_uint32_iterator_t each = news_set_first (class);
  guint32 items[ITEMS_AT_ONCE];
  gsize at = 0;

  for (guint count; (count = roaring_read_uint32_iterator (&each, items, ITEMS_AT_ONCE)) > 0;)
    for (guint i = 0; i < count; i++, at++)
      {
        at = news_scores_find (scores, at, items[i]);

        guint rank = points + scores->relevance[at];
        if (rank >= scan->floor && rank < scan->ceiling)
          gather (scan, (Gathered){ at, points }, rank);
      }
}

/* Sorts what was gathered by its final rank. What falls below the floor is left for a later scan.
 */
static void
settle (const Scan *scan, NewsScores *scores, Ranks ranks)
{
  const Gathered *all = (const Gathered *) scan->gathered->data;
  g_autoptr (NewsSet) best = roaring_bitmap_create ();

  for (guint i = 0; scores->unsettled != NULL && i < scan->gathered->len; i++)
    if (all[i].points + scores->relevance[all[i].at] >= scan->floor)
      roaring_bitmap_add (best, scores->items[all[i].at]);
  news_proximity_settle (scores, best);
  for (guint i = 0; i < scan->gathered->len; i++)
    {
      guint rank = all[i].points + scores->relevance[all[i].at];

      if (rank >= scan->floor)
        roaring_bitmap_add (rank_set (ranks, rank), scores->items[all[i].at]);
    }
}

static void
walk_ranks (NewsOrderedWalk *walk, Ranks ranks)
{
  for (guint rank = N_RANKS; rank-- > 0 && walk->wanted > 0;)
    if (ranks[rank] != NULL)
      news_walk_by_date (walk, ranks[rank], NEWS_ORDER_NEWEST);
}

/* Returns: (transfer full): those of @items that have at least @least relevance; or all, where that
 * leaves out too few to pay. Sets *@most to the highest relevance. */
static NewsSet *
relevant_items (const NewsSet *items, const NewsScores *scores, guint least, guint *most)
{
  g_autofree guint32 *kept = g_new (guint32, scores->count / FEW_RELEVANT + 2);
  gsize count = 0;
  guint highest = 0;

  for (gsize i = 0; i < scores->count; i++)
    {
      highest = MAX (highest, scores->relevance[i]);
      if (scores->relevance[i] >= least && count <= scores->count / FEW_RELEVANT)
        kept[count++] = scores->items[i];
    }
  *most = highest;
  if (count > scores->count / FEW_RELEVANT)
    return roaring_bitmap_copy (items);

  NewsSet *relevant = roaring_bitmap_of_ptr (count, kept);
  roaring_bitmap_and_inplace (relevant, items);
  return relevant;
}

static void
walk_scored (NewsOrderedWalk *walk, const NewsSet *items, const Merits *merits, NewsScores *scores)
{
  const guint lowest = scores->unread > 0 ? scores->unread + merits->most + 1 : 0;
  guint64 enough = 2 * walk->wanted;

  for (guint ceiling = N_RANKS; ceiling > lowest && walk->wanted > 0; enough *= GROWTH)
    {
      g_autoptr (GArray) gathered = g_array_new (FALSE, FALSE, sizeof (Gathered));
      guint nth = news_scores_nth (scores, enough, &(gsize){ 0 });
      guint floor = CLAMP (nth, lowest, ceiling - 1), most;
      Scan scan = { gathered, .floor = floor, .ceiling = ceiling, .enough = enough };
      Ranks classes = { NULL }, ranks = { NULL };

      classify (relevant_items (items, scores, floor - MIN (floor, merits->most), &most), merits,
                classes);
      for (guint points = N_RANKS; points-- > 0 && points + most >= scan.floor;)
        if (classes[points] != NULL)
          scan_class (&scan, classes[points], points, scores);
      settle (&scan, scores, ranks);
      walk_ranks (walk, ranks);
      clear_ranks (classes);
      clear_ranks (ranks);
      ceiling = scan.floor;
    }
}

void
news_walk_by_rank (NewsOrderedWalk *walk, const NewsSet *items, NewsScores *scores)
{
  static const NewsMemo memo = { load_merits, free_merits };
  static const Merits none;
  const Merits *merits = roaring_bitmap_get_cardinality (items) > 1 || scores->unread > 0
                             ? news_db_memo (walk->store, &memo, get_tomorrow ())
                             : &none;

  if (scores->items != NULL)
    {
      walk_scored (walk, items, merits, scores);
      return;
    }

  Ranks classes = { NULL };
  classify (roaring_bitmap_copy (items), merits, classes);
  walk_ranks (walk, classes);
  clear_ranks (classes);
}
