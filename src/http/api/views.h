/* What `view=` names: the directories of the tree that are no query. */
#pragma once

#include "http/api/selection.h"

/* Narrows the selection, which has its query, to a view as the reader who asks sees it. */
gboolean news_selection_set_view (NewsWebRequest *request, const char *name, GError **error);

/* `seen` names the items of a preview: the first item that was too new for it, and a hash of them.
 */
char *news_seen_format (const NewsSet *range, const NewsSet *items);

/* Returns: (transfer full): every number that an item had at the time of @seen, or has now if that
 * is NULL. */
NewsSet *news_seen_range (NewsStore *store, const char *seen, GError **error);
