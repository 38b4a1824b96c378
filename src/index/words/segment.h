/* A segment of the word index: keys in ascending order, each with its list of postings, cut into
 * blocks of a few kilobytes. The index is the union of its segments.
 *
 *   data  := bytes of skips, skip…, (key - the key before, sizes, list)…          all varints
 *   skip  := how far the key, the data and the marks move on over the next few hundred bytes
 *   sizes := bytes in the list << 3 | bytes of marks; from 7 up, those follow as a number
 *
 * Lists are described in index/words/list.h. A block's marks lie apart from its data, in the order
 * of the postings. A list with more marks than fit a block is a block by itself, and its marks are
 * cut into pieces, in the rows before the block's. So a few items' marks are read without the rest.
 * Faults, a damaged block among them, stick to the store's handle. */
#pragma once

#include "db/db.h"
#include "db/set.h"
#include "index/words/list.h"

/* A term has two lists: of the texts that have it in the title, and of the rest. The first is short
 * and holds the best hits. */
typedef guint64 NewsListKey;

#define NEWS_LIST_KEY_BITS (NEWS_TERM_BITS + 1)

static inline NewsListKey
news_list_key (NewsTerm term, gboolean in_title)
{
  return term << 1 | in_title;
}

static inline NewsTerm
news_list_key_term (NewsListKey key)
{
  return key >> 1;
}

typedef struct
{
  gint64 segment;
  gint64 bytes;
  gint64 merging_into;
  guint32 base; /* its lowest item */
  guint32 highest;
  NewsSet *items;
  gboolean is_retired;
} NewsSegment;

/* Returns: (transfer full): the NewsSegments that may hold any of @items (NULL: all), oldest first.
 */
GArray *news_segments_load (NewsStore *store, const NewsSet *items);

/* Makes an empty segment for @items, which it borrows and which is not empty. */
NewsSegment news_segment_create (NewsStore *store, NewsSet *items);

void news_segment_report_damage (NewsStore *store, const NewsSegment *segment);

/* Where a list's marks are. */
typedef struct
{
  const NewsSegment *segment;
  gint64 block;
  gsize start; /* among those of the block */
  gsize size;
} NewsMarksPlace;

/* Some of one list's marks. Begin with zeros, and free `bytes`. */
typedef struct
{
  guint8 *bytes;
  gsize start; /* among those of the list */
  gsize end;
} NewsMarksCache;

/* Returns: (nullable): the marks of the group that @list has in hand, padded; NULL after a fault.
 * They lie in @cache, which is filled only if it lacks them. */
const guint8 *news_segment_load_marks (NewsStore *store, const NewsMarksPlace *place,
                                       const NewsList *list, NewsMarksCache *cache);

/* Walks a segment's keys. It holds one block, and no statement. */
typedef struct
{
  NewsStore *store;
  const NewsSegment *segment;
  GBytes *data;
  NewsMarksCache marks; /* of the whole block, if they were loaded */
  gint64 block;
  NewsListKey last_key; /* of the block */
  NewsCursor skips;
  NewsCursor rest;
  gboolean finished;
  NewsListKey key;
  NewsList list;
  gsize marks_start; /* of the list, in the block's marks */
} NewsSegmentReader;

NewsSegmentReader news_segment_reader (NewsStore *store, const NewsSegment *segment);
void news_segment_reader_clear (NewsSegmentReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsSegmentReader, news_segment_reader_clear)

/* Moves forward to the first key that is not below @key, which is above 0. */
gboolean news_segment_reader_seek (NewsSegmentReader *reader, NewsListKey key);

/* Takes in hand the block where @key would be, and stands before its first key. */
gboolean news_segment_reader_load (NewsSegmentReader *reader, NewsListKey key);

/* Moves to the next key of the block, if it has one. */
gboolean news_segment_reader_step (NewsSegmentReader *reader);

/* Loads all marks of the block in hand, and if @is_taken deletes its rows. */
gboolean news_segment_reader_load_marks (NewsSegmentReader *reader, gboolean is_taken);

/* After that: the marks of the list that it is at. */
const guint8 *news_segment_reader_marks (const NewsSegmentReader *reader);

/* Adds blocks to a segment. Keys come in ascending order and fall inside no block that it has. */
typedef struct
{
  NewsStore *store;
  const NewsSegment *segment;
  GString *data;
  GString *marks;
  GString *list;
  NewsPostingBuffer united;
  NewsListKey key;
  GString *skips;
  struct
  {
    NewsListKey key;
    gsize data;
    gsize marks;
  } skipped;      /* where the last skip ends */
  gint64 written; /* bytes */
} NewsSegmentWriter;

NewsSegmentWriter news_segment_writer (NewsStore *store, const NewsSegment *segment);
void news_segment_writer_clear (NewsSegmentWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsSegmentWriter, news_segment_writer_clear)

/* Several postings for one item become one. */
void news_segment_writer_add (NewsSegmentWriter *writer, NewsListKey key, NewsPostings postings);

/* Adds the list that a reader of a taken block of the same segment is at. */
void news_segment_writer_copy (NewsSegmentWriter *writer, const NewsSegmentReader *reader);

void news_segment_writer_end_block (NewsSegmentWriter *writer);

/* Ends the block, and counts what was written as the segment's growth. */
void news_segment_writer_finish (NewsSegmentWriter *writer);
