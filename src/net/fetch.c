#include "net/fetch.h"

#include <netinet/in.h>

#define CONNECT_SECONDS 15L
#define DEFAULT_PROXY_PORT 1080
#define REFUSAL "It leads to a private or loopback address"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CURL, curl_easy_cleanup)

typedef struct
{
  const NewsFetchRequest *request;
  CURL *curl;
  GByteArray *body;
  guint64 max_bytes;
  guint64 received;
  int proxy_port; /* or 0 */
  gboolean is_refused;
  GError *error; /* why a callback stopped it */
} Transfer;

char *
news_url_part (CURLU *url, CURLUPart which, unsigned flags)
{
  char *part = NULL;
  curl_url_get (url, which, &part, flags);
  char *copy = g_strdup (part);
  curl_free (part);
  return copy;
}

char *
news_url_host (const char *url, GError **error)
{
  g_autoptr (CURLU) parsed = curl_url ();
  gboolean is_valid = curl_url_set (parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
  g_autofree char *scheme = news_url_part (parsed, CURLUPART_SCHEME, 0);
  g_autofree char *host = news_url_part (parsed, CURLUPART_HOST, 0);
  if (is_valid && (g_str_equal (scheme, "http") || g_str_equal (scheme, "https")))
    return g_ascii_strdown (host, -1);
  news_fail (error, NEWS_ERROR_USAGE, "The address is not a valid http:// or https:// URL");
  return NULL;
}

/* The port of the proxy that libcurl takes for @url unless no_proxy says otherwise, or 0. */
static int
proxy_port_for (const char *url)
{
  static const char *const for_http[] = { "http_proxy", "all_proxy", "ALL_PROXY", NULL };
  static const char *const for_https[] = { "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
                                           NULL };
  const char *const *name = g_ascii_strncasecmp (url, "https", 5) == 0 ? for_https : for_http;
  const char *proxy = "";
  while (*proxy == '\0' && *name != NULL)
    proxy = g_getenv (*name++) ?: "";
  g_autoptr (CURLU) parsed = curl_url ();
  if (curl_url_set (parsed, CURLUPART_URL, proxy, CURLU_NON_SUPPORT_SCHEME | CURLU_GUESS_SCHEME)
      != CURLUE_OK)
    return 0;
  g_autofree char *port = news_url_part (parsed, CURLUPART_PORT, 0);
  if (port != NULL)
    return g_ascii_strtoll (port, NULL, 10);
  return g_str_has_prefix (proxy, "https:") ? 443 : DEFAULT_PROXY_PORT;
}

/* The proxy itself is usually private. */
static curl_socket_t
open_socket (void *data, curlsocktype purpose G_GNUC_UNUSED, struct curl_sockaddr *address)
{
  Transfer *transfer = data;
  /* It lies at the same place in both families. */
  int port = ntohs (((const struct sockaddr_in *) &address->addr)->sin_port);
  transfer->is_refused = transfer->request->public_only && !news_address_is_public (&address->addr)
                         && (transfer->proxy_port == 0 || port != transfer->proxy_port);
  return transfer->is_refused
             ? CURL_SOCKET_BAD
             : socket (address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static long
status_of (CURL *curl)
{
  long status = 0;
  curl_easy_getinfo (curl, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

static size_t
receive (char *bytes, size_t one G_GNUC_UNUSED, size_t size, void *data)
{
  Transfer *transfer = data;
  if (transfer->request->ignores_body)
    return CURL_WRITEFUNC_ERROR;
  FILE *output = status_of (transfer->curl) / 100 == 2 ? transfer->request->output : NULL;
  guint64 limit = output != NULL ? transfer->max_bytes : MIN (transfer->max_bytes, G_MAXINT);
  transfer->received += size;
  if (transfer->received > limit)
    {
      g_autofree char *limit_text = g_format_size (limit);
      news_fail (&transfer->error, NEWS_ERROR_LIMIT, "The answer is larger than %s", limit_text);
    }
  else if (output == NULL)
    g_byte_array_append (transfer->body, (const guint8 *) bytes, size);
  else if (fwrite (bytes, 1, size, output) != size)
    news_fail_errno (&transfer->error, "Cannot save the answer");
  return transfer->error == NULL ? size : CURL_WRITEFUNC_ERROR;
}

static int
is_cancelled (void *cancelled, curl_off_t to_receive G_GNUC_UNUSED,
              curl_off_t received G_GNUC_UNUSED, curl_off_t to_send G_GNUC_UNUSED,
              curl_off_t sent G_GNUC_UNUSED)
{
  return cancelled != NULL && g_atomic_int_get ((const gint *) cancelled);
}

static void
set_options (Transfer *transfer)
{
  const NewsFetchRequest *request = transfer->request;
  CURL *curl = transfer->curl;
  curl_easy_setopt (curl, CURLOPT_URL, request->url);
  curl_easy_setopt (curl, CURLOPT_SHARE, request->connections);
  curl_easy_setopt (curl, CURLOPT_USERAGENT, "newsfs/" NEWS_VERSION);
  curl_easy_setopt (curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt (curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
  curl_easy_setopt (curl, CURLOPT_TIMEOUT, (long) (request->seconds ?: NEWS_FETCH_SECONDS));
  curl_easy_setopt (curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
  curl_easy_setopt (curl, CURLOPT_OPENSOCKETDATA, transfer);
  curl_easy_setopt (curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt (curl, CURLOPT_WRITEDATA, transfer);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, is_cancelled);
  curl_easy_setopt (curl, CURLOPT_XFERINFODATA, request->cancelled);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
  /* The curl program reads this variable, but the library does not. */
  if (*(g_getenv ("SSL_CERT_FILE") ?: "") != '\0')
    curl_easy_setopt (curl, CURLOPT_CAINFO, g_getenv ("SSL_CERT_FILE"));
  if (request->body != NULL)
    {
      gsize size;
      const char *content = g_bytes_get_data (request->body, &size);
      curl_easy_setopt (curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t) size);
      curl_easy_setopt (curl, CURLOPT_POSTFIELDS, content ?: "");
    }
  curl_easy_setopt (curl, CURLOPT_CUSTOMREQUEST, request->method);
  if (request->configure != NULL)
    request->configure (curl, request->data);
}

static gboolean
perform (Transfer *transfer, GError **error)
{
  struct curl_slist *headers = NULL;
  for (const char *const *header = transfer->request->headers; header != NULL && *header != NULL;
       header++)
    /* A line break would start a header of its own. */
    if (strpbrk (*header, "\r\n") == NULL)
      headers = curl_slist_append (headers, *header);
  char reason[CURL_ERROR_SIZE] = "";
  curl_easy_setopt (transfer->curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt (transfer->curl, CURLOPT_ERRORBUFFER, reason);
  CURLcode code = curl_easy_perform (transfer->curl);
  curl_easy_setopt (transfer->curl, CURLOPT_ERRORBUFFER, NULL);
  curl_slist_free_all (headers);

  if (transfer->error != NULL)
    {
      g_propagate_error (error, transfer->error);
      return FALSE;
    }
  if (transfer->request->ignores_body && status_of (transfer->curl) >= 200)
    return TRUE;
  if (code != CURLE_OK && transfer->is_refused)
    return news_fail (error, NEWS_ERROR_DENIED, REFUSAL);
  g_autofree char *text =
      g_utf8_make_valid (*reason != '\0' ? reason : curl_easy_strerror (code), -1);
  return code == CURLE_OK || news_fail (error, NEWS_ERROR_UNAVAILABLE, "%s", text);
}

/* Newer versions of libcurl cut their own reading of this header down to six hours. */
static gint64
retry_after_of (CURL *curl)
{
  struct curl_header *header = NULL;
  if (curl_easy_header (curl, "Retry-After", 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
    return 0;
  gint64 seconds = g_ascii_isdigit (*header->value)
                       ? g_ascii_strtoll (header->value, NULL, 10)
                       : curl_getdate (header->value, NULL) - time (NULL);
  return CLAMP (seconds, 0, G_MAXINT);
}

static NewsResponse *
response_of (CURL *curl, GBytes *body)
{
  const char *url = NULL;
  curl_easy_getinfo (curl, CURLINFO_EFFECTIVE_URL, &url);

  NewsResponse *response = g_new (NewsResponse, 1);
  *response = (NewsResponse){ (int) status_of (curl), g_strdup (url),
                              g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free), body,
                              retry_after_of (curl) };
  for (struct curl_header *header = NULL;
       (header = curl_easy_nextheader (curl, CURLH_HEADER, -1, header)) != NULL;)
    g_hash_table_replace (response->headers, g_ascii_strdown (header->name, -1),
                          g_utf8_make_valid (header->value, -1));
  return response;
}

/* NULL unless libcurl uses OpenSSL. */
extern int OPENSSL_init_crypto (guint64 options, const void *settings) __attribute__ ((weak));
#define OPENSSL_INIT_NO_ATEXIT 0x80000

static void
start_curl (void)
{
  static gsize started;
  if (!g_once_init_enter (&started))
    return;
  /* A pool's threads are not joined, and may still be letting go of OpenSSL as the process exits.
   */
  if (OPENSSL_init_crypto != NULL)
    OPENSSL_init_crypto (OPENSSL_INIT_NO_ATEXIT, NULL);
  curl_global_init (CURL_GLOBAL_DEFAULT);
  g_once_init_leave (&started, 1);
}

CURLSH *
news_connections_new (void)
{
  start_curl ();
  CURLSH *share = curl_share_init ();
  curl_share_setopt (share, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
  curl_share_setopt (share, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
  return share;
}

NewsResponse *
news_fetch (const NewsFetchRequest *request, GError **error)
{
  start_curl ();
  g_autofree char *host = news_url_host (request->url, error);
  if (host == NULL)
    return NULL;
  int proxy_port = request->public_only ? proxy_port_for (request->url) : 0;
  if (proxy_port != 0 && !news_host_seems_public (host))
    {
      news_fail (error, NEWS_ERROR_DENIED, REFUSAL);
      return NULL;
    }

  g_autoptr (CURL) curl = curl_easy_init ();
  g_autoptr (GByteArray) body = g_byte_array_new ();
  Transfer transfer = { request, curl, body, request->max_bytes ?: NEWS_FETCH_MAX_BYTES,
                        .proxy_port = proxy_port };
  set_options (&transfer);
  if (!perform (&transfer, error))
    return NULL;
  return response_of (curl, g_byte_array_free_to_bytes (g_steal_pointer (&body)));
}
