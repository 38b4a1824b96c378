#include "users/credentials.h"

#include "db/db.h"
#include "db/replication.h"
#include "users/standby-sessions.h"

#include <sodium.h>

#define SECRET_BYTES 32
#define MAX_OF_A_KIND 100
#define MAX_LABEL_LENGTH 100

char *
news_secret_new (void)
{
  guint8 random[SECRET_BYTES];
  if (sodium_init () < 0)
    g_error ("There is no source of randomness");
  randombytes_buf (random, sizeof random);
  gsize size = 2 * sizeof random + 1;
  return sodium_bin2hex (g_malloc (size), size, random, sizeof random);
}

gboolean
news_secret_equal (const char *secret, const char *given)
{
  return secret != NULL && given != NULL && strlen (secret) == strlen (given)
         && sodium_memcmp (secret, given, strlen (secret)) == 0;
}

static char *
hash_of (const char *secret)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, secret, -1);
}

/* The oldest session gives way to a new one; a token in use must not vanish so. */
static gboolean
make_room (NewsStore *store, gint64 account, NewsTokenKind kind, GError **error)
{
  news_db_run (store,
               "DELETE FROM tokens WHERE expires BETWEEN 1 AND unixepoch() OR token IN (SELECT"
               " token FROM tokens WHERE account = ?1 AND kind = ?2 ORDER BY token DESC"
               " LIMIT -1 OFFSET ?3)",
               account, NEWS_TOKEN_SESSION, MAX_OF_A_KIND - 1);
  return news_db_number (store, "SELECT count(*) FROM tokens WHERE account = ?1 AND kind = ?2",
                         account, kind)
             < MAX_OF_A_KIND
         || news_fail (error, NEWS_ERROR_DENIED, "The account has %d tokens; revoke one first",
                       MAX_OF_A_KIND);
}

/* In a transaction. Gives the token's number, or 0. */
static gint64
insert (NewsStore *store, gint64 account, NewsTokenKind kind, const char *secret, const char *label,
        GError **error)
{
  g_autofree char *hash = hash_of (secret);
  if (!make_room (store, account, kind, error))
    return 0;
  gint64 token =
      news_db_insert (store,
                      "INSERT INTO tokens (account, kind, hash, label, created, expires) VALUES"
                      " (?1, ?2, ?3, substr(?4, 1, ?5), unixepoch(), iif(?6, unixepoch() + ?6, 0))",
                      account, kind, hash, label, MAX_LABEL_LENGTH,
                      kind == NEWS_TOKEN_SESSION ? NEWS_SESSION_SECONDS : 0);
  return news_db_ok (store, error) ? token : 0;
}

char *
news_token_create (NewsStore *store, gint64 account, NewsTokenKind kind, const char *label,
                   GError **error)
{
  g_autofree char *secret = news_secret_new ();
  if (kind == NEWS_TOKEN_SESSION && news_store_is_standby (news_store_dir (store)))
    {
      g_autofree char *hash = hash_of (secret);
      news_standby_session_add (store, account, hash);
      return news_db_ok (store, error) ? g_steal_pointer (&secret) : NULL;
    }
  if (!news_store_begin (store, error))
    return NULL;
  gint64 token = insert (store, account, kind, secret, label, error);
  return news_store_finish (store, token != 0, error) ? g_steal_pointer (&secret) : NULL;
}

char *
news_token_create_for (NewsStore *store, gint64 account, gint64 subscription, const char *label,
                       gboolean replaces, GError **error)
{
  if (!news_store_begin (store, error))
    return NULL;
  g_autofree char *secret = news_secret_new ();
  gint64 revoked = news_db_run (store, "DELETE FROM tokens WHERE subscription = ?1", subscription);
  gint64 token = revoked == 0 || replaces
                     ? insert (store, account, NEWS_TOKEN_FEED, secret, label, error)
                     : news_fail (error, NEWS_ERROR_EXISTS, "The subscription has a key already");
  news_db_run (store, "UPDATE tokens SET subscription = ?2 WHERE token = ?1", token, subscription);
  return news_store_finish (store, token != 0, error) ? g_steal_pointer (&secret) : NULL;
}

gboolean
news_token_find (NewsStore *store, NewsTokenKind kind, const char *secret, NewsGrant *grant,
                 GError **error)
{
  g_autofree char *hash = hash_of (secret);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT token, account, expires FROM tokens WHERE hash = ?1 AND kind = ?2"
                     " AND expires NOT BETWEEN 1 AND unixepoch()",
                     hash, kind);
  *grant = (NewsGrant){ 0 };
  if (news_rows_next (rows))
    *grant = (NewsGrant){ news_rows_number (rows, 0), news_rows_number (rows, 1),
                          news_rows_number (rows, 2) };
  else if (kind == NEWS_TOKEN_SESSION)
    news_standby_session_find (store, hash, grant);
  return news_db_ok (store, error);
}

json_t *
news_tokens_json (NewsStore *store, gint64 account, GError **error)
{
  static const char *const kinds[] = { "session", "api", "feed" };
  g_autoptr (json_t) list = json_array ();
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT token, kind, label, created FROM tokens WHERE account = ?1"
                     " AND expires NOT BETWEEN 1 AND unixepoch() ORDER BY token",
                     account);
  while (news_rows_next (rows))
    json_array_append_new (list, json_pack ("{sI ss so so}", "id",
                                            (json_int_t) news_rows_number (rows, 0), "kind",
                                            kinds[news_rows_number (rows, 1)], "label",
                                            news_json_text (news_rows_text (rows, 2)), "created",
                                            news_json_time (news_rows_number (rows, 3))));
  return news_db_ok (store, error) ? g_steal_pointer (&list) : NULL;
}

gboolean
news_token_revoke (NewsStore *store, gint64 account, gint64 token, GError **error)
{
  if (news_standby_session_remove (account, token))
    return TRUE;
  if (!news_store_begin (store, error))
    return FALSE;
  gint64 revoked = news_db_run (store, "DELETE FROM tokens WHERE account = ?1 AND ?2 IN (token, 0)",
                                account, token);
  gboolean existed = revoked > 0 || token == NEWS_EVERY_TOKEN
                     || news_fail (error, NEWS_ERROR_NOT_FOUND, "The account has no such token");
  return news_store_finish (store, existed, error);
}
