/* Every request here goes to a server that the test itself runs on loopback. */

#include "base/files.h"
#include "net/fetch.h"

#include <arpa/inet.h>
#include <unistd.h>

typedef struct
{
  int listener;
  int port;
  const char *answer;
  gint connections; /* atomic */
  GThread *thread;
} Server;

static gpointer
serve (gpointer data)
{
  Server *server = data;
  for (int client; (client = accept (server->listener, NULL, NULL)) >= 0; close (client))
    {
      char request[4096];
      g_atomic_int_inc (&server->connections);
      if (read (client, request, sizeof request) > 0)
        news_write_all (client, server->answer, strlen (server->answer));
    }
  return NULL;
}

static Server *
server_new (const char *answer)
{
  Server *server = g_new0 (Server, 1);
  struct sockaddr_in address = { AF_INET, .sin_addr = { htonl (INADDR_LOOPBACK) } };
  server->listener = socket (AF_INET, SOCK_STREAM, 0);
  g_assert_no_errno (bind (server->listener, &address, sizeof address));
  g_assert_no_errno (listen (server->listener, 4));
  g_assert_no_errno (getsockname (server->listener, &address, &(socklen_t){ sizeof address }));
  server->port = ntohs (address.sin_port);
  server->answer = answer;
  server->thread = g_thread_new ("server", serve, server);
  return server;
}

static void
server_free (Server *server)
{
  shutdown (server->listener, SHUT_RDWR);
  g_thread_join (server->thread);
  close (server->listener);
  g_free (server);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Server, server_free)

static NewsResponse *
fetch (const Server *server, NewsFetchRequest request, GError **error)
{
  g_autofree char *url = g_strdup_printf ("http://127.0.0.1:%d/", server->port);
  request.url = url;
  return news_fetch (&request, error);
}

static void
assert_fails (const Server *server, NewsFetchRequest request, NewsErrorCode code)
{
  g_autoptr (GError) error = NULL;
  g_assert_null (fetch (server, request, &error));
  g_assert_error (error, NEWS_ERROR, (int) code);
}

static void
test_answer (void)
{
  g_autoptr (Server) server =
      server_new ("HTTP/1.0 503 Busy\r\nRetry-After: 90\r\nETag: x\r\n\r\nlater");
  g_autoptr (NewsResponse) response = fetch (server, (NewsFetchRequest){ .max_bytes = 5 }, NULL);
  g_assert_cmpint (response->status, ==, 503);
  g_assert_cmpint (response->retry_after, ==, 90);
  g_assert_cmpstr (g_hash_table_lookup (response->headers, "etag"), ==, "x");
  g_assert_cmpmem (g_bytes_get_data (response->body, NULL), g_bytes_get_size (response->body),
                   "later", 5);
  assert_fails (server, (NewsFetchRequest){ .max_bytes = 4 }, NEWS_ERROR_LIMIT);
}

static void
test_guard (void)
{
  g_autoptr (Server) server = server_new ("HTTP/1.0 200 OK\r\n\r\n");
  assert_fails (server, (NewsFetchRequest){ .public_only = TRUE }, NEWS_ERROR_DENIED);
  g_assert_cmpint (g_atomic_int_get (&server->connections), ==, 0);
}

static void
test_urls (void)
{
  g_autofree char *host = news_url_host ("HTTPS://ann:secret@News.Example.org:8443/a?b", NULL);
  g_assert_cmpstr (host, ==, "news.example.org");
  static const char *const wrong[] = { "file:///a", "ftp://example.org/", "example.org", "http://",
                                       "" };
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    g_assert_null (news_url_host (wrong[i], NULL));
}

/* Only the classification: no connection is made. */
static gboolean
is_public (const char *text)
{
  struct sockaddr_in v4 = { AF_INET };
  struct sockaddr_in6 v6 = { AF_INET6 };
  if (inet_pton (AF_INET, text, &v4.sin_addr) == 1)
    return news_address_is_public ((struct sockaddr *) &v4);
  g_assert_cmpint (inet_pton (AF_INET6, text, &v6.sin6_addr), ==, 1);
  return news_address_is_public ((struct sockaddr *) &v6);
}

static void
test_addresses (void)
{
  static const char *const open[] = { "172.15.255.255", "172.32.0.0", "100.128.0.0", "2001:db8::1",
                                      "::ffff:203.0.113.7" };
  static const char *const closed[] = { "0.0.0.0",
                                        "10.1.2.3",
                                        "100.127.0.1",
                                        "127.9.9.9",
                                        "169.254.1.1",
                                        "172.31.255.255",
                                        "192.168.0.1",
                                        "255.255.255.255",
                                        "::",
                                        "::1",
                                        "fd00::1",
                                        "fe80::1",
                                        "::ffff:127.0.0.1",
                                        "64:ff9b::10.0.0.1",
                                        "2002:a00:1::" };
  for (gsize i = 0; i < G_N_ELEMENTS (open); i++)
    g_assert_true (is_public (open[i]));
  for (gsize i = 0; i < G_N_ELEMENTS (closed); i++)
    g_assert_false (is_public (closed[i]));
}

int
main (int argc, char **argv)
{
  g_setenv ("no_proxy", "*", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fetch/answer", test_answer);
  g_test_add_func ("/fetch/guard", test_guard);
  g_test_add_func ("/fetch/urls", test_urls);
  g_test_add_func ("/fetch/addresses", test_addresses);
  return g_test_run ();
}
