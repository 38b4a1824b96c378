/* The terms of many texts, gathered in memory and turned round into lists by key. */
#pragma once

#include "index/words/segment.h"

typedef struct
{
  GArray *texts;
  NewsSet *items;
  gsize size; /* of all the terms, in bytes */

  /* After news_batch_sort(): postings[i] belongs to keys[i], ascending by key and then item. */
  NewsListKey *keys;
  NewsMarkedPosting *postings;
  gsize n_postings;
  guint8 *marks;
} NewsBatch;

NewsBatch *news_batch_new (void);
void news_batch_free (NewsBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsBatch, news_batch_free)

/* @number tells the item's texts apart. */
void news_batch_add (NewsBatch *batch, guint32 item, GBytes *terms, guint32 number);

/* Once, after the last news_batch_add(). */
void news_batch_sort (NewsBatch *batch);

/* Where the postings of the next key after keys[@at] begin. */
static inline gsize
news_batch_next_key (const NewsBatch *batch, gsize at)
{
  NewsListKey key = batch->keys[at];

  while (at < batch->n_postings && batch->keys[at] == key)
    at++;
  return at;
}
