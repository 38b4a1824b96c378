/* Bags (BagIt 1.0, RFC 8493): items as they are, for an archive or for another store.
 * docs/reference/export.md describes the payload. */
#pragma once

#include "ingest/load/load-table.h"

/* Writes the visible items that match @query (nullable) to @dir, which must be new or empty. */
gboolean news_bag_write (NewsStore *store, const char *dir, const char *query, guint64 *n_items,
                         GError **error);

/* Verifies the bag and takes it in, all or nothing, as a load whose rows are its items. */
gboolean news_bag_take (NewsStore *store, const char *dir, gboolean is_dry_run,
                        NewsLoadRecord *record, GError **error);

#define NEWS_BAG_LIST "data/items.jsonl"
