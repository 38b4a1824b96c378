/* The relevance of a query's candidates. It is worked out after the sets, so only the groups of
 * postings that hold a candidate are decoded. */
#pragma once

#include "query/lookup.h"

/* For words that an item has at full weight, and for words that are neighbours. */
#define NEWS_FULL_RELEVANCE 180
#define NEWS_CLOSE_RELEVANCE 72

/* Begin with zeros. */
typedef struct
{
  guint32 *items; /* ascending; NULL if the query wants no words */
  guint8 *relevance;
  gsize count;
  guint n_probes;
  guint unread; /* the most that lists which were left unread could have given */

  /* The items that have NEWS_CLOSE_RELEVANCE on trust, until query/proximity.h settles it. */
  NewsSet *unsettled;
  GPtrArray *operands;
} NewsScores;

void news_scores_begin (NewsScores *scores, const NewsSet *items);
void news_scores_clear (NewsScores *scores);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsScores, news_scores_clear)

/* Gives up to @points to the items that have the probes of @lookup. */
void news_scores_add (NewsScores *scores, const NewsLookup *lookup, double points);

/* The relevance of the @nth best item, or 0 if there are fewer. Sets *@n_below to the number of
 * items that have just that and are not among those best. */
guint news_scores_nth (const NewsScores *scores, guint64 nth, gsize *n_below);

/* The first place, not before @from, whose item is not below @item; or else the count. */
static inline gsize
news_scores_find (const NewsScores *scores, gsize from, guint32 item)
{
  gsize step = 1;

  for (; from + step <= scores->count && scores->items[from + step - 1] < item; step *= 2)
    from += step;
  while ((step /= 2) > 0)
    from += from + step <= scores->count && scores->items[from + step - 1] < item ? step : 0;
  return from;
}
