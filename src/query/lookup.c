#include "query/lookup.h"

#include "base/common-words.h"
#include "query/bits.h"

#include <math.h>

/* A probe with a posting for each so many items is gathered in plain bits. */
#define DENSE_ITEMS_PER_POSTING 512

/* Where one item in so many is wanted, hardly a group can be passed over. */
#define MANY_WANTED 16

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
clear_list (gpointer list)
{
  g_bytes_unref (((NewsProbeList *) list)->bytes);
}

/* A short list is copied, so that the rest of its block is not kept. */
static NewsProbeList
keep_list (const NewsSegmentReader *reader, gboolean exact)
{
  NewsList list = reader->list;
  gsize size = news_cursor_left (&list.rest);
  gboolean is_short = size < g_bytes_get_size (reader->data) / 2;
  GBytes *bytes = is_short ? g_bytes_new (list.rest.next, size) : g_bytes_ref (reader->data);

  if (is_short)
    list.rest = news_cursor (g_bytes_get_data (bytes, NULL), size);
  return (NewsProbeList){
    bytes, list, { reader->segment, reader->block, reader->marks_start, list.marks_size }, exact
  };
}

/* Gives the number of postings. */
static gsize
read_range (NewsLookup *lookup, NewsLookupSource *source, NewsSegmentReader *reader,
            const NewsTermRange *range)
{
  gboolean in_title = lookup->part == NEWS_TEXT_TITLE;
  NewsListKey last = news_list_key (range->last, TRUE);
  gsize count = 0;

  for (NewsListKey key = news_list_key (range->first, in_title);
       key <= last && source->allowance >= 0 && news_segment_reader_seek (reader, key)
       && reader->key <= last;
       key = reader->key + 1)
    {
      if (in_title && reader->key != news_list_key (news_list_key_term (reader->key), TRUE))
        continue;

      NewsProbeList list = keep_list (reader, range->exact);
      g_array_append_val (lookup->lists, list);
      count += news_list_count (list.list);
      lookup->has_inexact_list |= !range->exact;
      source->allowance -= sizeof list + news_cursor_left (&list.list.rest) + list.marks.size / 4;
    }
  return count;
}

