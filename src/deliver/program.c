/* Input and complaints pass through files in memory, so that neither side can block the other. */

#include "base/files.h"
#include "base/text.h"
#include "deliver/ways.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPLAINT_BYTES 200
#define LONGEST_NAP_MICROSECONDS 50000

/* In a session of its own, so that all of it can be stopped and a ^C for us does not cut it off. */
static gboolean
spawn (char **argv, char **environment, int input, int complaints, pid_t *child, GError **error)
{
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_adddup2 (&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2 (&actions, complaints, STDERR_FILENO);
  posix_spawn_file_actions_addopen (&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np (&actions, STDERR_FILENO + 1);

  sigset_t none, all;
  sigemptyset (&none);
  sigfillset (&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init (&attributes);
  posix_spawnattr_setsigmask (&attributes, &none);
  posix_spawnattr_setsigdefault (&attributes, &all);
  posix_spawnattr_setflags (&attributes,
                            POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  int failure = posix_spawn (child, argv[0], &actions, &attributes, argv, environment ?: environ);
  posix_spawnattr_destroy (&attributes);
  posix_spawn_file_actions_destroy (&actions);
  errno = failure;
  return failure == 0 || news_fail_errno (error, "Cannot run %s", argv[0]);
}

static gboolean
await (pid_t child, int *status, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + NEWS_SEND_SECONDS * G_TIME_SPAN_SECOND;
  for (gulong nap = 500; g_get_monotonic_time () < deadline;
       nap = MIN (2 * nap, LONGEST_NAP_MICROSECONDS))
    {
      pid_t ended = waitpid (child, status, WNOHANG);
      if (ended != 0)
        return ended == child || news_fail_errno (error, "Cannot tell how the program ended");
      g_usleep (nap);
    }
  kill (-child, SIGKILL);
  waitpid (child, NULL, 0);
  return news_fail (error, NEWS_ERROR_UNAVAILABLE, "The program was stopped after %d seconds",
                    NEWS_SEND_SECONDS);
}

static gboolean
judge (int status, int complaints, GError **error)
{
  if (WIFEXITED (status) && WEXITSTATUS (status) == 0)
    return TRUE;
  char start[COMPLAINT_BYTES];
  gssize size = pread (complaints, start, sizeof start, 0);
  g_autofree char *valid = g_utf8_make_valid (start, MAX (size, 0));
  g_autofree char *words = news_text_tidy_line (valid);
  return news_fail (error, NEWS_ERROR_UNAVAILABLE, "The program %s %d%s%s",
                    WIFEXITED (status) ? "exited with status" : "was ended by signal",
                    WIFEXITED (status) ? WEXITSTATUS (status) : WTERMSIG (status),
                    words != NULL ? ": " : "", words ?: "");
}

gboolean
news_run_program (char **argv, char **environment, GBytes *input, GError **error)
{
  g_auto (NewsFd) input_fd = memfd_create ("input", MFD_CLOEXEC);
  g_auto (NewsFd) complaints = memfd_create ("complaints", MFD_CLOEXEC);
  if (input_fd < 0 || complaints < 0
      || !news_write_all (input_fd, g_bytes_get_data (input, NULL), g_bytes_get_size (input))
      || lseek (input_fd, 0, SEEK_SET) != 0)
    return news_fail_errno (error, "Cannot prepare the program's input");
  pid_t child;
  int status = 0;
  return spawn (argv, environment, input_fd, complaints, &child, error)
         && await (child, &status, error) && judge (status, complaints, error);
}
