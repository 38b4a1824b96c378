/* What the word index knows of a pattern.
 *
 * The index is asked for each word and each pair of characters: the pattern's probes. An item that
 * has them all is a candidate. Where they stand is read only if need be, by query/occurrences.h. */
#pragma once

#include "index/words/segment.h"
#include "query/pattern.h"

#define NEWS_FULL_RELEVANCE 180

/* Relevance by item, gathered while lists are read. */
typedef struct
{
  struct NewsScore
  {
    guint8 relevance;
    /* The last probe that counted, above its impact: a probe counts once, though several of its
     * lists name the item. */
    guint8 mark;
  } * items;
  guint32 n_items;
  guint n_probes;
  guint most;   /* no relevance is higher */
  guint unread; /* the most that lists which were left unread could have given */
} NewsScores;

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
  gsize offset; /* in the lookup's bytes */
  gsize size;
  gboolean exact; /* else its term may be another word's */
  const NewsSegment *segment;
  gint64 block;
  gsize marks_start;
} NewsProbeList;

typedef struct
{
  guint first_list;
  guint end_list;
  gsize size;
  double rarity;
  guint slot;    /* the first of the pattern's that it stands for */
  NewsTerm term; /* its lowest */
} NewsProbe;

typedef struct
{
  NewsStore *store;
  const NewsPattern *pattern;
  NewsTextPart part;
  GString *bytes;
  GArray *lists;  /* NewsProbeList */
  GArray *probes; /* NewsProbe */
  double rarity;  /* the sum of the probes' inverse document frequencies */
  guint32 highest_item;
  gboolean has_inexact_list;
} NewsLookup;

/* Reads the lists for @pattern in the title, in the abstract or, for NEWS_TEXT_BODY, anywhere. It
 * borrows the pattern and the source's segments. */
NewsLookup *news_lookup_new (NewsLookupSource *source, const NewsPattern *pattern,
                             NewsTextPart part);
void news_lookup_free (NewsLookup *lookup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsLookup, news_lookup_free)

static inline NewsList
news_lookup_list (const NewsLookup *lookup, const NewsProbeList *list)
{
  return (NewsList){ news_cursor (lookup->bytes->str + list->offset, list->size),
                     list->segment->base << NEWS_IMPACT_BITS };
}

/* The items that have every probe. Adds up to @points to their @scores, which may be NULL. */
NewsSet *news_lookup_candidates (const NewsLookup *lookup, NewsScores *scores, double points);

/* For a pattern that is one term: those of @candidates that surely match. */
NewsSet *news_lookup_matches (const NewsLookup *lookup, const NewsSet *candidates);

/* Returns: (transfer full): the NewsPostings of @term, ascending, one for each item. */
GArray *news_lookup_term (NewsStore *store, const GArray *segments, NewsTerm term);
