/* The store's part in deriving everything again. Each step leaves a store that is whole. */
#pragma once

#include "catalogue/items.h"

/* Makes the tags' sets from the items' rows, and retires the word index: it answers until the
 * new one is finished. Takes the write lock itself. */
gboolean news_rebuild_begin (NewsStore *store, GError **error);

/* Once every item has been indexed again: drops the retired index, and derives every event. */
gboolean news_rebuild_finish (NewsStore *store, GError **error);

/* The history's last change to an item, by which to tell that it has changed again. */
gint64 news_item_last_change (NewsStore *store, gint64 item);

/* Whether a version's record is as @record would be stored. */
gboolean news_version_is_recorded_as (NewsStore *store, gint64 version, const NewsRecord *record);

/* Returns: (transfer full): the keys of all the tags of a facet, oldest first. */
GPtrArray *news_tag_keys (NewsStore *store, NewsFacet facet);
