/* A segment of the word index: keys in ascending order, each with its list of postings, cut into
 * blocks of a few kilobytes. The index is the union of its segments.
 *
 *   data  := (key - the key before, sizes, list)…                      all varints
 *   sizes := bytes in the list << 3 | bytes of marks; from 7 up, those follow as a number
 *   list  := ((item - the item before) << NEWS_IMPACT_BITS | impact)…  from the segment's base
 *
 * A block's marks (base/positions.h) lie apart from its data, in the order of the postings.
 * Faults, a damaged block among them, stick to the store's handle. */
#pragma once

#include "base/terms.h"
#include "base/varint.h"
#include "db/db.h"
#include "db/set.h"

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

/* item << NEWS_IMPACT_BITS | impact */
typedef guint32 NewsPosting;

#define NEWS_INDEX_MAX_ITEM (G_MAXUINT32 >> NEWS_IMPACT_BITS)

static inline guint32
news_posting_item (NewsPosting posting)
{
  return posting >> NEWS_IMPACT_BITS;
}

static inline guint
news_posting_impact (NewsPosting posting)
{
  return posting % NEWS_N_IMPACTS;
}

typedef struct
{
  NewsPosting posting;
  guint32 marks; /* where they begin, in a buffer that goes with it */
} NewsMarkedPosting;

typedef struct
{
  gint64 segment;
  gint64 bytes;
  gint64 merging_into;
  guint32 base;
  NewsSet *items;
  gboolean is_retired;
} NewsSegment;

/* Returns: (transfer full): the NewsSegments that may hold any of @items (NULL: all), oldest first.
 */
GArray *news_segments_load (NewsStore *store, const NewsSet *items);

/* Makes an empty segment for @items, which it borrows and which is not empty. */
NewsSegment news_segment_create (NewsStore *store, NewsSet *items);

void news_segment_report_damage (NewsStore *store, const NewsSegment *segment);

typedef struct
{
  NewsCursor bytes;
  NewsPosting posting; /* the last one read; at first it holds the base */
} NewsList;

static inline gboolean
news_list_next (NewsList *list)
{
  const guint8 *at = list->bytes.next;

  if (at == list->bytes.end)
    return FALSE;

  guint32 step = *at++;
  if (step >= 0x80)
    {
      step &= 0x7f;
      for (guint shift = 7; at < list->bytes.end && at[-1] >= 0x80 && shift < 32; shift += 7)
        step |= (guint32) (*at++ & 0x7f) << shift;
    }
  list->bytes.next = at;
  list->posting += step - news_posting_impact (list->posting);
  return TRUE;
}

/* Reads up to @room postings and gives their number. A list has no more postings than bytes. */
gsize news_list_read (NewsList *list, NewsPosting *postings, gsize room);

/* Returns: (transfer full): a block's marks, padded; NULL after a fault. */
GBytes *news_segment_load_marks (NewsStore *store, const NewsSegment *segment, gint64 block);

/* Walks a segment's keys. It holds one block, and no statement. */
typedef struct
{
  NewsStore *store;
  const NewsSegment *segment;
  GString *data;
  GBytes *marks; /* only of a block that was taken */
  gint64 block;
  NewsListKey last_key; /* of the block */
  NewsCursor rest;
  gboolean finished;
  NewsListKey key;
  NewsList list;
  gsize marks_start; /* of the list, in the block's marks */
  gsize marks_size;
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

/* Deletes the row of the block in hand. Its lists can still be read, and now their marks too. */
gboolean news_segment_reader_take_block (NewsSegmentReader *reader);

/* Of a taken block: the marks of the list that it is at. */
const guint8 *news_segment_reader_marks (const NewsSegmentReader *reader);

/* Of a taken block: reads that list into @postings, which has room for one for each of its bytes,
 * and counts them. Their marks are numbered from @first_mark. */
gsize news_segment_reader_postings (const NewsSegmentReader *reader, NewsMarkedPosting *postings,
                                    guint32 first_mark);

/* Adds blocks to a segment. Keys come in ascending order and fall inside no block that it has. */
typedef struct
{
  NewsStore *store;
  const NewsSegment *segment;
  GString *data;
  GString *marks;
  GString *list;
  NewsListKey key;
  gint64 written; /* bytes */
} NewsSegmentWriter;

NewsSegmentWriter news_segment_writer (NewsStore *store, const NewsSegment *segment);
void news_segment_writer_clear (NewsSegmentWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsSegmentWriter, news_segment_writer_clear)

/* @postings ascend by item, and point into @marks, which is padded. Several for one item become
 * one, with the greatest impact and all their marks. */
void news_segment_writer_add (NewsSegmentWriter *writer, NewsListKey key,
                              const NewsMarkedPosting *postings, gsize count, const guint8 *marks);

/* Adds the list that a reader of a taken block of the same segment is at. */
void news_segment_writer_copy (NewsSegmentWriter *writer, const NewsSegmentReader *reader);

void news_segment_writer_end_block (NewsSegmentWriter *writer);

/* Ends the block, and counts what was written as the segment's growth. */
void news_segment_writer_finish (NewsSegmentWriter *writer);
