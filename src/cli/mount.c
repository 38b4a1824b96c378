/* `mount` and `unmount`. */

#include "fuse/mount.h"
#include "cli/owner.h"
#include "cli/serve.h"
#include "cli/services.h"
#include "fs-layout/reading.h"
#include "fuse/mount-point.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static gboolean foreground, ignored, lazily;
static GStrv fuse_options;
static NewsServerOptions web;

static const GOptionEntry mount_options[] = {
  { "foreground", 'f', 0, G_OPTION_ARG_NONE, &foreground, "Stay in front until unmounted", NULL },
  { "options", 'o', 0, G_OPTION_ARG_STRING_ARRAY, &fuse_options,
    "ro, allow_other, auto_unmount and others of fuse(8)", "OPTS" },
  NEWS_SERVER_OPTIONS (web, "Also serve the reader and the HTTP API there"),
  /* mount(8) may pass these to its helper. */
  { "no-mtab", 'n', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored, NULL, NULL },
  { "sloppy", 's', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored, NULL, NULL },
  { "verbose", 'v', G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &ignored, NULL, NULL },
  { NULL },
};

static const GOptionEntry unmount_options[] = {
  { "lazy", 'z', 0, G_OPTION_ARG_NONE, &lazily,
    "Detach it now, and let the daemon end when its last user has", NULL },
  { NULL },
};

typedef struct
{
  const char *store_dir;
  const char *point;
  const char *options;
  int ready_fd; /* to the command that waits; -1 in the foreground */
} Plan;

/* Lets go of the caller's terminal, pipes and folder. Later messages go to mount.log in the store.
 */
static void
report_ready (const Plan *plan)
{
  if (chdir ("/") != 0 || plan->ready_fd < 0)
    return;
  g_autofree char *path = g_build_filename (plan->store_dir, "mount.log", NULL);
  int nothing = open ("/dev/null", O_RDWR | O_CLOEXEC);
  int log = open (path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  dup2 (nothing, STDIN_FILENO);
  dup2 (nothing, STDOUT_FILENO);
  dup2 (log >= 0 ? log : nothing, STDERR_FILENO);
  close (nothing);
  close (log);
  if (write (plan->ready_fd, "", 1) != 1)
    g_printerr ("newsfs: The command that asked for the mount has gone\n");
  close (plan->ready_fd);
}

/* What runs beside a mount. */
typedef struct
{
  const char *store_dir;
  NewsMount *mount;
  NewsServices *services; /* these two only once it can write */
  NewsReadingWatch *reading;
  NewsServer *server;
} Background;

static void
start_services (Background *background)
{
  if (news_mount_is_read_only (background->mount))
    return;
  background->services = news_services_start (background->store_dir);
  background->reading = news_reading_start (background->store_dir);
}

static void
pause_background (gpointer data)
{
  Background *background = data;
  if (background->server != NULL)
    news_server_pause (background->server);
}

static void
resume_background (gpointer data, gboolean can_write)
{
  Background *background = data;
  if (background->server != NULL)
    news_server_resume (background->server, can_write);
  if (can_write)
    start_services (background);
}

static void
stop_background (Background *background)
{
  g_clear_pointer (&background->server, news_server_stop);
  g_clear_pointer (&background->reading, news_reading_stop);
  g_clear_pointer (&background->services, news_services_stop);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Background, stop_background)

static gboolean
serve (const Plan *plan, GError **error)
{
  g_autoptr (NewsMount) mount = news_mount_new (plan->store_dir, plan->point, plan->options, error);
  if (mount == NULL)
    return FALSE;

  g_auto (Background) background = { plan->store_dir, mount };
  start_services (&background);

  web.is_read_only = news_mount_stays_read_only (mount);
  web.stands_by = news_mount_is_standing_by (mount);
  if (web.listen != NULL && (background.server = news_serve (plan->store_dir, web, error)) == NULL)
    return FALSE;

  report_ready (plan);
  return news_mount_serve (
      mount, &(NewsCompany){ pause_background, resume_background, &background }, error);
}

/* The fork comes before any thread or connection, as neither would survive it. A daemon that cannot
 * start says why itself, and its exit status becomes the command's. */
static gboolean
serve_in_background (Plan *plan, GError **error)
{
  int ready[2];
  pid_t daemon = pipe2 (ready, O_CLOEXEC) == 0 ? fork () : -1;
  if (daemon < 0)
    return news_fail_errno (error, "Cannot start the daemon");
  if (daemon == 0)
    {
      setsid ();
      /* A lock or pipe of the caller's would otherwise stay open for as long as the mount. */
      plan->ready_fd = STDERR_FILENO + 1;
      dup3 (ready[1], plan->ready_fd, O_CLOEXEC);
      closefrom (plan->ready_fd + 1);
      return serve (plan, error);
    }

  close (ready[1]);
  char byte;
  if (TEMP_FAILURE_RETRY (read (ready[0], &byte, 1)) == 1)
    return TRUE;
  int status = 0;
  waitpid (daemon, &status, 0);
  if (WIFEXITED (status) && WEXITSTATUS (status) != 0)
    _exit (WEXITSTATUS (status));
  return news_fail (error, NEWS_ERROR_FAILED, "The daemon ended before the tree was ready");
}

static gboolean
run_mount (NewsCall *call, GError **error)
{
  g_autofree char *store_dir =
      g_canonicalize_filename (call->n_args == 2 ? call->args[0] : call->store_dir, NULL);
  g_autofree char *joined = fuse_options != NULL ? g_strjoinv (",", fuse_options) : NULL;
  Plan plan = { store_dir, call->args[call->n_args - 1], joined, -1 };
  return news_owner_become (store_dir, TRUE, error)
         && (foreground ? serve (&plan, error) : serve_in_background (&plan, error));
}

NEWS_COMMAND (mount, run_mount, "[STORE] DIR", 1, 2,
              "Shows the store as a tree of files at DIR, and returns when it is ready.\n"
              "Drop news into DIR/inbox/; DIR/README.txt tells the rest.",
              mount_options, .flags = NEWS_LAZY_STORE);

static gboolean
unmount (NewsCall *call, GError **error)
{
  g_autofree char *point = news_mount_point_resolve (call->args[0]);
  return news_mount_point_unmount (point, lazily, error);
}

NEWS_COMMAND (unmount, unmount, "DIR", 1, 1,
              "Takes the tree away. What is still in the inbox is filed at the next mount.",
              unmount_options, .flags = NEWS_LAZY_STORE);
