/* The catalogue's pages. SQLite keeps no checksums, so each page that goes into catalogue.db is
 * sealed with one in its last bytes. Only `check` and `backup` read the seals: a store that is
 * damaged can still be opened and repaired. Inside the store only. */
#pragma once

#include "store/db.h"
#include "store/set.h"

#define NEWS_PAGE_SIZE 8192
#define NEWS_SEAL_SIZE 8

/* The name of the VFS that seals. */
const char *news_pages_vfs (void);

/* Returns: (transfer full): the numbers of the pages that do not match their seals. */
NewsSet *news_pages_verify (NewsStore *store, GError **error);

/* Returns FALSE, with errno set, to stop. */
typedef gboolean (*NewsPageFunc) (guint32 number, const guint8 *page, gpointer data);

/* Gives @func each page, sealed and in any order, of the state that @store is reading. An empty
 * file stands at @spare_path meanwhile. */
gboolean news_pages_export (NewsStore *store, const char *spare_path, NewsPageFunc func,
                            gpointer data, GError **error);
