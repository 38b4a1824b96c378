/* The word index. It only grows with each batch; hidden items are left out when it is read.
 * Changes are gathered until the commit, and reads see them after it. */
#pragma once

#include "db/set.h"
#include "db/store.h"

/* Adds a story's `terms` to an item, which may have some already from other versions. */
gboolean news_index_add (NewsStore *store, gint64 item, GBytes *terms, GError **error);

/* Takes away what one news_index_add() gave, so that no trace of the words stays. The caller then
 * adds the terms that the item should still have. Many removals in one transaction cost little
 * more than one. */
gboolean news_index_remove (NewsStore *store, gint64 item, GBytes *terms, GError **error);

/* Empties the index, however damaged it is. */
gboolean news_index_clear (NewsStore *store, GError **error);

/* The first sets aside all that the index has, while it goes on answering. Once every item has been
 * added again, the second drops that. They make their own transactions. */
gboolean news_index_retire (NewsStore *store, GError **error);
gboolean news_index_drop_retired (NewsStore *store, GError **error);

/* Reads every block against its checksum; damage is NEWS_ERROR_STORAGE. Needs no transaction.
 * Returns: (transfer full): the items that have any term. */
NewsSet *news_index_verify (NewsStore *store, GError **error);

/* Fails with NEWS_ERROR_NOT_FOUND unless the item has all of @terms. It reads a block for each
 * term, so it suits a sample of items. Needs no transaction. */
gboolean news_index_verify_item (NewsStore *store, gint64 item, GBytes *terms, GError **error);
