/* Bringing the catalogue of an earlier backup up to date, row by row, so that the originals and
 * texts that it holds already are not written again. For backup.c. */
#pragma once

#include "db/store.h"

/* Whether @copy has the same tables and a sound structure. */
gboolean news_backup_can_take_rows (NewsStore *store, NewsStore *copy);

/* Copies the snapshot that @store is reading to the attached backup, and commits, which ends it. */
gboolean news_backup_copy_rows (NewsStore *store, GError **error);
