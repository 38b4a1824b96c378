#include "index/words/segment.h"

#include <xxhash.h>

/* Data and marks together fill two pages of the catalogue. */
#define BLOCK_BYTES 16270
#define MAX_POSTING_BYTES 5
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
  NewsList own = *list; /* in registers */
  gsize count = 0;

  while (count < room && news_list_next (&own))
    postings[count++] = own.posting;
  *list = own;
  return count;
}

GBytes *
news_segment_load_marks (NewsStore *store, const NewsSegment *segment, gint64 block)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT marks_checksum, marks FROM index_blocks WHERE block = ?1", block);
  gsize size;

  if (!news_rows_next (rows))
    return NULL;

  const char *marks = news_rows_blob (rows, 1, &size);
  if (XXH3_64bits (marks, size) != (guint64) news_rows_number (rows, 0))
    {
      news_segment_report_damage (store, segment);
      return NULL;
    }

  GString *padded = g_string_sized_new (size + NEWS_MARKS_PADDING_BYTES);
  g_string_append_len (padded, marks, size);
  return g_string_free_to_bytes (g_string_append (padded, NEWS_MARKS_PADDING));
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
  g_clear_pointer (&reader->marks, g_bytes_unref);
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
  g_string_append_len (g_string_truncate (reader->data, 0), data, size);
  g_clear_pointer (&reader->marks, g_bytes_unref);
  reader->block = news_rows_number (rows, 0);
  reader->last_key = news_rows_number (rows, 1);
  reader->rest = news_cursor (reader->data->str, size);
  reader->key = reader->marks_start = reader->marks_size = 0;
  return TRUE;
}

gboolean
news_segment_reader_step (NewsSegmentReader *reader)
{
  NewsCursor *rest = &reader->rest;

  if (news_cursor_left (rest) == 0)
    return FALSE;

  reader->key += read_number (rest);
  gsize sizes = read_number (rest);
  reader->marks_start += reader->marks_size;
  reader->marks_size = (sizes & MANY_MARKS) < MANY_MARKS ? sizes & MANY_MARKS : read_number (rest);

  gsize size = MIN (sizes >> FEW_MARKS_BITS, news_cursor_left (rest));
  reader->list =
      (NewsList){ { rest->next, rest->next + size }, reader->segment->base << NEWS_IMPACT_BITS };
  rest->next += size;
  return TRUE;
}

gboolean
news_segment_reader_seek (NewsSegmentReader *reader, NewsListKey key)
{
  if (!reader->finished && key > reader->last_key)
    reader->finished = !news_segment_reader_load (reader, key);
  while (!reader->finished && reader->key < key)
    if (!news_segment_reader_step (reader))
      {
        news_segment_report_damage (reader->store, reader->segment);
        reader->finished = TRUE;
      }
  return !reader->finished;
}

gboolean
news_segment_reader_take_block (NewsSegmentReader *reader)
{
  reader->marks = news_segment_load_marks (reader->store, reader->segment, reader->block);
  reader->finished |= reader->marks == NULL;
  news_db_run (reader->store, "DELETE FROM index_blocks WHERE block = ?1", reader->block);
  return reader->marks != NULL;
}

const guint8 *
news_segment_reader_marks (const NewsSegmentReader *reader)
{
  return (const guint8 *) g_bytes_get_data (reader->marks, NULL) + reader->marks_start;
}

gsize
news_segment_reader_postings (const NewsSegmentReader *reader, NewsMarkedPosting *postings,
                              guint32 first_mark)
{
  const guint8 *start = news_segment_reader_marks (reader), *marks = start;
  NewsList list = reader->list;
  gsize count = 0;

  for (; news_list_next (&list); marks = news_marks_skip (marks, reader->marks_size > 0))
    postings[count++] = (NewsMarkedPosting){ list.posting, first_mark + (marks - start) };
  return count;
}

NewsSegmentWriter
news_segment_writer (NewsStore *store, const NewsSegment *segment)
{
  return (NewsSegmentWriter){ store, segment, g_string_new (NULL), g_string_new (NULL),
                              g_string_new (NULL) };
}

void
news_segment_writer_clear (NewsSegmentWriter *writer)
{
  g_string_free (writer->data, TRUE);
  g_string_free (writer->marks, TRUE);
  g_string_free (writer->list, TRUE);
}

/* Marks after the first @marks_size bytes are left for the next block. */
static void
write_block (NewsSegmentWriter *writer, gsize marks_size)
{
  GString *data = writer->data;

  if (data->len == 0)
    return;

  news_db_run (writer->store,
               "INSERT INTO index_blocks (segment, last_key, checksum, marks_checksum, data, marks)"
               " VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
               writer->segment->segment, writer->key, XXH3_64bits (data->str, data->len),
               XXH3_64bits (writer->marks->str, marks_size), news_arg_blob (data->str, data->len),
               news_arg_blob (writer->marks->str, marks_size));
  writer->written += data->len + marks_size;
  writer->key = 0;
  g_string_truncate (data, 0);
  g_string_erase (writer->marks, 0, marks_size);
}

