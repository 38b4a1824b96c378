/* An item as JSON: the same object in `search`, `show`, meta.json and the HTTP API. */
#pragma once

#include "catalogue/holds.h"
#include "catalogue/items.h"

json_t *news_item_json (NewsStore *store, const NewsItem *item);

/* Adds to @object what a record says by itself: its ref, and the fields that are NEWS_IN_JSON. */
void news_record_put_json (json_t *object, const NewsRecord *record);

/* A hidden item in a list for review: its `id`, `since`, and either its `title` or, since a
 * quarantined item's headline may hold the very words, the `rules` that matched. */
json_t *news_hold_json (NewsStore *store, const NewsHold *hold, GError **error);
