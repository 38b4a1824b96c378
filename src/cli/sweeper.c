#include "cli/sweeper.h"

#include "blobs/blob-move.h"
#include "blobs/object-sweep.h"
#include "blobs/upload-batches.h"
#include "db/replication.h"
#include "ingest/pipeline/walk.h"

#define INTERVAL (5 * G_TIME_SPAN_SECOND)
#define LONGEST_INTERVAL (5 * G_TIME_SPAN_MINUTE)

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

/* A blob that is staged under the write lock lands on the disk, where no standby can read it.
 * @files_left is how many were in blobs/ after the last move: strays. */
static gboolean
move_blob_files (NewsStore *store, guint64 *files_left)
{
  if (!news_store_has_file (news_store_dir (store), NEWS_REPLICA_URL) || !news_store_uses_s3 (store)
      || count_blob_files (store) == *files_left)
    return TRUE;
  if (!news_blobs_move (store, &(NewsMove){ 0 }, NULL))
    return FALSE;
  *files_left = count_blob_files (store);
  return TRUE;
}

/* A failure stays for the next round, and `status` tells of an outage. */
gboolean
news_sweeper_run (NewsStore *store, NewsStop *stop, GError **error G_GNUC_UNUSED)
{
  guint64 files_left = 0;
  for (GTimeSpan pause = INTERVAL; news_stop_sleep (stop, pause);)
    pause = news_objects_sweep (store, NEWS_S3_PROMPT, NULL) && move_blob_files (store, &files_left)
                ? INTERVAL
                : MIN (2 * pause, LONGEST_INTERVAL);
  return TRUE;
}
