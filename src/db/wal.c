#include "db/wal.h"

#include "db/handle.h"
#include "db/replication.h"
#include "db/write-lock.h"

#include <unistd.h>

#define USUAL_FRAMES 8192
#define LOCK_TIME (250 * G_TIME_SPAN_MILLISECOND) /* for which writers are kept out at a time */
#define PAUSE (2 * G_TIME_SPAN_MILLISECOND)

/* SQLite's own waiting is for one reader's slot, which later readers may share without end. */
static int
outwait_readers (NewsStore *store, int mode)
{
  sqlite3_busy_timeout (store->connection, 0);
  int result;
  for (gint64 deadline = g_get_monotonic_time () + LOCK_TIME;
       (result = sqlite3_wal_checkpoint_v2 (store->connection, "main", mode, NULL, NULL))
           == SQLITE_BUSY
       && g_get_monotonic_time () < deadline;)
    g_usleep (PAUSE);
  sqlite3_busy_timeout (store->connection, NEWS_BUSY_MILLISECONDS);
  return result;
}

/* Readers that overlap never let the log start over by itself. A long one cannot be outwaited, so
 * that is tried again only when the log has grown. */
static int
after_commit (void *data, sqlite3 *connection, const char *name, int frames)
{
  NewsStore *store = data;
  if (frames < USUAL_FRAMES || !g_str_equal (name, "main"))
    {
      store->frames_when_held = 0;
      return SQLITE_OK;
    }
  sqlite3_wal_checkpoint_v2 (connection, "main", SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
  if (frames >= MAX (store->frames_when_held, USUAL_FRAMES) + USUAL_FRAMES / 2)
    store->frames_when_held =
        outwait_readers (store, SQLITE_CHECKPOINT_RESTART) == SQLITE_OK ? 0 : frames;
  return SQLITE_OK;
}

void
news_wal_watch (NewsStore *store)
{
  sqlite3_wal_hook (store->connection, after_commit, store);
}

static gboolean
empty_log (NewsStore *store, GTimeSpan patience, GError **error)
{
  for (gint64 deadline = g_get_monotonic_time () + patience;; g_usleep (LOCK_TIME))
    {
      if (!news_store_lock (store, error))
        return FALSE;
      int result = outwait_readers (store, SQLITE_CHECKPOINT_TRUNCATE);
      if (result != SQLITE_OK && result != SQLITE_BUSY)
        news_db_note_failure (store);
      news_store_unlock (store);
      if (result != SQLITE_BUSY)
        return news_db_ok (store, error);
      if (g_get_monotonic_time () >= deadline)
        return news_fail (
            error, NEWS_ERROR_UNAVAILABLE,
            "a backup, a search or another program that began earlier is still reading");
    }
}

static gboolean
scrub (NewsStore *store, GTimeSpan patience, GError **error)
{
  /* This gives back the room of what was deleted, which a full disk needs for the next step. */
  if (!empty_log (store, patience, error) || !news_store_lock (store, error))
    return FALSE;
  news_db_script (store, "VACUUM");
  news_store_unlock (store);
  return news_db_ok (store, error) && empty_log (store, patience, error);
}

/* The primary only polls for a pause, so one that did not wait for it could pass unseen, and the
 * generation that holds a purged text would go on. */
static gboolean
await_end_of_generation (NewsStore *store, GTimeSpan patience, GError **error)
{
  for (gint64 deadline = g_get_monotonic_time () + patience;
       news_replication_is_locked (store->dir, NEWS_REPLICATION_GENERATION); g_usleep (10 * PAUSE))
    if (g_get_monotonic_time () >= deadline)
      return news_fail (error, NEWS_ERROR_UNAVAILABLE, "`newsfs replicate` is still reading");
  return TRUE;
}

/* Litestream reads the log for as long as it runs. */
static gboolean
without_litestream (gboolean (*work) (NewsStore *, GTimeSpan, GError **), NewsStore *store,
                    GTimeSpan patience, GError **error)
{
  int pause_fd = news_replication_lock (store->dir, NEWS_REPLICATION_PAUSED);
  gboolean is_done =
      await_end_of_generation (store, patience, error) && work (store, patience, error);
  if (pause_fd >= 0)
    close (pause_fd);
  return is_done;
}

gboolean
news_wal_empty (NewsStore *store, GTimeSpan patience, GError **error)
{
  return without_litestream (empty_log, store, patience, error);
}

gboolean
news_store_scrub (NewsStore *store, GTimeSpan patience, GError **error)
{
  return without_litestream (scrub, store, patience, error);
}
