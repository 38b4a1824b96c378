/* The catalogue's file. Its pages are sealed as they are written and verified as they are read: a
 * flipped bit is put right in memory, and worse damage fails the statement with SQLITE_IOERR_DATA.
 * Inside the store only. */
#pragma once

#include "db/db.h"
#include "db/seal.h"
#include "db/set.h"

/* The name of the VFS that does so. */
const char *news_pages_vfs (void);

/* Whether the handle reads damaged pages as they are. No statement may be running. */
void news_pages_tolerate (NewsStore *store, gboolean tolerates);

typedef struct
{
  NewsSet *damaged;
  NewsSet *unsealed;
} NewsPages;

void news_pages_clear (NewsPages *pages);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsPages, news_pages_clear)

/* Reads the whole file. These three take the turn to write, if they need it. */
gboolean news_pages_verify (NewsStore *store, NewsPages *pages, GError **error);

/* For pages whose content has been verified in other ways. */
gboolean news_pages_seal (NewsStore *store, const NewsSet *unsealed, GError **error);

/* Puts right each page that its seal proves: one with a single wrong byte, or one that @backup,
 * which may be NULL, has too. */
gboolean news_pages_mend (NewsStore *store, const NewsSet *damaged, NewsStore *backup,
                          GError **error);

/* Makes the database of @sink that of @source, in one transaction. Gives SQLite's result. */
int news_pages_copy (sqlite3 *source, sqlite3 *sink);

/* Returns FALSE, with errno set, to stop. */
typedef gboolean (*NewsPageFunc) (guint32 number, const guint8 *page, gpointer data);

/* Gives @func each page, sealed and in any order, of the state that @store is reading. An empty
 * file stands at @spare_path meanwhile. */
gboolean news_pages_export (NewsStore *store, const char *spare_path, NewsPageFunc func,
                            gpointer data, GError **error);
