#include "cli/sweeper.h"

#include "base/thread.h"
#include "blobs/blob-move.h"
#include "blobs/object-sweep.h"
#include "blobs/upload-batches.h"
#include "db/replication.h"
#include "ingest/pipeline/walk.h"

#define INTERVAL (5 * G_TIME_SPAN_SECOND)
#define LONGEST_INTERVAL (5 * G_TIME_SPAN_MINUTE)

typedef struct
{
  NewsStore *store;
  NewsTicker *ticker;
  GTimeSpan pause;
  guint64 files_left; /* in blobs/ after the last move: strays */
} Sweeper;

static void
count_file (const char *path G_GNUC_UNUSED, const struct stat *status G_GNUC_UNUSED,
            const GError *error, gpointer count)
{
  *(guint64 *) count += error == NULL;
}

static guint64
count_blob_files (NewsStore *store)
{
  g_autofree char *top = g_build_filename (news_store_dir (store), "blobs", NULL);
  guint64 count = 0;
  news_walk (&(NewsWalk){ .top = top, .func = count_file, .data = &count }, "");
  return count;
}

/* A blob that is staged under the write lock lands on the disk, where no standby can read it. */
static gboolean
move_blob_files (Sweeper *sweeper)
{
  NewsStore *store = sweeper->store;
  if (!news_store_has_file (news_store_dir (store), NEWS_REPLICA_URL) || !news_store_uses_s3 (store)
      || count_blob_files (store) == sweeper->files_left)
    return TRUE;
  if (!news_blobs_move (store, &(NewsMove){ 0 }, NULL))
    return FALSE;
  sweeper->files_left = count_blob_files (store);
  return TRUE;
}

/* A failure stays for the next round, and `status` tells of an outage. */
static GTimeSpan
sweep (gpointer data)
{
  Sweeper *sweeper = data;
  gboolean is_done =
      news_objects_sweep (sweeper->store, NEWS_S3_PROMPT, NULL) && move_blob_files (sweeper);
  return sweeper->pause = is_done ? INTERVAL : MIN (2 * sweeper->pause, LONGEST_INTERVAL);
}

gpointer
news_sweeper_start (const char *store_dir, GError **error)
{
  NewsStore *store = news_store_open (store_dir, error);
  if (store == NULL)
    return NULL;
  Sweeper *sweeper = g_memdup2 (&(Sweeper){ store, .pause = INTERVAL }, sizeof (Sweeper));
  sweeper->ticker = news_ticker_start ("sweeper", INTERVAL, sweep, sweeper);
  return sweeper;
}

void
news_sweeper_stop (gpointer data)
{
  Sweeper *sweeper = data;
  news_ticker_stop (sweeper->ticker);
  news_store_close (sweeper->store);
  g_free (sweeper);
}
