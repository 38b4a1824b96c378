#include "replica/primary.h"

#include "base/files.h"
#include "blobs/blob-move.h"
#include "blobs/object-sweep.h"
#include "blobs/owned-prefixes.h"
#include "blobs/upload-batches.h"
#include "db/db.h"
#include "db/replication.h"
#include "db/write-lock.h"
#include "replica/litestream.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TICK (100 * G_TIME_SPAN_MILLISECOND)
#define SYNC_INTERVAL G_TIME_SPAN_SECOND
#define CHECK_INTERVAL (2 * G_TIME_SPAN_SECOND)
#define HEARTBEAT_INTERVAL (10 * G_TIME_SPAN_SECOND)
#define GENERATION_TIME G_TIME_SPAN_DAY
#define LAST_UPLOAD_PATIENCE (20 * G_TIME_SPAN_SECOND)

typedef struct
{
  NewsStore *store;
  NewsReplica *replica;
  const volatile sig_atomic_t *stop;
  NewsLitestream litestream;
  NewsGeneration generation;
  gint64 changes; /* the store's count of them at the last sync */

  /* A sync that is not yet uploaded, or 0; all that was committed before that time is in it. */
  guint64 pending_txid;
  gint64 pending_time;

  /* When each was last done, by the monotonic clock. */
  gint64 synced, checked, heartbeat;
} Primary;

static gboolean
is_due (gint64 *last, GTimeSpan interval)
{
  gint64 now = g_get_monotonic_time ();
  if (*last != 0 && now - *last < interval)
    return FALSE;
  *last = now;
  return TRUE;
}

static gboolean
must_end (Primary *primary)
{
  return *primary->stop
         || news_replication_is_locked (primary->replica->store_dir, NEWS_REPLICATION_PAUSED);
}

static NewsGeneration
own_generation (NewsStore *store)
{
  g_autofree char *level = news_owned_prefix_own_level (store);
  NewsGeneration generation = { news_store_promotions (news_store_dir (store)) };
  g_strlcpy (generation.owner, level, sizeof generation.owner);
  return generation;
}

static gboolean
check_is_owner (Primary *primary, NewsGeneration *last, GError **error)
{
  const char *dir = primary->replica->store_dir;
  if (!news_generations_find (primary->replica, last, NULL, error))
    return FALSE;
  if (*last->owner == '\0' || g_str_equal (last->owner, primary->generation.owner))
    return TRUE;
  if (last->promotions > primary->generation.promotions
      && news_store_has_file (dir, NEWS_REPLICA_URL))
    return news_store_write_note (dir, NEWS_REPLICA_SUPERSEDED, "", error)
           && news_store_check_is_primary (dir, error);
  return news_fail (error, NEWS_ERROR_EXISTS,
                    "%s is the replica of another store, or of this one before it was copied or "
                    "moved; run `newsfs replicate --end`, and name another prefix",
                    primary->replica->url);
}

static gboolean
check_blobs (NewsStore *store, GError **error)
{
  NewsObjectCounts counts;
  guint64 misplaced = 0, bytes;
  gboolean is_first_time = !news_store_has_file (news_store_dir (store), NEWS_REPLICA_URL);
  if (!news_objects_count (store, &counts, error)
      || (is_first_time && !news_blobs_count_misplaced (store, &misplaced, &bytes, error)))
    return FALSE;
  return (news_store_uses_s3 (store) && counts.foreign + counts.foreign_doomed + misplaced == 0)
         || news_fail (error, NEWS_ERROR_FAILED,
                       "A standby needs all of the store's blobs on S3, as objects of its own; run "
                       "`newsfs blobs move s3://BUCKET/PREFIX` first");
}

static void
note_uploaded (Primary *primary, gint64 time)
{
  g_autofree char *path =
      g_build_filename (primary->replica->store_dir, NEWS_REPLICA_UPLOADED, NULL);
  struct timespec stamp = { time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000 };
  const struct timespec times[] = { stamp, stamp };
  if (utimensat (AT_FDCWD, path, times, 0) == 0)
    return;
  g_autofree char *draft = g_strconcat (path, ".new", NULL);
  if (g_file_set_contents (draft, "", 0, NULL) && utimensat (AT_FDCWD, draft, times, 0) == 0)
    rename (draft, path);
}

/* The table is not part of the store's format, and has no checksums. */
static void
write_heartbeat (NewsStore *store)
{
  news_db_script (store, "CREATE TABLE IF NOT EXISTS _heartbeat (id INTEGER PRIMARY KEY, time);"
                         "REPLACE INTO _heartbeat VALUES (1, unixepoch())");
}

