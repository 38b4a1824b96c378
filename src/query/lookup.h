/* What the word index knows of a pattern.
 *
 * The index has no positions. It is asked for each word and each pair of characters (the pattern's
 * probes), and an item that has them all is a candidate; with a single probe it is a match. */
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
  double rarity; /* the sum over all lookups that will count */
  guint most;    /* no relevance is higher */
} NewsScores;

typedef struct NewsLookup NewsLookup;

/* Reads the pattern's lists from @segments. */
NewsLookup *news_lookup_new (NewsStore *store, const GArray *segments, const NewsPattern *pattern);
void news_lookup_free (NewsLookup *lookup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsLookup, news_lookup_free)

/* The sum of its probes' inverse document frequencies. */
double news_lookup_rarity (const NewsLookup *lookup);

/* The items that have every probe with at least @min_impact. Adds to @scores, which may be NULL. */
NewsSet *news_lookup_candidates (const NewsLookup *lookup, guint min_impact, NewsScores *scores);

/* Those of @candidates whose text need not be read, if an impact from @min_impact to @max_impact
 * proves the place. */
NewsSet *news_lookup_matches (const NewsLookup *lookup, const NewsSet *candidates, guint min_impact,
                              guint max_impact);
