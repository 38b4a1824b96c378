#include "http/exchange.h"
#include "http/login.h"
#include "http/reader-files.h"

#include <netdb.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_CONNECTIONS 8192
#define DESCRIPTORS_FOR_A_CONNECTION 4
#define MAX_MOVERS 8
#define HEAD_MEMORY (32 * 1024)
#define LOGIN_CACHE_SIZE (1 << 20)
#define CONTENT_CACHE_SIZE (64 << 20)

static const int pool_threads[NEWS_N_POOLS] = {
  [NEWS_POOL_READ] = 8, [NEWS_POOL_WRITE] = 2, [NEWS_POOL_PASSWORD] = 2,
  [NEWS_POOL_BULK] = 2, [NEWS_POOL_CLIP] = 2,
};

static struct addrinfo *
resolve (const char *listen, GError **error)
{
  const char *colon = strrchr (listen, ':');
  const char *port = colon != NULL ? colon + 1 : listen;
  gboolean is_bracketed = *listen == '[' && colon != NULL && colon[-1] == ']';
  g_autofree char *host = colon != NULL && colon > listen
                              ? g_strndup (listen + is_bracketed, colon - listen - 2 * is_bracketed)
                              : g_strdup ("127.0.0.1");
  struct addrinfo *found = NULL;
  int status = 0;
  if (!g_ascii_string_to_unsigned (port, 10, 0, G_MAXUINT16, NULL, NULL))
    news_fail (error, NEWS_ERROR_USAGE, "--listen takes HOST:PORT, such as %s, not \"%s\"",
               NEWS_DEFAULT_LISTEN, listen);
  else if ((status =
                getaddrinfo (host, port, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found))
           != 0)
    news_fail (error, NEWS_ERROR_USAGE, "Cannot listen on %s: %s", listen, gai_strerror (status));
  return found;
}

static char *
url_of (int fd, gboolean is_encrypted)
{
  struct sockaddr_storage address;
  socklen_t size = sizeof address;
  char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
  if (getsockname (fd, (struct sockaddr *) &address, &size) == 0)
    getnameinfo ((struct sockaddr *) &address, size, host, sizeof host, port, sizeof port,
                 NI_NUMERICHOST | NI_NUMERICSERV);
  return g_strdup_printf (strchr (host, ':') != NULL ? "%s://[%s]:%s/" : "%s://%s:%s/",
                          is_encrypted ? "https" : "http", host, port);
}

