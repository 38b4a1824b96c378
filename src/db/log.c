#include "db/log.h"

#include "db/handle.h"
#include "db/seal.h"

#include <fcntl.h>
#include <unistd.h>

#define USUAL_FRAMES 8192
#define SPELL (250 * G_TIME_SPAN_MILLISECOND) /* for which writers are kept out at a time */
#define PAUSE (2 * G_TIME_SPAN_MILLISECOND)

void
news_log_move (NewsStore *store)
{
  sqlite3_wal_checkpoint_v2 (store->connection, "main", SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
}

/* The layout is that of sqlite.org/fileformat2.html, section 4.1. Frames from before the log last
 * started over have another salt. SQLite holds no lock on this file, so it may be closed. */
void
news_log_discount (NewsStore *store, NewsSet *pages)
{
  struct
  {
    guint32 opening[4], salt[2], sum[2];
  } header;
  struct
  {
    guint32 page, size, salt[2], sum[2];
  } frame;
  int fd = open (sqlite3_filename_wal (sqlite3_db_filename (store->connection, "main")),
                 O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  if (read (fd, &header, sizeof header) == sizeof header)
    for (off_t at = sizeof header; pread (fd, &frame, sizeof frame, at) == sizeof frame
                                   && memcmp (frame.salt, header.salt, sizeof frame.salt) == 0;
         at += sizeof frame + NEWS_PAGE_SIZE)
      roaring_bitmap_remove (pages, GUINT32_FROM_BE (frame.page));
  close (fd);
}

/* SQLite's own waiting is for one reader's slot, which later readers may share without end. */
static int
outwait_readers (NewsStore *store, int mode)
{
  sqlite3_busy_timeout (store->connection, 0);
  int result;
  for (gint64 deadline = g_get_monotonic_time () + SPELL;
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
after_commit (void *data, sqlite3 *connection G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
              int frames)
{
  NewsStore *store = data;
  if (frames < USUAL_FRAMES)
    {
      store->frames_when_held = 0;
      return SQLITE_OK;
    }
  news_log_move (store);
  if (frames >= MAX (store->frames_when_held, USUAL_FRAMES) + USUAL_FRAMES / 2)
    store->frames_when_held =
        outwait_readers (store, SQLITE_CHECKPOINT_RESTART) == SQLITE_OK ? 0 : frames;
  return SQLITE_OK;
}

void
news_log_watch (NewsStore *store)
{
  sqlite3_wal_hook (store->connection, after_commit, store);
}

gboolean
news_log_empty (NewsStore *store, GTimeSpan patience, GError **error)
{
  for (gint64 deadline = g_get_monotonic_time () + patience;; g_usleep (SPELL))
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
        return news_fail (error, NEWS_ERROR_UNAVAILABLE,
                          "a backup or a search that began earlier is still reading");
    }
}
