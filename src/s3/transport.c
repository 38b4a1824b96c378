#include "s3/transport.h"

#include "net/fetch.h"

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
  const NewsS3Exchange *exchange = data;
  curl_easy_setopt (curl, CURLOPT_ACCEPT_ENCODING, NULL);
  curl_easy_setopt (curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT, exchange->silent_seconds);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt (curl, CURLOPT_LOW_SPEED_TIME, exchange->silent_seconds);
  if (*(g_getenv ("AWS_CA_BUNDLE") ?: "") != '\0')
    curl_easy_setopt (curl, CURLOPT_CAINFO, g_getenv ("AWS_CA_BUNDLE"));
  if (exchange->access_key == NULL)
    return;
  g_autofree char *provider = g_strdup_printf ("aws:amz:%s:s3", exchange->region);
  curl_easy_setopt (curl, CURLOPT_AWS_SIGV4, provider);
  curl_easy_setopt (curl, CURLOPT_USERNAME, exchange->access_key);
  curl_easy_setopt (curl, CURLOPT_PASSWORD, exchange->secret_key);
}

void
news_module_exchange (const NewsS3Exchange *exchange, NewsS3Answer *answer)
{
  g_autoptr (GBytes) body =
      exchange->body != NULL ? g_bytes_new_static (exchange->body, exchange->body_size) : NULL;
  NewsFetchRequest request = { .url = exchange->url,
                               .method = exchange->method,
                               .headers = exchange->headers,
                               .body = body,
                               .seconds = MAX_SECONDS,
                               .max_bytes = exchange->max_answer_size,
                               .connections = connections_of_thread (),
                               .configure = configure,
                               .data = (gpointer) exchange };
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsResponse) response = news_fetch (&request, &error);
  if (response == NULL)
    {
      *answer = (NewsS3Answer){ 0, g_strdup (error->message), strlen (error->message) };
      return;
    }
  *answer = (NewsS3Answer){
    .status = response->status,
    .etag = g_strdup (g_hash_table_lookup (response->headers, "etag")),
    .region = g_strdup (g_hash_table_lookup (response->headers, "x-amz-bucket-region")),
    .is_delete_marker =
        g_strcmp0 (g_hash_table_lookup (response->headers, "x-amz-delete-marker"), "true") == 0
  };
  answer->body = g_bytes_unref_to_data (g_steal_pointer (&response->body), &answer->body_size);
}