gint64
news_primary_last_heartbeat (NewsStore *store)
{
  return news_db_number (store, "SELECT 1 FROM sqlite_schema WHERE name = '_heartbeat'")
             ? news_db_number (store, "SELECT time FROM _heartbeat")
             : 0;
}

static gboolean
sync_log (Primary *primary, gboolean with_heartbeat, GError **error)
{
  if (!news_store_lock (primary->store, error))
    return FALSE;
  gint64 time = g_get_real_time ();
  if (with_heartbeat)
    write_heartbeat (primary->store);
  /* On a full disk, what is committed may still get out. */
  news_db_ok (primary->store, NULL);
  guint64 copied, uploaded;
  gboolean has_synced = news_litestream_sync (&primary->litestream, &copied, &uploaded, error);
  primary->changes = news_store_outside_changes (primary->store);
  news_store_unlock (primary->store);
  if (!has_synced || uploaded < primary->pending_txid)
    return has_synced;
  if (primary->pending_txid != 0)
    note_uploaded (primary, primary->pending_time);
  primary->pending_txid = uploaded < copied ? copied : 0;
  primary->pending_time = time;
  return TRUE;
}

/* The first sync copies the whole catalogue. Its heartbeat leaves Litestream reading a log that is
 * not all checkpointed, which no writer can then start over during the snapshot. */
static gboolean
upload_snapshot (Primary *primary, GError **error)
{
  NewsLitestream *litestream = &primary->litestream;
  gint64 deadline = g_get_monotonic_time ()
                    + 10 * news_litestream_patience (litestream->database, G_TIME_SPAN_MINUTE / 4);
  gboolean has_synced = FALSE;
  for (guint64 snapshot = 0, first = 0; snapshot == 0 || first == 0; g_usleep (TICK))
    {
      if (must_end (primary) || !news_litestream_check (litestream, error))
        return FALSE;
      if (g_get_monotonic_time () > deadline)
        return news_fail (error, NEWS_ERROR_UNAVAILABLE, "Litestream has uploaded no snapshot");
      if (!has_synced && news_litestream_listens (litestream)
          && !(has_synced = sync_log (primary, TRUE, error)))
        return FALSE;
      if (has_synced
          && !(news_generation_last_txid (primary->replica, &primary->generation,
                                          NEWS_LTX_SNAPSHOTS, &snapshot, error)
               && news_generation_last_txid (primary->replica, &primary->generation,
                                             NEWS_LTX_TRANSACTIONS, &first, error)))
        return FALSE;
    }
  return TRUE;
}

/* Returns FALSE with no error if it had to give way. */
static gboolean
begin_generation (Primary *primary, GError **error)
{
  NewsReplica *replica = primary->replica;
  NewsGeneration *generation = &primary->generation, last;
  if (!check_is_owner (primary, &last, error) || !check_blobs (primary->store, error))
    return FALSE;
  /* By the clock, so that a run which failed leaves nothing in the next one's place. */
  generation->serial =
      MAX (g_get_real_time () / G_USEC_PER_SEC, MAX (generation->serial, last.serial) + 1);
  primary->pending_txid = 0;
  news_litestream_end (&primary->litestream);
  if (!news_litestream_start (&primary->litestream, replica, generation,
                              (const char *[]){ "replicate", NULL }, error))
    return FALSE;
  return news_store_write_note (replica->store_dir, NEWS_REPLICA_URL, replica->url, error)
         && upload_snapshot (primary, error) && check_is_owner (primary, &last, error)
         && news_generation_announce (replica, generation, error)
         && news_generations_erase_before (replica, generation, error);
}

