/* Other people's accounts, for an admin; and tokens, for their owner too. */
#include "http/api/session.h"
#include "http/routes.h"

/* A client that gives `id` means that account, and no later one of its name. */
static NewsAccount *
find (NewsWebRequest *request, GError **error)
{
  guint id = 0;
  g_autoptr (NewsAccount) account =
      news_request_number (request, "id", 1, G_MAXINT, &id, error)
          ? news_account_find (request->store, request->values[0], error)
          : NULL;
  if (account == NULL || id == 0 || id == account->account)
    return g_steal_pointer (&account);
  news_fail (error, NEWS_ERROR_NOT_FOUND, "The account no longer exists");
  return NULL;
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
  const char *role = news_request_text (request, "role");
  NewsAccountChange change = { .password = news_request_text (request, "password"),
                               .revokes_tokens = news_request_flag (request, "revoke_tokens") };
  guint megabytes = G_MAXUINT;
  if (account == NULL || (role != NULL && !news_access_parse (role, &change.role, error))
      || !news_request_number (request, "megabytes", 0, NEWS_MAX_QUOTA_MEGABYTES, &megabytes, error)
      || (change.password != NULL && !news_password_check_length (change.password, error)))
    return FALSE;
  gint64 quota = megabytes * NEWS_MEGABYTE;
  change.quota = megabytes != G_MAXUINT ? &quota : NULL;
  return news_account_change (request->store, account->account, &change, error)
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
         && news_account_decide (request->store, account->account,
                                 news_request_text (request, "version"), approves, error);
}

static gboolean
is_own (const NewsWebRequest *request)
{
  return g_str_has_prefix (request->route->path, "/api/me/");
}

/* The account whose tokens the path names, or 0. */
static gint64
find_holder (NewsWebRequest *request, GError **error)
{
  if (is_own (request))
    return request->login->account->account;
  g_autoptr (NewsAccount) account = find (request, error);
  return account != NULL ? account->account : 0;
}

gboolean
news_get_tokens (NewsWebRequest *request, GError **error)
{
  gint64 holder = find_holder (request, error);
  return holder != 0
         && news_reply_list (request, "tokens", news_tokens_json (request->store, holder, error));
}

gboolean
news_delete_token (NewsWebRequest *request, GError **error)
{
  gint64 holder = find_holder (request, error), token;
  if (holder == 0)
    return FALSE;
  if (!g_ascii_string_to_signed (request->values[is_own (request) ? 0 : 1], 10, 1, G_MAXINT64,
                                 &token, NULL))
    return news_fail (error, NEWS_ERROR_NOT_FOUND, "A token is named by its number");
  return news_token_revoke (request->store, holder, token, error);
}
