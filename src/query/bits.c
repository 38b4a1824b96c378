/* CRoaring adds one number at a time, at three times the cost of decoding it. Its portable format
 * is the only way to hand it a whole container of bits. */
#include "query/bits.h"

#define CHUNK_BYTES 8192
#define COOKIE_WITHOUT_RUNS 12346
#define MOST_IN_AN_ARRAY 4096
#define ITEMS_AT_ONCE 1024

typedef struct
{
  guint32 cookie;
  guint32 n_containers;
  guint16 key;
  guint16 count_less_one;
  guint32 offset;
  union
  {
    guint64 words[CHUNK_BYTES / 8];
    guint16 numbers[MOST_IN_AN_ARRAY];
  };
} OneContainer;

NewsBits
news_bits_new (guint32 highest_item)
{
  gsize size = (gsize) ((highest_item >> 16) + 1) * CHUNK_BYTES;

  return (NewsBits){ g_malloc0 (size + sizeof (guint64)), size };
}

void
news_bits_add (NewsBits bits, const guint32 *items, gsize count)
{
  for (gsize i = 0; i < count && items[i] / 8 < bits.size; i++)
    bits.bytes[items[i] / 8] |= 1 << items[i] % 8;
}

void
news_bits_add_row (NewsBits bits, guint32 first, const guint8 *row, guint count)
{
  guint64 *words = (guint64 *) bits.bytes + first / 64;

  for (guint at = 0; at < count && (first + at) / 8 < bits.size; at += 64, words++)
    {
      guint64 word;

      memcpy (&word, row + at / 8, sizeof word);
      word = GUINT64_FROM_LE (word) & G_MAXUINT64 >> (64 - MIN (count - at, 64));
      words[0] |= GUINT64_TO_LE (word << first % 64);
      words[1] |= GUINT64_TO_LE (word >> 1 >> (63 - first % 64));
    }
}

/* Written so that the compiler takes several words at once; its own count is a call for each. */
static guint
count_chunk (const guint64 *words)
{
  guint64 count = 0;

  for (guint i = 0; i < CHUNK_BYTES / 8; i++)
    {
      guint64 sums = words[i] - (words[i] >> 1 & 0x5555555555555555);

      sums = (sums & 0x3333333333333333) + (sums >> 2 & 0x3333333333333333);
      sums = (sums + (sums >> 4)) & 0x0f0f0f0f0f0f0f0f;
      sums += sums >> 8;
      sums += sums >> 16;
      count += (sums + (sums >> 32)) & 0x7f;
    }
  return count;
}

static void
add_chunk (NewsSet *set, guint32 key, const guint64 *words)
{
  const guint count = count_chunk (words);
  OneContainer chunk;

  if (count == 0)
    return;

  chunk.cookie = GUINT32_TO_LE (COOKIE_WITHOUT_RUNS);
  chunk.n_containers = GUINT32_TO_LE (1);
  chunk.key = GUINT16_TO_LE (key);
  chunk.count_less_one = GUINT16_TO_LE (count - 1);
  chunk.offset = GUINT32_TO_LE (offsetof (OneContainer, words));
  if (count > MOST_IN_AN_ARRAY)
    memcpy (chunk.words, words, CHUNK_BYTES);
  else
    for (guint i = 0, n = 0; n < count; i++)
      for (guint64 word = GUINT64_FROM_LE (words[i]); word != 0; word &= word - 1)
        chunk.numbers[n++] = GUINT16_TO_LE (64 * i + __builtin_ctzll (word));

  g_autoptr (NewsSet) whole =
      roaring_bitmap_portable_deserialize_safe ((const char *) &chunk, sizeof chunk);
  roaring_bitmap_or_inplace (set, whole);
}

NewsSet *
news_bits_to_set (NewsBits bits)
{
  NewsSet *set = roaring_bitmap_create ();

  for (gsize at = 0; at < bits.size; at += CHUNK_BYTES)
    add_chunk (set, at / CHUNK_BYTES, (const guint64 *) (bits.bytes + at));
  g_free (bits.bytes);
  return set;
}

NewsSet *
news_bits_among (NewsBits bits, const NewsSet *few)
{
  NewsSet *set = roaring_bitmap_create ();
  roaring_uint32_iterator_t each = news_set_first (few);
  guint32 items[ITEMS_AT_ONCE];

  for (guint count; (count = roaring_read_uint32_iterator (&each, items, ITEMS_AT_ONCE)) > 0;)
    {
      guint kept = 0;

      for (guint i = 0; i < count && items[i] / 8 < bits.size; i++)
        {
          items[kept] = items[i];
          kept += bits.bytes[items[i] / 8] >> items[i] % 8 & 1;
        }
      roaring_bitmap_add_many (set, kept, items);
    }
  g_free (bits.bytes);
  return set;
}
