/* newsfs worker, and the cluster's section of `status`. */

#include "ingest/pipeline/cluster/worker.h"
#include "base/files.h"
#include "cli/status.h"
#include "ingest/pipeline/cluster/survey.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCRATCH_PREFIX "newsfs-worker-"
#define MAX_PROCESSES 1024
#define MAX_SECONDS 86400
#define MIN_LEASE 2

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

/* Takes `--queue URL` out of the arguments, and its passwords out of what `ps` shows. */
static char *
take_queue (NewsCall *call)
{
  char *urls = NULL;
  guint kept = 0;
  for (guint i = 0; i < call->n_args; i++)
    {
      char *value = NULL;
      if (g_str_has_prefix (call->args[i], "--queue="))
        value = strchr (call->args[i], '=') + 1;
      else if (g_str_equal (call->args[i], "--queue") && i + 1 < call->n_args)
        value = call->args[++i];
      else
        call->args[kept++] = call->args[i];
      if (value == NULL)
        continue;
      g_free (urls);
      urls = g_strdup (value);
      g_autofree char *hidden = news_redis_hide_passwords (urls);
      g_snprintf (value, strlen (urls) + 1, "%-*s", (int) strlen (urls), hidden);
    }
  call->args[call->n_args = kept] = NULL;
  return urls;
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

static gint stopping;

static void
on_signal (int number G_GNUC_UNUSED)
{
  g_atomic_int_set (&stopping, TRUE);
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

  /* A second signal ends it at once. */
  struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART | SA_RESETHAND };
  sigaction (SIGINT, &action, NULL);
  sigaction (SIGTERM, &action, NULL);
  plan.scratch_dir = scratch_dir;
  plan.stopping = &stopping;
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

gboolean
news_command_worker (NewsCall *call, GError **error)
{
  g_autofree char *given = take_queue (call);
  int processes = (int) g_get_num_processors (), idle = 30, lease = 20;
  gboolean shows_backlog = FALSE;
  const GOptionEntry options[] = {
    { "queue", 0, 0, G_OPTION_ARG_STRING, &given, "The Redis nodes (default: $NEWSFS_QUEUE)",
      "URL[,…]" },
    { "processes", 0, 0, G_OPTION_ARG_INT, &processes, "Grow to this many (default: the cores)",
      "N" },
    { "idle", 0, 0, G_OPTION_ARG_INT, &idle, "End a process that is idle so long (30)", "SECONDS" },
    { "lease", 0, 0, G_OPTION_ARG_INT, &lease, "Claim the jobs of a worker silent so long (20)",
      "SECONDS" },
    { "backlog", 0, 0, G_OPTION_ARG_NONE, &shows_backlog, "Print the backlog as JSON, and exit",
      NULL },
    { NULL },
  };
  if (!news_call_parse (
          call, options, "",
          "Read, convert and analyse files for the stores that use this queue, until stopped.\n"
          "It needs Redis and the AWS_ variables for S3, and works in $TMPDIR.",
          0, 0, error)
      || !check_range ("processes", processes, 1, MAX_PROCESSES, error)
      || !check_range ("idle", idle, 0, MAX_SECONDS, error)
      || !check_range ("lease", lease, MIN_LEASE, MAX_SECONDS, error))
    return FALSE;
  const char *urls = given ?: usual_queue (call);
  if (*urls == '\0')
    return news_fail (error, NEWS_ERROR_USAGE,
                      "worker needs --queue redis://HOST:PORT, or $NEWSFS_QUEUE");
  g_autoptr (GPtrArray) nodes = news_redis_nodes (urls, error);
  if (nodes == NULL)
    return FALSE;
  return shows_backlog ? print_backlog (nodes, error)
                       : work ((NewsWorkerPoolPlan){ nodes, processes, idle, lease }, error);
}
