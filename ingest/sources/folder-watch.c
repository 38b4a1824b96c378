#include "ingest/sources/folder-watch.h"

#include "base/files.h"
#include "ingest/pipeline/file-names.h"
#include "ingest/pipeline/pipeline.h"
#include "ingest/pipeline/walk.h"
#include "ingest/sources/watched-table.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <signal.h>
#include <stdint.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The pause after a scan is this many times its CPU time. */
#define REST_FACTOR 100
#define REST_AFTER_FAULT (30 * G_TIME_SPAN_SECOND)

typedef struct
{
  NewsStore *store;
  const int *cancelled;
  NewsPipeline *pipeline; /* made on first use */
  GHashTable *reading;    /* whole paths */
  GAsyncQueue *ended;     /* File */
} Watch;

typedef struct
{
  GAsyncQueue *ended;
  char *folder;
  char *path;
  char *whole;
  char *stamp;
  char *problem;
  gboolean is_transient;
} File;

typedef struct
{
  Watch *watch;
  const char *folder; /* as the setting has it */
  const char *real;
  gint64 settled_before; /* in microseconds */
  GHashTable *unseen;    /* stamps by path */
  gboolean saw_all;
} Scan;

static void
file_free (gpointer data)
{
  File *file = data;
  g_free (file->folder);
  g_free (file->path);
  g_free (file->whole);
  g_free (file->stamp);
  g_free (file->problem);
  g_free (file);
}

static GStrv
watched_folders (NewsStore *store)
{
  return g_strsplit (news_settings_text (news_store_settings (store), "watch"), ":", -1);
}

/* Watching a tree would file its own items again and again. */
static gboolean
check_no_tree (const char *folder, GError **error)
{
  FILE *mounts = setmntent ("/proc/self/mounts", "re");
  gboolean meets = FALSE;
  char buffer[2 * PATH_MAX];
  for (struct mntent mount;
       mounts != NULL && !meets && getmntent_r (mounts, &mount, buffer, sizeof buffer) != NULL;)
    meets =
        g_str_equal (mount.mnt_type, "fuse.newsfs")
        && (news_path_lies_in (folder, mount.mnt_dir) || news_path_lies_in (mount.mnt_dir, folder));
  if (mounts != NULL)
    endmntent (mounts);
  return !meets || news_fail (error, NEWS_ERROR_USAGE, "It lies in a newsfs mount, or holds one");
}

/* Returns: (transfer full): the folder's real path. */
static char *
check_folder (NewsStore *store, const char *folder, GError **error)
{
  if (!check_no_tree (folder, error))
    return NULL;
  g_autofree char *inside = g_build_filename (folder, ".", NULL);
  g_autofree char *real_store = realpath (news_store_dir (store), NULL);
  g_autofree char *real = realpath (inside, NULL);
  if (real == NULL || access (real, R_OK | X_OK) != 0)
    news_fail_errno (error, "Cannot open it");
  else if (real_store != NULL && news_path_lies_in (real, real_store))
    news_fail (error, NEWS_ERROR_USAGE, "It lies in the store");
  else if (check_no_tree (real, error))
    return g_steal_pointer (&real);
  return NULL;
}

/* The kernel grants a read lease only while nobody has the file open to write. It tells only the
 * file's owner or root; for others a stalled upload looks settled, and is read again at its end. */
