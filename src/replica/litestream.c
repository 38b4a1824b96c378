#include "replica/litestream.h"

#include "base/files.h"
#include "base/json.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Relative to its folder, since a socket's path must be short. */
#define SOCKET "control"
#define CONFIGURATION "litestream.yml"

#define NEVER "876000h"
#define SLOWEST_BYTES_A_SECOND 10000000

/* As JSON, which is YAML too. See primary.h for what it must never do of its own accord. */
static gboolean
configure (NewsLitestream *litestream, NewsReplica *replica, const NewsGeneration *generation,
           GError **error)
{
  g_autofree char *url = news_generation_url (replica, generation);
  g_auto (NewsS3Place) place = news_s3_locate (replica->s3, url);
  g_autofree char *state = g_build_filename (litestream->folder, "state", NULL);
  json_t *target =
      json_pack ("{ss ss ss ss ss* sb ss}", "type", "s3", "bucket", place.bucket, "path", place.key,
                 "region", place.region, "endpoint", place.endpoint, "force-path-style",
                 place.has_bucket_in_path, "sync-interval", "100ms");
  g_autoptr (json_t) configuration =
      json_pack ("{s{sb ss} s{ss ss} s[{ss}{ss}] s[{ss ss ss so}]}", "socket", "enabled", TRUE,
                 "path", SOCKET, "snapshot", "interval", NEVER, "retention", NEVER, "levels",
                 "interval", "2m", "interval", "1h", "dbs", "path", litestream->database,
                 "meta-path", state, "monitor-interval", NEVER, "replica", target);
  if (configuration == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "Litestream needs a store whose path is UTF-8");
  g_autofree char *text = news_json_line (configuration);
  g_autofree char *path = g_build_filename (litestream->folder, CONFIGURATION, NULL);
  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* Litestream 0.5.10 fails if AWS_CA_BUNDLE is set, but takes the same file under Go's name for it.
 */
static char **
environment_for (NewsReplica *replica)
{
  char **environment = g_environ_unsetenv (news_s3_environ (replica->s3), "AWS_CA_BUNDLE");
  if (*(g_getenv ("AWS_CA_BUNDLE") ?: "") != '\0')
    environment = g_environ_setenv (environment, "SSL_CERT_FILE", g_getenv ("AWS_CA_BUNDLE"), TRUE);
  return g_environ_setenv (environment, "LOG_LEVEL", "warn", FALSE);
}

/* In a session of its own, so that a terminal's signals neither end it nor wake it. */
static void
set_up_child (gpointer parent)
{
  if (setsid () < 0 || prctl (PR_SET_PDEATHSIG, SIGKILL) != 0
      || getppid () != GPOINTER_TO_INT (parent) || dup2 (STDERR_FILENO, STDOUT_FILENO) < 0)
    _exit (1);
}

gboolean
news_litestream_start (NewsLitestream *litestream, NewsReplica *replica,
                       const NewsGeneration *generation, const char *const *arguments,
                       GError **error)
{
  g_autofree char *program = g_find_program_in_path ("litestream");
  if (program == NULL)
    return news_fail (error, NEWS_ERROR_FAILED,
                      "Install Litestream 0.5.10 or later, and put `litestream` on the PATH");
  if (!news_make_folder_durably (litestream->folder, error)
      || !configure (litestream, replica, generation, error))
    return FALSE;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_strv_builder_add_many (builder, program, arguments[0], "-config", CONFIGURATION,
                           "-no-expand-env", NULL);
  g_strv_builder_addv (builder, (const char **) arguments + 1);
  g_auto (GStrv) command = g_strv_builder_end (builder);
  g_auto (GStrv) environment = environment_for (replica);
  return g_spawn_async (litestream->folder, command, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                        set_up_child, GINT_TO_POINTER (getpid ()), &litestream->pid, error);
}

static void
wait_for (NewsLitestream *litestream, int options)
{
  int status;
  if (TEMP_FAILURE_RETRY (waitpid (litestream->pid, &status, options)) > 0 && !WIFSTOPPED (status))
    litestream->pid = 0;
}

gboolean
news_litestream_check (NewsLitestream *litestream, GError **error)
{
  if (litestream->pid != 0)
    wait_for (litestream, WNOHANG);
  return litestream->pid != 0 || news_fail (error, NEWS_ERROR_UNAVAILABLE, "Litestream has ended");
}

void
news_litestream_suspend (NewsLitestream *litestream)
{
  if (litestream->pid != 0 && kill (litestream->pid, SIGSTOP) == 0)
    wait_for (litestream, WUNTRACED);
}

void
news_litestream_end (NewsLitestream *litestream)
{
  if (litestream->pid != 0 && kill (litestream->pid, SIGKILL) == 0)
    wait_for (litestream, 0);
  news_remove_tree (litestream->folder, NULL);
}

void
news_litestream_clear (NewsLitestream *litestream)
{
  news_litestream_end (litestream);
  g_free (litestream->folder);
  g_free (litestream->database);
}

gboolean
news_litestream_listens (NewsLitestream *litestream)
{
  g_autofree char *path = g_build_filename (litestream->folder, SOCKET, NULL);
  return access (path, F_OK) == 0;
}

gboolean
news_litestream_sync (NewsLitestream *litestream, guint64 *copied, guint64 *uploaded,
                      GError **error)
{
  g_autofree char *timeout = g_strdup_printf (
      "-timeout=%" G_GINT64_FORMAT,
      news_litestream_patience (litestream->database, G_TIME_SPAN_MINUTE) / G_TIME_SPAN_SECOND);
  const char *command[] = { "litestream",         "sync", "-socket", SOCKET, timeout,
                            litestream->database, NULL };
  g_autofree char *out = NULL, *complaint = NULL;
  if (!g_spawn_sync (litestream->folder, (char **) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                     &out, &complaint, NULL, error))
    return FALSE;
  g_autoptr (json_t) answer = json_loads (out, 0, NULL);
  *copied = news_json_get_number (answer, "txid");
  *uploaded = news_json_get_number (answer, "replicated_txid");
  return *copied != 0
         || news_fail (error, NEWS_ERROR_UNAVAILABLE, "Litestream cannot copy the log: %s%s",
                       g_strstrip (out), g_strstrip (complaint));
}

GTimeSpan
news_litestream_patience (const char *path, GTimeSpan least)
{
  struct stat status = { 0 };
  stat (path, &status);
  return least + status.st_size / SLOWEST_BYTES_A_SECOND * G_TIME_SPAN_SECOND;
}
