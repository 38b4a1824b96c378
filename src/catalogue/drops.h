/* Drops: what one `add`, `import`, upload or burst into the inbox brought in.
 *
 * Each version is noted under the drop that brought it, and an item belongs to the drop of its
 * first version. So a drop does not own an older item to which it only added a copy. A drop that
 * brought nothing new leaves no trace. Its id is its number. */
#pragma once

#include "base/json.h"
#include "db/set.h"
#include "db/store.h"

/* Returns: (transfer full) (nullable): the id of the item's drop. */
char *news_item_drop (NewsStore *store, gint64 item);

/* When the item's drop began, or 0. */
gint64 news_item_drop_began (NewsStore *store, gint64 item);

/* Notes a new version. A drop is known by when it @began, in microseconds, and the first version
 * makes it. @way is "add", "import", "upload" or "inbox", and may be NULL for a drop that exists.
 */
void news_drop_note (NewsStore *store, gint64 began, const char *way, gint64 version);

/* The drop's items, in any state. */
NewsSet *news_drop_items (NewsStore *store, const char *id, GError **error);

/* Returns: (transfer full): the last @limit (0: all) drops with their counts, newest first. */
json_t *news_drops_json (NewsStore *store, guint limit, GError **error);
