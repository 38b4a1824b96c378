#include "users/accounts.h"

#include "db/db.h"
#include "users/credentials.h"

#include <sodium.h>

#define MAX_NAME_LENGTH 32
#define MIN_PASSWORD_LENGTH 8
#define MAX_PASSWORD_BYTES 1024
#define MAX_NOTE_LENGTH 500
#define MAX_APPLICANTS 200
#define VERSION_LENGTH 16

#define ACCOUNT_COLUMNS                                                                            \
  "account, name, role, coalesce(quota, -1), uploaded, created, asked, asked_quota, asked_note,"   \
  " iif(name IN (SELECT name FROM removed_accounts), name || '+' || account, name)"

static const char *const role_names[] = { "applicant", "reader", "editor", "admin" };

const char *
news_access_name (NewsAccess role)
{
  return role_names[role];
}

gboolean
news_access_parse (const char *name, NewsAccess *role, GError **error)
{
  for (*role = NEWS_ACCESS_READER; *role <= NEWS_ACCESS_ADMIN; ++*role)
    if (g_ascii_strcasecmp (name, role_names[*role]) == 0)
      return TRUE;
  return news_fail (error, NEWS_ERROR_USAGE, "A role is reader, editor or admin, not \"%s\"", name);
}

void
news_account_free (NewsAccount *account)
{
  g_free (account->name);
  g_free (account->asked_note);
  g_free (account->folder);
  g_free (account);
}

static NewsAccount *
account_in_row (NewsStore *store, NewsRows *rows)
{
  NewsAccount *account = g_new (NewsAccount, 1);
  *account = (NewsAccount){ .account = news_rows_number (rows, 0),
                            .name = g_strdup (news_rows_text (rows, 1)),
                            .role = news_rows_number (rows, 2),
                            .quota = news_rows_number (rows, 3),
                            .uploaded = news_rows_number (rows, 4),
                            .created = news_rows_number (rows, 5),
                            .asked = news_rows_number (rows, 6),
                            .asked_quota = news_rows_number (rows, 7),
                            .asked_note = g_strdup (news_rows_text (rows, 8)),
                            .folder = g_strdup (news_rows_text (rows, 9)) };
  if (account->quota < 0)
    account->quota = MIN (news_settings_number (news_store_settings (store), "http.quota"),
                          NEWS_MAX_QUOTA_MEGABYTES)
                     * NEWS_MEGABYTE;
  return account;
}

NewsAccount *
news_account_load (NewsStore *store, gint64 account, GError **error)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT " ACCOUNT_COLUMNS " FROM accounts WHERE account = ?1", account);
  return news_rows_next (rows) ? account_in_row (store, rows)
                               : news_db_missing (store, error, "The account no longer exists");
}

static gint64
account_named (NewsStore *store, const char *name)
{
  return news_db_number (store, "SELECT account FROM accounts WHERE name = ?1", name);
}

NewsAccount *
news_account_find (NewsStore *store, const char *name, GError **error)
{
  gint64 account = account_named (store, name);
  return account != 0 ? news_account_load (store, account, error)
                      : news_db_missing (store, error, "There is no account \"%s\"", name);
}

NewsAccount *
news_account_of_folder (NewsStore *store, const char *folder)
{
  g_autofree char *name = g_strndup (folder, strcspn (folder, "+"));
  g_autoptr (NewsAccount) account = news_account_find (store, name, NULL);
  return account != NULL && g_ascii_strcasecmp (account->folder, folder) == 0
             ? g_steal_pointer (&account)
             : NULL;
}

gboolean
news_upload_folder_is_confined (NewsStore *store, const char *folder)
{
  g_autofree char *name = g_strndup (folder, strcspn (folder, "+"));
  g_autoptr (NewsAccount) account = news_account_of_folder (store, folder);
  if (account != NULL)
    return account->role < NEWS_ACCESS_EDITOR;
  return news_db_number (store, "SELECT count(*) FROM removed_accounts WHERE name = ?1", name) > 0;
}

/* Changes with who applies, for what and why. */
static char *
application_version (const NewsAccount *account)
{
  g_autofree char *text =
      g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", account->account,
                       account->asked_quota, account->asked_note ?: "");
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
  return g_strndup (hash, VERSION_LENGTH);
}

static json_t *
application_json (const NewsAccount *account)
{
  if (account->asked == 0)
    return json_null ();
  g_autofree char *version = application_version (account);
  return json_pack (
      "{ss ss so so so}", "version", version, "for", account->asked_quota > 0 ? "quota" : "account",
      "quota_bytes", account->asked_quota > 0 ? json_integer (account->asked_quota) : json_null (),
      "note", news_json_text (account->asked_note), "since", news_json_time (account->asked));
}

json_t *
news_account_json (const NewsAccount *account)
{
  gboolean is_limited = account->role != NEWS_ACCESS_ADMIN;
  return json_pack ("{sI ss ss so sI so so}", "id", (json_int_t) account->account, "name",
                    account->name, "role", news_access_name (account->role), "quota_bytes",
                    is_limited ? json_integer (account->quota) : json_null (), "uploaded_bytes",
                    (json_int_t) account->uploaded, "created", news_json_time (account->created),
                    "application", application_json (account));
}

