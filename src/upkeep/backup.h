/* A backup is a store. Each run writes only what has changed, and moves it from one whole state to
 * the next at a single rename, so a run that is killed leaves the last backup as it was. */
#pragma once

#include "db/sweep.h"

typedef struct
{
  char *dir;
  int lock_fd;
  NewsProgressFunc progress; /* nullable */
  guint64 bytes;             /* written so far */
} NewsBackup;

/* Makes or claims @dir. It refuses any folder but an empty one or an earlier backup of @store. */
NewsBackup *news_backup_open (NewsStore *store, const char *dir, GError **error);
void news_backup_close (NewsBackup *backup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsBackup, news_backup_close)

/* Copies the catalogue as it now is, with its blobs. It fails rather than copy damage. */
gboolean news_backup_write (NewsBackup *backup, NewsStore *store, GError **error);

/* Whether one of the two began as a copy of the other, so that their numbers mean the same. */
gboolean news_stores_are_kin (NewsStore *a, NewsStore *b);
