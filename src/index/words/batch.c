/* A counting sort. A first pass numbers the distinct keys, and counts their postings and bytes of
 * marks. Only those keys are sorted, and a second pass puts each posting and its marks in their
 * places. */
#include "index/words/batch.h"

#define DIGIT_BITS 11
#define DIGIT_VALUES (1 << DIGIT_BITS)

/* The table is larger than the processor's cache, so slots are fetched this far ahead. */
#define TERMS_AT_ONCE 64

typedef struct
{
  guint32 item;
  guint32 number;
  GBytes *terms;
  guint32 n_terms;
} Text;

typedef struct
{
  NewsListKey key; /* 0 in a free slot */
  guint32 number;  /* in the order of first use */
} Slot;

/* Of one key: first how many there are, and then where the next go. */
typedef struct
{
  guint32 postings;
  guint32 marks;
} Tally;

/* One term of one text. */
typedef struct
{
  guint32 number;
  guint32 marks_size;
} Use;

/* A hash table with open addressing, at most half full. */
typedef struct
{
  Slot *slots;
  guint bits;
  guint32 count;
  Tally *tallies;
} Table;

static void
clear_text (gpointer text)
{
  g_bytes_unref (((Text *) text)->terms);
}

NewsBatch *
news_batch_new (void)
{
  NewsBatch *batch = g_new0 (NewsBatch, 1);

  batch->texts = g_array_new (FALSE, FALSE, sizeof (Text));
  g_array_set_clear_func (batch->texts, clear_text);
  batch->items = roaring_bitmap_create ();
  return batch;
}

void
news_batch_free (NewsBatch *batch)
{
  g_array_unref (batch->texts);
  roaring_bitmap_free (batch->items);
  g_free (batch->lists);
  g_free (batch->postings);
  g_free (batch->marks);
  g_free (batch);
}

void
news_batch_add (NewsBatch *batch, guint32 item, GBytes *terms, guint32 number)
{
  Text text = { item, number, g_bytes_ref (terms) };

  g_array_append_val (batch->texts, text);
  roaring_bitmap_add (batch->items, item);
  batch->size += g_bytes_get_size (terms);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return (int) ((const Text *) a)->item - (int) ((const Text *) b)->item;
}

static inline gsize
first_slot (const Table *table, NewsListKey key)
{
  return key * 0x9e3779b97f4a7c15 >> (64 - table->bits);
}

/* One test for both ends of the search, since whether a key is new cannot be predicted. */
static inline Slot *
find_slot (const Table *table, NewsListKey key)
{
  gsize at = first_slot (table, key);

  while (MIN (table->slots[at].key ^ key, table->slots[at].key) != 0)
    at = (at + 1) & (((gsize) 1 << table->bits) - 1);
  return &table->slots[at];
}

static void
resize (Table *table, guint bits)
{
  g_autofree Slot *old = table->slots;
  gsize n_old = old != NULL ? (gsize) 1 << table->bits : 0;

  table->bits = bits;
  table->slots = g_new0 (Slot, (gsize) 1 << bits);
  table->tallies = g_renew (Tally, table->tallies, (gsize) 1 << (bits - 1));
  memset (table->tallies + table->count, 0, ((1 << (bits - 1)) - table->count) * sizeof (Tally));
  for (gsize i = 0; i < n_old; i++)
    if (old[i].key != 0)
      *find_slot (table, old[i].key) = old[i];
}

/* What goes before the marks of a text that is not its item's first. Gives its size. */
static gsize
shift_of (const Text *text, guint8 shift[NEWS_MAX_MARK_BYTES])
{
  return news_marks_write_shift (shift, text->number * NEWS_N_TEXT_PARTS) - shift;
}