json_t *
news_accounts_json (NewsStore *store, GError **error)
{
  g_autoptr (json_t) list = json_array ();
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT " ACCOUNT_COLUMNS " FROM accounts ORDER BY name");
  while (news_rows_next (rows))
    {
      g_autoptr (NewsAccount) account = account_in_row (store, rows);
      json_array_append_new (list, news_account_json (account));
    }
  return news_db_ok (store, error) ? g_steal_pointer (&list) : NULL;
}

static gint64
count_with_role (NewsStore *store, NewsAccess role)
{
  return news_db_number (store, "SELECT count(*) FROM accounts WHERE role = ?1", role);
}

gboolean
news_accounts_have_admin (NewsStore *store)
{
  return count_with_role (store, NEWS_ACCESS_ADMIN) > 0;
}

/* A name also names a folder in the inbox. */
static gboolean
check_name (const char *name, GError **error)
{
  gboolean is_valid = g_utf8_validate (name, -1, NULL)
                      && g_utf8_strlen (name, -1) <= MAX_NAME_LENGTH
                      && g_unichar_isalnum (g_utf8_get_char (name));
  for (const char *at = name; is_valid && *at != '\0'; at = g_utf8_next_char (at))
    is_valid = g_unichar_isalnum (g_utf8_get_char (at)) || strchr ("._-@", *at) != NULL;
  return is_valid
         || news_fail (error, NEWS_ERROR_USAGE,
                       "A name is 1 to %d letters, digits or . _ - @, and starts with a letter or "
                       "digit",
                       MAX_NAME_LENGTH);
}

static gboolean
check_note (const char *note, GError **error)
{
  return note == NULL || g_utf8_strlen (note, -1) <= MAX_NOTE_LENGTH
         || news_fail (error, NEWS_ERROR_USAGE, "A note has at most %d characters",
                       MAX_NOTE_LENGTH);
}

gboolean
news_password_check_length (const char *password, GError **error)
{
  return g_utf8_strlen (password, -1) >= MIN_PASSWORD_LENGTH
         || news_fail (error, NEWS_ERROR_USAGE,
                       "A password of under %d characters is easy to guess", MIN_PASSWORD_LENGTH);
}

