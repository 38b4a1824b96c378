#include "ingest/worker/confine.h"

#include "base/error.h"
#include "base/files.h"
#include "base/helper.h"
#include "ingest/worker/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MEMORY_LIMIT ((rlim_t) 4 << 30)

/* Newer than Debian 12's kernel headers. */
#define ACCESS_TRUNCATE (1ULL << 14)   /* ABI 3 */
#define SCOPE_SIGNAL (1ULL << 1)       /* ABI 6 */
#define RESTRICT_ALL_THREADS (1U << 3) /* ABI 8 */
typedef struct
{
  guint64 handled_access_fs;
  guint64 handled_access_net;
  guint64 scoped;
} Ruleset;

#define ACCESS_READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ACCESS_RUN (ACCESS_READ | LANDLOCK_ACCESS_FS_EXECUTE)
#define ACCESS_WRITE (ACCESS_READ | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE)
#define ACCESS_SCRATCH                                                                             \
  (ACCESS_WRITE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE                     \
   | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REFER)

static const struct
{
  const char *path;
  guint64 access;
} system_paths[] = {
  { "/usr", ACCESS_RUN },
  { "/bin", ACCESS_RUN },
  { "/lib", ACCESS_RUN },
  { "/lib64", ACCESS_RUN },
  { "/etc/ld.so.cache", ACCESS_READ },
  { "/etc/fonts", ACCESS_READ },
  { "/etc/magic", ACCESS_READ },
  { "/var/cache/fontconfig", ACCESS_READ },
  { "/sys/devices/system/cpu", ACCESS_READ },
  { "/proc/cpuinfo", ACCESS_READ },
  { "/dev/urandom", ACCESS_READ },
  { "/dev/null", ACCESS_WRITE },
  /* The leak checker reads the process's threads from a process of its own. */
  { NEWS_SANITIZED ? "/proc" : "/proc/self", ACCESS_READ },
};

/* Loaded on first use, and not under /usr unless newsfs is installed there. */
static const char *const own_modules[] = { "newsfs-pictures.so", "newsfs-av.so", "newsfs-pdf.so" };

/* The network, other processes, the kernel's wider doors, and the changes to a file that Landlock
 * does not govern. Landlock, not this list, keeps files closed. */
static const char *const denied_calls[] = {
  "socket",
  "connect",
  "bind",
  "listen",
  "accept",
  "accept4",
  "process_vm_readv",
  "process_vm_writev",
  "pidfd_getfd",
  "pidfd_send_signal",
  "setsid",
  "setpgid",
  "io_uring_setup",
  "bpf",
  "perf_event_open",
  "userfaultfd",
  "keyctl",
  "add_key",
  "request_key",
  "mount",
  "umount2",
  "move_mount",
  "open_tree",
  "fsopen",
  "pivot_root",
  "chroot",
  "unshare",
  "setns",
  "open_by_handle_at",
  "init_module",
  "finit_module",
  "delete_module",
  "kexec_load",
  "kexec_file_load",
  "reboot",
  "swapon",
  "swapoff",
  "chmod",
  "fchmod",
  "fchmodat",
  "chown",
  "fchown",
  "lchown",
  "fchownat",
  "truncate",
  "utime",
  "utimes",
  "utimensat",
  "futimesat",
  "setxattr",
  "lsetxattr",
  "fsetxattr",
  "removexattr",
  "lremovexattr",
  "fremovexattr",
#if !NEWS_SANITIZED
  "ptrace",
#endif
};

/* Newer forms of the same calls, which libseccomp and the headers may not know by name. Since
 * Linux 5.1, every architecture numbers new calls in the same order. */
#define NEW_CALL(number) (SYS_landlock_restrict_self - 446 + (number))
static const int denied_new_calls[] = {
  NEW_CALL (452), /* fchmodat2 */
  NEW_CALL (463), /* setxattrat */
  NEW_CALL (466), /* removexattrat */
  NEW_CALL (467), /* open_tree_attr */
  NEW_CALL (469), /* file_setattr */
};

