#include "replica/standby.h"

#include "base/files.h"
#include "blobs/owned-prefixes.h"
#include "db/copy.h"
#include "db/db.h"
#include "db/replication.h"
#include "db/standby-vfs.h"
#include "replica/litestream.h"

#include <poll.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROMOTION_WANTED NEWS_STANDBY_FOLDER "/promote"
#define COPY "copy.db"
#define COPY_TXID COPY "-txid" /* Litestream renames it into place after each whole round */

#define TICK_MILLISECONDS 100
#define CHECK_INTERVAL (2 * G_TIME_SPAN_SECOND)
#define STALL_TIME (10 * G_TIME_SPAN_SECOND)

typedef struct
{
  NewsLitestream litestream;
  int watch;         /* of its folder */
  gboolean is_whole; /* its copy has not been written to since the end of a round */
  gint64 active;     /* when it last wrote, or had nothing to write */
  int lock_fd;       /* while it is suspended; else -1 */
} Follower;

typedef struct
{
  NewsReplica *replica;
  char *current;
  int events_fd;
  Follower followers[2];
  Follower *running;         /* the one whose copy is not served */
  NewsGeneration generation; /* that they follow */
  guint64 served_txid;       /* 0 while the current copy is not of that generation */
  guint promotion;           /* its number, once it is announced */
  gint64 checked;
} Standby;

static void
read_events (Standby *standby)
{
  char buffer[4096] __attribute__ ((aligned (__alignof__(struct inotify_event))));
  for (gssize size; (size = read (standby->events_fd, buffer, sizeof buffer)) > 0;)
    for (const char *at = buffer; at < buffer + size;)
      {
        const struct inotify_event *event = (const struct inotify_event *) at;
        at += sizeof *event + event->len;
        for (Follower *each = standby->followers; each < standby->followers + 2; each++)
          if (event->mask & IN_Q_OVERFLOW)
            each->is_whole = FALSE;
          else if (event->wd == each->watch && event->len > 0)
            {
              each->active = g_get_monotonic_time ();
              if (g_str_equal (event->name, COPY) || g_str_equal (event->name, COPY_TXID))
                each->is_whole = g_str_equal (event->name, COPY_TXID);
            }
      }
}

static void
resume (Follower *follower)
{
  if (follower->lock_fd >= 0)
    close (follower->lock_fd);
  follower->lock_fd = -1;
  if (follower->litestream.pid != 0)
    kill (follower->litestream.pid, SIGCONT);
}

/* Whoever reads its old copy keeps that, as a file without a name. */
static gboolean
restart (Standby *standby, Follower *follower, GError **error)
{
  NewsLitestream *litestream = &follower->litestream;
  news_litestream_end (litestream);
  resume (follower);
  follower->is_whole = FALSE;
  follower->active = g_get_monotonic_time ();
  if (!news_make_folder_durably (litestream->folder, error))
    return FALSE;
  follower->watch =
      inotify_add_watch (standby->events_fd, litestream->folder, IN_MODIFY | IN_MOVED_TO);
  return (follower->watch >= 0 || news_fail_errno (error, "Cannot watch %s", litestream->folder))
         && news_litestream_start (litestream, standby->replica, &standby->generation,
                                   (const char *[]){ "restore", "-f", litestream->database, NULL },
                                   error);
}

static guint64
txid_of (Follower *follower)
{
  g_autofree char *text = news_store_read_note (follower->litestream.folder, COPY_TXID);
  return follower->is_whole && text != NULL ? g_ascii_strtoull (text, NULL, 16) : 0;
}

/* Returns the transaction at which the running follower now stands still. If it had begun another
 * round it goes on, and this returns 0. */
static guint64
suspend_if_whole (Standby *standby)
{
  Follower *follower = standby->running;
  news_litestream_suspend (&follower->litestream);
  read_events (standby);
  guint64 txid = txid_of (follower);
  if (txid != 0
      && (follower->lock_fd = news_standby_copy_open (follower->litestream.database)) >= 0)
    return txid;
  resume (follower);
  return 0;
}

static Follower *
other_follower (Standby *standby)
{
  return &standby->followers[standby->running == standby->followers];
}

