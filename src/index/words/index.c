/* Each commit takes the gathered removals out of the blocks that hold them, writes the gathered
 * additions as one new segment, and does a share of merging. */
#include "index/words/index.h"

#include "index/words/batch.h"
#include "index/words/merge.h"

#include <xxhash.h>

/* About a million postings. Sorting them takes twice as much again. */
#define MAX_GATHERED_BYTES (10 << 20)

#define N_TEXT_NUMBERS (1 << 16)

typedef struct
{
  NewsBatch *added;
  NewsBatch *removed;
  NewsSet *known; /* the items that have had a text; NULL until it is needed */
} Changes;

static void
write_segment (NewsStore *store, NewsBatch *batch)
{
  NewsSegment segment = news_segment_create (store, batch->items);
  g_auto (NewsSegmentWriter) writer = news_segment_writer (store, &segment);

  news_batch_sort (batch);
  for (gsize at = 0; at < batch->n_lists; at++)
    news_segment_writer_add (&writer, batch->lists[at].key, news_batch_postings (batch, at));
  news_segment_writer_finish (&writer);
  news_segments_merge (store, writer.written);
}

static void
copy_without (NewsSegmentWriter *writer, const NewsSegmentReader *reader, NewsPostings unwanted)
{
  g_auto (NewsPostingBuffer) all = news_posting_buffer ();
  g_auto (NewsPostingBuffer) kept = news_posting_buffer ();

  news_posting_buffer_merge (&all, reader->list, news_segment_reader_marks (reader));

  NewsPostings rest = news_posting_buffer_get (&all);
  for (gsize i = 0; i < unwanted.count; i++)
    {
      guint32 item = news_posting_item (unwanted.postings[i]);
      gsize lower = 0;

      while (lower < rest.count && news_posting_item (rest.postings[lower]) < item)
        lower++;
      news_postings_move (&rest, lower, &kept);
      if (rest.count > 0 && news_posting_item (*rest.postings) == item)
        news_postings_move (&rest, 1, NULL);
    }
  news_postings_move (&rest, rest.count, &kept);
  news_segment_writer_add (writer, reader->key, news_posting_buffer_get (&kept));
}

/* Rewrites the block that @reader has just taken. Gives the first list of @batch beyond it. */
static gsize
remove_from_block (NewsSegmentReader *reader, const NewsBatch *batch, gsize at)
{
  g_auto (NewsSegmentWriter) writer = news_segment_writer (reader->store, reader->segment);

  while (news_segment_reader_step (reader))
    {
      while (at < batch->n_lists && batch->lists[at].key < reader->key)
        at++;
      if (at < batch->n_lists && batch->lists[at].key == reader->key)
        copy_without (&writer, reader, news_batch_postings (batch, at++));
      else
        news_segment_writer_copy (&writer, reader);
    }
  news_segment_writer_end_block (&writer);
  return at;
}

static gboolean
has_any (const NewsSet *items, NewsPostings postings)
{
  for (gsize i = 0; i < postings.count; i++)
    if (roaring_bitmap_contains (items, news_posting_item (postings.postings[i])))
      return TRUE;
  return FALSE;
}

static void
remove_postings (NewsStore *store, NewsBatch *batch)
{
  g_autoptr (GArray) segments = news_segments_load (store, batch->items);

  news_batch_sort (batch);
  for (guint i = 0; i < segments->len; i++)
    {
      const NewsSegment *segment = &g_array_index (segments, NewsSegment, i);
      g_auto (NewsSegmentReader) reader = news_segment_reader (store, segment);

      for (gsize at = 0; at < batch->n_lists;)
        if (!has_any (segment->items, news_batch_postings (batch, at)))
          at++;
        else if (news_segment_reader_load (&reader, batch->lists[at].key)
                 && news_segment_reader_load_marks (&reader, TRUE))
          at = remove_from_block (&reader, batch, at);
        else
          break;
    }
}

static void
forget_changes (gpointer state)
{
  Changes *changes = state;

  g_clear_pointer (&changes->added, news_batch_free);
  g_clear_pointer (&changes->removed, news_batch_free);
  g_clear_pointer (&changes->known, roaring_bitmap_free);
}

static void
flush_changes (NewsStore *store, gpointer state)
{
  Changes *changes = state;

  if (changes->removed != NULL)
    remove_postings (store, changes->removed);
  if (changes->added != NULL)
    write_segment (store, changes->added);
  forget_changes (changes);
}

static void
free_changes (gpointer state)
{
  forget_changes (state);
  g_free (state);
}

static const NewsModule module = {
  .size = sizeof (Changes),
  .flush = flush_changes,
  .outdate = forget_changes,
  .free = free_changes,
};

/* An item's texts lie in different sections, so that no phrase is put together from two of them.
 * The first is number 0, which costs no bytes. Later ones are numbered by their hash, so that equal
 * copies add nothing. */
static guint32
number_text (NewsStore *store, Changes *changes, guint32 item, GBytes *terms)
{
  if (changes->known == NULL)
    {
      g_autoptr (GArray) segments = news_segments_load (store, NULL);

      changes->known = roaring_bitmap_create ();
      for (guint i = 0; i < segments->len; i++)
        if (!g_array_index (segments, NewsSegment, i).is_retired)
          roaring_bitmap_or_inplace (changes->known,
                                     g_array_index (segments, NewsSegment, i).items);
    }
  if (roaring_bitmap_add_checked (changes->known, item))
    return 0;
  return 1
         + XXH3_64bits (g_bytes_get_data (terms, NULL), g_bytes_get_size (terms))
               % (N_TEXT_NUMBERS - 1);
}

