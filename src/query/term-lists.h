/* All postings of some terms. They are read a segment at a time and in the order of the terms, so
 * that neighbours share a block. */
#pragma once

#include "index/words/segment.h"

typedef struct NewsTermLists NewsTermLists;

NewsTermLists *news_term_lists_read (NewsStore *store, const GArray *segments,
                                     const NewsTerm *terms, guint count);
void news_term_lists_free (NewsTermLists *lists);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTermLists, news_term_lists_free)

/* For one of those terms: a posting for each item, without marks. */
NewsPostings news_term_lists_get (const NewsTermLists *lists, NewsTerm term);