static gboolean
is_being_written (const char *path)
{
  g_auto (NewsFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
  if (fd < 0)
    return errno == EWOULDBLOCK;
  /* A writer that comes in this instant raises a signal, and the default one would be fatal. */
  fcntl (fd, F_SETSIG, SIGURG);
  gboolean is_open = fcntl (fd, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  struct statfs disk;
  /* Network filesystems give the same answer when they merely have no lease to give. */
  return is_open && fstatfs (fd, &disk) == 0 && disk.f_type != NFS_SUPER_MAGIC
         && disk.f_type != SMB2_SUPER_MAGIC && disk.f_type != CIFS_SUPER_MAGIC;
}

static gboolean
is_left_out (const Scan *scan, const char *path, const struct stat *status)
{
  if (!S_ISREG (status->st_mode) || news_name_is_litter (path) || news_name_is_temporary (path))
    return TRUE;
  g_autofree char *page = news_file_as_page_resource (scan->real, path);
  return page != NULL && news_page_on_disk_has_resources (scan->real, page);
}

static void
note_refusal (gpointer data, const NewsRefusal *refusal)
{
  File *file = data;
  if (file->problem == NULL && refusal->line > 0)
    file->problem =
        g_strdup_printf ("line %" G_GINT64_FORMAT ": %s", refusal->line, refusal->reason);
  else if (file->problem == NULL)
    file->problem = g_strjoin (": ", refusal->name, refusal->reason, NULL);
}

static void
note_end (gpointer data, const NewsResult *result)
{
  File *file = data;
  if (result->error != NULL)
    news_text_replace (&file->problem, g_strdup (result->error->message));
  file->is_transient = result->is_transient;
  g_async_queue_push (file->ended, file);
}

static void
submit (const Scan *scan, File *file, guint64 size)
{
  static const NewsCallbacks callbacks = { .refusal = note_refusal, .done = note_end };
  Watch *watch = scan->watch;
  g_hash_table_add (watch->reading, g_strdup (file->whole));
  g_autoptr (GError) error = NULL;
  if (watch->pipeline == NULL)
    watch->pipeline = news_pipeline_new (news_store_dir (watch->store), NEWS_PIPELINE_FILE, &error);
  if (watch->pipeline == NULL)
    note_end (file, &(NewsResult){ .error = error, .is_transient = TRUE });
  else
    news_pipeline_submit (watch->pipeline, &(NewsSubmission){ .path = file->whole,
                                                              .size = size,
                                                              .name = file->path,
                                                              .folder = scan->real,
                                                              .lane = news_lane_for_size (size),
                                                              .callbacks = &callbacks,
                                                              .data = file,
                                                              .cancelled = watch->cancelled });
}

static gint64
microseconds_of (struct timespec time)
{
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

/* The time of the last change counts, since an upload may set the mtime to anything. */
static void
consider (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  Scan *scan = data;
  gboolean is_cancelled = g_atomic_int_get (scan->watch->cancelled);
  scan->saw_all &= error == NULL && !is_cancelled;
  if (is_cancelled)
    return;
  g_autofree char *stamp = error != NULL
                               ? g_strdup ("")
                               : g_strdup_printf ("%jd %jd", (intmax_t) status->st_size,
                                                  (intmax_t) microseconds_of (status->st_ctim));
  gboolean was_read = g_strcmp0 (g_hash_table_lookup (scan->unseen, path), stamp) == 0;
  g_hash_table_remove (scan->unseen, path);
  if (was_read || (error != NULL && error->code == NEWS_ERROR_NOT_FOUND))
    return;
  g_autofree char *whole = g_build_filename (scan->real, path, NULL);
  if (error == NULL
      && (microseconds_of (status->st_ctim) > scan->settled_before
          || g_hash_table_contains (scan->watch->reading, whole) || is_left_out (scan, path, status)
          || is_being_written (whole)))
    return;

  File *file = g_new (File, 1);
  *file = (File){ scan->watch->ended, g_strdup (scan->folder), g_strdup (path),
                  g_steal_pointer (&whole), g_steal_pointer (&stamp) };
  if (error != NULL)
    note_end (file, &(NewsResult){ .error = (GError *) error });
  else
    submit (scan, file, status->st_size);
}

static void
scan_folder (Watch *watch, const char *folder)
{
  NewsStore *store = watch->store;
  g_autofree char *real = check_folder (store, folder, NULL);
  g_autoptr (GHashTable) unseen = real != NULL ? news_watched_stamps (store, folder, NULL) : NULL;
  if (unseen == NULL)
    return;
  gint64 settle =
      MIN (news_settings_number (news_store_settings (store), "watch.settle"), G_MAXINT);
  Scan scan = { watch, folder, real, g_get_real_time () - settle * G_USEC_PER_SEC, unseen, TRUE };
  news_walk (&(NewsWalk){ real, FALSE, news_store_dir (store), consider, &scan }, "");

  if (!scan.saw_all || g_hash_table_size (unseen) == 0 || !news_store_begin (store, NULL))
    return;
  GHashTableIter gone;
  g_hash_table_iter_init (&gone, unseen);
  for (gpointer path; g_hash_table_iter_next (&gone, &path, NULL);)
    news_watched_forget (store, folder, path);
  news_store_commit (store, NULL);
}

/* A file that is not recorded is read again, which changes nothing. Returns whether all were. */
static gboolean
record_ended (Watch *watch)
{
  if (g_async_queue_length (watch->ended) == 0)
    return TRUE;
  if (!news_store_begin (watch->store, NULL))
    return FALSE;
  gboolean has_all = TRUE;
  for (File *file; (file = g_async_queue_try_pop (watch->ended)) != NULL; file_free (file))
    {
      g_hash_table_remove (watch->reading, file->whole);
      has_all &= !file->is_transient;
      if (!file->is_transient)
        news_watched_put (watch->store, file->folder, file->path, file->stamp, file->problem);
    }
  return news_store_commit (watch->store, NULL) && has_all;
}

/* Starts reading what has settled. Returns the microseconds until the next scan is worth making. */
static gint64
scan_all (Watch *watch)
{
  if (!record_ended (watch))
    return REST_AFTER_FAULT;
  gint64 start = news_thread_cpu_time ();
  g_auto (GStrv) paths = watched_folders (watch->store);
  for (char **folder = paths; *folder != NULL; folder++)
    scan_folder (watch, *folder);
  return MAX ((news_thread_cpu_time () - start) * REST_FACTOR, G_TIME_SPAN_SECOND);
}

gboolean
news_folders_watch (NewsStore *store, NewsStop *stop, GError **error G_GNUC_UNUSED)
{
  g_autoptr (GHashTable) reading = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GAsyncQueue) ended = g_async_queue_new_full (file_free);
  Watch watch = { store, stop != NULL ? &stop->is_set : &(int){ FALSE }, NULL, reading, ended };
  for (gint64 pause = scan_all (&watch); stop != NULL && news_stop_sleep (stop, pause);)
    pause = scan_all (&watch);
  if (watch.pipeline != NULL)
    news_pipeline_finish (watch.pipeline);
  g_clear_pointer (&watch.pipeline, news_pipeline_free);
  record_ended (&watch);
  return TRUE;
}

gboolean
news_folder_watch_describe (NewsStore *store, json_t *status, json_t *problems, GError **error)
{
  g_auto (GStrv) paths = watched_folders (store);
  if (*paths == NULL)
    return TRUE;
  json_t *list = json_array ();
  json_object_set_new (status, "watched", list);
  for (char **folder = paths; *folder != NULL; folder++)
    {
      g_autoptr (GError) cause = NULL;
      g_autofree char *real = check_folder (store, *folder, &cause);
      json_t *summary = json_pack ("{so ss}", "folder", news_json_text (*folder), "state",
                                   real != NULL ? "watched" : "dead");
      json_array_append_new (list, summary);
      if (real == NULL)
        {
          g_autofree char *text =
              g_strdup_printf ("The folder %s is not watched: %s", *folder, cause->message);
          json_array_append_new (problems, news_json_text (text));
        }
      if (!news_watched_describe (store, *folder, summary, problems, error))
        return FALSE;
    }
  return TRUE;
}
