/* The terms of many stories, gathered in memory and turned round into lists by term. */
#pragma once

#include "index/words/segment.h"

typedef struct
{
  GArray *records;
  NewsSet *items;
  gsize n_postings;

  /* After news_batch_sort(): postings[i] belongs to terms[i], ascending by term and then item. */
  NewsTerm *terms;
  NewsPosting *postings;
} NewsBatch;

NewsBatch *news_batch_new (void);
void news_batch_free (NewsBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsBatch, news_batch_free)

void news_batch_add (NewsBatch *batch, guint32 item, GBytes *terms);

/* Once, after the last news_batch_add(). */
void news_batch_sort (NewsBatch *batch);

/* Where the postings of the next term after terms[@at] begin. */
static inline gsize
news_batch_next_term (const NewsBatch *batch, gsize at)
{
  NewsTerm term = batch->terms[at];

  while (at < batch->n_postings && batch->terms[at] == term)
    at++;
  return at;
}
