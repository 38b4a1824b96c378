/* The ways in: logging in, making the first admin, and applying for an account. */
#include "http/api/session.h"

#include "http/login.h"
#include "http/routes.h"

/* In a quarter of an hour. One address cannot lock an account for the others. */
#define GUESSES_AT_A_NAME_FROM_AN_ADDRESS 5
#define GUESSES_FROM_AN_ADDRESS 30
#define GUESSES_AT_A_NAME 100
#define APPLICATIONS_FROM_AN_ADDRESS 10

static gboolean
take_turn (NewsWebRequest *request, const char *key, guint limit, GError **error)
{
  guint seconds = news_throttle_take (request->server->throttle, key, limit);
  if (seconds == 0)
    return TRUE;
  news_reply_header (request, "Retry-After", "%u", seconds);
  return news_refuse (error, MHD_HTTP_TOO_MANY_REQUESTS,
                      "Too many attempts; try again within a quarter of an hour");
}

gint64
news_session_verify (NewsWebRequest *request, const char *name, const char *password,
                     GError **error)
{
  static const guint limits[] = { GUESSES_AT_A_NAME_FROM_AN_ADDRESS, GUESSES_FROM_AN_ADDRESS,
                                  GUESSES_AT_A_NAME };
  g_autofree char *client = news_request_client (request);
  g_autofree char *folded = g_ascii_strdown (name, MIN (strlen (name), NAME_MAX));
  /* Guesses count against one password, so a new one lifts the limit, whoever sets it. */
  g_autofree char *mark = news_account_password_mark (request->store, name);
  g_autofree char *pair = g_strconcat ("pair ", client, " ", mark, " ", folded, NULL);
  g_autofree char *by_address = g_strconcat ("address ", client, NULL);
  g_autofree char *by_name = g_strconcat ("name ", mark, " ", folded, NULL);
  const char *keys[] = { pair, by_address, by_name };

  gsize taken = 0;
  while (taken < G_N_ELEMENTS (keys) && take_turn (request, keys[taken], limits[taken], error))
    taken++;
  gboolean is_judged = taken == G_N_ELEMENTS (keys);
  gint64 account = is_judged ? news_account_verify (request->store, name, password) : 0;
  if (is_judged && account == 0)
    return news_refuse (error, request->login != NULL ? MHD_HTTP_FORBIDDEN : MHD_HTTP_UNAUTHORIZED,
                        "The name or the password is wrong");
  while (taken > 0)
    news_throttle_refund (request->server->throttle, keys[--taken]);
  return account;
}

static gboolean
is_on (const NewsWebRequest *request, const char *setting)
{
  return news_settings_is_on (news_store_settings (request->store), setting);
}

static void
set_cookie (NewsWebRequest *request, const char *secret, int seconds)
{
  news_reply_header (request, "Set-Cookie",
                     NEWS_COOKIE "=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s", secret,
                     seconds, news_request_is_secure (request) ? "; Secure" : "");
}

gboolean
news_session_describe (NewsWebRequest *request, const NewsAccount *account, const char *proof)
{
  json_t *object = news_account_json (account);
  json_object_set_new (object, "csrf", news_json_text (proof));
  json_object_set_new (object, "read_only",
                       json_boolean (g_atomic_int_get (&request->server->is_read_only)));
  json_object_set_new (object, "may_mail", json_boolean (is_on (request, "http.mail")));
  return news_reply_json (request, object);
}

gboolean
news_session_begin (NewsWebRequest *request, gint64 number, GError **error)
{
  g_autoptr (NewsAccount) account = news_account_load (request->store, number, error);
  if (account == NULL)
    return FALSE;
  if (account->role == NEWS_ACCESS_NONE)
    return news_fail (error, NEWS_ERROR_DENIED, "Your application is waiting for the admin");
  g_autofree char *client = news_request_client (request);
  g_autofree char *secret =
      news_token_create (request->store, number, NEWS_TOKEN_SESSION, client, error);
  if (secret == NULL)
    return FALSE;
  set_cookie (request, secret, NEWS_SESSION_SECONDS);
  g_autofree char *proof = news_session_proof (secret);
  return news_session_describe (request, account, proof);
}

static gboolean
need_name_and_password (NewsWebRequest *request, const char **name, const char **password,
                        GError **error)
{
  return (*name = news_request_need (request, "name", error)) != NULL
         && (*password = news_request_need (request, "password", error)) != NULL;
}

gint64
news_session_add_account (NewsWebRequest *request, NewsAccess role, GError **error)
{
  const char *name, *password;
  if (!need_name_and_password (request, &name, &password, error)
      || !news_password_check_length (password, error))
    return 0;
  request->status = MHD_HTTP_CREATED;
  return news_account_add (request->store, name, password, role,
                           role == NEWS_ACCESS_NONE ? news_request_text (request, "note") : NULL,
                           error);
}

gboolean
news_post_login (NewsWebRequest *request, GError **error)
{
  const char *name, *password;
  gint64 account = need_name_and_password (request, &name, &password, error)
                       ? news_session_verify (request, name, password, error)
                       : 0;
  return account != 0 && news_session_begin (request, account, error);
}

gboolean
news_post_logout (NewsWebRequest *request, GError **error)
{
  const NewsGrant *grant = &request->login->grant;
  set_cookie (request, "", 0);
  return news_token_revoke (request->store, grant->account, grant->token, error);
}

gboolean
news_post_setup (NewsWebRequest *request, GError **error)
{
  NewsServer *server = request->server;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->setup_lock);
  if (!news_secret_equal (server->setup_code, news_request_text (request, "code"))
      || news_accounts_have_admin (request->store))
    return news_fail (error, NEWS_ERROR_DENIED,
                      "This link has been used, or is from an earlier run");
  gint64 account = news_session_add_account (request, NEWS_ACCESS_ADMIN, error);
  if (account == 0)
    return FALSE;
  g_clear_pointer (&server->setup_code, g_free);
  return news_session_begin (request, account, error);
}

gboolean
news_get_applications (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  return news_reply_json (request,
                          json_pack ("{sb}", "open", is_on (request, "http.applications")));
}

gboolean
news_post_application (NewsWebRequest *request, GError **error)
{
  if (!is_on (request, "http.applications"))
    return news_fail (error, NEWS_ERROR_DENIED, "This archive takes no applications");
  g_autofree char *client = news_request_client (request);
  g_autofree char *key = g_strconcat ("applicant ", client, NULL);
  return take_turn (request, key, APPLICATIONS_FROM_AN_ADDRESS, error)
         && news_session_add_account (request, NEWS_ACCESS_NONE, error) != 0
         && news_reply_json (request,
                             json_pack ("{ss}", "name", news_request_text (request, "name")));
}
