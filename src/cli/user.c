/* newsfs user: the accounts of the web reader and the API. */
#include "cli/listing.h"
#include "users/accounts.h"
#include "users/credentials.h"

#include <stdio.h>
#include <unistd.h>

static gboolean is_admin, is_editor, from_stdin, is_for_feeds;
static char *role_name, *label;

/* `password` takes only the last. */
static const GOptionEntry add_options[] = {
  { "admin", 0, 0, G_OPTION_ARG_NONE, &is_admin, "The same as --role admin", NULL },
  { "editor", 0, 0, G_OPTION_ARG_NONE, &is_editor, "The same as --role editor", NULL },
  { "role", 0, 0, G_OPTION_ARG_STRING, &role_name, "reader (the default), editor or admin",
    "ROLE" },
  { "password-stdin", 0, 0, G_OPTION_ARG_NONE, &from_stdin, "Read the password from standard input",
    NULL },
  { NULL },
};

static const GOptionEntry token_options[] = {
  { "feed", 0, 0, G_OPTION_ARG_NONE, &is_for_feeds, "Make a key for ?key= in a feed's address",
    NULL },
  { "label", 0, 0, G_OPTION_ARG_STRING, &label, "Say what it is for", "TEXT" },
  { NULL },
};

enum
{
  DECLINE,
  APPROVE
};

static char *
ask_password (GError **error)
{
  if (from_stdin)
    return news_read_line () ?: g_strdup ("");
  if (!isatty (STDIN_FILENO))
    {
      news_fail (error, NEWS_ERROR_USAGE, "There is no terminal to ask on; give --password-stdin");
      return NULL;
    }
  g_autofree char *first = g_strdup (getpass ("Password: "));
  if (first != NULL && g_strcmp0 (first, getpass ("Again: ")) == 0)
    return g_steal_pointer (&first);
  news_fail (error, NEWS_ERROR_FAILED, "The two passwords differ");
  return NULL;
}

static char *
read_password (GError **error)
{
  char *password = ask_password (error);
  g_autoptr (GError) weakness = NULL;
  if (password != NULL && *password != '\0' && g_utf8_validate (password, -1, NULL)
      && !news_password_check_length (password, &weakness))
    news_warn ("%s", weakness->message);
  return password;
}

/* The account that the first operand names. */
static NewsAccount *
find (NewsCall *call, GError **error)
{
  return news_account_find (call->store, call->args[0], error);
}

static gboolean
add (NewsCall *call, GError **error)
{
  NewsAccess role = is_admin ? NEWS_ACCESS_ADMIN : NEWS_ACCESS_READER + is_editor;
  if (role_name != NULL && !news_access_parse (role_name, &role, error))
    return FALSE;
  g_autofree char *password = read_password (error);
  return password != NULL
         && news_account_add (call->store, call->args[0], password, role, NULL, error) != 0;
}

static void
print_account (json_t *account)
{
  const json_t *quota = json_object_get (account, "quota_bytes");
  const json_t *application = json_object_get (account, "application");
  news_print ("%-20s %-9s %" G_GINT64_FORMAT " MB uploaded", news_json_get_text (account, "name"),
              news_json_get_text (account, "role"),
              news_json_get_number (account, "uploaded_bytes") / NEWS_MEGABYTE);
  if (json_is_integer (quota))
    printf (" of %" G_GINT64_FORMAT, (gint64) json_integer_value (quota) / NEWS_MEGABYTE);
  const json_t *asked = json_object_get (application, "quota_bytes");
  if (json_is_integer (asked))
    printf (", asks for %" G_GINT64_FORMAT, (gint64) json_integer_value (asked) / NEWS_MEGABYTE);
  news_print ("  %s\n", news_json_get_text (application, "note") ?: "");
}

static void
print_token (json_t *token)
{
  news_print ("%-5" G_GINT64_FORMAT " %-8s %s  %s\n", news_json_get_number (token, "id"),
              news_json_get_text (token, "kind"), news_json_get_text (token, "created"),
              news_json_get_text (token, "label") ?: "");
}

static gboolean
list (NewsCall *call, GError **error)
{
  return news_print_each (call, news_accounts_json (call->store, error), print_account);
}

