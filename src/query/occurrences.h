/* Where a pattern stands in each item, from the positions in the word index. Items are asked about
 * in ascending order, and only their positions are decoded. */
#pragma once

#include "query/lookup.h"

typedef struct NewsOccurrences NewsOccurrences;

/* Borrows @lookup. Faults stick to the store's handle. */
NewsOccurrences *news_occurrences_new (const NewsLookup *lookup);
void news_occurrences_free (NewsOccurrences *occurrences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsOccurrences, news_occurrences_free)

/* Whether the index alone tells where the pattern stands. If not, an occurrence is only a place at
 * which it may, and the text has the last word. */
gboolean news_occurrences_are_sure (const NewsLookup *lookup);

/* Whether no occurrence is missed. A character that stands alone has no positions. */
gboolean news_occurrences_are_known (const NewsLookup *lookup);

/* Appends the NewsSpans in @item, which is above the one asked about before. */
void news_occurrences_gather (NewsOccurrences *occurrences, guint32 item, GArray *spans);

/* Keeps those of @items that have an occurrence, and may stop after @enough of them. */
void news_occurrences_keep_first (const NewsLookup *lookup, NewsSet *items, gsize enough);

static inline void
news_occurrences_keep (const NewsLookup *lookup, NewsSet *items)
{
  news_occurrences_keep_first (lookup, items, G_MAXSIZE);
}
