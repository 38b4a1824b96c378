/* One HTTP request, with limits of time and size, to http and https alone. Thread-safe. */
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
  guint max_redirects;        /* with 0 a redirect is the answer */
  FILE *output;               /* nullable; takes the body of a 2xx answer */
  const gint *cancelled;      /* nullable; atomic, and heeded within a second */

  /* Refuses every address that is not public as the connection is made, so also after a redirect
   * or a changed DNS answer, unless the URL's host is among @trusted_hosts (nullable, ending at
   * NULL). No proxy is used, since it would connect in our place. */
  gboolean public_only;
  const char *const *trusted_hosts;

  /* Nullable; sets further options, such as credentials. */
  void (*configure) (CURL *curl, gpointer data);
  gpointer data;
} NewsRequest;

typedef struct
{
  int status;
  char *url;           /* after redirects */
  GHashTable *headers; /* of the last answer, by lower-case name; the values are UTF-8 */
  GBytes *body;
  gint64 retry_after; /* seconds, or 0 */
} NewsResponse;

void news_response_free (NewsResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsResponse, news_response_free)

/* Any status is an answer. Fails with NEWS_ERROR_USAGE for a wrong URL, _DENIED for a refused
 * address, _LIMIT past the size, and else _UNAVAILABLE. No message holds the URL, which may hold a
 * password. */
NewsResponse *news_fetch (const NewsRequest *request, GError **error);

/* Returns: (transfer full): the host of an http or https URL, or NULL with NEWS_ERROR_USAGE. */
char *news_url_host (const char *url, GError **error);

gboolean news_address_is_public (const struct sockaddr *address);
