/* One key's postings, in the order of their items, as bytes.
 *
 *   list  := group… tail
 *   group := 0, span, bytes of marks, items, impacts             NEWS_GROUP_POSTINGS postings
 *   tail  := ((item - the item before) << NEWS_IMPACT_BITS | impact)…    fewer than that
 *
 * Numbers are varints. A group's span is its last item less that of the group before, so a reader
 * passes over it without decoding it. Its items are in Elias-Fano code, which for a quarter of all
 * items or more is a plain bitmap. The postings' marks (base/positions.h) lie elsewhere, in the
 * same order. */
#pragma once

#include "base/terms.h"
#include "base/varint.h"

/* item << NEWS_IMPACT_BITS | impact */
typedef guint32 NewsPosting;

#define NEWS_INDEX_MAX_ITEM (G_MAXUINT32 >> NEWS_IMPACT_BITS)
#define NEWS_GROUP_POSTINGS 128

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

/* A reader. The tail counts as a last group, and at first it has no group in hand. */
typedef struct
{
  NewsCursor rest;
  guint32 last; /* no item of the group in hand is higher */
  guint32 before;
  guint32 highest;     /* likewise, of the whole list */
  const guint8 *group; /* up to @rest */
  gboolean is_tail;

  /* Where marks lie among those of the list. */
  gsize marks_start;
  gsize marks_end;
  gsize marks_size;
} NewsList;

/* The list's items lie from @lowest, which it was written with, to @highest. */
static inline NewsList
news_list (const guint8 *bytes, gsize size, gsize marks_size, guint32 lowest, guint32 highest)
{
  return (NewsList){
    { bytes, bytes + size }, lowest - 1, .highest = highest, .marks_size = marks_size
  };
}

gboolean news_list_next (NewsList *list);

/* Moves on to the next group that reaches as far as @item. */
gboolean news_list_seek (NewsList *list, guint32 item);

/* Reads the group in hand, and gives the number of its postings. */
guint news_list_read (const NewsList *list, NewsPosting postings[NEWS_GROUP_POSTINGS]);

/* Returns: (nullable): the group in hand as bits for the items from `before` + 1 to `last`, if it
 * is written so. Eight more bytes can be read after them. */
const guint8 *news_list_bitmap (const NewsList *list);

/* The postings in the groups that are still to come. */
gsize news_list_count (NewsList list);

/* Postings in memory, ascending by item, and their marks. NEWS_MARKS_PADDING_BYTES can be read
 * after the last mark. */
typedef struct
{
  const NewsPosting *postings;
  gsize count;
  const guint8 *marks;
  gsize marks_size; /* 0 if the term has no positions */
} NewsPostings;

/* Appends the list of @postings, no two of which are for one item. */
void news_list_write (GString *string, NewsPostings postings, guint32 lowest);

/* Postings that are being put together. */
typedef struct
{
  NewsPosting *postings;
  gsize count;
  gsize room;
  GString *marks;
} NewsPostingBuffer;

NewsPostingBuffer news_posting_buffer (void);
void news_posting_buffer_clear (NewsPostingBuffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsPostingBuffer, news_posting_buffer_clear)

void news_posting_buffer_empty (NewsPostingBuffer *buffer);

/* They last until the buffer changes. */
NewsPostings news_posting_buffer_get (const NewsPostingBuffer *buffer);

/* Adds a whole @list, with its @marks unless that is NULL, and keeps the items in order. */
void news_posting_buffer_merge (NewsPostingBuffer *buffer, NewsList list, const guint8 *marks);

/* Appends the first @count of @postings, and takes them off those. @buffer may be NULL. */
void news_postings_move (NewsPostings *postings, gsize count, NewsPostingBuffer *buffer);

/* Gives @postings with those for one item made into one, which has the greatest impact and all
 * their marks. If that changes anything, they are in @spare. */
NewsPostings news_postings_unite (NewsPostings postings, NewsPostingBuffer *spare);
