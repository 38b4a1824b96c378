/* A probe has many lists: one for each form of its word, each segment, and title or not. A heap
 * keeps those lists in the order of their next items. A group of postings is decoded only if an
 * item in its span is asked about, and its marks are loaded only if it has that item. */
#include "query/occurrences.h"

#define NO_ITEM G_MAXUINT32

typedef struct
{
  const NewsProbeList *source;
  NewsList list;
  NewsPosting *postings; /* of the group in hand */
  guint count;
  guint at;
  guint32 item;        /* none that is still to come is lower */
  const guint8 *marks; /* NULL until the group's are loaded */
  guint marked;        /* the posting whose they are */
  NewsMarksCache cache;
} Cursor;

typedef struct
{
  Cursor **heap;
  guint n_cursors;
  NewsMarks *marks; /* of the lists that have the item in hand; each is at a mark */
  guint n_marks;
  guint slot;
  guint case_bits;
  guint cases;
} Walker;

struct NewsOccurrences
{
  const NewsLookup *lookup;
  Cursor *cursors;
  Walker *walkers;
  guint n_walkers;
};

gboolean
news_occurrences_are_known (const NewsLookup *lookup)
{
  return !lookup->has_lone_character;
}

gboolean
news_occurrences_are_sure (const NewsLookup *lookup)
{
  for (guint i = 0; i < lookup->pattern->n_slots; i++)
    if (lookup->pattern->slots[i].written != NULL)
      return FALSE;
  return !lookup->has_inexact_list && lookup->part != NEWS_TEXT_ABSTRACT
         && news_occurrences_are_known (lookup);
}

static int
compare_cursors (const void *a, const void *b)
{
  return (int) (*(Cursor *const *) a)->item - (int) (*(Cursor *const *) b)->item;
}

static Walker
make_walker (NewsOccurrences *occurrences, const NewsProbe *probe)
{
  const NewsLookup *lookup = occurrences->lookup;
  guint count = probe->end_list - probe->first_list;
  Walker walker = { g_new (Cursor *, count),
                    count,
                    g_new (NewsMarks, count),
                    .slot = probe->slot,
                    .case_bits = news_term_is_word (probe->term) ? NEWS_CASE_BITS : 0,
                    .cases = lookup->pattern->slots[probe->slot].cases };

  for (guint i = 0; i < count; i++)
    {
      const NewsProbeList *list =
          &g_array_index (lookup->lists, NewsProbeList, probe->first_list + i);

      walker.heap[i] = &occurrences->cursors[probe->first_list + i];
      *walker.heap[i] = (Cursor){ list, list->list, .item = list->list.last + 1 };
    }
  if (count > 1)
    qsort (walker.heap, count, sizeof *walker.heap, compare_cursors);
  return walker;
}

NewsOccurrences *
news_occurrences_new (const NewsLookup *lookup)
{
  NewsOccurrences *occurrences = g_new (NewsOccurrences, 1);

  *occurrences = (NewsOccurrences){ lookup, g_new0 (Cursor, lookup->lists->len),
                                    g_new (Walker, lookup->probes->len) };
  for (guint i = 0; i < lookup->probes->len; i++)
    {
      const NewsProbe *probe = &g_array_index (lookup->probes, NewsProbe, i);

      if (news_term_has_positions (probe->term))
        occurrences->walkers[occurrences->n_walkers++] = make_walker (occurrences, probe);
    }
  return occurrences;
}

void
news_occurrences_free (NewsOccurrences *occurrences)
{
  for (guint i = 0; i < occurrences->n_walkers; i++)
    {
      g_free (occurrences->walkers[i].heap);
      g_free (occurrences->walkers[i].marks);
    }
  for (guint i = 0; i < occurrences->lookup->lists->len; i++)
    {
      g_free (occurrences->cursors[i].postings);
      g_free (occurrences->cursors[i].cache.bytes);
    }
  g_free (occurrences->walkers);
  g_free (occurrences->cursors);
  g_free (occurrences);
}

/* Moves to the first posting that is not below @item. */
static inline void
advance (Cursor *cursor, guint32 item)
{
  if (item > cursor->list.last)
    {
      cursor->postings = cursor->postings ?: g_new (NewsPosting, NEWS_GROUP_POSTINGS);
      cursor->count = news_list_seek (&cursor->list, item)
                          ? news_list_read (&cursor->list, cursor->postings)
                          : 0;
      cursor->at = cursor->marked = 0;
      cursor->marks = NULL;
    }

  guint at = cursor->at;
  while (at < cursor->count && news_posting_item (cursor->postings[at]) < item)
    at++;
  cursor->at = at;
  cursor->item = at < cursor->count ? news_posting_item (cursor->postings[at]) : NO_ITEM;
}

static inline void
sink_first (Cursor **heap, guint count)
{
  Cursor *sinking = heap[0];
  guint at = 0;

  for (guint child; (child = 2 * at + 1) < count; at = child)
    {
      child += child + 1 < count && heap[child + 1]->item < heap[child]->item;
      if (heap[child]->item >= sinking->item)
        break;
      heap[at] = heap[child];
    }
  heap[at] = sinking;
}

