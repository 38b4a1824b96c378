/* A mount's life: options, the session, serving, and the order in which all that is taken down. */

#include "base/files.h"
#include "db/replication.h"
#include "fuse/folders.h"
#include "fuse/guard.h"
#include "fuse/inodes.h"
#include "fuse/loop.h"
#include "fuse/mount-point.h"
#include "fuse/notifier.h"
#include "fuse/refresh.h"
#include "fuse/standby.h"
#include "ingest/inbox/client.h"

#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define READ_AHEAD_KB "512"
#define MAX_OPEN_FILES 65536
#define STANDBY_TICK (200 * G_TIME_SPAN_MILLISECOND)

/* After `umount`, the last daemon may need this long to let go of the inbox. */
#define HANDOVER_TIME (5 * G_TIME_SPAN_SECOND)
#define RETRY_TIME (20 * G_TIME_SPAN_MILLISECOND)

/* libfuse's logging and signal handlers take no argument, so a process has one mount. */
static char *last_complaint;
static sem_t should_stop;

G_GNUC_PRINTF (2, 0)
static void
keep_complaint (enum fuse_log_level level G_GNUC_UNUSED, const char *format, va_list arguments)
{
  news_text_replace (&last_complaint, g_strstrip (g_strdup_vprintf (format, arguments)));
}

static gboolean
fail_with_complaint (GError **error, NewsErrorCode code, const char *point)
{
  g_autofree char *complaint = g_steal_pointer (&last_complaint);
  return news_fail (error, code, "Cannot mount at %s%s%s", point, complaint != NULL ? ": " : "",
                    complaint != NULL ? complaint : "");
}

/* Those that mount(8) or systemd acts on, and still passes to a helper. */
static gboolean
is_for_fstab (const char *option)
{
  static const char *const names[] = { "",           "defaults", "auto",       "noauto",
                                       "user",       "users",    "nouser",     "owner",
                                       "group",      "nofail",   "_netdev",    "relatime",
                                       "atime",      "lazytime", "nodiratime", "strictatime",
                                       "norelatime", NULL };
  return g_strv_contains (names, option) || g_str_has_prefix (option, "x-")
         || g_str_has_prefix (option, "comment=") || g_str_has_prefix (option, "user=");
}

/* Notes what @given means for the mount. Returns: (transfer full): the options for libfuse. */
static char *
take_options (NewsMount *mount, const char *given)
{
  char *options = NULL;
  g_autofree char *source = g_strconcat ("fsname=", mount->store_dir, NULL);
  fuse_opt_add_opt_escaped (&options, source);
  fuse_opt_add_opt (&options, "noatime");
  g_auto (GStrv) each = g_strsplit (given != NULL ? given : "", ",", -1);
  for (char **option = each; *option != NULL; option++)
    {
      if (g_str_equal (*option, "ro") || g_str_equal (*option, "rw"))
        mount->is_read_only = g_str_equal (*option, "ro");
      else if (!is_for_fstab (*option))
        fuse_opt_add_opt (&options, *option);
      mount->is_shared |= g_str_equal (*option, "allow_other")
                          || g_str_equal (*option, "allow_root")
                          || g_str_equal (*option, "default_permissions");
    }
  fuse_opt_add_opt (&options, mount->is_read_only ? "ro" : "rw");
  if (mount->is_shared)
    fuse_opt_add_opt (&options, "default_permissions");
  /* Where it checks no permissions, only noexec keeps the kernel from calling every file runnable.
   */
  fuse_opt_add_opt (&options, "subtype=newsfs,nosuid,nodev,noexec");
  return options;
}

static gboolean
make_session (NewsMount *mount, const char *given, const char *point, GError **error)
{
  g_autofree char *options = take_options (mount, given);
  struct fuse_args arguments = FUSE_ARGS_INIT (3, ((char *[]){ "newsfs", "-o", options, NULL }));
  mount->session = fuse_session_new (&arguments, &news_operations, sizeof news_operations, mount);
  fuse_opt_free_args (&arguments);
  if (mount->session == NULL)
    return fail_with_complaint (error, NEWS_ERROR_USAGE, point);
  mount->notifier = news_notifier_new (mount->session);
  return TRUE;
}

static gboolean
open_store (NewsMount *mount, GError **error)
{
  NewsStore *store = news_store_open (mount->store_dir, error);
  if (store == NULL)
    return FALSE;
  mount->is_standing_by = news_store_is_read_only (mount->store_dir);
  g_queue_push_head (&mount->idle_stores, store);
  mount->inodes = news_inodes_new (news_last_change_time (store));
  return TRUE;
}

static gboolean
check_is_first (NewsMount *mount, GError **error)
{
  g_autofree char *other =
      mount->is_read_only ? NULL : news_mount_point_of_store (mount->store_dir);
  return other == NULL
         || news_fail (error, NEWS_ERROR_UNAVAILABLE,
                       "The store %s is already mounted at %s; a second mount must be `-o ro`",
                       mount->store_dir, other);
}

static gboolean
open_folders (NewsMount *mount, GError **error)
{
  for (gint64 deadline = g_get_monotonic_time () + HANDOVER_TIME;; g_usleep (RETRY_TIME))
    {
      g_autoptr (GError) failure = NULL;
      mount->folders = news_folders_new (mount, &failure);
      if (mount->folders != NULL)
        return TRUE;
      if (!g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_UNAVAILABLE)
          || g_get_monotonic_time () > deadline)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      news_inbox_ask_for (mount->store_dir);
    }
}

