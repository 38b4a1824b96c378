/* A query worked out as far as the index and the catalogue allow.
 *
 * Each node has the items that surely match and those that may. Only an item in the second and not
 * the first has its text read, and only when it is asked about: so a first page of a phrase reads
 * about a page of stories. Use it inside one news_store_begin_reading(). */
#pragma once

#include "query/closeness.h"
#include "query/lookup.h"
#include "query/node.h"
#include "query/texts.h"

typedef struct NewsOutcome NewsOutcome;

struct NewsOutcome
{
  const NewsQueryNode *node;
  NewsSet *sure;
  NewsSet *possible;
  NewsLookup *lookup; /* until the sets are made */
  NewsCloseness *closeness;
  GPtrArray *children;
};

/* The sets hold only visible items of @within (NULL: all). Fills @scores unless that is NULL; the
 * caller frees its `items`. */
NewsOutcome *news_evaluate (NewsStore *store, const NewsQuery *query, const NewsSet *within,
                            NewsScores *scores, GError **error);

/* How items are filed: it gives those that meet a condition. */
typedef struct
{
  NewsSet *(*meet) (NewsStore *store, const NewsQueryNode *node, gconstpointer data,
                    GError **error);
  gconstpointer data;
  const NewsSet *reworded; /* nullable: items for which the word index does not speak */
} NewsQueryFiling;

/* The same among @universe, filed otherwise than it is now. */
NewsOutcome *news_evaluate_as_filed (NewsStore *store, const NewsQuery *query,
                                     const NewsSet *universe, const NewsQueryFiling *filing,
                                     NewsScores *scores, GError **error);
void news_outcome_free (NewsOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsOutcome, news_outcome_free)

/* A story that cannot be read is a fault that sticks to the store's handle. */
gboolean news_outcome_has (const NewsOutcome *outcome, NewsStore *store, guint32 item);
gboolean news_outcome_has_texts (const NewsOutcome *outcome, NewsItemTexts *texts);
NewsSet *news_outcome_items (const NewsOutcome *outcome, NewsStore *store, GError **error);