/* Takes in hand the item's marks in each list that has it. Those lists then move past it. */
static inline gboolean
enter_item (NewsOccurrences *occurrences, Walker *walker, guint32 item)
{
  walker->n_marks = 0;
  while (walker->n_cursors > 0 && walker->heap[0]->item <= item)
    {
      Cursor *cursor = walker->heap[0];

      advance (cursor, item);
      if (cursor->item == item)
        {
          cursor->marks =
              cursor->marks
                  ?: news_segment_load_marks (occurrences->lookup->store, &cursor->source->marks,
                                              &cursor->list, &cursor->cache);
          if (cursor->marks == NULL)
            {
              walker->n_cursors = 0;
              return FALSE;
            }
          cursor->marks = news_marks_skip (cursor->marks, cursor->at - cursor->marked);
          cursor->marked = cursor->at;
          walker->marks[walker->n_marks] = (NewsMarks){ cursor->marks };
          news_marks_next (&walker->marks[walker->n_marks++]);
          cursor->item++;
        }
      sink_first (walker->heap, walker->n_cursors);
    }
  return walker->n_marks > 0;
}

static inline gboolean
enter (NewsOccurrences *occurrences, guint32 item)
{
  for (guint i = 0; i < occurrences->n_walkers; i++)
    if (!enter_item (occurrences, &occurrences->walkers[i], item))
      return FALSE;
  return occurrences->n_walkers > 0;
}

/* The first position of a probe that is not below @from. */
static inline NewsPosition
seek_probe (Walker *walker, NewsPosition from)
{
  const guint bits = walker->case_bits, cases = walker->cases;
  const guint64 section = ~(guint64) G_MAXUINT32;
  guint64 lowest = (from & section) + MIN ((from & ~section) << bits, G_MAXUINT32);
  guint64 first = NEWS_NO_POSITION;

  for (guint i = 0; i < walker->n_marks; i++)
    {
      NewsMarks marks = walker->marks[i];

      while (marks.mark < lowest || !(cases >> marks.mark % (1 << NEWS_CASE_BITS) & 1))
        if (!news_marks_next (&marks))
          {
            marks.mark = NEWS_NO_POSITION;
            break;
          }
      walker->marks[i] = marks;
      first = MIN (first, marks.mark);
    }
  return first == NEWS_NO_POSITION ? first : (first & section) | (first & ~section) >> bits;
}

/* The first position, not below @start, from which every probe stands at its slot. */
static NewsPosition
seek (NewsOccurrences *occurrences, NewsPosition start)
{
  for (guint agreeing = 0, i = 0; agreeing < occurrences->n_walkers; agreeing++)
    {
      Walker *walker = &occurrences->walkers[i];
      NewsPosition found = seek_probe (walker, start + walker->slot);

      if (found == NEWS_NO_POSITION)
        return found;
      if (found > start + walker->slot)
        {
          start = found - walker->slot;
          agreeing = 0;
        }
      i = i + 1 < occurrences->n_walkers ? i + 1 : 0;
    }
  return start;
}

/* An abstract's words may have their positions in the body, so only a title narrows the search. */
static inline NewsPosition
seek_in_part (NewsOccurrences *occurrences, NewsPosition from)
{
  for (;;)
    {
      NewsPosition start = seek (occurrences, from);
      guint64 section = start >> NEWS_SECTION_SHIFT;

      if (occurrences->lookup->part != NEWS_TEXT_TITLE || start == NEWS_NO_POSITION
          || section % NEWS_N_TEXT_PARTS == NEWS_TEXT_TITLE)
        return start;
      from = (section + 1) << NEWS_SECTION_SHIFT;
    }
}

void
news_occurrences_keep_first (const NewsLookup *lookup, NewsSet *items, gsize enough)
{
  g_autoptr (NewsOccurrences) occurrences = news_occurrences_new (lookup);
  gsize count = roaring_bitmap_get_cardinality (items), kept = 0;

  if (occurrences->n_walkers == 0 || count == 0)
    return;

  g_autofree guint32 *all = g_new (guint32, count);
  roaring_bitmap_to_uint32_array (items, all);
  for (gsize i = 0; i < count && kept < enough; i++)
    if (enter (occurrences, all[i]) && seek_in_part (occurrences, 0) != NEWS_NO_POSITION)
      all[kept++] = all[i];
  roaring_bitmap_clear (items);
  roaring_bitmap_add_many (items, kept, all);
}

void
news_occurrences_gather (NewsOccurrences *occurrences, guint32 item, GArray *spans)
{
  if (!enter (occurrences, item))
    return;

  for (NewsSpan span = { 0 };
       (span.first = seek_in_part (occurrences, span.first)) != NEWS_NO_POSITION; span.first++)
    {
      span.last = span.first + occurrences->lookup->pattern->n_slots - 1;
      g_array_append_val (spans, span);
    }
}
