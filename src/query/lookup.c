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

/* A query may read half of the index, and this much besides. Marks are read only in part, and
 * count for a quarter. */
#define EXTRA_ALLOWANCE (32 << 20)

NewsLookupSource
news_lookup_source (NewsStore *store, const NewsSet *items)
{
  NewsLookupSource source = { store, news_segments_load (store, items), EXTRA_ALLOWANCE };

  for (guint i = 0; i < source.segments->len; i++)
    source.allowance += g_array_index (source.segments, NewsSegment, i).bytes / 2;
  return source;
}

void
news_lookup_source_clear (NewsLookupSource *source)
{
  g_clear_pointer (&source->segments, g_array_unref);
}

static void
read_range (NewsLookup *lookup, NewsLookupSource *source, NewsSegmentReader *reader,
            const NewsTermRange *range)
{
  gboolean in_title = lookup->part == NEWS_TEXT_TITLE;
  NewsListKey last = news_list_key (range->last, TRUE);

  for (NewsListKey key = news_list_key (range->first, in_title);
       key <= last && source->allowance >= 0 && news_segment_reader_seek (reader, key)
       && reader->key <= last;
       key = reader->key + 1)
    {
      NewsProbeList list = { lookup->bytes->len, news_cursor_left (&reader->list.bytes),
                             range->exact,       reader->segment,
                             reader->block,      reader->marks_start };

      if (in_title && reader->key != news_list_key (news_list_key_term (reader->key), TRUE))
        continue;
      g_string_append_len (lookup->bytes, (const char *) reader->list.bytes.next, list.size);
      g_array_append_val (lookup->lists, list);
      lookup->has_inexact_list |= !range->exact;
      source->allowance -= sizeof list + list.size + reader->marks_size / 4;
    }
}

static void
add_probe (NewsLookup *lookup, NewsLookupSource *source, guint slot, const NewsTermRange *ranges,
           guint n_ranges)
{
  NewsProbe probe = { .first_list = lookup->lists->len, .slot = slot, .term = ranges->first };
  gsize bytes_before = lookup->bytes->len;
  double items = 1;

  for (guint i = 0; i < source->segments->len; i++)
    {
      const NewsSegment *segment = &g_array_index (source->segments, NewsSegment, i);
      g_auto (NewsSegmentReader) reader = news_segment_reader (source->store, segment);

      for (guint j = 0; j < n_ranges; j++)
        read_range (lookup, source, &reader, &ranges[j]);
      lookup->highest_item = MAX (lookup->highest_item, roaring_bitmap_maximum (segment->items));
      if (segment->merging_into == 0)
        items += roaring_bitmap_get_cardinality (segment->items);
    }
  probe.end_list = lookup->lists->len;
  probe.size = lookup->bytes->len - bytes_before;
  probe.rarity = log1p (items / (1 + probe.size / BYTES_PER_POSTING));
  lookup->rarity += probe.rarity;
  g_array_append_val (lookup->probes, probe);
}

/* Gives 0 beyond either end of the pattern. */
static NewsTerm
term_at (const NewsPattern *pattern, guint slot)
{
  return slot < pattern->n_slots
             ? g_array_index (pattern->slots[slot].ranges, NewsTermRange, 0).first
             : 0;
}

/* The term that stands for the character in a slot, or 0 if the pair before it does. */
static NewsTerm
character_term (const NewsPattern *pattern, guint slot)
{
  NewsTerm own = term_at (pattern, slot), next = term_at (pattern, slot + 1);

  if (next != 0 && pattern->slots[slot + 1].joined)
    return news_term_of_pair (own, next);
  if (pattern->slots[slot].joined)
    return 0;
  return news_term_is_word (next) || news_term_is_word (term_at (pattern, slot - 1))
             ? news_term_beside_word (own)
             : own;
}

