#include "index/words/segment.h"

#include <xxhash.h>

/* Data and marks together fill two pages of the catalogue. */
#define BLOCK_BYTES 16270
#define SKIP_BYTES 512

/* A row with so many marks and no data fills one page. */
#define PIECE_BYTES 8128

#define MAX_NUMBER_BYTES 10
#define FEW_MARKS_BITS 3
#define MANY_MARKS ((1 << FEW_MARKS_BITS) - 1)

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
      NewsSet *own = roaring_bitmap_portable_deserialize_safe (bitmap, size);
      NewsSegment segment = { news_rows_number (rows, 0),
                              news_rows_number (rows, 1),
                              news_rows_number (rows, 2),
                              news_rows_number (rows, 3),
                              own != NULL ? roaring_bitmap_maximum (own) : 0,
                              own,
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
  NewsSegment segment = { .base = roaring_bitmap_minimum (items),
                          .highest = roaring_bitmap_maximum (items),
                          .items = items };

  roaring_bitmap_run_optimize (items);
  g_autofree char *bitmap = g_malloc (roaring_bitmap_portable_size_in_bytes (items));
  gsize size = roaring_bitmap_portable_serialize (items, bitmap);
  segment.segment =
      news_db_insert (store, "INSERT INTO index_segments (bytes, base, items) VALUES (0, ?1, ?2)",
                      segment.base, news_arg_blob (bitmap, size));
  return segment;
}

static gsize
count_pieces (gsize marks_size)
{
  return marks_size > BLOCK_BYTES ? (marks_size + PIECE_BYTES - 1) / PIECE_BYTES : 0;
}

/* Copies @size bytes of a row's marks, from @start. */
static gboolean
copy_marks (NewsStore *store, const NewsSegment *segment, gint64 row, gsize start, gsize size,
            guint8 *out)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT marks_checksum, marks FROM index_blocks WHERE block = ?1", row);
  gsize found = 0;
  gboolean exists = news_rows_next (rows);
  const char *marks = exists ? news_rows_blob (rows, 1, &found) : NULL;

  if (!exists || found < start + size
      || XXH3_64bits (marks, found) != (guint64) news_rows_number (rows, 0))
    {
      news_segment_report_damage (store, segment);
      return FALSE;
    }
  if (size > 0)
    memcpy (out, marks + start, size);
  return TRUE;
}

/* Fills @cache with at least the marks from @start to @end, which is above it. */
static gboolean
fill_cache (NewsStore *store, const NewsMarksPlace *place, gsize start, gsize end,
            NewsMarksCache *cache, gsize n_pieces)
{
  start = n_pieces > 0 ? start - start % PIECE_BYTES : 0;
  end = n_pieces > 0 ? MIN (end + PIECE_BYTES - 1 - (end - 1) % PIECE_BYTES, place->size)
                     : place->size;
  g_free (cache->bytes);
  *cache = (NewsMarksCache){ g_malloc (end - start + NEWS_MARKS_PADDING_BYTES) };
  memcpy (cache->bytes + end - start, NEWS_MARKS_PADDING, NEWS_MARKS_PADDING_BYTES);
  if (n_pieces == 0
      && !copy_marks (store, place->segment, place->block, place->start, end, cache->bytes))
    return FALSE;
  for (gsize at = start; n_pieces > 0 && at < end; at += PIECE_BYTES)
    if (!copy_marks (store, place->segment, place->block - n_pieces + at / PIECE_BYTES, 0,
                     MIN (PIECE_BYTES, end - at), cache->bytes + at - start))
      return FALSE;
  cache->start = start;
  cache->end = end;
  return TRUE;
}

const guint8 *
news_segment_load_marks (NewsStore *store, const NewsMarksPlace *place, const NewsList *list,
                         NewsMarksCache *cache)
{
  if ((list->marks_start < cache->start || list->marks_end > cache->end)
      && !fill_cache (store, place, list->marks_start, list->marks_end, cache,
                      count_pieces (place->size)))
    return NULL;
  return cache->bytes + list->marks_start - cache->start;
}

NewsSegmentReader
news_segment_reader (NewsStore *store, const NewsSegment *segment)
{
  return (NewsSegmentReader){ .store = store, .segment = segment };
}

void
news_segment_reader_clear (NewsSegmentReader *reader)
{
  g_clear_pointer (&reader->data, g_bytes_unref);
  g_clear_pointer (&reader->marks.bytes, g_free);
}

