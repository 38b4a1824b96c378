/* The store's part in deriving everything again. Each step leaves a store that is whole. */
#pragma once

#include "catalogue/items.h"

/* The history's last change to an item, by which to tell that it has changed again. */
gint64 news_item_last_change (NewsStore *store, gint64 item);

/* Whether a version's record is as @record would be stored. */
gboolean news_version_is_recorded_as (NewsStore *store, gint64 version, const NewsRecord *record);

/* Returns: (transfer full): the keys of all the tags of a facet, oldest first. */
GPtrArray *news_tag_keys (NewsStore *store, NewsFacet facet);
