/* Cuts a stored item into the stories under its headings. */
#pragma once

#include "db/store.h"

/* Reads the item's original again, and puts its stories in its place in one transaction. Adds their
 * items (gint64) to @made. Fails with NEWS_ERROR_USAGE if it has no two stories, or has copies. */
gboolean news_split_item (NewsStore *store, gint64 item, GArray *made, GError **error);