static gboolean
keep_up (Primary *primary, GError **error)
{
  gint64 now = g_get_real_time ();
  gboolean is_quiet =
      primary->pending_txid == 0 && news_store_outside_changes (primary->store) == primary->changes;
  if (is_quiet)
    note_uploaded (primary, now);
  gboolean wants_heartbeat = is_due (&primary->heartbeat, HEARTBEAT_INTERVAL);
  if ((wants_heartbeat || (!is_quiet && is_due (&primary->synced, SYNC_INTERVAL)))
      && !sync_log (primary, wants_heartbeat, error))
    return FALSE;

  /* Litestream itself waits out an outage of S3. */
  g_autoptr (GError) failure = NULL;
  NewsGeneration last;
  if (!is_due (&primary->checked, CHECK_INTERVAL) || check_is_owner (primary, &last, &failure)
      || failure->code == NEWS_ERROR_UNAVAILABLE)
    return news_litestream_check (&primary->litestream, error);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
run_generation (Primary *primary, GError **error)
{
  const char *dir = primary->replica->store_dir;
  if (!begin_generation (primary, error))
    return FALSE;
  g_printerr ("newsfs: The catalogue is replicated to %s\n", primary->replica->url);
  primary->heartbeat = g_get_monotonic_time ();
  for (gint64 start = g_get_monotonic_time ();
       !must_end (primary) && g_get_monotonic_time () - start < GENERATION_TIME; g_usleep (TICK))
    {
      if (!keep_up (primary, error))
        return FALSE;
      /* After a promotion, mounts and servers have long since left the standby's last copy. */
      if (g_get_monotonic_time () - start > G_TIME_SPAN_MINUTE
          && news_store_has_file (dir, NEWS_STANDBY_FOLDER))
        {
          g_autofree char *standby = g_build_filename (dir, NEWS_STANDBY_FOLDER, NULL);
          news_remove_tree (standby, NULL);
        }
    }
  for (gint64 end = g_get_real_time (); news_replication_uploaded_time (dir) < end; g_usleep (TICK))
    {
      if (g_get_real_time () - end > LAST_UPLOAD_PATIENCE)
        return news_fail (error, NEWS_ERROR_UNAVAILABLE, "The last changes have not reached S3");
      primary->synced = 0;
      if (!keep_up (primary, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
news_primary_replicate (NewsStore *store, const char *url, const volatile sig_atomic_t *stop,
                        GError **error)
{
  const char *dir = news_store_dir (store);
  g_autoptr (NewsReplica) replica =
      news_replica_new (dir, url, news_store_settings (store), NEWS_S3_PROMPT, error);
  if (replica == NULL || !news_store_check_is_primary (dir, error))
    return FALSE;
  Primary primary = { store,
                      replica,
                      stop,
                      { g_build_filename (dir, NEWS_REPLICA_FOLDER, "litestream", NULL),
                        g_build_filename (dir, "catalogue.db", NULL) },
                      own_generation (store) };
  /* This handle makes no checkpoints; see upload_snapshot(). */
  sqlite3_wal_hook (news_db_connection (store), NULL, NULL);

  GError *failure = NULL;
  for (; !*stop; g_usleep (failure != NULL ? CHECK_INTERVAL : TICK))
    {
      /* Taken before the test for a pause, so that whoever pauses later waits for it. */
      int lock = news_replication_lock (dir, NEWS_REPLICATION_GENERATION);
      g_clear_error (&failure);
      if (lock < 0)
        news_fail_errno (&failure, "Cannot lock the store %s", dir);
      else if (!must_end (&primary))
        run_generation (&primary, &failure);
      news_litestream_end (&primary.litestream);
      if (lock >= 0)
        close (lock);
      if (failure != NULL
          && (*stop || !g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE)))
        break;
      if (failure != NULL)
        g_printerr ("newsfs: Replication will start again: %s\n", failure->message);
    }
  news_litestream_clear (&primary.litestream);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

gboolean
news_primary_end_replica (NewsStore *store, GError **error)
{
  const char *dir = news_store_dir (store);
  if (!news_store_check_is_primary (dir, error))
    return FALSE;
  if (!news_store_has_file (dir, NEWS_REPLICA_URL))
    return TRUE;
  g_autoptr (NewsReplica) replica =
      news_replica_new (dir, NULL, news_store_settings (store), NEWS_S3_PATIENT, error);
  NewsGeneration own = own_generation (store), last;
  if (replica == NULL || !news_generations_find (replica, &last, NULL, error))
    return FALSE;
  if (last.promotions > own.promotions)
    return news_store_write_note (dir, NEWS_REPLICA_SUPERSEDED, "", error)
           && news_store_check_is_primary (dir, error);
  own.promotions++;
  g_autofree char *note = g_build_filename (dir, NEWS_REPLICA_URL, NULL);
  g_autofree char *work = g_build_filename (dir, NEWS_REPLICA_FOLDER, "litestream", NULL);
  return ((*last.owner != '\0' && !g_str_equal (last.owner, own.owner))
          || news_generations_erase_before (replica, &own, error))
         && news_remove_tree (work, error) && news_remove_tree (note, error);
}
