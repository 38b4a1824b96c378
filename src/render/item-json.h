/* An item as JSON: the same object in `search`, `show`, meta.json and the HTTP API. */
#pragma once

#include "catalogue/items.h"

json_t *news_item_json (NewsStore *store, const NewsItem *item);
