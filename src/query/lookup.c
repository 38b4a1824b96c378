#include "query/lookup.h"

#include "query/bits.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_SCORED_PROBES 15
#define N_MARKS ((MAX_SCORED_PROBES + 1) * NEWS_N_IMPACTS)
#define POSTINGS_AT_ONCE 1024

/* A probe with a byte for each so many items is gathered in plain bits. */
#define DENSE_ITEMS_PER_BYTE 8

/* Lists do not state their length, and rarity needs only its order of magnitude. */
#define BYTES_PER_POSTING 1.5

typedef struct
{
  gsize offset; /* in the lookup's bytes */
  gsize size;
  guint32 base;
  gboolean exact;
} List;

typedef struct
{
  guint first_list;
  guint end_list;
  gsize size;
  double rarity;
} Probe;

struct NewsLookup
{
  GString *bytes;
  GArray *lists;
  GArray *probes;
  guint32 highest_item;
  gboolean has_inexact_list;
  gboolean needs_positions;
};

static void
read_range (NewsLookup *lookup, NewsSegmentReader *reader, const NewsTermRange *range)
{
  for (NewsTerm term = range->first; term <= range->last && news_segment_reader_seek (reader, term)
                                     && reader->term <= range->last;
       term = reader->term + 1)
    {
      List list = { lookup->bytes->len, news_cursor_left (&reader->list.bytes), reader->list.item,
                    range->exact };

      g_string_append_len (lookup->bytes, (const char *) reader->list.bytes.next, list.size);
      g_array_append_val (lookup->lists, list);
      lookup->has_inexact_list |= !range->exact;
    }
}

static void
add_probe (NewsLookup *lookup, NewsStore *store, const GArray *segments,
           const NewsTermRange *ranges, guint n_ranges)
{
  Probe probe = { .first_list = lookup->lists->len };
  gsize bytes_before = lookup->bytes->len;
  double items = 1;

  for (guint i = 0; i < segments->len; i++)
    {
      const NewsSegment *segment = &g_array_index (segments, NewsSegment, i);
      g_auto (NewsSegmentReader) reader = news_segment_reader (store, segment);

      for (guint j = 0; j < n_ranges; j++)
        read_range (lookup, &reader, &ranges[j]);
      lookup->highest_item = MAX (lookup->highest_item, roaring_bitmap_maximum (segment->items));
      if (segment->merging_into == 0)
        items += roaring_bitmap_get_cardinality (segment->items);
    }
  probe.end_list = lookup->lists->len;
  probe.size = lookup->bytes->len - bytes_before;
  probe.rarity = log1p (items / (1 + probe.size / BYTES_PER_POSTING));
  g_array_append_val (lookup->probes, probe);
}

static const NewsTermRange *
ranges_of (const NewsPatternSlot *slot)
{
  return &g_array_index (slot->ranges, NewsTermRange, 0);
}

NewsLookup *
news_lookup_new (NewsStore *store, const GArray *segments, const NewsPattern *pattern)
{
  NewsLookup *lookup = g_new0 (NewsLookup, 1);

  lookup->bytes = g_string_new (NULL);
  lookup->lists = g_array_new (FALSE, FALSE, sizeof (List));
  lookup->probes = g_array_new (FALSE, FALSE, sizeof (Probe));
  for (guint i = 0; i < pattern->n_slots; i++)
    {
      const NewsPatternSlot *slot = &pattern->slots[i];

      if (slot->joined)
        {
          NewsTerm pair = news_term_of_pair (ranges_of (slot - 1)->first, ranges_of (slot)->first);
          add_probe (lookup, store, segments, &(NewsTermRange){ pair, pair, TRUE }, 1);
        }
      else if (i + 1 == pattern->n_slots || !slot[1].joined)
        add_probe (lookup, store, segments, ranges_of (slot), slot->ranges->len);
    }
  lookup->needs_positions = lookup->probes->len > 1;
  return lookup;
}

void
news_lookup_free (NewsLookup *lookup)
{
  g_string_free (lookup->bytes, TRUE);
  g_array_unref (lookup->lists);
  g_array_unref (lookup->probes);
  g_free (lookup);
}

double
news_lookup_rarity (const NewsLookup *lookup)
{
  double sum = 0;

  for (guint i = 0; i < lookup->probes->len; i++)
    sum += g_array_index (lookup->probes, Probe, i).rarity;
  return sum;
}

/* How one probe's lists are read. */
typedef struct
{
  guint min_impact;
  guint max_impact;
  gboolean only_exact;
  NewsScores *scores;
  guint8 points[NEWS_N_IMPACTS];
} Reading;

/* A fresh page that is read and then written faults twice. Where most pages will be, it is cheaper
 * to ask for all at once; a kernel that cannot do so only loses the saving. */
