#include "query/term-lists.h"

typedef struct
{
  NewsTerm term;
  NewsPostingBuffer buffer;
} TermList;

struct NewsTermLists
{
  guint count;
  TermList all[]; /* ascending by term */
};

static int
compare_lists (const void *a, const void *b)
{
  NewsTerm first = ((const TermList *) a)->term, second = ((const TermList *) b)->term;

  return (first > second) - (first < second);
}

static void
read_term (NewsSegmentReader *reader, TermList *list)
{
  for (int in_title = FALSE; in_title <= TRUE; in_title++)
    if (news_segment_reader_seek (reader, news_list_key (list->term, in_title))
        && reader->key == news_list_key (list->term, in_title))
      news_posting_buffer_merge (&list->buffer, reader->list, NULL);
}

/* An item's best posting is its last. */
static void
keep_best (NewsPostingBuffer *buffer)
{
  NewsPosting *all = buffer->postings;
  gsize kept = 0;

  for (gsize i = 0; i < buffer->count; i++)
    if (i + 1 == buffer->count || news_posting_item (all[i + 1] ^ all[i]) != 0)
      all[kept++] = all[i];
  buffer->count = kept;
}

NewsTermLists *
news_term_lists_read (NewsStore *store, const GArray *segments, const NewsTerm *terms, guint count)
{
  NewsTermLists *lists = g_malloc0 (sizeof *lists + count * sizeof *lists->all);

  for (guint i = 0; i < count; i++)
    lists->all[i].term = terms[i];
  qsort (lists->all, count, sizeof *lists->all, compare_lists);
  for (guint i = 0; i < count; i++)
    if (i + 1 == count || lists->all[i + 1].term != lists->all[i].term)
      lists->all[lists->count++] = (TermList){ lists->all[i].term, news_posting_buffer () };
  for (guint i = 0; i < segments->len; i++)
    {
      g_auto (NewsSegmentReader) reader =
          news_segment_reader (store, &g_array_index (segments, NewsSegment, i));

      for (guint j = 0; j < lists->count; j++)
        read_term (&reader, &lists->all[j]);
    }
  for (guint i = 0; i < lists->count; i++)
    keep_best (&lists->all[i].buffer);
  return lists;
}

void
news_term_lists_free (NewsTermLists *lists)
{
  for (guint i = 0; i < lists->count; i++)
    news_posting_buffer_clear (&lists->all[i].buffer);
  g_free (lists);
}

NewsPostings
news_term_lists_get (const NewsTermLists *lists, NewsTerm term)
{
  const TermList *list =
      bsearch (&(TermList){ term }, lists->all, lists->count, sizeof *list, compare_lists);

  return news_posting_buffer_get (&list->buffer);
}
