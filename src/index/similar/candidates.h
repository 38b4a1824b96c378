/* Hints: a mapped file that tells which items had a key, and how common a term is.
 *
 * A B-tree would dirty a page of the catalogue for each key of each item. Here a key costs one
 * cache line, and a fresh process loads nothing. The price is that hints are outside transactions
 * and may forget: whatever they name is checked against the catalogue. They are made from the
 * fingerprints, and the file may be deleted while no one is filing. Use them only under the write
 * lock.
 */
#pragma once

#include "db/store.h"

typedef struct NewsCandidates NewsCandidates;

NewsCandidates *news_candidates_new (const char *store_dir);
void news_candidates_free (NewsCandidates *candidates);

/* Maps the file as it now is, making it if need be. @last: the highest item that has a fingerprint.
 */
gboolean news_candidates_attach (NewsCandidates *candidates, gint64 last, GError **error);

/* Empties them. */
gboolean news_candidates_reset (NewsCandidates *candidates, GError **error);

/* Moves them to a larger file, if they have filled this one. */
gboolean news_candidates_make_room (NewsCandidates *candidates, GError **error);

/* Every item up to this one has been added. After a power cut it falls back to what is on disk. */
gint64 news_candidates_last (const NewsCandidates *candidates);
guint64 news_candidates_items (const NewsCandidates *candidates);

/* Counts an item whose keys and terms have been added. */
void news_candidates_count_item (NewsCandidates *candidates, gint64 item);

/* A key keeps only its first item and its latest, so a lookup has a fixed cost. */
#define NEWS_CANDIDATES_FOUND_MAX 21

void news_candidates_add (NewsCandidates *candidates, guint32 key, gint64 item);
void news_candidates_prefetch (const NewsCandidates *candidates, guint32 key);
guint news_candidates_find (const NewsCandidates *candidates, guint32 key,
                            guint32 items[NEWS_CANDIDATES_FOUND_MAX]);

/* Rare terms make way for common ones. */
typedef struct
{
  guint32 items;
  guint16 check;
  guint16 labelled; /* of those items */
  guint16 label;    /* the commonest among them, if any has a majority */
  guint16 lead;     /* by how many */
} NewsTermTally;

/* Sets the tallies and the count of items to 0, and leaves the keys. */
void news_candidates_forget_terms (NewsCandidates *candidates);

/* A term has 24 bits. NULL for one that is not known. */
const NewsTermTally *news_candidates_term (const NewsCandidates *candidates, guint32 term);
void news_candidates_prefetch_term (const NewsCandidates *candidates, guint32 term);

/* About what share of the last few hundred items had @term. */
float news_candidates_recent_share (const NewsCandidates *candidates, guint32 term);

/* Counts one more item with @term. Returns its tally to write in, or NULL if there is no room. */
NewsTermTally *news_candidates_count_term (NewsCandidates *candidates, guint32 term);
