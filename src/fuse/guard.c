#include "fuse/guard.h"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENDING_MILLISECONDS 2000

/* The parent has threads, so this makes only system calls. */
G_NORETURN static void
keep_guard (pid_t daemon, const char *point, const char *abort_path)
{
  closefrom (0);
  setsid ();
  prctl (PR_SET_NAME, "fuse-guard");
  sigset_t all;
  sigfillset (&all);
  sigprocmask (SIG_SETMASK, &all, NULL);
  int abort_fd = open (abort_path, O_WRONLY);
  struct pollfd ended = { pidfd_open (daemon, 0), POLLIN };

  /* The signal comes when the main thread ends; the descriptor is ready when all threads have. */
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  if (chdir ("/") != 0 || ended.fd < 0 || getppid () != daemon)
    _exit (0);
  for (siginfo_t sender = { 0 }; sender.si_pid != daemon;)
    sigwaitinfo (&all, &sender);

  /* The mount's owner may use the first way, where fusectl is mounted, and root the second. */
  if (poll (&ended, 1, ENDING_MILLISECONDS) == 0 && write (abort_fd, "1", 1) != 1)
    umount2 (point, MNT_FORCE | UMOUNT_NOFOLLOW);
  _exit (0);
}

pid_t
news_guard_start (const char *point)
{
  struct statx top;
  if (statx (AT_FDCWD, point, AT_STATX_DONT_SYNC, 0, &top) != 0)
    return -1;
  g_autofree char *abort_path =
      g_strdup_printf ("/sys/fs/fuse/connections/%u/abort", top.stx_dev_minor);
  pid_t daemon = getpid ();
  pid_t guard = fork ();
  if (guard == 0)
    keep_guard (daemon, point, abort_path);
  return guard;
}

void
news_guard_stop (pid_t guard)
{
  if (guard > 0 && kill (guard, SIGKILL) == 0)
    waitpid (guard, NULL, 0);
}
