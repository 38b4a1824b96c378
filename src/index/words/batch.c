/* A stable radix sort: five passes over the postings, whatever their number. */
#include "index/words/batch.h"

#define DIGIT_BITS 12
#define DIGIT_VALUES (1 << DIGIT_BITS)

typedef struct
{
  guint32 item;
  GBytes *terms;
} Record;

static void
clear_record (gpointer record)
{
  g_bytes_unref (((Record *) record)->terms);
}

NewsBatch *
news_batch_new (void)
{
  NewsBatch *batch = g_new0 (NewsBatch, 1);

  batch->records = g_array_new (FALSE, FALSE, sizeof (Record));
  g_array_set_clear_func (batch->records, clear_record);
  batch->items = roaring_bitmap_create ();
  return batch;
}

void
news_batch_free (NewsBatch *batch)
{
  g_array_unref (batch->records);
  roaring_bitmap_free (batch->items);
  g_free (batch->terms);
  g_free (batch->postings);
  g_free (batch);
}

void
news_batch_add (NewsBatch *batch, guint32 item, GBytes *terms)
{
  Record record = { item, g_bytes_ref (terms) };

  g_array_append_val (batch->records, record);
  roaring_bitmap_add (batch->items, item);
  batch->n_postings += g_bytes_get_size (terms) / sizeof (guint64);
}

static int
compare_records (gconstpointer a, gconstpointer b)
{
  return (int) ((const Record *) a)->item - (int) ((const Record *) b)->item;
}

static void
spread_records (NewsBatch *batch)
{
  gsize count = 0;

  g_array_sort (batch->records, compare_records);
  for (guint i = 0; i < batch->records->len; i++)
    {
      const Record *record = &g_array_index (batch->records, Record, i);
      gsize size;
      const char *data = g_bytes_get_data (record->terms, &size);

      for (gsize at = 0; at + sizeof (guint64) <= size; at += sizeof (guint64), count++)
        {
          guint64 packed;

          memcpy (&packed, data + at, sizeof packed);
          batch->terms[count] = packed >> NEWS_IMPACT_BITS;
          batch->postings[count] = record->item << NEWS_IMPACT_BITS | packed % NEWS_N_IMPACTS;
        }
    }
  g_array_set_size (batch->records, 0);
}

/* Moves the batch's postings into the spare arrays, and leaves the old ones as spares. */
static void
sort_by_digit (NewsBatch *batch, guint shift, NewsTerm **spare_terms, NewsPosting **spare_postings)
{
  guint32 places[DIGIT_VALUES + 1] = { 0 };
  NewsTerm *terms = batch->terms;
  NewsPosting *postings = batch->postings;
  gsize count = batch->n_postings;

  for (gsize i = 0; i < count; i++)
    places[(terms[i] >> shift) % DIGIT_VALUES + 1]++;
  for (guint digit = 1; digit < DIGIT_VALUES; digit++)
    places[digit] += places[digit - 1];

  batch->terms = *spare_terms;
  batch->postings = *spare_postings;
  for (gsize i = 0; i < count; i++)
    {
      guint32 place = places[(terms[i] >> shift) % DIGIT_VALUES]++;

      batch->terms[place] = terms[i];
      batch->postings[place] = postings[i];
    }
  *spare_terms = terms;
  *spare_postings = postings;
}

void
news_batch_sort (NewsBatch *batch)
{
  g_autofree NewsTerm *spare_terms = g_new (NewsTerm, batch->n_postings);
  g_autofree NewsPosting *spare_postings = g_new (NewsPosting, batch->n_postings);

  batch->terms = g_new (NewsTerm, batch->n_postings);
  batch->postings = g_new (NewsPosting, batch->n_postings);
  spread_records (batch);
  for (guint shift = 0; shift < NEWS_TERM_BITS; shift += DIGIT_BITS)
    sort_by_digit (batch, shift, &spare_terms, &spare_postings);
}
