/* Corrections to many items at once: to all that match a query, or all that bear a name. */
#pragma once

#include "base/fields.h"
#include "db/set.h"
#include "db/store.h"

/* By query. These work in batches, so that filing and other writers are not kept waiting. Whatever
 * one has done when it fails or is stopped stands in the log, and can be taken back. */

typedef struct
{
  const char *query;
  gboolean is_dry_run;
  const NewsSet *within; /* nullable: an edit or a trashing touches no other item */

  /* Results. */
  NewsSet *items; /* that it concerns */
  guint changed;
  guint left;        /* of an undo: items that were changed again since */
  guint quarantined; /* of an edit */
  gint64 change;     /* its number in the log, or 0 */
} NewsBulk;

void news_bulk_clear (NewsBulk *bulk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsBulk, news_bulk_clear)

/* As news_correct(). If every value is empty, it also reaches the items that were edited by this
 * query before and match it no longer. */
gboolean news_bulk_edit (NewsStore *store, NewsBulk *bulk, const char *const *assignments,
                         GError **error);
gboolean news_bulk_trash (NewsStore *store, NewsBulk *bulk, GError **error);

/* Brings back what was trashed by this query. */
gboolean news_bulk_restore (NewsStore *store, NewsBulk *bulk, GError **error);

/* Takes back the change that @bulk names, or for 0 the last. */
gboolean news_bulk_undo (NewsStore *store, NewsBulk *bulk, GError **error);

/* By name. Each is one transaction. A name may be in any known spelling, and a place a path. A path
 * that begins with a slash is taken as it is. */

typedef enum
{
  NEWS_NAMES_MERGE,  /* the others into the first */
  NEWS_NAMES_RENAME, /* the first to the second */
  NEWS_NAMES_DROP,
  NEWS_NAMES_UNDO, /* the rule of each */
} NewsNamesAction;

/* As the fronts call them. Ends at NULL. */
extern const char *const news_names_actions[];

/* The facet that "person", "organisation", "place" or "source" means, or NEWS_FACET_NONE. */
NewsFacet news_names_kind (const char *word, GError **error);

/* Sets @n_items, which may be NULL, to the number of items filed again. */
gboolean news_names_mend (NewsStore *store, NewsNamesAction action, NewsFacet facet,
                          const char *const *names, guint *n_items, GError **error);
