/* The terms of many texts, gathered in memory and turned round into lists by key. */
#pragma once

#include "index/words/segment.h"

typedef struct
{
  NewsListKey key;
  guint32 postings;
  guint32 marks;
} NewsBatchList;

typedef struct
{
  GArray *texts;
  NewsSet *items;
  gsize size; /* of all the terms, in bytes */

  /* After news_batch_sort(): ascending by key, each with where its postings and marks begin. One
   * more has where the last one's end. */
  NewsBatchList *lists;
  gsize n_lists;
  NewsPosting *postings;
  guint8 *marks;
} NewsBatch;

NewsBatch *news_batch_new (void);
void news_batch_free (NewsBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsBatch, news_batch_free)

/* @number tells the item's texts apart. */
void news_batch_add (NewsBatch *batch, guint32 item, GBytes *terms, guint32 number);

/* Once, after the last news_batch_add(). */
void news_batch_sort (NewsBatch *batch);

static inline NewsPostings
news_batch_postings (const NewsBatch *batch, gsize at)
{
  const NewsBatchList *list = &batch->lists[at];

  return (NewsPostings){ batch->postings + list->postings, list[1].postings - list->postings,
                         batch->marks + list->marks, list[1].marks - list->marks };
}