static gboolean
serve_if_ahead (Standby *standby, GError **error)
{
  guint64 txid = txid_of (standby->running) > standby->served_txid ? suspend_if_whole (standby) : 0;
  if (txid == 0)
    return TRUE;
  g_autofree char *next = g_strconcat (standby->current, ".next", NULL);
  g_autofree char *folder = g_path_get_dirname (next);
  unlink (next);
  if (link (standby->running->litestream.database, next) != 0
      || rename (next, standby->current) != 0)
    return news_fail_errno (error, "Cannot replace %s", standby->current);
  if (!news_sync_path (folder, error))
    return FALSE;
  /* A new generation may mean a purge. */
  g_autofree char *cache = g_build_filename (standby->replica->store_dir, "cache", NULL);
  if (standby->served_txid == 0)
    news_remove_tree (cache, NULL);
  standby->served_txid = txid;
  standby->running = other_follower (standby);
  standby->running->active = g_get_monotonic_time ();
  resume (standby->running);
  return TRUE;
}

/* Gives the last transaction on S3. A follower stalls if its download hangs, or if a long search
 * still reads its copy. */
static gboolean
check_replica (Standby *standby, guint64 *txid, GError **error)
{
  NewsGeneration latest;
  Follower *running = standby->running;
  if (!news_generations_find (standby->replica, NULL, &latest, error))
    return FALSE;
  if (latest.serial == 0)
    return news_fail (error, NEWS_ERROR_NOT_FOUND,
                      "There is no replica at %s; `newsfs replicate` on the primary makes one",
                      standby->replica->url);
  if (latest.serial != standby->generation.serial
      || latest.promotions != standby->generation.promotions)
    {
      standby->generation = latest;
      standby->served_txid = 0;
      if (!restart (standby, running, error) || !restart (standby, other_follower (standby), error))
        return FALSE;
    }
  if (!news_generation_last_txid (standby->replica, &latest, NEWS_LTX_TRANSACTIONS, txid, error))
    return FALSE;
  read_events (standby);
  if (txid_of (running) >= *txid)
    running->active = g_get_monotonic_time ();
  gboolean is_stalled = g_get_monotonic_time () - running->active
                        > news_litestream_patience (standby->current, STALL_TIME);
  return (!is_stalled && news_litestream_check (&running->litestream, NULL))
         || restart (standby, running, error);
}

static gboolean
announce_promotion (Standby *standby, NewsStore *store, GError **error)
{
  g_autofree char *level = news_owned_prefix_own_level (store);
  NewsGeneration last;
  if (!news_generations_find (standby->replica, &last, NULL, error))
    return FALSE;
  NewsGeneration own = { last.promotions + 1 };
  g_strlcpy (own.owner, level, sizeof own.owner);
  if (!news_generation_announce (standby->replica, &own, error))
    return FALSE;
  standby->promotion = own.promotions;
  return TRUE;
}

/* The copy that is not served becomes the catalogue, so that readers of the other are left alone.
 */
