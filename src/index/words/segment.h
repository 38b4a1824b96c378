/* A segment of the word index: terms in ascending order, each with its list of postings, cut into
 * blocks of a few kilobytes. The index is the union of its segments.
 *
 *   block := (term - the term before, bytes in the list, list)…       all varints
 *   list  := ((item - the item before) << NEWS_IMPACT_BITS | impact)…  from the segment's base
 *
 * Faults, a damaged block among them, stick to the store's handle. */
#pragma once

#include "base/terms.h"
#include "base/tokens.h"
#include "base/varint.h"
#include "db/db.h"
#include "db/set.h"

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
  guint32 item; /* the last one read, at first the base */
} NewsList;

/* Reads up to @room postings and gives their number. A list has no more postings than bytes. */
gsize news_list_read (NewsList *list, NewsPosting *postings, gsize room);

/* Walks a segment's terms. It holds one block, and no statement. */
typedef struct
{
  NewsStore *store;
  const NewsSegment *segment;
  GString *data;
  gint64 block;
  NewsTerm last_term; /* of the block */
  NewsCursor rest;
  gboolean finished;
  NewsTerm term;
  NewsList list;
} NewsSegmentReader;

NewsSegmentReader news_segment_reader (NewsStore *store, const NewsSegment *segment);
void news_segment_reader_clear (NewsSegmentReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsSegmentReader, news_segment_reader_clear)

/* Moves forward to the first term that is not below @term, which is above 0. */
gboolean news_segment_reader_seek (NewsSegmentReader *reader, NewsTerm term);

/* Takes in hand the block where @term would be, and stands before its first term. */
gboolean news_segment_reader_load (NewsSegmentReader *reader, NewsTerm term);

/* Moves to the next term of the block, if it has one. */
gboolean news_segment_reader_step (NewsSegmentReader *reader);

/* Deletes the row of the block in hand; its terms can still be read. */
void news_segment_reader_take_block (NewsSegmentReader *reader);

/* Adds blocks to a segment. Terms come in ascending order and fall inside no block that it has. */
typedef struct
{
  NewsStore *store;
  const NewsSegment *segment;
  GString *data;
  GString *list;
  NewsTerm term;
  gint64 written; /* bytes */
} NewsSegmentWriter;

NewsSegmentWriter news_segment_writer (NewsStore *store, const NewsSegment *segment);
void news_segment_writer_clear (NewsSegmentWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsSegmentWriter, news_segment_writer_clear)

/* @postings ascend by item. Of several for one item the greatest impact is kept. */
void news_segment_writer_add (NewsSegmentWriter *writer, NewsTerm term, const NewsPosting *postings,
                              gsize count);

/* Adds the term that a reader of the same segment is at. */
void news_segment_writer_copy (NewsSegmentWriter *writer, const NewsSegmentReader *reader);

void news_segment_writer_end_block (NewsSegmentWriter *writer);

/* Ends the block, and counts what was written as the segment's growth. */
void news_segment_writer_finish (NewsSegmentWriter *writer);
