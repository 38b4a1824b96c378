#include "http/login.h"

static void
clear (gpointer data)
{
  NewsLogin *login = data;
  news_account_free (login->account);
  g_free (login->proof);
}

void
news_login_unref (NewsLogin *login)
{
  g_atomic_rc_box_release_full (login, clear);
}

char *
news_session_proof (const char *secret)
{
  return g_compute_hmac_for_string (G_CHECKSUM_SHA256, (const guchar *) secret, strlen (secret),
                                    "csrf", -1);
}

static const char *
find_secret (const NewsWebRequest *request, NewsTokenKind *kind)
{
  if (request->route->access == NEWS_ACCESS_NONE)
    return NULL;
  const char *header = news_request_header (request, "Authorization");
  *kind = NEWS_TOKEN_API;
  if (header != NULL && g_ascii_strncasecmp (header, "Bearer ", strlen ("Bearer ")) == 0)
    return header + strlen ("Bearer") + strspn (header + strlen ("Bearer"), " ");

  const char *key = MHD_lookup_connection_value (request->connection, MHD_GET_ARGUMENT_KIND, "key");
  *kind = NEWS_TOKEN_FEED;
  if (key != NULL && request->route->flags & NEWS_ROUTE_FEED)
    return key;

  *kind = NEWS_TOKEN_SESSION;
  return MHD_lookup_connection_value (request->connection, MHD_COOKIE_KIND, NEWS_COOKIE);
}

gboolean
news_login_recall (NewsWebRequest *request)
{
  NewsTokenKind kind;
  const char *secret = find_secret (request, &kind);
  if (secret == NULL)
    return TRUE;
  NewsLogin *login = request->login = news_cache_get (request->server->logins, secret);
  if (login != NULL
      && (login->kind != kind
          || (login->grant.expires != 0
              && login->grant.expires <= g_get_real_time () / G_USEC_PER_SEC)))
    g_clear_pointer (&request->login, news_login_unref);
  return request->login != NULL;
}

gboolean
news_login_load (NewsWebRequest *request, GError **error)
{
  NewsLogin login = { 0 };
  const char *secret = find_secret (request, &login.kind);
  if (secret == NULL || request->login != NULL)
    return TRUE;
  guint generation = news_cache_generation (request->server->logins);
  if (!news_token_find (request->store, login.kind, secret, &login.grant, error))
    return FALSE;
  if (login.grant.token == 0)
    return TRUE;
  if ((login.account = news_account_load (request->store, login.grant.account, error)) == NULL)
    return FALSE;
  login.proof = login.kind == NEWS_TOKEN_SESSION ? news_session_proof (secret) : NULL;
  request->login = g_atomic_rc_box_dup (sizeof login, &login);
  news_cache_put (request->server->logins, generation, secret, request->login, sizeof login);
  return TRUE;
}

/* Browsers say where a request comes from. Sec-Fetch-Site is right even behind a proxy that changes
 * Host, but is sent only over HTTPS and to loopback. */
static gboolean
is_from_another_site (const NewsWebRequest *request)
{
  const char *site = news_request_header (request, "Sec-Fetch-Site");
  if (site != NULL)
    return !g_str_equal (site, "same-origin") && !g_str_equal (site, "none");
  const char *origin = news_request_header (request, "Origin");
  g_autofree char *ours = origin != NULL ? news_request_origin (request) : NULL;
  return origin != NULL && g_ascii_strcasecmp (origin, ours) != 0;
}

static gboolean
is_forged (const NewsWebRequest *request)
{
  if (g_str_equal (request->route->method, "GET"))
    return FALSE;
  if (request->login == NULL)
    return is_from_another_site (request);
  return request->login->kind == NEWS_TOKEN_SESSION
         && !news_secret_equal (request->login->proof,
                                news_request_header (request, "X-CSRF-Token"));
}

gboolean
news_login_check (const NewsWebRequest *request, GError **error)
{
  const NewsHttpRoute *route = request->route;
  if (route->access != NEWS_ACCESS_NONE && request->login == NULL)
    return news_refuse (error, MHD_HTTP_UNAUTHORIZED,
                        "Log in, or send a token as \"Authorization: Bearer TOKEN\"");
  if (request->login != NULL && request->login->account->role < route->access)
    return news_fail (error, NEWS_ERROR_DENIED, "This needs the role %s",
                      news_access_name (route->access));
  if (is_forged (request))
    return news_fail (error, NEWS_ERROR_DENIED,
                      "The request comes from another site, or lacks the session's X-CSRF-Token");
  if (route->flags & NEWS_ROUTE_EDITS && g_atomic_int_get (&request->server->is_read_only))
    return news_fail (error, NEWS_ERROR_READ_ONLY, "The archive is served read-only");
  return TRUE;
}