static gboolean
become_primary (Standby *standby, GError **error)
{
  const char *dir = standby->replica->store_dir;
  NewsLitestream *litestream = &standby->running->litestream;
  g_autofree char *promotions = g_strdup_printf ("%u", standby->promotion);
  g_autofree char *promoted = g_build_filename (dir, NEWS_STANDBY_FOLDER, "promoted.db", NULL);
  g_autofree char *catalogue = g_build_filename (dir, "catalogue.db", NULL);
  if (rename (litestream->database, promoted) != 0)
    return news_fail_errno (error, "Cannot move %s", litestream->database);
  news_litestream_end (litestream);
  resume (standby->running);

  sqlite3 *connection = NULL;
  sqlite3_open (promoted, &connection);
  int result = sqlite3_exec (connection, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
  sqlite3_close (connection);
  if (result != SQLITE_OK)
    return news_fail (error, NEWS_ERROR_STORAGE, "Cannot write %s: %s", promoted,
                      sqlite3_errstr (result));
  return news_store_write_note (dir, NEWS_REPLICA_PROMOTIONS, promotions, error)
         && news_move_durably (promoted, catalogue, error);
}

/* The objects are claimed before the last look at the replica. A primary that still lives has then
 * removed only objects whose removal is in the replica, and it ends on seeing the announcement. */
static gboolean
promote_if_level (Standby *standby, GError **error)
{
  if (standby->served_txid == 0 || txid_of (standby->running) != standby->served_txid)
    return TRUE;
  g_autoptr (NewsStore) store = news_store_open (standby->replica->store_dir, error);
  guint64 txid;
  if (store == NULL || (standby->promotion == 0 && !announce_promotion (standby, store, error))
      || !news_owned_prefixes_take_over (store, standby->replica->s3, standby->promotion, error)
      || !check_replica (standby, &txid, error))
    return FALSE;
  if (txid == 0 || txid > standby->served_txid || suspend_if_whole (standby) == 0)
    return TRUE;
  if (txid_of (standby->running) == standby->served_txid)
    return become_primary (standby, error);
  resume (standby->running);
  return TRUE;
}

static gboolean
take_step (Standby *standby, GError **error)
{
  read_events (standby);
  if (!serve_if_ahead (standby, error))
    return FALSE;
  guint64 txid;
  if (g_get_monotonic_time () - standby->checked > CHECK_INTERVAL)
    {
      gboolean is_checked = check_replica (standby, &txid, error);
      standby->checked = g_get_monotonic_time ();
      if (!is_checked)
        return FALSE;
    }
  return !news_store_has_file (standby->replica->store_dir, PROMOTION_WANTED)
         || promote_if_level (standby, error);
}

/* Failures are waited out only once there is something to serve, and nobody waits for a promotion.
 */
static gboolean
follow (NewsReplica *replica, gboolean until_served, const volatile sig_atomic_t *stop,
        GError **error)
{
  const char *dir = replica->store_dir;
  Standby standby = { replica, g_build_filename (dir, NEWS_STANDBY_CURRENT, NULL),
                      inotify_init1 (IN_NONBLOCK | IN_CLOEXEC), .checked = G_MININT };
  standby.running = standby.followers;
  for (int i = 0; i < 2; i++)
    {
      char *folder = g_build_filename (dir, NEWS_STANDBY_FOLDER, i == 0 ? "a" : "b", NULL);
      standby.followers[i] =
          (Follower){ { folder, g_build_filename (folder, COPY, NULL) }, -1, .lock_fd = -1 };
    }

  GError *failure = NULL;
  while (failure == NULL && !*stop && news_store_is_standby (dir)
         && !(until_served && standby.served_txid != 0))
    {
      if (!take_step (&standby, &failure) && !until_served
          && g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE)
          && !news_store_has_file (dir, PROMOTION_WANTED))
        {
          g_printerr ("newsfs: Cannot follow the replica: %s\n", failure->message);
          g_clear_error (&failure);
        }
      poll (&(struct pollfd){ standby.events_fd, POLLIN }, 1, TICK_MILLISECONDS);
    }

  for (int i = 0; i < 2; i++)
    {
      news_litestream_clear (&standby.followers[i].litestream);
      resume (&standby.followers[i]);
    }
  close (standby.events_fd);
  g_free (standby.current);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

gboolean
news_standby_create (const char *dir, const char *url, const volatile sig_atomic_t *stop,
                     GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (dir, 0, NULL);
  if (folder != NULL && g_dir_read_name (folder) != NULL)
    return news_fail (error, NEWS_ERROR_EXISTS,
                      "A standby needs a new or empty folder, which %s is not", dir);
  g_autoptr (NewsReplica) replica = news_replica_new (dir, url, NULL, NEWS_S3_PATIENT, error);
  if (replica == NULL)
    return FALSE;
  g_autofree char *copies = g_build_filename (dir, NEWS_STANDBY_FOLDER, NULL);
  chmod (dir, 0700);
  if (news_make_folder_durably (copies, error) && follow (replica, TRUE, stop, error)
      && (!*stop || news_fail (error, NEWS_ERROR_FAILED, "Interrupted"))
      && news_store_write_note (dir, NEWS_REPLICA_URL, replica->url, error))
    return TRUE;
  news_remove_tree (copies, NULL);
  return FALSE;
}

gboolean
news_standby_ask_promotion (const char *dir, GError **error)
{
  return (news_store_is_standby (dir)
          || news_fail (error, NEWS_ERROR_FAILED, "The store %s is not a standby", dir))
         && news_store_write_note (dir, PROMOTION_WANTED, "", error);
}

void
news_standby_withdraw_promotion (const char *dir)
{
  g_autofree char *path = g_build_filename (dir, PROMOTION_WANTED, NULL);
  unlink (path);
}

gboolean
news_standby_follow (const char *dir, const char *url, const volatile sig_atomic_t *stop,
                     GError **error)
{
  /* A catalogue that needs another version of newsfs must still be followed. */
  g_autoptr (NewsStore) store = news_store_connect (dir, error);
  g_autoptr (NewsReplica) replica =
      store != NULL
          ? news_replica_new (dir, url, news_store_settings (store), NEWS_S3_PATIENT, error)
          : NULL;
  g_clear_pointer (&store, news_store_close);
  return replica != NULL && follow (replica, FALSE, stop, error);
}
