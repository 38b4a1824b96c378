#include "index/words/segment.h"

#include <xxhash.h>

#define BLOCK_BYTES 8000
#define MAX_POSTING_BYTES 5

void
news_segment_report_damage (NewsStore *store, const NewsSegment *segment)
{
  news_db_fault (store, g_error_new (NEWS_ERROR, NEWS_ERROR_STORAGE,
                                     "Segment %" G_GINT64_FORMAT " of the word index is damaged; "
                                     "`newsfs reindex` makes it again",
                                     segment->segment));
}

static void
clear_segment (gpointer segment)
{
  roaring_bitmap_free (((NewsSegment *) segment)->items);
}

GArray *
news_segments_load (NewsStore *store, const NewsSet *items)
{
  GArray *segments = g_array_new (FALSE, FALSE, sizeof (NewsSegment));
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT segment, bytes, merging_into, base, items, retired FROM index_segments ORDER BY 1");

  g_array_set_clear_func (segments, clear_segment);
  while (news_rows_next (rows))
    {
      gsize size;
      const char *bitmap = news_rows_blob (rows, 4, &size);
      NewsSegment segment = { news_rows_number (rows, 0),
                              news_rows_number (rows, 1),
                              news_rows_number (rows, 2),
                              news_rows_number (rows, 3),
                              roaring_bitmap_portable_deserialize_safe (bitmap, size),
                              news_rows_number (rows, 5) };

      if (segment.items == NULL)
        news_segment_report_damage (store, &segment);
      else if (items == NULL || roaring_bitmap_intersect (segment.items, items))
        g_array_append_val (segments, segment);
      else
        clear_segment (&segment);
    }
  return segments;
}

NewsSegment
news_segment_create (NewsStore *store, NewsSet *items)
{
  NewsSegment segment = { .base = roaring_bitmap_minimum (items), .items = items };

  roaring_bitmap_run_optimize (items);
  g_autofree char *bitmap = g_malloc (roaring_bitmap_portable_size_in_bytes (items));
  gsize size = roaring_bitmap_portable_serialize (items, bitmap);
  segment.segment =
      news_db_insert (store, "INSERT INTO index_segments (bytes, base, items) VALUES (0, ?1, ?2)",
                      segment.base, news_arg_blob (bitmap, size));
  return segment;
}

/* Most numbers in a block take one or two bytes. */
static inline guint64
read_number (NewsCursor *cursor)
{
  const guint8 *at = cursor->next;

  if (cursor->end - at < 2 || (at[0] & at[1] & 0x80))
    return news_cursor_number (cursor);
  if (at[0] < 0x80)
    return *cursor->next++;
  cursor->next += 2;
  return (at[0] & 0x7f) | at[1] << 7;
}

gsize
news_list_read (NewsList *list, NewsPosting *postings, gsize room)
{
  const guint8 *at = list->bytes.next;
  const guint8 *end = list->bytes.end;
  NewsPosting item = list->item << NEWS_IMPACT_BITS;
  gsize count = 0;

  while (at < end && count < room)
    {
      guint32 step = *at++;

      if (step >= 0x80)
        {
          step &= 0x7f;
          for (guint shift = 7; at < end && at[-1] >= 0x80 && shift < 32; shift += 7)
            step |= (guint32) (*at++ & 0x7f) << shift;
        }
      postings[count++] = item + step;
      item += step - news_posting_impact (step);
    }
  list->bytes.next = at;
  list->item = news_posting_item (item);
  return count;
}

NewsSegmentReader
news_segment_reader (NewsStore *store, const NewsSegment *segment)
{
  return (NewsSegmentReader){ .store = store, .segment = segment, .data = g_string_new (NULL) };
}

void
news_segment_reader_clear (NewsSegmentReader *reader)
{
  g_string_free (reader->data, TRUE);
}

gboolean
news_segment_reader_load (NewsSegmentReader *reader, NewsTerm term)
{
  g_autoptr (NewsRows) rows =
      news_db_query (reader->store,
                     "SELECT block, last_term, checksum, data FROM index_blocks"
                     " WHERE segment = ?1 AND last_term >= ?2 ORDER BY last_term LIMIT 1",
                     reader->segment->segment, term);
  gsize size;

  if (!news_rows_next (rows))
    return FALSE;

  const char *data = news_rows_blob (rows, 3, &size);
  if (XXH3_64bits (data, size) != (guint64) news_rows_number (rows, 2))
    {
      news_segment_report_damage (reader->store, reader->segment);
      return FALSE;
    }
  g_string_append_len (g_string_truncate (reader->data, 0), data, size);
  reader->block = news_rows_number (rows, 0);
  reader->last_term = news_rows_number (rows, 1);
  reader->rest = news_cursor (reader->data->str, size);
  reader->term = 0;
  return TRUE;
}

