/* The secrets that stand for an account. Only their hashes are kept, so a copy of the store lets
 * nobody in. Each change is a transaction of its own. */
#pragma once

#include "base/json.h"
#include "db/store.h"

#define NEWS_SESSION_SECONDS (30 * 24 * 3600)

/* Stored: never renumber. */
typedef enum
{
  NEWS_TOKEN_SESSION, /* a browser's cookie */
  NEWS_TOKEN_API,
  NEWS_TOKEN_FEED, /* travels in a feed's address, so it only reads feeds and what they link to */
} NewsTokenKind;

typedef struct
{
  gint64 token;
  gint64 account;
  gint64 expires; /* Unix time, or 0 */
} NewsGrant;

/* Returns: (transfer full): 256 random bits, as text that is safe in a URL and a shell. */
char *news_secret_new (void);

/* Compares in a time that tells nothing. NULL equals nothing. */
gboolean news_secret_equal (const char *secret, const char *given);

/* Returns: (transfer full): the secret. @label is nullable. */
char *news_token_create (NewsStore *store, gint64 account, NewsTokenKind kind, const char *label,
                         GError **error);

/* The same for the one feed key of a subscription, which goes when that does. If there is one
 * already, it is revoked if this @replaces it, and otherwise this is NEWS_ERROR_EXISTS. */
char *news_token_create_for (NewsStore *store, gint64 account, gint64 subscription,
                             const char *label, gboolean replaces, GError **error);

/* An unknown, revoked or expired secret gives a grant of zeroes, and is no error. */
gboolean news_token_find (NewsStore *store, NewsTokenKind kind, const char *secret,
                          NewsGrant *grant, GError **error);

/* Returns: (transfer full): an array of {"id", "kind", "label", "created"}. */
json_t *news_tokens_json (NewsStore *store, gint64 account, GError **error);

#define NEWS_EVERY_TOKEN 0

gboolean news_token_revoke (NewsStore *store, gint64 account, gint64 token, GError **error);