NewsLookup *
news_lookup_new (NewsLookupSource *source, const NewsPattern *pattern, NewsTextPart part)
{
  NewsLookup *lookup = g_new (NewsLookup, 1);

  *lookup = (NewsLookup){ source->store,
                          pattern,
                          part,
                          g_string_new (NULL),
                          g_array_new (FALSE, FALSE, sizeof (NewsProbeList)),
                          g_array_new (FALSE, FALSE, sizeof (NewsProbe)) };
  for (guint i = 0; i < pattern->n_slots; i++)
    {
      const GArray *ranges = pattern->slots[i].ranges;
      NewsTerm term = term_at (pattern, i);

      if (news_term_is_word (term))
        add_probe (lookup, source, i, &g_array_index (ranges, NewsTermRange, 0), ranges->len);
      else if ((term = character_term (pattern, i)) != 0)
        add_probe (lookup, source, i, &(NewsTermRange){ term, term, TRUE }, 1);
    }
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

/* Puts @list into @postings, which stay in order. Most of it comes after all of them. */
static void
merge_postings (GArray *postings, NewsList list)
{
  gsize old = postings->len, most = news_cursor_left (&list.bytes);
  g_autofree NewsPosting *added = g_new (NewsPosting, most);
  gsize left = news_list_read (&list, added, most);
  NewsPosting *all = (NewsPosting *) g_array_set_size (postings, old + left)->data;

  while (left > 0)
    {
      gsize place = old + left - 1;
      all[place] = old > 0 && all[old - 1] > added[left - 1] ? all[--old] : added[--left];
    }
}

GArray *
news_lookup_term (NewsStore *store, const GArray *segments, NewsTerm term)
{
  GArray *postings = g_array_new (FALSE, FALSE, sizeof (NewsPosting));
  guint kept = 0;

  for (guint i = 0; i < segments->len; i++)
    {
      g_auto (NewsSegmentReader) reader =
          news_segment_reader (store, &g_array_index (segments, NewsSegment, i));

      for (int in_title = FALSE; in_title <= TRUE; in_title++)
        if (news_segment_reader_seek (&reader, news_list_key (term, in_title))
            && reader.key == news_list_key (term, in_title))
          merge_postings (postings, reader.list);
    }

  NewsPosting *all = (NewsPosting *) postings->data;
  for (guint i = 0; i < postings->len; i++)
    if (i + 1 == postings->len || news_posting_item (all[i + 1]) != news_posting_item (all[i]))
      all[kept++] = all[i];
  return g_array_set_size (postings, kept);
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
begin_scoring (Reading *reading, NewsScores *scores, double share)
{
  reading->scores = scores != NULL && scores->n_probes < MAX_SCORED_PROBES ? scores : NULL;
  if (reading->scores == NULL)
    return;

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
        *score = (struct NewsScore){ MIN (score->relevance + gain, G_MAXUINT8), mark };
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
read_probe (const NewsLookup *lookup, const NewsProbe *probe, const Reading *reading)
{
  gboolean dense = probe->size > lookup->highest_item / DENSE_ITEMS_PER_BYTE;
  NewsSet *items = dense ? NULL : roaring_bitmap_create ();
  NewsBits bits = dense ? news_bits_new (lookup->highest_item) : (NewsBits){ 0 };

  for (guint i = probe->first_list; i < probe->end_list; i++)
    {
      const NewsProbeList *list = &g_array_index (lookup->lists, NewsProbeList, i);

      if (list->exact || !reading->only_exact)
        read_list (news_lookup_list (lookup, list), reading, items, bits);
    }
  return dense ? news_bits_to_set (bits) : items;
}

NewsSet *
news_lookup_candidates (const NewsLookup *lookup, NewsScores *scores, double points)
{
  Reading reading = { lookup->part == NEWS_TEXT_ABSTRACT ? NEWS_IMPACT_ABSTRACT : 0,
                      NEWS_N_IMPACTS - 1 };
  NewsSet *candidates = NULL;

  if (scores != NULL)
    touch_scores (scores, lookup->bytes->len);
  for (guint i = 0; i < lookup->probes->len; i++)
    {
      const NewsProbe *probe = &g_array_index (lookup->probes, NewsProbe, i);

      begin_scoring (&reading, scores, points * probe->rarity / lookup->rarity);
      g_autoptr (NewsSet) items = read_probe (lookup, probe, &reading);
      if (candidates == NULL)
        candidates = g_steal_pointer (&items);
      else
        roaring_bitmap_and_inplace (candidates, items);
    }
  return candidates;
}

NewsSet *
news_lookup_matches (const NewsLookup *lookup, const NewsSet *candidates)
{
  Reading reading = { 0, NEWS_N_IMPACTS - 1, .only_exact = TRUE };

  /* A word of the title may or may not be in the abstract too. */
  if (lookup->part == NEWS_TEXT_ABSTRACT)
    reading = (Reading){ NEWS_IMPACT_ABSTRACT, NEWS_IMPACT_TITLE - 1, .only_exact = TRUE };
  else if (!lookup->has_inexact_list)
    return roaring_bitmap_copy (candidates);

  NewsSet *matches = read_probe (lookup, &g_array_index (lookup->probes, NewsProbe, 0), &reading);
  roaring_bitmap_and_inplace (matches, candidates);
  return matches;
}
