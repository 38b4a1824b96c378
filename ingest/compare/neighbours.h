/* Finding the few stored items that are most like a story, through the hints.
 * The number of lookups and of fingerprints read has a fixed bound. */
#pragma once

#include "ingest/compare/topic.h"

#define NEWS_NEIGHBOURS_MAX 14

typedef struct
{
  NewsFingerprint print;
  guint shared_keys;
  float cosine;
} NewsNeighbour;

typedef struct
{
  guint count;
  NewsNeighbour all[NEWS_NEIGHBOURS_MAX]; /* the nearest first */
} NewsNeighbours;

void news_neighbours_find (NewsNeighbours *neighbours, NewsStore *store,
                           const NewsCandidates *candidates, const NewsFingerprint *print);

/* The same among the dated items of any time, for stories. Leaves out the item's own event,
 * the other language and what is hidden. */
void news_neighbours_find_at_any_time (NewsNeighbours *neighbours, NewsStore *store,
                                       const NewsCandidates *candidates,
                                       const NewsFingerprint *print);

/* The same among the items of the other language and of the same days. */
void news_neighbours_find_foreign (NewsNeighbours *neighbours, NewsStore *store,
                                   const NewsCandidates *candidates, const NewsFingerprint *print);

/* Makes an item findable by its keys and weightiest terms. */
void news_neighbours_enter (NewsCandidates *candidates, const NewsFingerprint *print);
