/* newsfs worker, and the cluster's section of `status`. */

#include "ingest/pipeline/cluster/worker.h"
#include "base/files.h"
#include "cli/status.h"
#include "ingest/pipeline/cluster/survey.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCRATCH_PREFIX "newsfs-worker-"
#define MAX_PROCESSES 1024
#define MAX_SECONDS 86400
#define MIN_LEASE 2

static struct
{
  char *urls;
  int processes, idle, lease;
  gboolean shows_backlog;
} given = { .idle = 30, .lease = 20 };

static const GOptionEntry options[] = {
  { "queue", 0, 0, G_OPTION_ARG_FILENAME, &given.urls, "The Redis nodes (default: $NEWSFS_QUEUE)",
    "URL[,…]" },
  { "processes", 0, 0, G_OPTION_ARG_INT, &given.processes, "Grow to this many (default: the cores)",
    "N" },
  { "idle", 0, 0, G_OPTION_ARG_INT, &given.idle, "End a process that is idle so long (30)",
    "SECONDS" },
  { "lease", 0, 0, G_OPTION_ARG_INT, &given.lease, "Claim the jobs of a worker silent so long (20)",
    "SECONDS" },
  { "backlog", 0, 0, G_OPTION_ARG_NONE, &given.shows_backlog, "Print the backlog as JSON, and exit",
    NULL },
  { NULL },
};

gboolean
news_status_cluster (NewsStore *store, json_t *status, json_t *problems, GError **error)
{
  const char *urls = news_settings_text (news_store_settings (store), "queue");
  if (*urls == '\0')
    return TRUE;
  g_autoptr (GPtrArray) nodes = news_redis_nodes (urls, error);
  if (nodes == NULL)
    return FALSE;
  g_auto (NewsNodesSurvey) survey = news_nodes_survey (nodes);
  json_object_set (status, "cluster", survey.report);
  json_array_extend (problems, survey.problems);
  return TRUE;
}

static gboolean
print_backlog (const GPtrArray *nodes, GError **error)
{
  g_auto (NewsNodesSurvey) survey = news_nodes_survey (nodes);
  /* An empty answer would have a scaler take the machines away. */
  if (survey.nodes_up == 0)
    return news_fail (error, NEWS_ERROR_UNAVAILABLE, "%s",
                      json_string_value (json_array_get (survey.problems, 0)));
  news_print_json (survey.report);
  return TRUE;
}

/* Takes the passwords of --queue out of what `ps` shows. */
static void
hide_passwords (char **command_line)
{
  for (char **arg = command_line + 1; *arg != NULL; arg++)
    if (g_str_has_prefix (*arg, "--queue=") || g_str_equal (arg[-1], "--queue"))
      {
        char *urls = *arg + (g_str_has_prefix (*arg, "--queue=") ? strlen ("--queue=") : 0);
        g_autofree char *hidden = news_redis_hide_passwords (urls);
        g_snprintf (urls, strlen (urls) + 1, "%-*s", (int) strlen (urls), hidden);
      }
}

/* Returns a descriptor that holds the lock, or -1. */
static int
lock_own_folder (const char *path)
{
  struct stat status;
  int fd = open (path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0
      || (fstat (fd, &status) == 0 && status.st_uid == geteuid ()
          && flock (fd, LOCK_EX | LOCK_NB) == 0))
    return fd;
  close (fd);
  return -1;
}

/* A worker that was killed may have left gigabytes. A folder without jobs/ may be new, and
 * not locked yet. */
static void
clear_dead_folders (void)
{
  g_autoptr (GDir) dir = g_dir_open (g_get_tmp_dir (), 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (g_get_tmp_dir (), name, NULL);
      g_autofree char *used = g_build_filename (path, "jobs", NULL);
      int fd = g_str_has_prefix (name, SCRATCH_PREFIX) && access (used, F_OK) == 0
                   ? lock_own_folder (path)
                   : -1;
      if (fd < 0)
        continue;
      news_remove_tree (path, NULL);
      close (fd);
    }
}

static gboolean
work (NewsWorkerPoolPlan plan, GError **error)
{
  clear_dead_folders ();
  g_autofree char *folder = g_dir_make_tmp (SCRATCH_PREFIX "XXXXXX", error);
  if (folder == NULL)
    return FALSE;
  g_autofree char *scratch_dir = g_build_filename (folder, "jobs", NULL);
  int lock = lock_own_folder (folder);
  if (lock < 0 || mkdir (scratch_dir, 0700) != 0)
    return news_fail_errno (error, "Cannot make %s", scratch_dir);

  plan.scratch_dir = scratch_dir;
  plan.stopping = news_catch_signals (TRUE);
  news_worker_pool_run (&plan);
  gboolean is_removed = news_remove_tree (folder, error);
  close (lock);
  return is_removed;
}

static gboolean
check_range (const char *option, int value, int least, int most, GError **error)
{
  return (value >= least && value <= most)
         || news_fail (error, NEWS_ERROR_USAGE, "--%s takes a number from %d to %d", option, least,
                       most);
}

/* A worker has no store, but on the catalogue's machine it may as well use that one's setting. */
static const char *
usual_queue (NewsCall *call)
{
  g_autofree char *catalogue = g_build_filename (call->store_dir, "catalogue.db", NULL);
  if (g_getenv ("NEWSFS_QUEUE") != NULL)
    return g_getenv ("NEWSFS_QUEUE");
  if (access (catalogue, R_OK) != 0 || news_call_store (call, NULL) == NULL)
    return "";
  return news_settings_text (news_store_settings (call->store), "queue");
}

static void
count_cores (NewsCall *call G_GNUC_UNUSED)
{
  given.processes = (int) g_get_num_processors ();
}

static gboolean
run_worker (NewsCall *call, GError **error)
{
  hide_passwords (call->command_line);
  if (!check_range ("processes", given.processes, 1, MAX_PROCESSES, error)
      || !check_range ("idle", given.idle, 0, MAX_SECONDS, error)
      || !check_range ("lease", given.lease, MIN_LEASE, MAX_SECONDS, error))
    return FALSE;
  const char *urls = given.urls ?: usual_queue (call);
  if (*urls == '\0')
    return news_fail (error, NEWS_ERROR_USAGE,
                      "worker needs --queue redis://HOST:PORT, or $NEWSFS_QUEUE");
  g_autoptr (GPtrArray) nodes = news_redis_nodes (urls, error);
  if (nodes == NULL)
    return FALSE;
  return given.shows_backlog
             ? print_backlog (nodes, error)
             : work ((NewsWorkerPoolPlan){ nodes, given.processes, given.idle, given.lease },
                     error);
}

NEWS_COMMAND (worker, run_worker, "", 0, 0,
              "Read, convert and analyse files for the stores that use this queue, until stopped.\n"
              "It needs Redis and the AWS_ variables for S3, and works in $TMPDIR.",
              options, .flags = NEWS_LAZY_STORE, .prepare = count_cores);