static int
open_socket (const char *where, GError **error)
{
  struct addrinfo *address = resolve (where, error);
  if (address == NULL)
    return -1;
  int fd = socket (address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (fd < 0 || setsockopt (fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof (int)) != 0
      || bind (fd, address->ai_addr, address->ai_addrlen) != 0 || listen (fd, SOMAXCONN) != 0)
    {
      news_fail_errno (error, "Cannot listen on %s", where);
      if (fd >= 0)
        close (g_steal_fd (&fd));
    }
  freeaddrinfo (address);
  return fd;
}

static guint
make_room_for_connections (void)
{
  struct rlimit files = { 0 };
  getrlimit (RLIMIT_NOFILE, &files);
  rlim_t wanted = MAX_CONNECTIONS * DESCRIPTORS_FOR_A_CONNECTION;
  struct rlimit raised = { CLAMP (wanted, files.rlim_cur, files.rlim_max), files.rlim_max };
  if (setrlimit (RLIMIT_NOFILE, &raised) == 0)
    files = raised;
  return MIN (files.rlim_cur, wanted) / DESCRIPTORS_FOR_A_CONNECTION;
}

static gboolean
start_daemon (NewsServer *server, const char *listen, guint timeout, GError **error)
{
  int fd = open_socket (listen, error);
  if (fd < 0)
    return FALSE;
  gboolean is_encrypted = server->certificate != NULL;
  server->url = url_of (fd, is_encrypted);
  struct MHD_OptionItem encryption[] = {
    { is_encrypted ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, server->certificate },
    { MHD_OPTION_HTTPS_MEM_KEY, 0, server->key },
    { MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1" },
    { MHD_OPTION_END },
  };
  signal (SIGPIPE, SIG_IGN);
  /* clang-format off */
  server->daemon = MHD_start_daemon (
      MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_TURBO
          | (is_encrypted ? MHD_USE_TLS : 0),
      0, NULL, NULL, news_exchange_on_progress, server,
      MHD_OPTION_LISTEN_SOCKET, fd,
      MHD_OPTION_THREAD_POOL_SIZE, CLAMP (g_get_num_processors (), 2, MAX_MOVERS),
      MHD_OPTION_CONNECTION_LIMIT, make_room_for_connections (),
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t) HEAD_MEMORY,
      MHD_OPTION_CONNECTION_TIMEOUT, 2 * timeout + 2,
      MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
      MHD_OPTION_NOTIFY_CONNECTION, news_exchange_on_connection, server,
      MHD_OPTION_URI_LOG_CALLBACK, news_exchange_on_first_line, server,
      MHD_OPTION_NOTIFY_COMPLETED, news_exchange_on_end, server,
      MHD_OPTION_ARRAY, encryption,
      MHD_OPTION_END);
  /* clang-format on */
  return server->daemon != NULL
         || news_fail (error, NEWS_ERROR_FAILED, "Cannot serve on %s%s", listen,
                       is_encrypted ? "; are the certificate and its key a pair, in PEM?" : "");
}

static gboolean
read_certificate (NewsServer *server, const NewsServerOptions *options, GError **error)
{
  if ((options->certificate == NULL) != (options->key == NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "TLS needs both --tls-cert and --tls-key");
  return options->certificate == NULL
         || (g_file_get_contents (options->certificate, &server->certificate, NULL, error)
             && g_file_get_contents (options->key, &server->key, NULL, error));
}

void
news_server_forget (NewsServer *server)
{
  news_cache_clear (server->logins);
  news_cache_clear (server->contents);
}

/* With no watch to tell of commits, as on a read-only disk, nothing may be kept. */
static gboolean
take_up_work (NewsServer *server, GError **error)
{
  server->stands_by = FALSE;
  if (!server->stays_read_only)
    server->upload_dispatcher = news_upload_dispatcher_start (server->store_dir);
  g_atomic_int_set (&server->is_read_only, server->stays_read_only);
  server->watch =
      news_watch_start (server->store_dir, (NewsWatchFunc) news_server_forget, server, error);
  if (server->watch == NULL)
    return FALSE;
  news_cache_open (server->logins, LOGIN_CACHE_SIZE);
  news_cache_open (server->contents, CONTENT_CACHE_SIZE);
  return TRUE;
}

void
news_server_pause (NewsServer *server)
{
  g_rw_lock_writer_lock (&server->pause_lock);
}

void
news_server_resume (NewsServer *server, gboolean can_write)
{
  if (can_write)
    take_up_work (server, NULL);
  g_rw_lock_writer_unlock (&server->pause_lock);
}

NewsServer *
news_server_start (const char *store_dir, const NewsServerOptions *options, GError **error)
{
  g_autoptr (NewsStore) store = news_store_open (store_dir, error);
  if (store == NULL)
    return NULL;
  NewsSettings *settings = news_store_settings (store);
  guint timeout = MIN (news_settings_number (settings, "http.timeout"), G_MAXUINT16);

  g_autoptr (NewsServer) server = g_new0 (NewsServer, 1);
  server->store_dir = g_strdup (news_store_dir (store));
  server->stays_read_only = options->is_read_only;
  server->is_read_only = server->stands_by = TRUE;
  server->is_behind_proxy = news_settings_is_on (settings, "http.proxy");
  server->status = options->status;
  server->setup_code = news_accounts_have_admin (store) ? NULL : news_secret_new ();
  server->reader_files = news_reader_files_new ();
  server->clips = news_clips_new (MIN (news_settings_number (settings, "http.clips"), G_MAXINT)
                                  * NEWS_MEGABYTE);
  server->deadlines = news_deadlines_new (timeout, options->certificate != NULL);
  server->throttle = news_throttle_new ();
  server->cursors = news_cursors_new ();
  server->logins = news_cache_new ((GDestroyNotify) news_login_unref);
  server->contents = news_cache_new ((GDestroyNotify) news_content_unref);
  server->idle_stores = g_async_queue_new_full ((GDestroyNotify) news_store_close);
  for (NewsPool pool = 0; pool < NEWS_N_POOLS; pool++)
    server->pools[pool] =
        g_thread_pool_new (news_exchange_work, server, pool_threads[pool], TRUE, NULL);

  return (options->stands_by || take_up_work (server, error))
                 && read_certificate (server, options, error)
                 && start_daemon (server, options->listen, timeout, error)
             ? g_steal_pointer (&server)
             : NULL;
}

/* The daemon cannot stop while a connection is suspended, so the thread pools finish first. */
static void
close_pools (NewsServer *server)
{
  for (NewsPool pool = 0; pool < NEWS_N_POOLS; pool++)
    {
      g_rw_lock_writer_lock (&server->pools_lock);
      GThreadPool *threads = g_steal_pointer (&server->pools[pool]);
      g_rw_lock_writer_unlock (&server->pools_lock);
      g_thread_pool_free (threads, FALSE, TRUE);
    }
}

void
news_server_stop (NewsServer *server)
{
  close_pools (server);
  g_clear_pointer (&server->daemon, MHD_stop_daemon);
  g_clear_pointer (&server->upload_dispatcher, news_upload_dispatcher_stop);
  news_watch_stop (server->watch);
  g_async_queue_unref (server->idle_stores);
  news_cache_free (server->contents);
  news_cache_free (server->logins);
  news_cursors_free (server->cursors);
  news_throttle_free (server->throttle);
  news_deadlines_free (server->deadlines);
  news_clips_free (server->clips);
  g_hash_table_unref (server->reader_files);
  g_rw_lock_clear (&server->pools_lock);
  g_rw_lock_clear (&server->pause_lock);
  g_free (server->setup_code);
  g_free (server->certificate);
  g_free (server->key);
  g_free (server->url);
  g_free (server->store_dir);
  g_free (server);
}

const char *
news_server_url (NewsServer *server)
{
  return server->url;
}

char *
news_server_setup_url (NewsServer *server)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->setup_lock);
  return server->setup_code != NULL
             ? g_strconcat (server->url, "#/setup/", server->setup_code, NULL)
             : NULL;
}