gboolean
news_segment_reader_load (NewsSegmentReader *reader, NewsListKey key)
{
  g_autoptr (NewsRows) rows =
      news_db_query (reader->store,
                     "SELECT block, last_key, checksum, data FROM index_blocks"
                     " WHERE segment = ?1 AND last_key >= ?2 ORDER BY last_key LIMIT 1",
                     reader->segment->segment, key);
  gsize size;

  if (!news_rows_next (rows))
    return FALSE;

  const char *data = news_rows_blob (rows, 3, &size);
  if (XXH3_64bits (data, size) != (guint64) news_rows_number (rows, 2))
    {
      news_segment_report_damage (reader->store, reader->segment);
      return FALSE;
    }
  news_segment_reader_clear (reader);
  reader->data = g_bytes_new (data, size);
  reader->block = news_rows_number (rows, 0);
  reader->last_key = news_rows_number (rows, 1);
  reader->rest = news_cursor (g_bytes_get_data (reader->data, NULL), size);
  reader->skips = news_cursor_run (&reader->rest);
  reader->key = reader->marks_start = reader->list.marks_size = 0;
  return TRUE;
}

/* Steps until it reaches @key or the block's last key. */
static inline gboolean
step_to (NewsSegmentReader *reader, NewsListKey key)
{
  NewsCursor rest = reader->rest;
  NewsListKey found = reader->key;
  gsize size, marks_start = reader->marks_start, marks_size = reader->list.marks_size;

  if (news_cursor_left (&rest) == 0)
    return FALSE;
  if (key > found + 1)
    {
      NewsCursor skips = reader->skips;
      NewsListKey skipped = 0;

      for (gsize data = 0, marks = 0;
           news_cursor_left (&skips) > 0 && (skipped += news_cursor_short_number (&skips)) < key;)
        {
          data += news_cursor_short_number (&skips);
          marks += news_cursor_short_number (&skips);
          if (skipped > found && data < (gsize) (rest.end - skips.end))
            {
              found = skipped;
              rest.next = skips.end + data;
              marks_start = marks;
              marks_size = 0;
            }
        }
    }
  do
    {
      found += news_cursor_short_number (&rest);
      gsize sizes = news_cursor_short_number (&rest);
      marks_start += marks_size;
      marks_size =
          (sizes & MANY_MARKS) < MANY_MARKS ? sizes & MANY_MARKS : news_cursor_short_number (&rest);
      size = MIN (sizes >> FEW_MARKS_BITS, news_cursor_left (&rest));
      rest.next += size;
    }
  while (found < key && news_cursor_left (&rest) > 0);
  reader->rest = rest;
  reader->key = found;
  reader->marks_start = marks_start;
  reader->list = news_list (rest.next - size, size, marks_size, reader->segment->base,
                            reader->segment->highest);
  return TRUE;
}

gboolean
news_segment_reader_step (NewsSegmentReader *reader)
{
  return step_to (reader, 0);
}

gboolean
news_segment_reader_seek (NewsSegmentReader *reader, NewsListKey key)
{
  if (!reader->finished && key > reader->last_key)
    reader->finished = !news_segment_reader_load (reader, key);
  while (!reader->finished && reader->key < key)
    if (!step_to (reader, key))
      {
        news_segment_report_damage (reader->store, reader->segment);
        reader->finished = TRUE;
      }
  return !reader->finished;
}

gboolean
news_segment_reader_load_marks (NewsSegmentReader *reader, gboolean is_taken)
{
  NewsSegmentReader end = *reader;

  step_to (&end, G_MAXUINT64);

  NewsMarksPlace all = { reader->segment, reader->block, 0, end.marks_start + end.list.marks_size };
  gsize n_pieces = count_pieces (end.list.marks_size);
  reader->finished |= !fill_cache (reader->store, &all, 0, all.size, &reader->marks, n_pieces);
  if (is_taken)
    news_db_run (reader->store, "DELETE FROM index_blocks WHERE block BETWEEN ?1 - ?2 AND ?1",
                 reader->block, n_pieces);
  return !reader->finished;
}

const guint8 *
news_segment_reader_marks (const NewsSegmentReader *reader)
{
  return reader->marks.bytes + reader->marks_start;
}

NewsSegmentWriter
news_segment_writer (NewsStore *store, const NewsSegment *segment)
{
  return (NewsSegmentWriter){ store,
                              segment,
                              g_string_new (NULL),
                              g_string_new (NULL),
                              g_string_new (NULL),
                              news_posting_buffer (),
                              .skips = g_string_new (NULL) };
}