static void
touch_scores (NewsScores *scores, gsize postings)
{
  gsize page = sysconf (_SC_PAGESIZE);
  gsize size = scores->n_items * sizeof *scores->items;
  gsize skipped = -(guintptr) scores->items % page;

  if (size > page && postings > size / page)
    madvise ((char *) scores->items + skipped, size - skipped, MADV_POPULATE_WRITE);
}

static void
begin_scoring (Reading *reading, NewsScores *scores, const Probe *probe)
{
  reading->scores = scores != NULL && scores->n_probes < MAX_SCORED_PROBES ? scores : NULL;
  if (reading->scores == NULL)
    return;

  double share = NEWS_FULL_RELEVANCE * probe->rarity / scores->rarity;
  for (guint impact = 0; impact < NEWS_N_IMPACTS; impact++)
    reading->points[impact] = lround (share * news_impact_weight (impact));
  scores->n_probes++;
  scores->most += reading->points[NEWS_N_IMPACTS - 1];
}

static void
add_points (const Reading *reading, const NewsPosting *postings, gsize count)
{
  const NewsScores scores = *reading->scores;
  guint8 counted[N_MARKS] = { 0 }; /* what this probe has given an item with that mark */
  const guint own_marks = scores.n_probes << NEWS_IMPACT_BITS;

  memcpy (counted + own_marks, reading->points, NEWS_N_IMPACTS);
  for (gsize i = 0; i < count && news_posting_item (postings[i]) < scores.n_items; i++)
    {
      struct NewsScore *score = &scores.items[news_posting_item (postings[i])];
      guint mark = own_marks | news_posting_impact (postings[i]);
      int gain = counted[mark] - counted[score->mark];

      if (gain > 0)
        *score = (struct NewsScore){ score->relevance + gain, mark };
    }
}

/* Turns @postings into the items of those with a wanted impact, and counts them. */
static gsize
keep_items (const Reading *reading, NewsPosting *postings, gsize count)
{
  guint lowest = reading->min_impact, span = reading->max_impact - lowest;
  gsize kept = 0;

  for (gsize i = 0; i < count; i++)
    {
      guint impact = news_posting_impact (postings[i]);

      postings[kept] = news_posting_item (postings[i]);
      kept += impact - lowest <= span;
    }
  return kept;
}

/* Into @items, or if that is NULL into @bits. */
static void
read_list (NewsList list, const Reading *reading, NewsSet *items, NewsBits bits)
{
  NewsPosting postings[POSTINGS_AT_ONCE];

  for (gsize count; (count = news_list_read (&list, postings, POSTINGS_AT_ONCE)) > 0;)
    {
      if (reading->scores != NULL)
        add_points (reading, postings, count);
      count = keep_items (reading, postings, count);
      if (items != NULL)
        roaring_bitmap_add_many (items, count, postings);
      else
        news_bits_add (bits, postings, count);
    }
}

static NewsSet *
read_probe (const NewsLookup *lookup, const Probe *probe, const Reading *reading)
{
  gboolean dense = probe->size > lookup->highest_item / DENSE_ITEMS_PER_BYTE;
  NewsSet *items = dense ? NULL : roaring_bitmap_create ();
  NewsBits bits = dense ? news_bits_new (lookup->highest_item) : (NewsBits){ 0 };

  for (guint i = probe->first_list; i < probe->end_list; i++)
    {
      const List *list = &g_array_index (lookup->lists, List, i);
      NewsCursor bytes = news_cursor (lookup->bytes->str + list->offset, list->size);

      if (list->exact || !reading->only_exact)
        read_list ((NewsList){ bytes, list->base }, reading, items, bits);
    }
  return dense ? news_bits_to_set (bits) : items;
}

NewsSet *
news_lookup_candidates (const NewsLookup *lookup, guint min_impact, NewsScores *scores)
{
  Reading reading = { min_impact, NEWS_N_IMPACTS - 1 };
  NewsSet *candidates = NULL;

  if (scores != NULL)
    touch_scores (scores, lookup->bytes->len);
  for (guint i = 0; i < lookup->probes->len; i++)
    {
      const Probe *probe = &g_array_index (lookup->probes, Probe, i);

      begin_scoring (&reading, scores, probe);
      g_autoptr (NewsSet) items = read_probe (lookup, probe, &reading);
      if (candidates == NULL)
        candidates = g_steal_pointer (&items);
      else
        roaring_bitmap_and_inplace (candidates, items);
    }
  return candidates;
}

NewsSet *
news_lookup_matches (const NewsLookup *lookup, const NewsSet *candidates, guint min_impact,
                     guint max_impact)
{
  if (lookup->needs_positions)
    return roaring_bitmap_create ();
  if (!lookup->has_inexact_list && max_impact == NEWS_N_IMPACTS - 1)
    return roaring_bitmap_copy (candidates);
  return read_probe (lookup, &g_array_index (lookup->probes, Probe, 0),
                     &(Reading){ min_impact, max_impact, .only_exact = TRUE });
}