/* The kernel reads 128 KB ahead, whatever a filesystem asks for, and only root can change that. */
static void
read_further_ahead (const char *point)
{
  struct statx top;
  if (statx (AT_FDCWD, point, AT_STATX_DONT_SYNC, 0, &top) != 0)
    return;
  g_autofree char *path =
      g_strdup_printf ("/sys/class/bdi/%u:%u/read_ahead_kb", top.stx_dev_major, top.stx_dev_minor);
  int fd = open (path, O_WRONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  news_write_all (fd, READ_AHEAD_KB, strlen (READ_AHEAD_KB));
  close (fd);
}

/* Mounts, and answers the kernel's first request, INIT. */
static gboolean
attach (NewsMount *mount, const char *point, GError **error)
{
  struct fuse_buf request = { 0 };
  gboolean is_attached = fuse_session_mount (mount->session, point) == 0
                         && fuse_session_receive_buf (mount->session, &request) > 0;
  if (is_attached)
    {
      fuse_session_process_buf (mount->session, &request);
      read_further_ahead (point);
    }
  free (request.mem);
  return is_attached || fail_with_complaint (error, NEWS_ERROR_FAILED, point);
}

static gboolean
become_real_user (NewsMount *mount, GError **error)
{
  return setresuid (mount->uid, mount->uid, mount->uid) == 0
         || news_fail_errno (error, "Cannot give up root's rights");
}

static void
ask_to_stop (void)
{
  sem_post (&should_stop);
}

static void
on_signal (int number G_GNUC_UNUSED)
{
  ask_to_stop ();
}

static void
catch_signals (void)
{
  sem_init (&should_stop, 0, 0);
  static const int stopping[] = { SIGTERM, SIGINT, SIGHUP };
  for (gsize i = 0; i < G_N_ELEMENTS (stopping); i++)
    sigaction (stopping[i], &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART },
               NULL);
  sigaction (SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, NULL);
}

/* Every open clip, and every open file in the inbox, is a descriptor of this process. */
static void
allow_many_files (void)
{
  struct rlimit files;
  if (getrlimit (RLIMIT_NOFILE, &files) != 0)
    return;
  files.rlim_cur = MAX (files.rlim_cur, MIN (files.rlim_max, MAX_OPEN_FILES));
  setrlimit (RLIMIT_NOFILE, &files);
}

NewsMount *
news_mount_new (const char *store_dir, const char *point, const char *options, GError **error)
{
  g_autoptr (NewsMount) mount = g_new0 (NewsMount, 1);
  mount->store_dir = news_mount_point_resolve (store_dir);
  mount->uid = getuid ();
  mount->gid = getgid ();
  g_autofree char *resolved = news_mount_point_resolve (point);
  catch_signals ();
  allow_many_files ();
  fuse_set_log_func (keep_complaint);
  gboolean is_mounted = news_mount_point_prepare (resolved, mount->store_dir, error)
                        && make_session (mount, options, point, error)
                        && check_is_first (mount, error) && attach (mount, resolved, error)
                        && become_real_user (mount, error) && open_store (mount, error)
                        && open_folders (mount, error)
                        && (mount->refresher = news_refresher_new (mount, error)) != NULL;
  if (is_mounted)
    mount->guard = news_guard_start (resolved);
  fuse_set_log_func (NULL);
  g_clear_pointer (&last_complaint, g_free);
  return is_mounted ? g_steal_pointer (&mount) : NULL;
}

gboolean
news_mount_stays_read_only (NewsMount *mount)
{
  return mount->is_read_only;
}

gboolean
news_mount_is_standing_by (NewsMount *mount)
{
  return g_atomic_int_get (&mount->is_standing_by);
}

gboolean
news_mount_is_read_only (NewsMount *mount)
{
  return mount->is_read_only || news_mount_is_standing_by (mount);
}

/* Returns FALSE if the mount is to stop first. */
static gboolean
stand_by (NewsMount *mount, const NewsCompany *company)
{
  for (struct timespec seen = { 0 }; news_mount_is_standing_by (mount);)
    {
      g_usleep (STANDBY_TICK);
      if (sem_trywait (&should_stop) == 0)
        return FALSE;
      news_standby_look (mount, company, &seen);
    }
  return TRUE;
}

gboolean
news_mount_serve (NewsMount *mount, const NewsCompany *company, GError **error)
{
  NewsLoop *loop = news_loop_start (mount->session, ask_to_stop);
  gboolean goes_on = stand_by (mount, company);
  while (goes_on && sem_wait (&should_stop) != 0)
    continue;

  /* A notice can wait in the kernel for a request, so notices end while requests are still served.
   */
  news_refresher_stop (mount->refresher);
  news_notifier_stop (mount->notifier);
  errno = news_loop_stop (loop);
  return errno == 0 || news_fail_errno (error, "The connection to the kernel failed");
}

void
news_mount_free (NewsMount *mount)
{
  g_clear_pointer (&mount->refresher, news_refresher_free);
  if (mount->notifier != NULL)
    news_notifier_stop (mount->notifier);
  news_guard_stop (mount->guard);
  if (mount->session != NULL)
    fuse_session_unmount (mount->session);
  g_clear_pointer (&mount->folders, news_folders_free);
  g_clear_pointer (&mount->notifier, news_notifier_free);
  g_clear_pointer (&mount->session, fuse_session_destroy);
  g_clear_pointer (&mount->inodes, news_inodes_free);
  g_queue_clear_full (&mount->idle_stores, (GDestroyNotify) news_store_close);
  g_free (mount->store_dir);
  g_free (mount);
}
