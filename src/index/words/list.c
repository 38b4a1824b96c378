/* Elias-Fano code splits each number. The low bits of all are packed side by side, and the rest of
 * the nth is told by the place of the nth 1 in a row of bits. The numbers here are the items'
 * offsets in the group, less n; so with no low bits, that row is the items' bitmap.
 *
 * The impacts come last, the first half of them in the bytes' low bits. */
#include "index/words/list.h"

#define GROUP_MARKER 0
#define HALF (NEWS_GROUP_POSTINGS / 2)
#define MAX_BITMAP_SPAN (4 * NEWS_GROUP_POSTINGS)
#define MAX_POSTING_BYTES 5

typedef struct
{
  guint low_bits;
  guint high_bytes;
  guint impacts; /* where they begin */
} Layout;

static inline Layout
layout_of (guint32 span)
{
  guint32 largest = span - NEWS_GROUP_POSTINGS;
  guint low_bits = span <= MAX_BITMAP_SPAN ? 0 : g_bit_storage (largest / NEWS_GROUP_POSTINGS) - 1;
  guint high_bytes = ((largest >> low_bits) + NEWS_GROUP_POSTINGS + 7) / 8;

  return (Layout){ low_bits, high_bytes, high_bytes + low_bits * NEWS_GROUP_POSTINGS / 8 };
}

static inline guint64
load (const guint8 *at)
{
  guint64 word;

  memcpy (&word, at, sizeof word);
  return GUINT64_FROM_LE (word);
}

gboolean
news_list_next (NewsList *list)
{
  NewsCursor *rest = &list->rest;

  if (news_cursor_left (rest) == 0)
    return FALSE;

  gsize size = news_cursor_left (rest);
  list->before = list->last;
  list->marks_start = list->marks_end;
  list->is_tail = *rest->next != GROUP_MARKER;
  if (list->is_tail)
    {
      list->last = list->highest;
      list->marks_end = list->marks_size;
    }
  else
    {
      rest->next++;
      list->last += news_cursor_short_number (rest);
      list->marks_end += news_cursor_short_number (rest);
      size = layout_of (list->last - list->before).impacts + HALF;
    }
  if (size > news_cursor_left (rest) || list->marks_end > list->marks_size)
    return FALSE;
  list->group = rest->next;
  rest->next += size;
  return TRUE;
}

gboolean
news_list_seek (NewsList *list, guint32 item)
{
  while (item <= list->highest && news_list_next (list))
    if (list->last >= item)
      return TRUE;
  return FALSE;
}

static guint
read_tail (const NewsList *list, NewsPosting *postings)
{
  NewsCursor bytes = { list->group, list->rest.next };
  NewsPosting posting = list->before << NEWS_IMPACT_BITS;
  guint count = 0;

  while (news_cursor_left (&bytes) > 0 && count < NEWS_GROUP_POSTINGS)
    {
      posting += news_cursor_short_number (&bytes) - news_posting_impact (posting);
      postings[count++] = posting;
    }
  return count;
}

guint
news_list_read (const NewsList *list, NewsPosting postings[NEWS_GROUP_POSTINGS])
{
  if (list->is_tail)
    return read_tail (list, postings);

  const Layout layout = layout_of (list->last - list->before);
  const guint8 *lows = list->group + layout.high_bytes;
  const guint32 first = list->before + 1, mask = (1u << layout.low_bits) - 1;
  guint32 offsets[NEWS_GROUP_POSTINGS + 64]; /* the last word has other bits too */
  guint8 impacts[HALF];
  guint count = 0;

  for (guint at = 0; at < layout.high_bytes && count < NEWS_GROUP_POSTINGS; at += 8)
    for (guint64 word = load (list->group + at); word != 0; word &= word - 1)
      offsets[count++] = 8 * at + __builtin_ctzll (word);
  if (count < NEWS_GROUP_POSTINGS)
    return 0;

  for (guint i = 0, bit = 0; mask != 0 && i < NEWS_GROUP_POSTINGS; i++, bit += layout.low_bits)
    offsets[i] =
        i + ((offsets[i] - i) << layout.low_bits) + (load (lows + bit / 8) >> bit % 8 & mask);
  memcpy (impacts, list->group + layout.impacts, HALF);
  for (guint i = 0; i < HALF; i++)
    {
      postings[i] = (first + offsets[i]) << NEWS_IMPACT_BITS | impacts[i] % NEWS_N_IMPACTS;
      postings[HALF + i] =
          (first + offsets[HALF + i]) << NEWS_IMPACT_BITS | impacts[i] >> NEWS_IMPACT_BITS;
    }
  return NEWS_GROUP_POSTINGS;
}

