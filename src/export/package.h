/* A package: items as plain files under readable names, with pages and a table that list them. It
 * needs no newsfs, and all its links are relative. */
#pragma once

#include "query/query.h"

/* @dir must be missing or empty, and appears only when it is whole. @within is nullable. @count is
 * set to the number of items. */
gboolean news_package_write (NewsStore *store, const char *dir, const char *query,
                             const NewsSet *within, guint64 *count, GError **error);
