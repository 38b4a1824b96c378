/* A counting sort. A hash table counts the postings of each key, only the distinct keys are sorted,
 * and then each posting is put in its place. */
#include "index/words/batch.h"

#define DIGIT_BITS 11
#define DIGIT_VALUES (1 << DIGIT_BITS)

typedef struct
{
  guint32 item;
  guint32 number;
  GBytes *terms;
} Text;

typedef struct
{
  NewsListKey key; /* 0 in a free slot */
  guint32 count;
  guint32 number; /* in the order of first use */
} Key;

/* Open addressing, at most half full. */
typedef struct
{
  Key *slots;
  guint bits;
  guint32 count;
} Keys;

typedef struct
{
  NewsMarkedPosting posting;
  guint32 key_number;
} Unsorted;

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
  g_free (batch->keys);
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

static inline Key *
find_slot (const Keys *keys, NewsListKey key)
{
  gsize at = key * 0x9e3779b97f4a7c15 >> (64 - keys->bits);

  while (keys->slots[at].key != key && keys->slots[at].key != 0)
    at = (at + 1) & (((gsize) 1 << keys->bits) - 1);
  return &keys->slots[at];
}

static void
grow (Keys *keys)
{
  g_autofree Key *old = keys->slots;

  keys->slots = g_new0 (Key, (gsize) 2 << keys->bits++);
  for (gsize i = 0; i < (gsize) 1 << (keys->bits - 1); i++)
    if (old[i].key != 0)
      *find_slot (keys, old[i].key) = old[i];
}

static inline guint32
count_key (Keys *keys, NewsListKey key)
{
  if (G_UNLIKELY (keys->count == 1u << (keys->bits - 1)))
    grow (keys);

  Key *slot = find_slot (keys, key);
  if (slot->key == 0)
    *slot = (Key){ key, 0, keys->count++ };
  slot->count++;
  return slot->number;
}

/* Fills the batch's marks, which take no more room than the terms that they come from. */
static void
spread_text (NewsBatch *batch, const Text *text, Keys *keys, Unsorted *unsorted, guint8 **out)
{
  for (NewsTermReader each = news_term_reader (text->terms);
       news_term_reader_next (&each) && each.term != 0;)
    {
      unsorted[batch->n_postings++] = (Unsorted){
        { text->item << NEWS_IMPACT_BITS | each.impact, *out - batch->marks },
        count_key (keys, news_list_key (each.term, each.impact >= NEWS_IMPACT_TITLE)),
      };
      if (each.next == each.marks)
        continue;
      if (text->number != 0)
        *out = news_marks_write_shift (*out, text->number * NEWS_N_TEXT_PARTS);
      *out = news_marks_copy (*out, each.marks, each.next - each.marks);
    }
}

/* Leaves the table as an ascending array. Its other half is the room that a radix sort needs. */
static void
sort_keys (Keys *keys)
{
  Key *from = keys->slots, *to = keys->slots + keys->count;

  G_STATIC_ASSERT ((NEWS_LIST_KEY_BITS + DIGIT_BITS - 1) / DIGIT_BITS % 2 == 0);
  for (gsize i = 0, kept = 0; kept < keys->count; i++)
    {
      from[kept] = from[i];
      kept += from[i].key != 0;
    }
  for (guint shift = 0; shift < NEWS_LIST_KEY_BITS; shift += DIGIT_BITS)
    {
      guint32 places[DIGIT_VALUES + 1] = { 0 };
      Key *spare = from;

      for (gsize i = 0; i < keys->count; i++)
        places[(from[i].key >> shift) % DIGIT_VALUES + 1]++;
      for (guint digit = 1; digit < DIGIT_VALUES; digit++)
        places[digit] += places[digit - 1];
      for (gsize i = 0; i < keys->count; i++)
        to[places[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
      from = to;
      to = spare;
    }
}

void
news_batch_sort (NewsBatch *batch)
{
  Keys keys = { .bits = CLAMP (g_bit_storage (batch->size / 64), 8, 18) };
  g_autofree Unsorted *unsorted = g_new (Unsorted, batch->size / sizeof (NewsTerm) + 1);
  guint8 *out = batch->marks = g_malloc (batch->size + NEWS_MARKS_PADDING_BYTES);

  keys.slots = g_new0 (Key, (gsize) 1 << keys.bits);
  g_array_sort (batch->texts, compare_texts);
  for (guint i = 0; i < batch->texts->len; i++)
    spread_text (batch, &g_array_index (batch->texts, Text, i), &keys, unsorted, &out);
  memset (out, *NEWS_MARKS_PADDING, NEWS_MARKS_PADDING_BYTES);
  g_array_set_size (batch->texts, 0);
  sort_keys (&keys);

  g_autofree guint32 *places = g_new (guint32, keys.count + 1);
  batch->keys = g_new (NewsListKey, batch->n_postings);
  batch->postings = g_new (NewsMarkedPosting, batch->n_postings);
  for (guint32 i = 0, at = 0; i < keys.count; i++)
    {
      places[keys.slots[i].number] = at;
      for (guint32 left = keys.slots[i].count; left > 0; left--)
        batch->keys[at++] = keys.slots[i].key;
    }
  for (gsize i = 0; i < batch->n_postings; i++)
    batch->postings[places[unsorted[i].key_number]++] = unsorted[i].posting;
  g_free (keys.slots);
}