/* A path that this system lacks needs no rule. */
static void
allow_path (int ruleset, const char *path, guint64 access)
{
  g_auto (NewsFd) fd = path != NULL ? open (path, O_PATH | O_CLOEXEC) : -1;
  if (fd < 0)
    return;
  struct stat status;
  if (fstat (fd, &status) == 0 && !S_ISDIR (status.st_mode))
    access &= ~LANDLOCK_ACCESS_FS_READ_DIR;
  struct landlock_path_beneath_attr rule = { .allowed_access = access, .parent_fd = fd };
  syscall (SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

static gboolean
close_files (const char *scratch_dir, GError **error)
{
  long abi = syscall (SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (abi < 1)
    return TRUE;

  /* Every right up to MAKE_SYM; ABI 2 added the next bit, and ABI 3 the one after. */
  guint64 handled = (LANDLOCK_ACCESS_FS_MAKE_SYM << MIN (abi, 3)) - 1;
  Ruleset attributes = { .handled_access_fs = handled, .scoped = abi >= 6 ? SCOPE_SIGNAL : 0 };
  g_auto (NewsFd) ruleset =
      syscall (SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
  if (ruleset < 0)
    return news_fail_errno (error, "Cannot make Landlock rules");

  for (gsize i = 0; i < G_N_ELEMENTS (system_paths); i++)
    allow_path (ruleset, system_paths[i].path, system_paths[i].access & handled);
  for (gsize i = 0; i < G_N_ELEMENTS (own_modules); i++)
    {
      g_autofree char *path = news_helper_path (own_modules[i]);
      allow_path (ruleset, path, ACCESS_RUN);
    }
  allow_path (ruleset, g_getenv ("TESSDATA_PREFIX"), ACCESS_READ);
  allow_path (ruleset, scratch_dir, ACCESS_SCRATCH & handled);

  return syscall (SYS_landlock_restrict_self, ruleset, abi >= 8 ? RESTRICT_ALL_THREADS : 0) == 0
         || news_fail_errno (error, "Cannot apply Landlock rules");
}

static gboolean
deny_calls (GError **error)
{
  if (prctl (PR_GET_SECCOMP) < 0)
    return TRUE;
  scmp_filter_ctx filter = seccomp_init (SCMP_ACT_ALLOW);
  int result = seccomp_attr_set (filter, SCMP_FLTATR_CTL_TSYNC, 1);
  for (gsize i = 0; result == 0 && i < G_N_ELEMENTS (denied_calls); i++)
    result = seccomp_rule_add (filter, SCMP_ACT_ERRNO (EPERM),
                               seccomp_syscall_resolve_name (denied_calls[i]), 0);
  for (gsize i = 0; result == 0 && i < G_N_ELEMENTS (denied_new_calls); i++)
    result = seccomp_rule_add (filter, SCMP_ACT_ERRNO (EPERM), denied_new_calls[i], 0);
  if (result == 0)
    result = seccomp_load (filter);
  seccomp_release (filter);
  errno = -result;
  return result == 0 || news_fail_errno (error, "Cannot apply the seccomp filter");
}

static void
lower_limit (int resource, rlim_t most)
{
  struct rlimit limit;
  if (getrlimit (resource, &limit) == 0 && limit.rlim_cur > most)
    setrlimit (resource, &(struct rlimit){ most, most });
}

gboolean
news_confine (const char *scratch_dir, GError **error)
{
  lower_limit (RLIMIT_CORE, 0);
  /* Mapped input does not count as data, but a sanitizer's terabytes of shadow do. */
  if (!NEWS_SANITIZED)
    lower_limit (RLIMIT_DATA, MEMORY_LIMIT);
  if (prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
    return news_fail_errno (error, "Cannot give up privileges");
  return close_files (scratch_dir, error) && deny_calls (error);
}
