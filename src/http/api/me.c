/* One's own account. */
#include "http/api/session.h"
#include "http/routes.h"

static gint64
own (const NewsWebRequest *request)
{
  return request->login->account->account;
}

gboolean
news_get_me (NewsWebRequest *request, GError **error G_GNUC_UNUSED)
{
  return news_session_describe (request, request->login->account, request->login->proof);
}

gboolean
news_put_password (NewsWebRequest *request, GError **error)
{
  const char *current = news_request_need (request, "current", error);
  const char *password = current != NULL ? news_request_need (request, "password", error) : NULL;
  NewsAccountChange change = { .password = password,
                               .revokes_tokens = news_request_flag (request, "revoke_tokens") };
  return password != NULL && news_password_check_length (password, error)
         && news_session_verify (request, request->login->account->name, current, error) != 0
         && news_account_change (request->store, own (request), &change, error)
         && news_session_begin (request, own (request), error);
}

gboolean
news_post_quota_application (NewsWebRequest *request, GError **error)
{
  guint megabytes = 0;
  return news_request_need (request, "megabytes", error) != NULL
         && news_request_number (request, "megabytes", 1, NEWS_MAX_QUOTA_MEGABYTES, &megabytes,
                                 error)
         && news_account_ask_quota (request->store, request->login->account,
                                    megabytes * NEWS_MEGABYTE, news_request_text (request, "note"),
                                    error);
}

gboolean
news_post_token (NewsWebRequest *request, GError **error)
{
  guint is_for_feeds = FALSE;
  if (!news_request_choice (request, "kind", (const char *[]){ "api", "feed", NULL }, &is_for_feeds,
                            error))
    return FALSE;
  g_autofree char *secret = news_token_create (request->store, own (request),
                                               is_for_feeds ? NEWS_TOKEN_FEED : NEWS_TOKEN_API,
                                               news_request_text (request, "label"), error);
  request->status = MHD_HTTP_CREATED;
  return secret != NULL && news_reply_json (request, json_pack ("{ss}", "token", secret));
}