static gboolean
remove_account (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  return account != NULL && news_account_remove (call->store, account, error);
}

static gboolean
set_password (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  g_autofree char *password = account != NULL ? read_password (error) : NULL;
  return password != NULL
         && news_account_change (call->store, account->account,
                                 &(NewsAccountChange){ .password = password }, error);
}

static gboolean
set_role (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  NewsAccess role;
  return account != NULL && news_access_parse (call->args[1], &role, error)
         && news_account_change (call->store, account->account,
                                 &(NewsAccountChange){ .role = role }, error);
}

static gboolean
read_number (const char *text, gint64 min, gint64 max, gint64 *number, GError **error)
{
  return g_ascii_string_to_signed (text, 10, min, max, number, NULL)
         || news_fail (error, NEWS_ERROR_USAGE, "\"%s\" is not a whole number from %d", text,
                       (int) min);
}

static gboolean
set_quota (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  gint64 megabytes;
  return account != NULL
         && read_number (call->args[1], 0, NEWS_MAX_QUOTA_MEGABYTES, &megabytes, error)
         && news_account_change (
             call->store, account->account,
             &(NewsAccountChange){ .quota = &(gint64){ megabytes * NEWS_MEGABYTE } }, error);
}

static gboolean
decide (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  return account != NULL
         && news_account_decide (call->store, account->account, NULL,
                                 call->command->variant == APPROVE, error);
}

static gboolean
make_token (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  g_autofree char *secret =
      account != NULL
          ? news_token_create (call->store, account->account,
                               is_for_feeds ? NEWS_TOKEN_FEED : NEWS_TOKEN_API, label, error)
          : NULL;
  if (secret != NULL)
    puts (secret);
  return secret != NULL;
}

static gboolean
list_tokens (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  return account != NULL
         && news_print_each (call, news_tokens_json (call->store, account->account, error),
                             print_token);
}

static gboolean
revoke_token (NewsCall *call, GError **error)
{
  g_autoptr (NewsAccount) account = find (call, error);
  gint64 token = NEWS_EVERY_TOKEN;
  return account != NULL
         && (call->n_args == 1 || read_number (call->args[1], 1, G_MAXINT64, &token, error))
         && news_token_revoke (call->store, account->account, token, error);
}

#define REMOVE_HELP "Remove an account, with its tokens, favourites and subscriptions."
#define DECIDE_HELP "Decide an application for an account or a quota."

static const NewsCommand actions[] = {
  { "add", add, "NAME", 1, 1,
    "Add an account. A reader reads and uploads, an editor also corrects, and\n"
    "an admin also manages accounts, sources and what is hidden.",
    add_options },
  { "list", list, "", 0, 0, "List the accounts and their applications.", .flags = NEWS_TAKES_JSON },
  { "remove", remove_account, "NAME", 1, 1, REMOVE_HELP },
  { "rm", remove_account, "NAME", 1, 1, REMOVE_HELP },
  { "password", set_password, "NAME", 1, 1,
    "Set a password, and log the account out of every browser.", add_options + 3 },
  { "role", set_role, "NAME reader|editor|admin", 2, 2, "Change a role." },
  { "quota", set_quota, "NAME MEGABYTES", 2, 2, "Set how much an account may upload in all." },
  { "approve", decide, "NAME", 1, 1, DECIDE_HELP, .variant = APPROVE },
  { "decline", decide, "NAME", 1, 1, DECIDE_HELP, .variant = DECLINE },
  { "token", make_token, "NAME", 1, 1,
    "Print a new token for \"Authorization: Bearer\". It cannot be shown again.", token_options },
  { "tokens", list_tokens, "NAME", 1, 1, "List an account's tokens and sessions, by number." },
  { "revoke", revoke_token, "NAME [NUMBER]", 1, 2,
    "Revoke one token or session of an account, or all." },
  { NULL },
};

NEWS_COMMAND (
    user,
    .usage = "list | add|remove|password|role|quota|approve|decline|token|tokens|"
             "revoke NAME …",
    .description = "Manage the accounts of `newsfs serve`. Each action has its own --help.",
    .actions = actions);
