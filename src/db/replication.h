/* What every process must know of a store's part in replication. It is kept in files, since the
 * catalogue is the same on both machines. The work itself is done in src/replica/. */
#pragma once

#include "db/store.h"

/* Paths within the store. */
#define NEWS_REPLICA_FOLDER "replica"
#define NEWS_REPLICA_URL "replica/url"               /* exists while the store has a replica */
#define NEWS_REPLICA_PROMOTIONS "replica/promotions" /* of this store and those before it */
#define NEWS_REPLICA_SUPERSEDED "replica/superseded" /* a standby has taken this store's place */
#define NEWS_REPLICA_UPLOADED "replica/uploaded"     /* every commit before its mtime is on S3 */
#define NEWS_STANDBY_FOLDER "standby"
#define NEWS_STANDBY_CURRENT "standby/current" /* the copy of the catalogue that is served */

gboolean news_store_has_file (const char *dir, const char *name);

/* Returns: (transfer full) (nullable): the text of such a file. */
char *news_store_read_note (const char *dir, const char *name);
gboolean news_store_write_note (const char *dir, const char *name, const char *text,
                                GError **error);

/* A standby has no catalogue.db. To give it one is to promote it. */
gboolean news_store_is_standby (const char *dir);

/* Fails with NEWS_ERROR_READ_ONLY for a standby, and for a store that one has superseded. */
gboolean news_store_check_is_primary (const char *dir, GError **error);

/* Either of those, or a folder that this user cannot write. */
gboolean news_store_is_read_only (const char *dir);

guint news_store_promotions (const char *dir);

/* Locks that last until their descriptor is closed. */
typedef enum
{
  NEWS_REPLICATION_RUNNING,    /* held by the one process that replicates or follows */
  NEWS_REPLICATION_PAUSED,     /* by any that needs Litestream to let go of the log */
  NEWS_REPLICATION_GENERATION, /* by the primary, for as long as one generation lasts */
} NewsReplicationLock;

/* Returns a descriptor, or -1 if another holds the lock or the store has never had a replica. */
int news_replication_lock (const char *dir, NewsReplicationLock which);
gboolean news_replication_is_locked (const char *dir, NewsReplicationLock which);

/* In microseconds, or 0. */
gint64 news_replication_uploaded_time (const char *dir);

/* Waits until the replica, if there is one, has all that is committed by now. Fails with
 * NEWS_ERROR_UNAVAILABLE after @patience, or at once if nothing replicates. */
gboolean news_replication_wait (const char *dir, GTimeSpan patience, GError **error);
