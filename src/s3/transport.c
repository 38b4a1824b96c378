#include "s3/transport.h"

#define MAX_SECONDS (6 * 3600)

static void
free_share (gpointer share)
{
  curl_share_cleanup (share);
}

/* libcurl can pass connections from request to request, but not between threads. */
static CURLSH *
connections_of_thread (void)
{
  static GPrivate key = G_PRIVATE_INIT (free_share);
  if (g_private_get (&key) == NULL)
    g_private_set (&key, news_connections_new ());
  return g_private_get (&key);
}

static void
configure (CURL *curl, gpointer data)
{
  const NewsS3Options *options = data;
  curl_easy_setopt (curl, CURLOPT_ACCEPT_ENCODING, NULL);
  curl_easy_setopt (curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT, options->silent_seconds);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_TIME, options->silent_seconds);
  if (*(g_getenv ("AWS_CA_BUNDLE") ?: "") != '\0')
    curl_easy_setopt (curl, CURLOPT_CAINFO, g_getenv ("AWS_CA_BUNDLE"));
  if (options->access_key == NULL)
    return;
  g_autofree char *provider = g_strdup_printf ("aws:amz:%s:s3", options->region);
  curl_easy_setopt (curl, CURLOPT_AWS_SIGV4, provider);
  curl_easy_setopt (curl, CURLOPT_USERNAME, options->access_key);
  curl_easy_setopt (curl, CURLOPT_PASSWORD, options->secret_key);
}

NewsResponse *
news_module_fetch (NewsFetchRequest request, const NewsS3Options *options, GError **error)
{
  request.seconds = MAX_SECONDS;
  request.connections = connections_of_thread ();
  request.configure = configure;
  request.data = (gpointer) options;
  return news_fetch (&request, error);
}
