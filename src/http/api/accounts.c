/* Other people's accounts, for an admin. */
#include "http/api/session.h"
#include "http/routes.h"

static NewsAccount *
find (NewsWebRequest *request, GError **error)
{
  return news_account_find (request->store, request->values[0], error);
}

static gboolean
reply_with_account (NewsWebRequest *request, gint64 number, GError **error)
{
  g_autoptr (NewsAccount) account = news_account_load (request->store, number, error);
  return account != NULL && news_reply_json (request, news_account_json (account));
}

gboolean
news_get_accounts (NewsWebRequest *request, GError **error)
{
  return news_reply_list (request, "accounts", news_accounts_json (request->store, error));
}

gboolean
news_post_account (NewsWebRequest *request, GError **error)
{
  NewsAccess role;
  gint64 account = news_access_parse (news_request_text (request, "role") ?: "reader", &role, error)
                       ? news_session_add_account (request, role, error)
                       : 0;
  return account != 0 && reply_with_account (request, account, error);
}

gboolean
news_patch_account (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsAccount) account = find (request, error);
  const char *role_name = news_request_text (request, "role");
  const char *password = news_request_text (request, "password");
  NewsAccess role = NEWS_ACCESS_NONE;
  guint megabytes = G_MAXUINT;
  NewsStore *store = request->store;
  return account != NULL && (role_name == NULL || news_access_parse (role_name, &role, error))
         && news_request_number (request, "megabytes", 0, NEWS_MAX_QUOTA_MEGABYTES, &megabytes,
                                 error)
         && (password == NULL
             || (news_password_check_length (password, error)
                 && news_account_set_password (store, account->account, password, error)))
         && (role_name == NULL || news_account_set_role (store, account->account, role, error))
         && (megabytes == G_MAXUINT
             || news_account_set_quota (store, account->account, megabytes * NEWS_MEGABYTE, error))
         && reply_with_account (request, account->account, error);
}

gboolean
news_delete_account (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsAccount) account = find (request, error);
  if (account != NULL && account->account == request->login->account->account)
    return news_fail (error, NEWS_ERROR_DENIED, "Another admin must remove your own account");
  return account != NULL && news_account_remove (request->store, account, error);
}

gboolean
news_post_decision (NewsWebRequest *request, GError **error)
{
  g_autoptr (NewsAccount) account = find (request, error);
  guint approves = FALSE;
  return account != NULL && news_request_need (request, "decision", error) != NULL
         && news_request_choice (request, "decision",
                                 (const char *[]){ "decline", "approve", NULL }, &approves, error)
         && news_account_decide (request->store, account->account, approves, error);
}
