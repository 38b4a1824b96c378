/* Bringing a copy of the catalogue up to date by writing only the pages that differ. */
#pragma once

#include "db/store.h"

/* Makes catalogue.db in @dir, which no one may have open, the state that @store is reading.
 * Adds what it wrote to @bytes. */
gboolean news_catalogue_patch (NewsStore *store, const char *dir, guint64 *bytes, GError **error);
