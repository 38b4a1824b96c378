/* Removing items for good. */
#pragma once

#include "store/store.h"

/* Removes an item in any state with its versions, words and blobs. Only its originals' hashes stay,
 * so that a poll or a repeated load does not bring it back. Modules with rows of their own for an
 * item remove them in a trigger on `items`. */
gboolean news_item_purge (NewsStore *store, gint64 item, GError **error);

/* After the commit: removes the files, gives the freed pages back, and empties the log. */
gboolean news_purge_finish (NewsStore *store, GError **error);
