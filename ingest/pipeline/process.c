#include "ingest/pipeline/process.h"

#include "base/files.h"
#include "base/helper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOCKET_BUFFER_SIZE (1024 * 1024)
#define EXIT_PATIENCE_MS 10000

/* The rest of the environment may hold secrets. */
static const char *const passed_variables[] = {
  "PATH",         "LD_LIBRARY_PATH", "TESSDATA_PREFIX", "G_DEBUG",      "G_SLICE",
  "ASAN_OPTIONS", "LSAN_OPTIONS",    "UBSAN_OPTIONS",   "TSAN_OPTIONS",
};

static GStrv
make_environment (const char *dir)
{
  GStrv environment = g_environ_setenv (NULL, "HOME", dir, TRUE);
  environment = g_environ_setenv (environment, "TMPDIR", dir, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (passed_variables); i++)
    if (g_getenv (passed_variables[i]) != NULL)
      environment =
          g_environ_setenv (environment, passed_variables[i], g_getenv (passed_variables[i]), TRUE);
  return environment;
}

/* In a process group of its own, so that it can be killed with its children and Ctrl-C does not
 * look like a crash. Libraries' chatter on stderr would only confuse. */
static gboolean
spawn (NewsProcess *process, int its_socket, GError **error)
{
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init (&actions);
  posix_spawn_file_actions_adddup2 (&actions, its_socket, NEWS_WORKER_FD);
  posix_spawn_file_actions_addopen (&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_adddup2 (&actions, STDIN_FILENO, STDOUT_FILENO);
  if (!NEWS_SANITIZED && g_getenv ("G_MESSAGES_DEBUG") == NULL)
    posix_spawn_file_actions_adddup2 (&actions, STDIN_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np (&actions, NEWS_WORKER_FD + 1);
  posix_spawn_file_actions_addchdir_np (&actions, process->dir);

  posix_spawnattr_t attributes;
  sigset_t none;
  sigemptyset (&none);
  posix_spawnattr_init (&attributes);
  posix_spawnattr_setsigmask (&attributes, &none);
  posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  g_autofree char *program = news_helper_path ("newsfs-reader");
  g_auto (GStrv) environment = make_environment (process->dir);
  int failure = posix_spawn (&process->pid, program, &actions, &attributes,
                             (char *[]){ program, NEWS_VERSION, NULL }, environment);
  posix_spawnattr_destroy (&attributes);
  posix_spawn_file_actions_destroy (&actions);
  errno = failure;
  return failure == 0 || news_fail_errno (error, "Cannot run %s", program);
}

static gboolean
connect_and_spawn (NewsProcess *process, GError **error)
{
  int ends[2];
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return news_fail_errno (error, "Cannot connect to a reader");
  for (int i = 0; i < 2; i++)
    setsockopt (ends[i], SOL_SOCKET, SO_SNDBUF, &(int){ SOCKET_BUFFER_SIZE }, sizeof (int));
  process->socket = ends[0];
  process->channel = news_channel_new (ends[0], FALSE);
  g_auto (NewsFd) its_socket = ends[1];
  return spawn (process, its_socket, error);
}

static void
clear_process (NewsProcess *process)
{
  news_remove_tree (process->dir, NULL);
  g_clear_pointer (&process->channel, news_channel_free);
  g_free (process->dir);
  *process = (NewsProcess){ 0 };
}

gboolean
news_process_start (NewsProcess *process, const char *scratch_dir, int niceness, GError **error)
{
  g_autofree char *dir = g_build_filename (scratch_dir, "reader-XXXXXX", NULL);
  if (g_mkdtemp (dir) == NULL)
    return news_fail_errno (error, "Cannot make a folder in %s", scratch_dir);
  process->dir = g_steal_pointer (&dir);
  if (!connect_and_spawn (process, error))
    {
      clear_process (process);
      return FALSE;
    }
  setpriority (PRIO_PROCESS, process->pid, getpriority (PRIO_PROCESS, 0) + niceness);
  return TRUE;
}

char *
news_process_kill (NewsProcess *process)
{
  int status = 0;
  kill (-process->pid, SIGKILL);
  TEMP_FAILURE_RETRY (waitpid (process->pid, &status, 0));
  clear_process (process);
  return WIFSIGNALED (status) ? g_strdup (g_strsignal (WTERMSIG (status)))
                              : g_strdup_printf ("exit status %d", WEXITSTATUS (status));
}

void
news_process_stop (NewsProcess *process)
{
  /* Only a leak checker needs it to reach the end of main(). */
  if (NEWS_SANITIZED && shutdown (process->socket, SHUT_WR) == 0)
    {
      siginfo_t ended = { 0 };
      for (int waited = 0; waited < EXIT_PATIENCE_MS && ended.si_pid == 0; waited += 10)
        if (waitid (P_PID, process->pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0)
          g_usleep (10 * G_TIME_SPAN_MILLISECOND);
    }
  g_free (news_process_kill (process));
}

char *
news_process_take_file (const NewsProcess *process, const char *name, GError **error)
{
  g_autofree char *inside = g_build_filename (process->dir, name, NULL);
  g_autofree char *outside = g_strconcat (process->dir, "-", name, NULL);
  struct stat status;
  /* It is looked at only after the move, when the process can no longer swap it for a link. */
  if (strchr (name, '/') == NULL && rename (inside, outside) == 0)
    {
      if (lstat (outside, &status) == 0 && S_ISREG (status.st_mode) && status.st_nlink == 1)
        return g_steal_pointer (&outside);
      remove (outside);
    }
  else if (errno == ENOSPC || errno == EROFS)
    {
      news_fail_errno (error, "Cannot keep a converted file");
      return NULL;
    }
  news_fail (error, NEWS_ERROR_INVALID, "The reader named a file that it did not make");
  return NULL;
}

void
news_process_tidy (const NewsProcess *process)
{
  g_autoptr (GDir) dir = g_dir_open (process->dir, 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (process->dir, name, NULL);
      news_remove_tree (path, NULL);
    }
}
