#include "base/files.h"
#include "ingest/worker/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs @check in a confined child, in a folder that holds "scratch/" and "private.txt". */
static void
run_confined (void (*check) (void))
{
  g_autofree char *dir = g_dir_make_tmp ("confine-XXXXXX", NULL);
  pid_t child = fork ();
  if (child == 0)
    {
      g_assert_cmpint (chdir (dir), ==, 0);
      g_assert_cmpint (mkdir ("scratch", 0700), ==, 0);
      g_assert_true (g_file_set_contents ("private.txt", "not news", -1, NULL));
      g_assert_true (news_confine ("scratch", NULL));
      check ();
      _exit (0);
    }
  int status;
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (news_remove_tree (dir, NULL));
  g_assert_cmpint (status, ==, 0);
}

static void
check_files (void)
{
  g_assert_cmpint (open ("private.txt", O_RDONLY), ==, -1);
  g_assert_cmpint (errno, ==, EACCES);
  g_assert_cmpint (open ("new.txt", O_WRONLY | O_CREAT, 0600), ==, -1);
  g_assert_cmpint (unlink ("private.txt"), ==, -1);
  g_assert_cmpint (chmod ("private.txt", 0644), ==, -1);
  g_assert_cmpint (link ("private.txt", "scratch/linked.txt"), ==, -1);

  g_assert_cmpint (open ("scratch/part", O_RDWR | O_CREAT | O_TRUNC, 0600), >=, 0);
  g_assert_cmpint (open ("/usr/bin/env", O_RDONLY), >=, 0);
}

static void
test_files (void)
{
  if (syscall (SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) < 1)
    g_test_skip ("The kernel has no Landlock");
  else
    run_confined (check_files);
}

static void
check_network (void)
{
  static const int families[] = { AF_INET, AF_INET6, AF_UNIX };
  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    {
      g_assert_cmpint (socket (families[i], SOCK_STREAM, 0), ==, -1);
      g_assert_cmpint (errno, ==, EPERM);
    }
}

static void
test_network (void)
{
  run_confined (check_network);
}

/* The filter answers before the kernel does, so this holds whether or not the kernel has them. */
static void
check_new_calls (void)
{
  const long fchmodat2 = SYS_landlock_restrict_self + 6, removexattrat = fchmodat2 + 14;
  g_assert_cmpint (syscall (fchmodat2, AT_FDCWD, "private.txt", 0644, 0), ==, -1);
  g_assert_cmpint (errno, ==, EPERM);
  g_assert_cmpint (syscall (removexattrat, AT_FDCWD, "private.txt", 0, "user.note"), ==, -1);
  g_assert_cmpint (errno, ==, EPERM);
}

static void
test_new_calls (void)
{
  run_confined (check_new_calls);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/confine/files", test_files);
  g_test_add_func ("/confine/network", test_network);
  g_test_add_func ("/confine/new-calls", test_new_calls);
  return g_test_run ();
}
