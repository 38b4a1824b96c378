/* An item's fields as extended attributes: "user.news.title" and so on. */
#pragma once

#include "base/json.h"
#include "db/store.h"

#define NEWS_ATTRIBUTE_PREFIX "user.news."

/* Returns: (transfer full): an object of whole attribute names and their texts. A field that is
 * unknown or empty is left out. Lists are written as a correction takes them. */
json_t *news_item_attributes (NewsStore *store, gint64 item, GError **error);