static gboolean
gather (NewsStore *store, Changes *changes, NewsBatch **batch, gint64 item, GBytes *terms,
        GError **error)
{
  if (item > NEWS_INDEX_MAX_ITEM)
    return news_fail (error, NEWS_ERROR_LIMIT, "A store holds at most %u items",
                      NEWS_INDEX_MAX_ITEM);
  if (terms == NULL || g_bytes_get_size (terms) == 0)
    return TRUE;

  if (*batch == NULL)
    *batch = news_batch_new ();
  news_batch_add (*batch, item, terms,
                  batch == &changes->added ? number_text (store, changes, item, terms) : 0);
  if ((*batch)->size >= MAX_GATHERED_BYTES)
    flush_changes (store, changes);
  return news_db_ok (store, error);
}

gboolean
news_index_add (NewsStore *store, gint64 item, GBytes *terms, GError **error)
{
  Changes *changes = news_db_module (store, &module);

  return gather (store, changes, &changes->added, item, terms, error);
}

gboolean
news_index_remove (NewsStore *store, gint64 item, GBytes *terms, GError **error)
{
  Changes *changes = news_db_module (store, &module);

  /* Removals are written first, so this one would miss an addition that is still waiting. */
  if (changes->added != NULL && roaring_bitmap_contains (changes->added->items, item))
    flush_changes (store, changes);
  return gather (store, changes, &changes->removed, item, terms, error);
}

gboolean
news_index_clear (NewsStore *store, GError **error)
{
  forget_changes (news_db_module (store, &module));
  news_db_script (store, "DELETE FROM index_blocks; DELETE FROM index_segments");
  return news_db_ok (store, error);
}

/* A damaged index answers with errors, and fails every change to an item that is in it. */
gboolean
news_index_retire (NewsStore *store, GError **error)
{
  g_autoptr (NewsSet) indexed = news_index_verify (store, NULL);

  if (indexed != NULL)
    return news_db_commit (store, error, "UPDATE index_segments SET retired = 1");
  return news_store_begin (store, error)
         && news_store_finish (store, news_index_clear (store, error), error);
}

gboolean
news_index_drop_retired (NewsStore *store, GError **error)
{
  for (gint64 segment = -1; segment != 0;)
    {
      if (!news_store_begin (store, error))
        return FALSE;
      segment = news_db_number (store, "SELECT segment FROM index_segments WHERE retired");
      news_db_run (store, "DELETE FROM index_blocks WHERE segment = ?1", segment);
      news_db_run (store, "DELETE FROM index_segments WHERE segment = ?1", segment);
      if (!news_store_commit (store, error))
        return FALSE;
    }
  return TRUE;
}

/* Adds the items of the block in hand to @found. */
static gboolean
verify_block (NewsSegmentReader *reader, NewsSet *found)
{
  gboolean has_marks = news_segment_reader_load_marks (reader, FALSE);
  NewsPosting postings[NEWS_GROUP_POSTINGS];

  while (news_segment_reader_step (reader))
    for (NewsList list = reader->list; news_list_next (&list);)
      for (guint count = news_list_read (&list, postings), i = 0; i < count; i++)
        roaring_bitmap_add (found, news_posting_item (postings[i]));
  if (reader->key != reader->last_key)
    news_segment_report_damage (reader->store, reader->segment);
  return has_marks && reader->key == reader->last_key;
}

NewsSet *
news_index_verify (NewsStore *store, GError **error)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();

  news_store_begin_reading (store);
  g_autoptr (GArray) segments = news_segments_load (store, NULL);
  for (guint i = 0; i < segments->len; i++)
    {
      const NewsSegment *segment = &g_array_index (segments, NewsSegment, i);
      g_auto (NewsSegmentReader) reader = news_segment_reader (store, segment);
      g_autoptr (NewsSet) found = roaring_bitmap_create ();

      while (news_segment_reader_load (&reader, reader.key + 1) && verify_block (&reader, found))
        ;
      if (!roaring_bitmap_is_subset (found, segment->items))
        news_segment_report_damage (store, segment);
      roaring_bitmap_or_inplace (items, found);
    }
  news_store_end_reading (store);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

static gboolean
has_posting (NewsSegmentReader *reader, NewsListKey key, guint32 item)
{
  if (!news_segment_reader_seek (reader, key) || reader->key != key)
    return FALSE;

  NewsList list = reader->list;
  NewsPosting postings[NEWS_GROUP_POSTINGS];
  for (guint left = news_list_seek (&list, item) ? news_list_read (&list, postings) : 0; left > 0;
       left--)
    if (news_posting_item (postings[left - 1]) == item)
      return TRUE;
  return FALSE;
}

gboolean
news_index_verify_item (NewsStore *store, gint64 item, GBytes *terms, GError **error)
{
  g_autoptr (NewsBatch) batch = news_batch_new ();
  g_autoptr (NewsSet) found = roaring_bitmap_create ();

  news_batch_add (batch, item, terms, 0);
  news_batch_sort (batch);
  news_store_begin_reading (store);
  g_autoptr (GArray) segments = news_segments_load (store, batch->items);
  for (guint i = 0; i < segments->len; i++)
    {
      g_auto (NewsSegmentReader) reader =
          news_segment_reader (store, &g_array_index (segments, NewsSegment, i));

      for (gsize at = 0; at < batch->n_lists; at++)
        if (has_posting (&reader, batch->lists[at].key, item))
          roaring_bitmap_add (found, at);
    }
  news_store_end_reading (store);

  if (!news_db_ok (store, error))
    return FALSE;
  return roaring_bitmap_get_cardinality (found) == batch->n_lists
         || news_fail (error, NEWS_ERROR_NOT_FOUND, "The word index lacks some of an item's words");
}