static void
count_text (Text *text, Table *table, Use *uses)
{
  NewsTermReader each = news_term_reader (text->terms);
  gsize shift_size = shift_of (text, (guint8[NEWS_MAX_MARK_BYTES]){ 0 });
  NewsListKey keys[TERMS_AT_ONCE];

  for (guint count = TERMS_AT_ONCE; count == TERMS_AT_ONCE; text->n_terms += count, uses += count)
    {
      if (table->count + TERMS_AT_ONCE > 1u << (table->bits - 1))
        resize (table, table->bits + 1);
      for (count = 0; count < TERMS_AT_ONCE && news_term_reader_next (&each) && each.term != 0;
           count++)
        {
          keys[count] = news_list_key (each.term, each.impact >= NEWS_IMPACT_TITLE);
          uses[count].marks_size = each.next - each.marks;
          __builtin_prefetch (&table->slots[first_slot (table, keys[count])]);
        }
      for (guint i = 0; i < count; i++)
        {
          Slot *slot = find_slot (table, keys[i]);
          guint32 is_new = slot->key == 0;

          *slot = (Slot){ keys[i], uses[i].number = slot->number | (table->count & -is_new) };
          table->count += is_new;
        }
      for (guint i = 0; i < count; i++)
        {
          Tally *tally = &table->tallies[uses[i].number];

          tally->postings++;
          tally->marks += uses[i].marks_size + (uses[i].marks_size > 0 ? shift_size : 0);
        }
    }
}

static void
place_text (const Text *text, const Use *uses, Tally *tallies, const NewsBatch *batch)
{
  NewsTermReader each = news_term_reader (text->terms);
  guint8 shift[NEWS_MAX_MARK_BYTES];
  gsize shift_size = shift_of (text, shift);

  for (const Use *use = uses; use < uses + text->n_terms; use++)
    {
      Tally *tally = &tallies[use->number];
      guint8 *out = batch->marks + tally->marks;

      news_term_reader_again (&each, use->marks_size);
      batch->postings[tally->postings++] = text->item << NEWS_IMPACT_BITS | each.impact;
      if (shift_size > 0 && use->marks_size > 0)
        out = mempcpy (out, shift, shift_size);
      tally->marks = (guint8 *) mempcpy (out, each.marks, use->marks_size) - batch->marks;
    }
}

/* Leaves the table as an ascending array. Its other half is the room that a radix sort needs. */
static void
sort_keys (Table *table)
{
  Slot *from = table->slots, *to = table->slots + table->count;

  G_STATIC_ASSERT ((NEWS_LIST_KEY_BITS + DIGIT_BITS - 1) / DIGIT_BITS % 2 == 0);
  for (gsize i = 0, kept = 0; kept < table->count; i++)
    {
      from[kept] = from[i];
      kept += from[i].key != 0;
    }
  for (guint shift = 0; shift < NEWS_LIST_KEY_BITS; shift += DIGIT_BITS)
    {
      guint32 places[DIGIT_VALUES + 1] = { 0 };
      Slot *spare = from;

      for (gsize i = 0; i < table->count; i++)
        places[(from[i].key >> shift) % DIGIT_VALUES + 1]++;
      for (guint digit = 1; digit < DIGIT_VALUES; digit++)
        places[digit] += places[digit - 1];
      for (gsize i = 0; i < table->count; i++)
        to[places[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
      from = to;
      to = spare;
    }
}

void
news_batch_sort (NewsBatch *batch)
{
  g_autofree Use *uses = g_new (Use, batch->size / sizeof (NewsTerm) + 1);
  Text *texts = (Text *) batch->texts->data;
  Table table = { 0 };
  Tally end = { 0 };

  resize (&table, CLAMP (g_bit_storage (batch->size / 64), 8, 18));
  g_array_sort (batch->texts, compare_texts);
  for (gsize i = 0, at = 0; i < batch->texts->len; at += texts[i++].n_terms)
    count_text (&texts[i], &table, uses + at);
  sort_keys (&table);

  batch->n_lists = table.count;
  batch->lists = g_new (NewsBatchList, table.count + 1);
  for (gsize i = 0; i < table.count; i++)
    {
      Tally *tally = &table.tallies[table.slots[i].number], start = end;

      batch->lists[i] = (NewsBatchList){ table.slots[i].key, start.postings, start.marks };
      end = (Tally){ start.postings + tally->postings, start.marks + tally->marks };
      *tally = start;
    }
  batch->lists[table.count] = (NewsBatchList){ 0, end.postings, end.marks };
  g_free (table.slots);

  batch->postings = g_new (NewsPosting, end.postings + 1);
  batch->marks = g_malloc (end.marks + NEWS_MARKS_PADDING_BYTES);
  memcpy (batch->marks + end.marks, NEWS_MARKS_PADDING, NEWS_MARKS_PADDING_BYTES);
  for (gsize i = 0, at = 0; i < batch->texts->len; at += texts[i++].n_terms)
    place_text (&texts[i], uses + at, table.tallies, batch);
  g_array_set_size (batch->texts, 0);
  g_free (table.tallies);
}
