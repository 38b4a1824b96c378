/* An item as JSON: the same object in `search`, `show`, meta.json and the HTTP API. */
#pragma once

#include "catalogue/items.h"

json_t *news_item_json (NewsStore *store, const NewsItem *item);

/* Adds to @object what a record says by itself: its ref, and the fields that are NEWS_IN_JSON. */
void news_record_put_json (json_t *object, const NewsRecord *record);
