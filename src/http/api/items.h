/* One item, as the routes of items, events and edits give it. */
#pragma once

#include "catalogue/items.h"
#include "http/request.h"

gboolean news_reply_item (NewsWebRequest *request, gint64 number, GError **error);

/* Returns: (transfer full): an array of the ids of @items (gint64). */
json_t *news_ids_json (NewsStore *store, const GArray *items);

/* Returns: (transfer full): the item's JSON with "versions": who carried the story and when,
 * earliest first. */
json_t *news_versioned_json (NewsStore *store, const NewsItem *item);

/* Returns: (transfer full): that, with "body" and "comments". */
json_t *news_record_json (NewsStore *store, const NewsItem *item);

/* Answers with the event and its items. */
json_t *news_event_json (NewsStore *store, gint64 number, GError **error);
gboolean news_reply_event (NewsWebRequest *request, gint64 event, GError **error);