void
news_segment_writer_clear (NewsSegmentWriter *writer)
{
  g_string_free (writer->data, TRUE);
  g_string_free (writer->marks, TRUE);
  g_string_free (writer->list, TRUE);
  g_string_free (writer->skips, TRUE);
  news_posting_buffer_clear (&writer->united);
}

/* A row with no @key is a piece of marks. */
static void
write_row (NewsSegmentWriter *writer, NewsListKey key, gsize data_size, const void *marks,
           gsize marks_size)
{
  news_db_run (writer->store,
               "INSERT INTO index_blocks (segment, last_key, checksum, marks_checksum, data, marks)"
               " VALUES (?1, nullif(?2, 0), ?3, ?4, ?5, ?6)",
               writer->segment->segment, key,
               key != 0 ? XXH3_64bits (writer->data->str, data_size) : 0,
               XXH3_64bits (marks, marks_size), news_arg_blob (writer->data->str, data_size),
               news_arg_blob (marks, marks_size));
  writer->written += data_size + marks_size;
}

void
news_segment_writer_end_block (NewsSegmentWriter *writer)
{
  guint8 size[MAX_NUMBER_BYTES];

  if (writer->data->len == 0)
    return;

  g_string_prepend_len (writer->skips, (char *) size,
                        news_write_number (size, writer->skips->len) - size);
  g_string_prepend_len (writer->data, writer->skips->str, writer->skips->len);
  write_row (writer, writer->key, writer->data->len, writer->marks->str, writer->marks->len);
  writer->key = writer->data->len = writer->marks->len = writer->skips->len = 0;
  memset (&writer->skipped, 0, sizeof writer->skipped);
}

/* Gives the place for @size more bytes. */
static inline guint8 *
make_room (GString *string, gsize size)
{
  gsize length = string->len;

  if (G_UNLIKELY (length + size >= string->allocated_len))
    g_string_truncate (g_string_set_size (string, length + size), length);
  return (guint8 *) string->str + length;
}

/* A long list gets a block of its own, so that its neighbours are read without it. */
static void
put_list (NewsSegmentWriter *writer, NewsListKey key, const void *list, gsize size,
          const guint8 *marks, gsize marks_size)
{
  if (writer->skips->len + writer->data->len + size + writer->marks->len + marks_size > BLOCK_BYTES)
    news_segment_writer_end_block (writer);
  if (writer->data->len >= writer->skipped.data + SKIP_BYTES)
    {
      news_put_number (writer->skips, writer->key - writer->skipped.key);
      news_put_number (writer->skips, writer->data->len - writer->skipped.data);
      news_put_number (writer->skips, writer->marks->len - writer->skipped.marks);
      writer->skipped =
          (typeof (writer->skipped)){ writer->key, writer->data->len, writer->marks->len };
    }

  guint8 *out = make_room (writer->data, 3 * MAX_NUMBER_BYTES + size);
  out = news_write_number (out, key - writer->key);
  out = news_write_number (out, size << FEW_MARKS_BITS | MIN (marks_size, MANY_MARKS));
  if (marks_size >= MANY_MARKS)
    out = news_write_number (out, marks_size);
  writer->data->len = (char *) mempcpy (out, list, size) - writer->data->str;
  writer->key = key;
  if (count_pieces (marks_size) == 0)
    {
      memcpy (make_room (writer->marks, marks_size), marks, marks_size);
      writer->marks->len += marks_size;
      return;
    }
  for (gsize at = 0; at < marks_size; at += PIECE_BYTES)
    write_row (writer, 0, 0, marks + at, MIN (PIECE_BYTES, marks_size - at));
  news_segment_writer_end_block (writer);
}

void
news_segment_writer_add (NewsSegmentWriter *writer, NewsListKey key, NewsPostings postings)
{
  if (postings.count == 0)
    return;

  postings = news_postings_unite (postings, &writer->united);
  writer->list->len = 0;
  news_list_write (writer->list, postings, writer->segment->base);
  put_list (writer, key, writer->list->str, writer->list->len, postings.marks, postings.marks_size);
}

void
news_segment_writer_copy (NewsSegmentWriter *writer, const NewsSegmentReader *reader)
{
  put_list (writer, reader->key, reader->list.rest.next, news_cursor_left (&reader->list.rest),
            news_segment_reader_marks (reader), reader->list.marks_size);
}

void
news_segment_writer_finish (NewsSegmentWriter *writer)
{
  news_segment_writer_end_block (writer);
  news_db_run (writer->store, "UPDATE index_segments SET bytes = bytes + ?2 WHERE segment = ?1",
               writer->segment->segment, writer->written);
}
