#include "cli/serve.h"

#include "cli/services.h"
#include "cli/status.h"
#include "db/replication.h"

#include <semaphore.h>
#include <signal.h>
#include <stdio.h>

#define STANDBY_TICK (200 * G_TIME_SPAN_MILLISECOND)

static NewsServerOptions given;

static const GOptionEntry serve_options[] = {
  NEWS_SERVER_OPTIONS (given, "Where to listen; the default is " NEWS_DEFAULT_LISTEN),
  { "read-only", 0, 0, G_OPTION_ARG_NONE, &given.is_read_only,
    "Take no uploads or corrections, and do no background work", NULL },
  { NULL },
};

static sem_t should_stop;

static gboolean
is_private (const char *url)
{
  return g_str_has_prefix (url, "https:") || g_str_has_prefix (url, "http://127.")
         || g_str_has_prefix (url, "http://[::1]");
}

NewsServer *
news_serve (const char *store_dir, NewsServerOptions options, GError **error)
{
  options.status = news_status_json;
  NewsServer *server = news_server_start (store_dir, &options, error);
  if (server == NULL)
    return NULL;
  const char *url = news_server_url (server);
  g_autofree char *setup = news_server_setup_url (server);
  printf ("Serving at %s\n", url);
  if (setup != NULL)
    printf ("There is no admin yet. Open this link to make one; it works once:\n%s\n", setup);
  fflush (stdout);
  if (!is_private (url))
    news_warn ("Passwords cross the network unencrypted; use --tls-cert or a proxy with HTTPS");
  return server;
}

static void
on_signal (int number G_GNUC_UNUSED)
{
  sem_post (&should_stop);
}

/* Waits until the store can be written. Returns FALSE if the server is to stop first. */
static gboolean
stand_by (NewsServer *server, const char *store_dir)
{
  for (; sem_trywait (&should_stop) != 0; g_usleep (STANDBY_TICK))
    if (!news_store_is_read_only (store_dir))
      {
        news_server_pause (server);
        news_server_resume (server, TRUE);
        return TRUE;
      }
  return FALSE;
}

static gboolean
serve (NewsCall *call, GError **error)
{
  given.listen = given.listen ?: NEWS_DEFAULT_LISTEN;

  sem_init (&should_stop, 0, 0);
  sigaction (SIGTERM, &(struct sigaction){ .sa_handler = on_signal }, NULL);
  sigaction (SIGINT, &(struct sigaction){ .sa_handler = on_signal }, NULL);
  given.stands_by = news_store_is_read_only (call->store_dir);
  g_autoptr (NewsServer) server = news_serve (call->store_dir, given, error);
  if (server == NULL)
    return FALSE;
  if (given.stands_by && !stand_by (server, call->store_dir))
    return TRUE;
  g_autoptr (NewsServices) services G_GNUC_UNUSED =
      given.is_read_only ? NULL : news_services_start (call->store_dir);
  while (sem_wait (&should_stop) != 0)
    continue;
  return TRUE;
}

NEWS_COMMAND (serve, serve, "", 0, 0,
              "Serves the reader and the HTTP API until it is interrupted, with or without\n"
              "a mount. Everyone needs an account: see `newsfs user`.",
              serve_options, .flags = NEWS_LAZY_STORE);