const guint8 *
news_list_bitmap (const NewsList *list)
{
  return !list->is_tail && list->last - list->before <= MAX_BITMAP_SPAN ? list->group : NULL;
}

gsize
news_list_count (NewsList list)
{
  gsize count = 0;

  while (news_list_next (&list) && !list.is_tail)
    count += NEWS_GROUP_POSTINGS;
  for (const guint8 *at = list.group; list.is_tail && at < list.rest.next; at++)
    count += *at < 0x80;
  return count;
}

static guint8 *
write_group (guint8 *out, const NewsPosting *postings, guint32 before, gsize marks_size)
{
  const guint32 span = news_posting_item (postings[NEWS_GROUP_POSTINGS - 1]) - before;
  const Layout layout = layout_of (span);
  guint64 lows = 0;
  guint n_lows = 0;

  *out++ = GROUP_MARKER;
  out = news_write_number (news_write_number (out, span), marks_size);
  memset (out, 0, layout.high_bytes);

  guint8 *low_out = out + layout.high_bytes;
  for (guint i = 0; i < NEWS_GROUP_POSTINGS; i++)
    {
      guint32 number = news_posting_item (postings[i]) - before - 1 - i;
      guint place = (number >> layout.low_bits) + i;

      out[place / 8] |= 1 << place % 8;
      lows |= (guint64) (number % (1u << layout.low_bits)) << n_lows;
      n_lows += layout.low_bits;
      memcpy (low_out, &(guint64){ GUINT64_TO_LE (lows) }, sizeof lows);
      low_out += n_lows / 8;
      lows >>= n_lows / 8 * 8;
      n_lows %= 8;
    }
  out += layout.impacts;
  for (guint i = 0; i < HALF; i++)
    *out++ = news_posting_impact (postings[i]) | postings[HALF + i] << NEWS_IMPACT_BITS;
  return out;
}

void
news_list_write (GString *string, NewsPostings postings, guint32 lowest)
{
  gsize size = string->len;
  guint32 before = lowest - 1;

  if (size + postings.count * MAX_POSTING_BYTES >= string->allocated_len)
    g_string_set_size (string, size + postings.count * MAX_POSTING_BYTES);

  guint8 *out = (guint8 *) string->str + size;
  while (postings.count >= NEWS_GROUP_POSTINGS)
    {
      NewsPostings group = postings;

      news_postings_move (&postings, NEWS_GROUP_POSTINGS, NULL);
      out = write_group (out, group.postings, before, group.marks_size - postings.marks_size);
      before = news_posting_item (postings.postings[-1]);
    }
  for (gsize i = 0; i < postings.count; before = news_posting_item (postings.postings[i++]))
    out = news_write_number (out, postings.postings[i] - (before << NEWS_IMPACT_BITS));
  string->len = (char *) out - string->str;
}

NewsPostingBuffer
news_posting_buffer (void)
{
  return (NewsPostingBuffer){ .marks = g_string_new (NULL) };
}

void
news_posting_buffer_clear (NewsPostingBuffer *buffer)
{
  g_free (buffer->postings);
  g_string_free (buffer->marks, TRUE);
}

void
news_posting_buffer_empty (NewsPostingBuffer *buffer)
{
  buffer->count = buffer->marks->len = 0;
}

NewsPostings
news_posting_buffer_get (const NewsPostingBuffer *buffer)
{
  return (NewsPostings){ buffer->postings, buffer->count, (const guint8 *) buffer->marks->str,
                         buffer->marks->len };
}

/* Gives the place for @count more postings. */
static inline NewsPosting *
make_room (NewsPostingBuffer *buffer, gsize count)
{
  if (G_UNLIKELY (buffer->count + count > buffer->room))
    {
      buffer->room = 2 * (buffer->count + count);
      buffer->postings = g_renew (NewsPosting, buffer->postings, buffer->room);
    }
  return buffer->postings + buffer->count;
}

static inline void
append_marks (NewsPostingBuffer *buffer, const guint8 *marks, gsize size)
{
  gsize length = buffer->marks->len + size;

  if (G_UNLIKELY (length + NEWS_MARKS_PADDING_BYTES >= buffer->marks->allocated_len))
    g_string_set_size (buffer->marks, length + NEWS_MARKS_PADDING_BYTES);
  memset (mempcpy (buffer->marks->str + length - size, marks, size), *NEWS_MARKS_PADDING,
          NEWS_MARKS_PADDING_BYTES);
  buffer->marks->len = length;
}

