/* Segments of about one size make a tier, and FAN_IN of them are merged into one. Those above the
 * last tier are left alone, so a posting is rewritten four times at most, however large the store.
 *
 * A merge moves lists from its inputs to its output, lowest first, and the union of all segments is
 * the same after each. So it can stop at any key and go on in a later transaction: no commit waits
 * for a whole merge. Blocks are deleted as they are read, and the output takes their pages. */
#include "index/words/merge.h"

#include "index/words/segment.h"

#define FAN_IN 8
#define FIRST_TIER_BYTES (64 << 10)
#define N_TIERS 4

/* Each tier may move this many times what came in, and so stays ahead of it. */
#define PACE 3
#define MIN_STEP_BYTES (512 << 10)

static guint
tier_of (const NewsSegment *segment)
{
  guint tier = 0;

  for (gint64 limit = FIRST_TIER_BYTES; segment->bytes >= limit; limit *= FAN_IN)
    tier++;
  return tier;
}

static void
advance (NewsSegmentReader *reader)
{
  if (!news_segment_reader_step (reader) && news_segment_reader_seek (reader, reader->last_key + 1))
    news_segment_reader_load_marks (reader, TRUE);
}

/* Puts back what is left of the block in hand, or drops an input that is used up. */
static void
put_down (NewsSegmentReader *reader)
{
  g_auto (NewsSegmentWriter) writer = news_segment_writer (reader->store, reader->segment);

  if (reader->finished)
    news_db_run (reader->store, "DELETE FROM index_segments WHERE segment = ?1",
                 reader->segment->segment);
  else
    do
      news_segment_writer_copy (&writer, reader);
    while (news_segment_reader_step (reader));
  news_segment_writer_end_block (&writer);
  news_segment_reader_clear (reader);
}

static void
move_lists (NewsStore *store, const NewsSegment **inputs, guint n_inputs, const NewsSegment *output,
            gint64 bytes)
{
  g_auto (NewsSegmentWriter) writer = news_segment_writer (store, output);
  NewsSegmentReader readers[FAN_IN];
  NewsListKey heads[FAN_IN];
  g_auto (NewsPostingBuffer) postings = news_posting_buffer ();

  for (guint i = 0; i < n_inputs; i++)
    {
      readers[i] = news_segment_reader (store, inputs[i]);
      heads[i] = 0;
    }
  for (NewsListKey key = 0, next; key != G_MAXUINT64 && writer.written < bytes; key = next)
    {
      next = G_MAXUINT64;
      news_posting_buffer_empty (&postings);
      for (guint i = 0; i < n_inputs; i++)
        {
          if (heads[i] == key)
            {
              if (key != 0)
                news_posting_buffer_merge (&postings, readers[i].list,
                                           news_segment_reader_marks (&readers[i]));
              advance (&readers[i]);
              heads[i] = readers[i].finished ? G_MAXUINT64 : readers[i].key;
            }
          next = MIN (next, heads[i]);
        }
      news_segment_writer_add (&writer, key, news_posting_buffer_get (&postings));
    }
  news_segment_writer_finish (&writer);
  for (guint i = 0; i < n_inputs; i++)
    put_down (&readers[i]);
}

static gboolean
is_being_written (const GArray *segments, const NewsSegment *segment)
{
  for (guint i = 0; i < segments->len; i++)
    if (g_array_index (segments, NewsSegment, i).merging_into == segment->segment)
      return TRUE;
  return FALSE;
}

/* The inputs of the tier's merge under way, or else its oldest idle segments. */
static guint
choose_inputs (const GArray *segments, guint tier, gboolean under_way, const NewsSegment **inputs)
{
  guint count = 0;

  for (guint i = 0; i < segments->len && count < FAN_IN; i++)
    {
      const NewsSegment *segment = &g_array_index (segments, NewsSegment, i);

      if (tier_of (segment) == tier && (segment->merging_into != 0) == under_way
          && !segment->is_retired && !is_being_written (segments, segment))
        inputs[count++] = segment;
    }
  return count;
}

static void
start_merge (NewsStore *store, const NewsSegment **inputs, gint64 bytes)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();

  for (guint i = 0; i < FAN_IN; i++)
    roaring_bitmap_or_inplace (items, inputs[i]->items);

  NewsSegment output = news_segment_create (store, items);
  for (guint i = 0; i < FAN_IN; i++)
    news_db_run (store, "UPDATE index_segments SET merging_into = ?2 WHERE segment = ?1",
                 inputs[i]->segment, output.segment);
  move_lists (store, inputs, FAN_IN, &output, bytes);
}

/* Returns whether there was anything to do. */
static gboolean
merge_tier (NewsStore *store, const GArray *segments, guint tier, gint64 bytes)
{
  const NewsSegment *inputs[FAN_IN];
  guint n_inputs = choose_inputs (segments, tier, TRUE, inputs);

  for (guint i = 0; n_inputs > 0 && i < segments->len; i++)
    if (g_array_index (segments, NewsSegment, i).segment == inputs[0]->merging_into)
      {
        move_lists (store, inputs, n_inputs, &g_array_index (segments, NewsSegment, i), bytes);
        return TRUE;
      }
  if (choose_inputs (segments, tier, FALSE, inputs) < FAN_IN)
    return FALSE;
  start_merge (store, inputs, bytes);
  return TRUE;
}

void
news_segments_merge (NewsStore *store, gint64 bytes)
{
  g_autoptr (GArray) segments = NULL;

  for (guint tier = 0; tier < N_TIERS; tier++)
    {
      if (segments == NULL)
        segments = news_segments_load (store, NULL);
      if (merge_tier (store, segments, tier, MAX (PACE * bytes, MIN_STEP_BYTES)))
        g_clear_pointer (&segments, g_array_unref);
    }
}
