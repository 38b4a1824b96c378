/* CRoaring adds one number at a time, at three times the cost of decoding it. Its portable format
 * is the only way to hand it a whole container of bits. */
#include "query/bits.h"

#define CHUNK_BYTES 8192
#define COOKIE_WITHOUT_RUNS 12346
#define MOST_IN_AN_ARRAY 4096

typedef struct
{
  guint32 cookie;
  guint32 n_containers;
  guint16 key;
  guint16 count_less_one;
  guint32 offset;
  guint64 words[CHUNK_BYTES / 8];
} OneContainer;

NewsBits
news_bits_new (guint32 highest_item)
{
  gsize size = (gsize) ((highest_item >> 16) + 1) * CHUNK_BYTES;

  return (NewsBits){ g_malloc0 (size + sizeof (guint64)), size };
}

/* A word is gathered in a register, since each bit set in memory would wait for the one before. */
void
news_bits_add (NewsBits bits, const guint32 *items, gsize count)
{
  guint64 *words = (guint64 *) bits.bytes;

  for (gsize i = 0; i < count && items[i] / 8 < bits.size;)
    {
      guint32 at = items[i] / 64;
      guint64 word = 0;

      for (; i < count && items[i] / 64 == at; i++)
        word |= (guint64) 1 << items[i] % 64;
      words[at] |= GUINT64_TO_LE (word);
    }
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

static void
add_chunk (NewsSet *set, guint32 key, const guint8 *bytes)
{
  OneContainer chunk = { GUINT32_TO_LE (COOKIE_WITHOUT_RUNS), GUINT32_TO_LE (1),
                         GUINT16_TO_LE (key),
                         .offset = GUINT32_TO_LE (offsetof (OneContainer, words)) };
  guint count = 0;

  memcpy (chunk.words, bytes, CHUNK_BYTES);
  for (guint i = 0; i < G_N_ELEMENTS (chunk.words); i++)
    count += __builtin_popcountll (chunk.words[i]);

  if (count > MOST_IN_AN_ARRAY)
    {
      chunk.count_less_one = GUINT16_TO_LE (count - 1);
      g_autoptr (NewsSet) whole =
          roaring_bitmap_portable_deserialize_safe ((const char *) &chunk, sizeof chunk);
      roaring_bitmap_or_inplace (set, whole);
      return;
    }
  for (guint i = 0; i < G_N_ELEMENTS (chunk.words); i++)
    for (guint64 word = GUINT64_FROM_LE (chunk.words[i]); word != 0; word &= word - 1)
      roaring_bitmap_add (set, key << 16 | (64 * i + __builtin_ctzll (word)));
}

NewsSet *
news_bits_to_set (NewsBits bits)
{
  NewsSet *set = roaring_bitmap_create ();

  for (gsize at = 0; at < bits.size; at += CHUNK_BYTES)
    add_chunk (set, at / CHUNK_BYTES, bits.bytes + at);
  g_free (bits.bytes);
  return set;
}
