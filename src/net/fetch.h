/* One HTTP request, with limits of time and size, to http and https alone. A redirect is an answer
 * like any other. The proxy variables and $SSL_CERT_FILE are heeded. Thread-safe. */
#pragma once

#include "base/error.h"

#include <curl/curl.h>
#include <sys/socket.h>

#define NEWS_FETCH_SECONDS 60
#define NEWS_FETCH_MAX_BYTES (32 << 20)

typedef struct
{
  const char *url;
  const char *method;         /* NULL is GET, or POST if there is a body */
  const char *const *headers; /* nullable; "Name: value", ending at NULL */
  GBytes *body;               /* nullable */
  guint seconds;              /* for all of it; 0 is NEWS_FETCH_SECONDS */
  guint64 max_bytes;          /* of the answer once unpacked; 0 is NEWS_FETCH_MAX_BYTES */
  gboolean ignores_body;      /* the status is the answer, whatever follows it */
  FILE *output;               /* nullable; takes the body of a 2xx answer */
  const gint *cancelled;      /* nullable; atomic, and heeded within a second */

  /* Refuses every address that is not public as the connection is made, so also after a changed DNS
   * answer. A proxy connects in our place, so for that the host's name is checked beforehand. */
  gboolean public_only;

  /* Nullable. A connection that is used again is not checked again, so all the requests to one host
   * that share these must agree in @public_only. */
  CURLSH *connections;

  /* Nullable; sets further options, such as credentials. */
  void (*configure) (CURL *curl, gpointer data);
  gpointer data;
} NewsFetchRequest;

typedef struct
{
  int status;
  char *url;
  GHashTable *headers; /* by lower-case name; the values are UTF-8 */
  GBytes *body;
  gint64 retry_after; /* seconds, or 0 */
} NewsResponse;

/* Inline, since the S3 client frees responses in programs that do not link libcurl. */
static inline void
news_response_free (NewsResponse *response)
{
  g_free (response->url);
  g_hash_table_unref (response->headers);
  g_bytes_unref (response->body);
  g_free (response);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsResponse, news_response_free)

/* Any status is an answer. Fails with NEWS_ERROR_USAGE for a wrong URL, _DENIED for a refused
 * address, _LIMIT past the size, and else _UNAVAILABLE. No message holds the URL, which may hold a
 * password. */
NewsResponse *news_fetch (const NewsFetchRequest *request, GError **error);

/* Connections that stay open from request to request, for one thread at a time. */
CURLSH *news_connections_new (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CURLU, curl_url_cleanup)

/* Returns: (transfer full) (nullable): what curl_url_get() gives. */
char *news_url_part (CURLU *url, CURLUPart which, unsigned flags);

/* Returns: (transfer full): the host of an http or https URL, or NULL with NEWS_ERROR_USAGE. */
char *news_url_host (const char *url, GError **error);

gboolean news_address_is_public (const struct sockaddr *address);

/* FALSE if @host has an address that is not public, or has none here and is named like a local one.
 */
gboolean news_host_seems_public (const char *host);
