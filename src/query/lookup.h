/* What the word index knows of a pattern.
 *
 * The index is asked for each word, each pair of characters and each pair of common words: the
 * pattern's probes. An item that has them all is a candidate. Where they stand is read only if need
 * be, by query/occurrences.h. */
#pragma once

#include "index/words/segment.h"
#include "query/pattern.h"

/* The segments that one query reads, and how many more bytes of them it may. */
typedef struct
{
  NewsStore *store;
  GArray *segments;
  gint64 allowance; /* below 0, lookups have stopped short */
} NewsLookupSource;

/* Enough to find any of @items (NULL: all). */
NewsLookupSource news_lookup_source (NewsStore *store, const NewsSet *items);
void news_lookup_source_clear (NewsLookupSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsLookupSource, news_lookup_source_clear)

typedef struct
{
  GBytes *bytes; /* that hold it */
  NewsList list;
  NewsMarksPlace marks;
  gboolean exact; /* else its term may be another word's */
} NewsProbeList;

typedef struct
{
  guint first_list;
  guint end_list;
  gsize count; /* of postings */
  double rarity;
  guint slot;          /* the first of the pattern's that it stands for */
  NewsTerm term;       /* its lowest */
  gboolean is_in_pair; /* a word that is read only for its positions */
} NewsProbe;

typedef struct
{
  NewsStore *store;
  const NewsPattern *pattern;
  NewsTextPart part;
  GArray *lists;  /* NewsProbeList */
  GArray *probes; /* NewsProbe: the shortest first, and the words that are in pairs last */
  double rarity;  /* the sum of the probes' inverse document frequencies */
  guint32 highest_item;
  gboolean has_inexact_list;
  gboolean has_lone_character; /* which has no positions */
} NewsLookup;

/* Reads the lists for @pattern in the title, in the abstract or, for NEWS_TEXT_BODY, anywhere. It
 * borrows the pattern and the source's segments. */
NewsLookup *news_lookup_new (NewsLookupSource *source, const NewsPattern *pattern,
                             NewsTextPart part);
void news_lookup_free (NewsLookup *lookup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsLookup, news_lookup_free)

/* Those of @within (NULL: all) that have every probe. */
NewsSet *news_lookup_candidates (const NewsLookup *lookup, const NewsSet *within);

/* For a pattern that is one term: those of @candidates that surely match. */
NewsSet *news_lookup_matches (const NewsLookup *lookup, const NewsSet *candidates);
