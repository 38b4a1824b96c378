/* A query worked out as far as the index and the catalogue allow.
 *
 * Each node has the items that surely match and those that may. The two differ only where the index
 * cannot tell: for `=iPhone`, a long prefix, a phrase in `abstract:`, or an item as it once was.
 * Such an item has its text read, and only when it is asked about. Use it inside one
 * news_store_begin_reading(). */
#pragma once

#include "query/closeness.h"
#include "query/node.h"
#include "query/scores.h"
#include "query/texts.h"

typedef struct NewsOutcome NewsOutcome;

struct NewsOutcome
{
  const NewsQueryNode *node;
  NewsSet *sure; /* below the root, both are NULL if they were equal */
  NewsSet *possible;
  GPtrArray *lookups;   /* nullable: of the node's pattern, then of its translations */
  gboolean is_deferred; /* the positions of its `possible` items have not been read */
  NewsSet *uncut;       /* for a run that was cut into words, the items that have it whole */
  GArray *close_items;  /* for a topic */
  GPtrArray *children;

  /* Nullable. The root keeps them for the lookups. */
  GArray *segments;
  GHashTable *translations;
};

/* The sets hold only visible items of @within (NULL: all). Fills @scores unless that is NULL; they
 * borrow from the outcome. A @page_size above 0 says that only so many hits are wanted. A common
 * phrase may then be deferred, and one word that is scored finds only the items that have it in the
 * title, which sets the scores' `unread`. */
NewsOutcome *news_evaluate (NewsStore *store, const NewsQuery *query, const NewsSet *within,
                            NewsScores *scores, guint page_size, GError **error);

/* How items are filed, if not as they are now: `meet` gives those that meet a condition. */
typedef struct
{
  NewsSet *(*meet) (NewsStore *store, const NewsQueryNode *node, gconstpointer data);
  gconstpointer data;
  const NewsSet *reworded; /* items for which the word index does not speak */
} NewsQueryFiling;

/* The same among @universe, filed otherwise than it is now. */
NewsOutcome *news_evaluate_as_filed (NewsStore *store, const NewsQuery *query,
                                     const NewsSet *universe, const NewsQueryFiling *filing,
                                     GError **error);
void news_outcome_free (NewsOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsOutcome, news_outcome_free)

/* A record that cannot be read is a fault that sticks to the store's handle. */
gboolean news_outcome_has (const NewsOutcome *outcome, NewsStore *store, guint32 item);
gboolean news_outcome_has_texts (const NewsOutcome *outcome, NewsItemTexts *texts);
NewsSet *news_outcome_items (const NewsOutcome *outcome, NewsStore *store, GError **error);