void
news_postings_move (NewsPostings *postings, gsize count, NewsPostingBuffer *buffer)
{
  gsize size = count == postings->count || postings->marks_size == 0
                   ? postings->marks_size
                   : (gsize) (news_marks_skip (postings->marks, count) - postings->marks);

  if (buffer != NULL && count > 0)
    {
      memcpy (make_room (buffer, count), postings->postings, count * sizeof (NewsPosting));
      buffer->count += count;
      append_marks (buffer, postings->marks, size);
    }
  *postings = (NewsPostings){ postings->postings + count, postings->count - count,
                              postings->marks + size, postings->marks_size - size };
}

/* Sorts the buffer, whose postings ascend up to @middle and again from there. */
static void
interleave (NewsPostingBuffer *buffer, gsize middle)
{
  g_auto (NewsPostingBuffer) unsorted = news_posting_buffer ();
  NewsPostings rest = news_posting_buffer_get (buffer);
  gsize sorted = middle;

  while (sorted > 0 && buffer->postings[sorted - 1] > buffer->postings[middle])
    sorted--;
  news_postings_move (&rest, sorted, NULL);
  buffer->count = sorted;
  buffer->marks->len -= rest.marks_size;
  news_postings_move (&rest, rest.count, &unsorted);

  NewsPostings one = news_posting_buffer_get (&unsorted), other = one;
  news_postings_move (&other, middle - sorted, NULL);
  one.count -= other.count;
  one.marks_size -= other.marks_size;
  while (one.count > 0 && other.count > 0)
    {
      NewsPostings *lower = *one.postings <= *other.postings ? &one : &other;
      NewsPosting limit = MAX (*one.postings, *other.postings);
      gsize count = 1;

      while (count < lower->count && lower->postings[count] <= limit)
        count++;
      news_postings_move (lower, count, buffer);
    }
  news_postings_move (&one, one.count, buffer);
  news_postings_move (&other, other.count, buffer);
}

/* Lists mostly follow each other, but a copy adds postings to an old item. */
void
news_posting_buffer_merge (NewsPostingBuffer *buffer, NewsList list, const guint8 *marks)
{
  gsize old = buffer->count;

  while (news_list_next (&list))
    buffer->count += news_list_read (&list, make_room (buffer, NEWS_GROUP_POSTINGS));
  if (marks != NULL)
    append_marks (buffer, marks, list.marks_size);
  if (old > 0 && old < buffer->count && buffer->postings[old - 1] > buffer->postings[old])
    interleave (buffer, old);
}

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b)
         - (*(const guint64 *) a < *(const guint64 *) b);
}

/* Appends, as one posting's, the marks of the first @count of @postings. */
static void
unite_marks (NewsPostingBuffer *buffer, const guint8 *marks, gsize count, GArray *all)
{
  gsize kept = 1, length = buffer->marks->len;

  g_array_set_size (all, 0);
  for (; count > 0; count--, marks = news_marks_skip (marks, 1))
    for (NewsMarks own = { marks }; news_marks_next (&own);)
      g_array_append_val (all, own.mark);
  g_array_sort (all, compare_marks);

  guint64 *sorted = &g_array_index (all, guint64, 0);
  for (guint i = 1; i < all->len; i++)
    if (sorted[i] != sorted[kept - 1])
      sorted[kept++] = sorted[i];
  g_string_set_size (buffer->marks, length + kept * NEWS_MAX_MARK_BYTES);
  buffer->marks->len =
      (char *) news_marks_write ((guint8 *) buffer->marks->str + length, sorted, kept)
      - buffer->marks->str;
  append_marks (buffer, marks, 0);
}

/* The first of @postings whose item the next has too, or else their count. */
static inline gsize
find_repetition (const NewsPostings *postings)
{
  for (gsize i = 1; i < postings->count; i++)
    if (news_posting_item (postings->postings[i - 1] ^ postings->postings[i]) == 0)
      return i - 1;
  return postings->count;
}

NewsPostings
news_postings_unite (NewsPostings postings, NewsPostingBuffer *spare)
{
  if (find_repetition (&postings) == postings.count)
    return postings;

  g_autoptr (GArray) marks = g_array_sized_new (FALSE, FALSE, sizeof (guint64), 16);
  news_posting_buffer_empty (spare);
  for (;;)
    {
      news_postings_move (&postings, find_repetition (&postings), spare);
      if (postings.count == 0)
        return news_posting_buffer_get (spare);

      NewsPosting best = *postings.postings;
      gsize count = 1;
      for (; count < postings.count && news_posting_item (postings.postings[count] ^ best) == 0;
           count++)
        best = MAX (best, postings.postings[count]);
      *make_room (spare, 1) = best;
      spare->count++;
      if (postings.marks_size > 0)
        unite_marks (spare, postings.marks, count, marks);
      news_postings_move (&postings, count, NULL);
    }
}
