/* Hints: a mapped file that tells which items had a key, and how common a term is.
 *
 * A B-tree would dirty a page of the catalogue for each key of each item. Here a key costs one
 * cache line, and a fresh process loads nothing. The price is that hints are outside transactions
 * and may forget: whatever they name is checked against the catalogue. They are made from the
 * prints, and the file may be deleted while no one is filing. Use them only under the write lock.
 */
#pragma once

#include "store/store.h"

typedef struct NewsHints NewsHints;

NewsHints *news_hints_new (const char *store_dir);
void news_hints_free (NewsHints *hints);

/* Maps the file as it now is, making it if need be. @last: the highest item that has a print. */
gboolean news_hints_attach (NewsHints *hints, gint64 last, GError **error);

/* Empties them, with room for @items items. */
gboolean news_hints_reset (NewsHints *hints, guint64 items, GError **error);
gboolean news_hints_are_full (const NewsHints *hints);

/* Every item up to this one has been added. After a power cut it falls back to what is on disk. */
gint64 news_hints_last (const NewsHints *hints);
guint64 news_hints_items (const NewsHints *hints);

/* Counts an item whose keys and terms have been added. */
void news_hints_count_item (NewsHints *hints, gint64 item);

/* A key keeps only its latest items, so a lookup has a fixed cost. */
#define NEWS_HINTS_FOUND_MAX 21

void news_hints_add (NewsHints *hints, guint32 key, gint64 item);
void news_hints_prefetch (const NewsHints *hints, guint32 key);
guint news_hints_find (const NewsHints *hints, guint32 key, guint32 items[NEWS_HINTS_FOUND_MAX]);

/* Rare terms make way for common ones. */
typedef struct
{
  guint32 items;
  guint16 check;
  guint16 labelled; /* of those items */
  guint16 label;    /* the commonest among them, if any has a majority */
  guint16 lead;     /* by how many */
} NewsTermTally;

/* NULL for a term that is not known. */
const NewsTermTally *news_hints_term (const NewsHints *hints, guint32 term);
void news_hints_prefetch_term (const NewsHints *hints, guint32 term);

/* Counts one more item with @term. Returns its tally to write in, or NULL if there is no room. */
NewsTermTally *news_hints_count_term (NewsHints *hints, guint32 term);
