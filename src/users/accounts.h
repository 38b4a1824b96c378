/* Accounts of the web reader and the API, and what their owners have applied for.
 * Each change is a transaction of its own. The last admin cannot be demoted. */
#pragma once

#include "base/json.h"
#include "db/store.h"

#define NEWS_MEGABYTE (G_GINT64_CONSTANT (1) << 20)
#define NEWS_MAX_QUOTA_MEGABYTES G_MAXINT

/* In the inbox; each account has a folder there. */
#define NEWS_UPLOADS_FOLDER "uploads"

/* Each may do all that those before it may. Stored: never renumber. */
typedef enum
{
  NEWS_ACCESS_NONE, /* a visitor, or an applicant */
  NEWS_ACCESS_READER,
  NEWS_ACCESS_EDITOR,
  NEWS_ACCESS_ADMIN,
} NewsAccess;

const char *news_access_name (NewsAccess role);
gboolean news_access_parse (const char *name, NewsAccess *role, GError **error);

typedef struct
{
  gint64 account;
  char *name;
  NewsAccess role;
  gint64 quota; /* bytes; an admin has no limit */
  gint64 uploaded;
  gint64 created;
  gint64 asked;       /* the Unix time of its undecided application, or 0 */
  gint64 asked_quota; /* 0 if that is for the account itself */
  char *asked_note;
  char *folder; /* of its uploads: NAME, or NAME+NUMBER if an earlier account had the name */
} NewsAccount;

void news_account_free (NewsAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsAccount, news_account_free)

NewsAccount *news_account_load (NewsStore *store, gint64 account, GError **error);
NewsAccount *news_account_find (NewsStore *store, const char *name, GError **error);
json_t *news_account_json (const NewsAccount *account);

/* Returns: (transfer full) (nullable): the account whose uploads go to @folder. */
NewsAccount *news_account_of_folder (NewsStore *store, const char *folder);

/* Whether a @folder of uploads belongs to a removed account or to one with the role `reader`, so
 * that its files may revise only the articles that came through it. */
gboolean news_upload_folder_is_confined (NewsStore *store, const char *folder);

/* Returns: (transfer full): an array of every account's JSON, by name. */
json_t *news_accounts_json (NewsStore *store, GError **error);

gboolean news_accounts_have_admin (NewsStore *store);

/* For a new password, in UTF-8. Only the store's owner may overrule it. */
gboolean news_password_check_length (const char *password, GError **error);

/* NEWS_ACCESS_NONE makes an application, with a @note (nullable) for the admin. Gives its number.
 */
gint64 news_account_add (NewsStore *store, const char *name, const char *password, NewsAccess role,
                         const char *note, GError **error);

/* Also an admin, the last one included. Its tokens go too, and all that it kept as a user. */
gboolean news_account_remove (NewsStore *store, const NewsAccount *account, GError **error);

/* Gives 0 for a wrong name or password alike, after the same work. */
gint64 news_account_verify (NewsStore *store, const char *name, const char *password);

/* Returns: (transfer full): a text that changes with the account's password, and tells nothing of
 * it. It is empty for a name that no account has. */
char *news_account_password_mark (NewsStore *store, const char *name);

/* What is zero stays as it is. */
typedef struct
{
  const char *password; /* a new one ends the account's browser sessions */
  NewsAccess role;
  const gint64 *quota;
  gboolean revokes_tokens; /* of every kind */
} NewsAccountChange;

/* Makes the whole change, or none of it. */
gboolean news_account_change (NewsStore *store, gint64 account, const NewsAccountChange *change,
                              GError **error);

/* Counts an upload, or fails with NEWS_ERROR_LIMIT. A negative size gives it back. */
gboolean news_account_charge (NewsStore *store, gint64 account, gint64 bytes, GError **error);

/* The bytes that it may still upload. */
gint64 news_account_room (const NewsAccount *account);
gboolean news_account_fail_quota (const NewsAccount *account, GError **error);

/* Refuses a quota that is no larger than the present one. */
gboolean news_account_ask_quota (NewsStore *store, const NewsAccount *account, gint64 bytes,
                                 const char *note, GError **error);

/* Decides its application, which must still be the @version in its JSON unless that is NULL. An
 * applicant that is declined is removed. */
gboolean news_account_decide (NewsStore *store, gint64 number, const char *version,
                              gboolean approves, GError **error);