gboolean
news_segment_reader_step (NewsSegmentReader *reader)
{
  NewsCursor *rest = &reader->rest;

  if (news_cursor_left (rest) == 0)
    return FALSE;

  reader->term += read_number (rest);
  gsize size = read_number (rest);
  size = MIN (size, news_cursor_left (rest));
  reader->list = (NewsList){ { rest->next, rest->next + size }, reader->segment->base };
  rest->next += size;
  return TRUE;
}

gboolean
news_segment_reader_seek (NewsSegmentReader *reader, NewsTerm term)
{
  if (!reader->finished && term > reader->last_term)
    reader->finished = !news_segment_reader_load (reader, term);
  while (!reader->finished && reader->term < term)
    if (!news_segment_reader_step (reader))
      {
        news_segment_report_damage (reader->store, reader->segment);
        reader->finished = TRUE;
      }
  return !reader->finished;
}

void
news_segment_reader_take_block (NewsSegmentReader *reader)
{
  news_db_run (reader->store, "DELETE FROM index_blocks WHERE block = ?1", reader->block);
}

NewsSegmentWriter
news_segment_writer (NewsStore *store, const NewsSegment *segment)
{
  return (NewsSegmentWriter){ store, segment, g_string_new (NULL), g_string_new (NULL) };
}

void
news_segment_writer_clear (NewsSegmentWriter *writer)
{
  g_string_free (writer->data, TRUE);
  g_string_free (writer->list, TRUE);
}

void
news_segment_writer_end_block (NewsSegmentWriter *writer)
{
  GString *data = writer->data;

  if (data->len == 0)
    return;

  news_db_run (
      writer->store,
      "INSERT INTO index_blocks (segment, last_term, checksum, data) VALUES (?1, ?2, ?3, ?4)",
      writer->segment->segment, writer->term, XXH3_64bits (data->str, data->len),
      news_arg_blob (data->str, data->len));
  writer->written += data->len;
  writer->term = 0;
  g_string_truncate (data, 0);
}

/* A long list gets a block of its own, so that its neighbours are read without it. */
static void
put_list (NewsSegmentWriter *writer, NewsTerm term, const void *list, gsize size)
{
  if (writer->data->len + size > BLOCK_BYTES)
    news_segment_writer_end_block (writer);
  news_put_number (writer->data, term - writer->term);
  news_put_run (writer->data, list, size);
  writer->term = term;
}

void
news_segment_writer_add (NewsSegmentWriter *writer, NewsTerm term, const NewsPosting *postings,
                         gsize count)
{
  if (writer->list->len < count * MAX_POSTING_BYTES)
    g_string_set_size (writer->list, count * MAX_POSTING_BYTES);

  guint8 *out = (guint8 *) writer->list->str;
  guint32 item = writer->segment->base;
  for (gsize i = 0; i < count; i++)
    {
      NewsPosting best = postings[i];

      for (; i + 1 < count && news_posting_item (postings[i + 1]) == news_posting_item (best); i++)
        best = MAX (best, postings[i + 1]);

      guint32 step = best - (item << NEWS_IMPACT_BITS);
      for (; step >= 0x80; step >>= 7)
        *out++ = step | 0x80;
      *out++ = step;
      item = news_posting_item (best);
    }
  if (count > 0)
    put_list (writer, term, writer->list->str, (char *) out - writer->list->str);
}

void
news_segment_writer_copy (NewsSegmentWriter *writer, const NewsSegmentReader *reader)
{
  put_list (writer, reader->term, reader->list.bytes.next, news_cursor_left (&reader->list.bytes));
}

void
news_segment_writer_finish (NewsSegmentWriter *writer)
{
  news_segment_writer_end_block (writer);
  news_db_run (writer->store, "UPDATE index_segments SET bytes = bytes + ?2 WHERE segment = ?1",
               writer->segment->segment, writer->written);
}
