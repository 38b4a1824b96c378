/* Removing items for good. */
#pragma once

#include "db/store.h"

/* Removes an item in any state with its versions, words and blobs. Only its originals' hashes stay,
 * so that a poll or a repeated load does not bring it back. Modules with rows of their own for an
 * item remove them in a trigger on `items`. */
gboolean news_item_purge (NewsStore *store, gint64 item, GError **error);

/* Removes the files and names that no item has any longer, and gives the freed pages back. */
gboolean news_purge_unused (NewsStore *store, GError **error);

/* After the commit: does that, and removes the old pages from the log and the objects from S3. */
gboolean news_purge_finish (NewsStore *store, GError **error);
