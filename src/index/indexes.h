/* The derived indexes, as one table.
 *
 * An index holds nothing that cannot be made again from the items' records. Filing, corrections,
 * purge, `check` and `reindex` reach the indexes only through this table, so a new one is one row
 * in indexes.c. To change an index's format, recreate its tables in the store's migration, which
 * ends with a reindex. */
#pragma once

#include "base/record.h"
#include "db/set.h"
#include "db/store.h"

typedef gboolean (*NewsIndexFunc) (NewsStore *store, gint64 item, const NewsRecord *record,
                                   GError **error);

/* Any function may be NULL. */
typedef struct
{
  const char *name; /* for messages: "The word index" */

  /* Called with each version of an item, the one shown with its corrections. Members that are not
   * stored, such as `terms`, may be missing. Hidden items are indexed too; a purge removes. */
  NewsIndexFunc add;
  NewsIndexFunc remove;

  /* After a purge or a reindex, in a transaction: drops what no item needs any longer. */
  void (*tidy) (NewsStore *store);

  /* Reads it all, in no transaction. May give the items that it holds, which must all exist. */
  gboolean (*verify) (NewsStore *store, NewsSet **items, GError **error);
  /* With the record shown, for a sample of the items and for all that `verify` did not give. */
  NewsIndexFunc verify_item;

  /* Before and after `reindex` adds every item again, while the index goes on answering. They make
   * their own transactions, and must cope with an index that is damaged. */
  gboolean (*begin_rebuild) (NewsStore *store, GError **error);
  gboolean (*finish_rebuild) (NewsStore *store, GError **error);
} NewsIndex;

/* Up to a NULL. */
extern const NewsIndex *const news_indexes[];

/* Adds one version of an item to every index. */
gboolean news_indexes_add (NewsStore *store, gint64 item, const NewsRecord *record, GError **error);

/* Add or remove all of an item's versions as they are stored. A change to its versions or
 * corrections stands between the second and the first. */
gboolean news_item_index (NewsStore *store, gint64 item, GError **error);
gboolean news_item_unindex (NewsStore *store, gint64 item, GError **error);

/* Each calls that function of every index. */
void news_indexes_tidy (NewsStore *store);
gboolean news_indexes_begin_rebuild (NewsStore *store, GError **error);
gboolean news_indexes_finish_rebuild (NewsStore *store, GError **error);
