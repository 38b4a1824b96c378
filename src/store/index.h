/* The word index. It only grows with each batch; hidden items are left out when it is read. */
#pragma once

#include "store/store.h"

/* Adds a story's `terms` to an item, which may have some already from other versions. */
gboolean news_index_add (NewsStore *store, gint64 item, GBytes *terms, GError **error);

/* Takes away what one news_index_add() gave, so that no trace of the words stays. The caller then
 * adds the terms that the item should still have. */
gboolean news_index_remove (NewsStore *store, gint64 item, GBytes *terms, GError **error);
