/* One item, as the routes of items, events and edits give it. */
#pragma once

#include "catalogue/items.h"
#include "http/request.h"

/* Returns: (transfer full): an array of the ids of @items (gint64). */
json_t *news_ids_json (NewsStore *store, const GArray *items);

/* Returns: (transfer full): the item's JSON with "versions": who carried the story and when,
 * earliest first. */
json_t *news_versioned_json (NewsStore *store, const NewsItem *item);

/* Returns: (transfer full): that, with "body" and "comments". */
json_t *news_record_json (NewsStore *store, const NewsItem *item);

json_t *news_event_json (NewsStore *store, gint64 number, GError **error);
