/* A backup is a store. Each run writes only what has changed, and moves it from one whole state to
 * the next in one transaction or rename, so a run that is killed leaves the last backup as it was.
 */
#pragma once

#include "db/sweep.h"

typedef struct
{
  char *dir;
  int lock_fd;
  NewsProgressFunc progress; /* nullable */
  guint64 bytes;             /* written so far */
  gboolean takes_rows;       /* its catalogue need not be copied whole */
  gint64 last_change;        /* in its history */
} NewsBackup;

/* Makes or claims @dir. It refuses any folder but an empty one or an earlier backup of @store. */
NewsBackup *news_backup_open (NewsStore *store, const char *dir, GError **error);
void news_backup_close (NewsBackup *backup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsBackup, news_backup_close)

/* Copies the catalogue as it now is, with its blobs. It fails rather than copy damage. */
gboolean news_backup_write (NewsBackup *backup, NewsStore *store, GError **error);

/* Opens a backup of @store to repair from. One of an older format stays as it is, and a copy of its
 * catalogue is upgraded in the store's scratch folder. */
NewsStore *news_backup_read (NewsStore *store, const char *dir, GError **error);
void news_backup_end_reading (NewsStore *store, NewsStore *backup);