static gboolean
hash_password (const char *password, char hash[crypto_pwhash_STRBYTES], GError **error)
{
  if (*password == '\0' || strlen (password) > MAX_PASSWORD_BYTES
      || !g_utf8_validate (password, -1, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "A password is UTF-8 text of 1 to %d bytes",
                      MAX_PASSWORD_BYTES);
  return (sodium_init () >= 0
          && crypto_pwhash_str_alg (
                 hash, password, strlen (password), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                 crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13)
                 == 0)
         || news_fail (error, NEWS_ERROR_UNAVAILABLE, "No memory is left to hash the password");
}

static gboolean
may_add (NewsStore *store, const char *name, NewsAccess role, GError **error)
{
  if (account_named (store, name) != 0)
    return news_fail (error, NEWS_ERROR_EXISTS, "The name \"%s\" is taken", name);
  return role != NEWS_ACCESS_NONE || count_with_role (store, role) < MAX_APPLICANTS
         || news_fail (error, NEWS_ERROR_UNAVAILABLE,
                       "Too many applications are waiting; ask the admin for an account");
}

gint64
news_account_add (NewsStore *store, const char *name, const char *password, NewsAccess role,
                  const char *note, GError **error)
{
  char hash[crypto_pwhash_STRBYTES];
  if (!check_name (name, error) || !check_note (note, error)
      || !hash_password (password, hash, error) || !news_store_begin (store, error))
    return 0;
  gboolean is_allowed = may_add (store, name, role, error);
  gint64 account =
      is_allowed ? news_db_insert (store,
                                   "INSERT INTO accounts (name, password, role, created, asked,"
                                   " asked_note) VALUES (?1, ?2, ?3, unixepoch(),"
                                   " iif(?3 = 0, unixepoch(), NULL), ?4)",
                                   name, hash, role, note)
                 : 0;
  return news_store_finish (store, is_allowed, error) ? account : 0;
}

gboolean
news_account_remove (NewsStore *store, const NewsAccount *account, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_run (store, "DELETE FROM tokens WHERE account = ?1", account->account);
  news_db_run (store, "DELETE FROM accounts WHERE account = ?1", account->account);
  static const char *const by_name[] = {
    "INSERT OR IGNORE INTO removed_accounts VALUES (?1)",
    "DELETE FROM favourites WHERE reader = ?1",
    "DELETE FROM keywords WHERE reader = ?1",
    "DELETE FROM readings WHERE reader = ?1",
    "DELETE FROM habits WHERE reader = ?1",
    "DELETE FROM subscriptions WHERE reader = ?1",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (by_name); i++)
    news_db_run (store, by_name[i], account->name);
  return news_store_commit (store, error);
}

gint64
news_account_verify (NewsStore *store, const char *name, const char *password)
{
  gint64 account = account_named (store, name);
  g_autofree char *hash =
      news_db_text (store, "SELECT password FROM accounts WHERE account = ?1", account);
  if (hash == NULL)
    {
      char unused[crypto_pwhash_STRBYTES];
      hash_password ("takes as long", unused, NULL);
      return 0;
    }
  return sodium_init () >= 0 && crypto_pwhash_str_verify (hash, password, strlen (password)) == 0
             ? account
             : 0;
}

char *
news_account_password_mark (NewsStore *store, const char *name)
{
  g_autofree char *hash = news_db_text (store, "SELECT password FROM accounts WHERE account = ?1",
                                        account_named (store, name));
  return hash != NULL ? g_compute_checksum_for_string (G_CHECKSUM_SHA256, hash, -1) : g_strdup ("");
}

static gboolean
set_role (NewsStore *store, gint64 account, NewsAccess role, GError **error)
{
  gboolean had_admin = news_accounts_have_admin (store);
  /* A role answers an application for the account. */
  news_db_run (store,
               "UPDATE accounts SET role = ?2, asked = iif(role = 0, NULL, asked)"
               " WHERE account = ?1",
               account, role);
  return !had_admin || news_accounts_have_admin (store)
         || news_fail (error, NEWS_ERROR_DENIED, "That is the last admin; make another one first");
}

static void
set_quota (NewsStore *store, gint64 account, gint64 bytes)
{
  news_db_run (store, "UPDATE accounts SET quota = ?2 WHERE account = ?1", account, bytes);
}

gboolean
news_account_change (NewsStore *store, gint64 account, const NewsAccountChange *change,
                     GError **error)
{
  char hash[crypto_pwhash_STRBYTES];
  if ((change->password != NULL && !hash_password (change->password, hash, error))
      || !news_store_begin (store, error))
    return FALSE;
  if (change->password != NULL)
    {
      news_db_run (store, "UPDATE accounts SET password = ?2 WHERE account = ?1", account, hash);
      news_db_run (store, "DELETE FROM tokens WHERE account = ?1 AND kind = ?2", account,
                   NEWS_TOKEN_SESSION);
    }
  if (change->revokes_tokens)
    news_db_run (store, "DELETE FROM tokens WHERE account = ?1", account);
  if (change->quota != NULL)
    set_quota (store, account, *change->quota);
  return news_store_finish (
      store, change->role == NEWS_ACCESS_NONE || set_role (store, account, change->role, error),
      error);
}

gint64
news_account_room (const NewsAccount *account)
{
  return account->role == NEWS_ACCESS_ADMIN ? G_MAXINT64
                                            : MAX (account->quota - account->uploaded, 0);
}

gboolean
news_account_fail_quota (const NewsAccount *account, GError **error)
{
  g_autofree char *room = g_format_size_full (news_account_room (account), G_FORMAT_SIZE_IEC_UNITS);
  return news_fail (error, NEWS_ERROR_LIMIT,
                    "The file is larger than the %s left of your upload quota; you can apply for "
                    "more",
                    room);
}

gboolean
news_account_charge (NewsStore *store, gint64 account, gint64 bytes, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  g_autoptr (NewsAccount) before = news_account_load (store, account, error);
  news_db_run (store, "UPDATE accounts SET uploaded = uploaded + ?2 WHERE account = ?1", account,
               bytes);
  gboolean fits =
      before != NULL
      && (bytes <= news_account_room (before) || news_account_fail_quota (before, error));
  return news_store_finish (store, fits, error);
}

gboolean
news_account_ask_quota (NewsStore *store, const NewsAccount *account, gint64 bytes,
                        const char *note, GError **error)
{
  if (bytes <= account->quota)
    return news_fail (error, NEWS_ERROR_USAGE, "Apply for more than the quota that you have");
  return check_note (note, error)
         && news_db_commit (
             store, error,
             "UPDATE accounts SET asked = unixepoch(), asked_quota = ?2, asked_note = ?3"
             " WHERE account = ?1",
             account->account, bytes, note);
}

static gboolean
decide (NewsStore *store, const NewsAccount *account, const char *version, gboolean approves,
        GError **error)
{
  if (account->asked == 0)
    return news_fail (error, NEWS_ERROR_NOT_FOUND, "That account has not applied for anything");
  g_autofree char *present = application_version (account);
  if (version != NULL && !g_str_equal (version, present))
    return news_fail (error, NEWS_ERROR_EXISTS, "The application has changed; read it again");

  if (approves && account->asked_quota > account->quota)
    set_quota (store, account->account, account->asked_quota);
  news_db_run (store,
               "UPDATE accounts SET role = max(role, ?2), asked = NULL, asked_quota = NULL,"
               " asked_note = NULL WHERE account = ?1",
               account->account, approves ? NEWS_ACCESS_READER : NEWS_ACCESS_NONE);
  news_db_run (store, "DELETE FROM accounts WHERE account = ?1 AND role = 0", account->account);
  return TRUE;
}

gboolean
news_account_decide (NewsStore *store, gint64 number, const char *version, gboolean approves,
                     GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  g_autoptr (NewsAccount) account = news_account_load (store, number, error);
  return news_store_finish (
      store, account != NULL && decide (store, account, version, approves, error), error);
}