static void
add_probe (NewsLookup *lookup, NewsLookupSource *source, guint slot, const NewsTermRange *ranges,
           guint n_ranges, gboolean is_in_pair)
{
  NewsProbe probe = { lookup->lists->len, .slot = slot, .term = ranges->first,
                      .is_in_pair = is_in_pair };
  double items = 1;

  for (guint i = 0; i < source->segments->len; i++)
    {
      const NewsSegment *segment = &g_array_index (source->segments, NewsSegment, i);
      g_auto (NewsSegmentReader) reader = news_segment_reader (source->store, segment);

      for (guint j = 0; j < n_ranges; j++)
        probe.count += read_range (lookup, source, &reader, &ranges[j]);
      lookup->highest_item = MAX (lookup->highest_item, segment->highest);
      if (segment->merging_into == 0)
        items += roaring_bitmap_get_cardinality (segment->items);
    }
  probe.end_list = lookup->lists->len;
  probe.rarity = is_in_pair ? 0 : log1p (items / (1 + probe.count));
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

/* Gives 0 unless the slot and the next are common words. */
static NewsTerm
common_pair_at (const NewsPattern *pattern, guint slot)
{
  return slot < pattern->n_slots - 1 && pattern->slots[slot].common != 0
                 && pattern->slots[slot + 1].common != 0
             ? news_term_of_common_pair (pattern->slots[slot].common,
                                         pattern->slots[slot + 1].common)
             : 0;
}

static int
compare_probes (gconstpointer first, gconstpointer second)
{
  const NewsProbe *a = first, *b = second;

  return a->is_in_pair != b->is_in_pair ? a->is_in_pair - b->is_in_pair
                                        : (a->count > b->count) - (a->count < b->count);
}

NewsLookup *
news_lookup_new (NewsLookupSource *source, const NewsPattern *pattern, NewsTextPart part)
{
  NewsLookup *lookup = g_new (NewsLookup, 1);

  *lookup = (NewsLookup){ source->store, pattern, part,
                          g_array_new (FALSE, FALSE, sizeof (NewsProbeList)),
                          g_array_new (FALSE, FALSE, sizeof (NewsProbe)) };
  g_array_set_clear_func (lookup->lists, clear_list);
  for (guint i = 0; i < pattern->n_slots; i++)
    {
      const GArray *ranges = pattern->slots[i].ranges;
      gboolean is_word = news_term_is_word (term_at (pattern, i));
      NewsTerm term = is_word ? common_pair_at (pattern, i) : character_term (pattern, i);

      if (is_word)
        add_probe (lookup, source, i, &g_array_index (ranges, NewsTermRange, 0), ranges->len,
                   term != 0 || common_pair_at (pattern, i - 1) != 0);
      if (term != 0)
        add_probe (lookup, source, i, &(NewsTermRange){ term, term, TRUE }, 1, FALSE);
      lookup->has_lone_character |= !is_word && term != 0 && !news_term_has_positions (term);
    }
  g_array_sort (lookup->probes, compare_probes);
  return lookup;
}

void
news_lookup_free (NewsLookup *lookup)
{
  g_array_unref (lookup->lists);
  g_array_unref (lookup->probes);
  g_free (lookup);
}

/* Which postings count. */
typedef struct
{
  guint min_impact;
  guint max_impact;
  gboolean only_exact;
} Reading;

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

/* Reads the groups that hold any of @within (NULL: all): into @items, or if that is NULL into
 * @bits. */
static void
read_list (NewsList list, const Reading *reading, const NewsSet *within, NewsSet *items,
           NewsBits bits)
{
  gboolean takes_bitmaps = items == NULL && reading->min_impact == 0;
  roaring_uint32_iterator_t wanted;
  NewsPosting postings[NEWS_GROUP_POSTINGS];

  if (within != NULL)
    wanted = news_set_first (within);
  while (within == NULL ? news_list_next (&list)
                        : roaring_move_uint32_iterator_equalorlarger (&wanted, list.last + 1)
                              && news_list_seek (&list, wanted.current_value))
    {
      const guint8 *bitmap = takes_bitmaps ? news_list_bitmap (&list) : NULL;
      gsize count =
          bitmap == NULL ? keep_items (reading, postings, news_list_read (&list, postings)) : 0;

      if (bitmap != NULL)
        news_bits_add_row (bits, list.before + 1, bitmap, list.last - list.before);
      else if (items != NULL)
        roaring_bitmap_add_many (items, count, postings);
      else
        news_bits_add (bits, postings, count);
    }
}

static NewsSet *
read_probe (const NewsLookup *lookup, const NewsProbe *probe, const Reading *reading,
            const NewsSet *within)
{
  const guint64 n_wanted = roaring_bitmap_get_cardinality (within);
  gboolean are_few = n_wanted < lookup->highest_item / MANY_WANTED;
  gboolean dense = MIN (probe->count, NEWS_GROUP_POSTINGS * n_wanted)
                   > lookup->highest_item / DENSE_ITEMS_PER_POSTING;
  NewsSet *items = dense ? NULL : roaring_bitmap_create ();
  NewsBits bits = dense ? news_bits_new (lookup->highest_item) : (NewsBits){ 0 };

  for (guint i = probe->first_list; i < probe->end_list; i++)
    {
      const NewsProbeList *list = &g_array_index (lookup->lists, NewsProbeList, i);

      if (list->exact || !reading->only_exact)
        read_list (list->list, reading, are_few ? within : NULL, items, bits);
    }
  if (dense && are_few && n_wanted < probe->count)
    return news_bits_among (bits, within);
  items = dense ? news_bits_to_set (bits) : items;
  roaring_bitmap_and_inplace (items, within);
  return items;
}

NewsSet *
news_lookup_candidates (const NewsLookup *lookup, const NewsSet *within)
{
  Reading reading = { lookup->part == NEWS_TEXT_ABSTRACT ? NEWS_IMPACT_ABSTRACT : 0,
                      NEWS_N_IMPACTS - 1 };
  NewsSet *candidates =
      within == NULL ? roaring_bitmap_from_range (0, lookup->highest_item + 1, 1) : NULL;

  for (guint i = 0; i < lookup->probes->len; i++)
    {
      const NewsProbe *probe = &g_array_index (lookup->probes, NewsProbe, i);

      if (probe->is_in_pair)
        break;

      g_autoptr (NewsSet) before = candidates;
      candidates = read_probe (lookup, probe, &reading, before ?: within);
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
  return read_probe (lookup, &g_array_index (lookup->probes, NewsProbe, 0), &reading, candidates);
}
