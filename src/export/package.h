/* A package: items as plain files under readable names, with pages and a table that list them. It
 * needs no newsfs, and all its links are relative. */
#pragma once

#include "query/query.h"

/* @dir must be missing or empty, and appears only when it is whole. @count is set to the number of
 * items. */
gboolean news_package_write (NewsStore *store, const char *dir, const char *query, guint64 *count,
                             GError **error);

typedef gboolean (*NewsPackageTaker) (const char *name, GBytes *content, gpointer data,
                                      GError **error);

/* Hands the files for the hits among @within to @take, one by one. Media pass through @scratch, a
 * folder that the caller removes. */
gboolean news_package_hand_out (NewsStore *store, const char *scratch, const char *query,
                                const NewsSet *within, NewsPackageTaker take, gpointer data,
                                GError **error);
