/* What became of uploads. The inbox writes a receipt as an upload leaves it, and the web server,
 * which may be another process, reads it. A receipt holds only numbers, so a purge has nothing to
 * remove from it. It is kept for a week, and a power cut may lose it. */
#pragma once

#include "base/json.h"
#include "ingest/pipeline/pipeline.h"

#include <sys/stat.h>

#define NEWS_RECEIPT_ITEMS 10

/* Returns: (transfer full): the id of the receipt for the file that is now at @path in the inbox. A
 * later file of that name has another. */
char *news_receipt_id (const char *path, const struct stat *status);

/* @items (gint64) are the first that the file went into. */
void news_receipt_write (const char *store_dir, const char *id, const NewsResult *result,
                         gboolean is_rejected, const GArray *items);

/* Returns: (transfer full) (nullable): {"rejected": flag, "counts": {outcome: stories}, "items":
 * [number]}. @id may be any text. */
json_t *news_receipt_read (const char *store_dir, const char *id);

void news_receipts_expire (const char *store_dir);