void
news_segment_writer_end_block (NewsSegmentWriter *writer)
{
  write_block (writer, writer->marks->len);
}

/* Makes sure of @size bytes after @out, which points into @string and may move with it. */
static inline guint8 *
make_room (GString *string, guint8 *out, gsize size)
{
  gsize used = out - (guint8 *) string->str;

  if (G_UNLIKELY (used + size >= string->allocated_len))
    g_string_set_size (string, used + size);
  return (guint8 *) string->str + used;
}

static inline guint8 *
end_of (GString *string)
{
  return (guint8 *) string->str + string->len;
}

static inline guint8 *
write_number (guint8 *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    *out++ = number | 0x80;
  *out++ = number;
  return out;
}

/* Its marks are the last @marks_size bytes of the writer's. A long list gets a block of its own, so
 * that its neighbours are read without it. */
static void
put_list (NewsSegmentWriter *writer, NewsListKey key, const void *list, gsize size,
          gsize marks_size)
{
  GString *data = writer->data;

  if (data->len + size + writer->marks->len > BLOCK_BYTES)
    write_block (writer, writer->marks->len - marks_size);

  guint8 *out = make_room (data, end_of (data), 3 * MAX_NUMBER_BYTES + size);
  out = write_number (out, key - writer->key);
  out = write_number (out, size << FEW_MARKS_BITS | MIN (marks_size, MANY_MARKS));
  if (marks_size >= MANY_MARKS)
    out = write_number (out, marks_size);
  data->len = (char *) mempcpy (out, list, size) - data->str;
  writer->key = key;
}

static inline guint8 *
copy_marks (GString *string, guint8 *out, const guint8 *marks)
{
  gsize size = news_marks_skip (marks, 1) - marks;

  return news_marks_copy (make_room (string, out, size + NEWS_MARKS_PADDING_BYTES), marks, size);
}

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b)
         - (*(const guint64 *) a < *(const guint64 *) b);
}

static guint8 *
unite_marks (GString *string, guint8 *out, const NewsMarkedPosting *postings, gsize count,
             const guint8 *marks)
{
  g_autoptr (GArray) all = g_array_sized_new (FALSE, FALSE, sizeof (guint64), 16);

  for (gsize i = 0; i < count; i++)
    for (NewsMarks own = { marks + postings[i].marks }; news_marks_next (&own);)
      g_array_append_val (all, own.mark);
  g_array_sort (all, compare_marks);

  guint64 *sorted = &g_array_index (all, guint64, 0);
  gsize kept = 1;
  for (guint i = 1; i < all->len; i++)
    if (sorted[i] != sorted[kept - 1])
      sorted[kept++] = sorted[i];
  return news_marks_write (make_room (string, out, kept * NEWS_MAX_MARK_BYTES), sorted, kept);
}

void
news_segment_writer_add (NewsSegmentWriter *writer, NewsListKey key,
                         const NewsMarkedPosting *postings, gsize count, const guint8 *marks)
{
  gboolean has_marks = news_term_has_positions (news_list_key_term (key));
  gsize marks_before = writer->marks->len;
  guint8 *marks_out = end_of (writer->marks);
  guint8 *list = make_room (writer->list, (guint8 *) writer->list->str, count * MAX_POSTING_BYTES);
  guint8 *out = list;
  guint32 before = writer->segment->base;

  for (gsize i = 0, end; i < count; i = end)
    {
      NewsPosting best = postings[i].posting;
      guint32 item = news_posting_item (best);

      for (end = i + 1; end < count && news_posting_item (postings[end].posting) == item; end++)
        best = MAX (best, postings[end].posting);
      out = write_number (out, best - (before << NEWS_IMPACT_BITS));
      before = item;
      if (has_marks)
        marks_out = end == i + 1
                        ? copy_marks (writer->marks, marks_out, marks + postings[i].marks)
                        : unite_marks (writer->marks, marks_out, postings + i, end - i, marks);
    }
  writer->marks->len = (char *) marks_out - writer->marks->str;
  if (count > 0)
    put_list (writer, key, list, out - list, writer->marks->len - marks_before);
}

void
news_segment_writer_copy (NewsSegmentWriter *writer, const NewsSegmentReader *reader)
{
  g_string_append_len (writer->marks, (const char *) news_segment_reader_marks (reader),
                       reader->marks_size);
  put_list (writer, reader->key, reader->list.bytes.next, news_cursor_left (&reader->list.bytes),
            reader->marks_size);
}

void
news_segment_writer_finish (NewsSegmentWriter *writer)
{
  news_segment_writer_end_block (writer);
  news_db_run (writer->store, "UPDATE index_segments SET bytes = bytes + ?2 WHERE segment = ?1",
               writer->segment->segment, writer->written);
}
