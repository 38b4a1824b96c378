#include "users/standby-sessions.h"

#include "db/db.h"
#include "db/replication.h"

#define SECONDS (12 * 3600)

typedef struct
{
  NewsGrant grant;
  char password[]; /* the account's, as it was stored at the login */
} Session;

static GMutex lock;          /* over both */
static GHashTable *sessions; /* by hash; NULL until the first */
static gint64 last_token;

static char *
password_of (NewsStore *store, gint64 account)
{
  return news_db_text (store, "SELECT password FROM accounts WHERE account = ?1", account);
}

static gboolean
has_expired (gpointer hash G_GNUC_UNUSED, gpointer session, gpointer data G_GNUC_UNUSED)
{
  return ((Session *) session)->grant.expires <= g_get_real_time () / G_USEC_PER_SEC;
}

void
news_standby_session_add (NewsStore *store, gint64 account, const char *hash)
{
  g_autofree char *password = password_of (store, account) ?: g_strdup ("");
  Session *session = g_malloc (sizeof *session + strlen (password) + 1);
  g_stpcpy (session->password, password);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  session->grant =
      (NewsGrant){ --last_token, account, g_get_real_time () / G_USEC_PER_SEC + SECONDS };
  sessions = sessions ?: g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_hash_table_foreach_remove (sessions, has_expired, NULL);
  g_hash_table_insert (sessions, g_strdup (hash), session);
}

void
news_standby_session_find (NewsStore *store, const char *hash, NewsGrant *grant)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Session *session = sessions != NULL ? g_hash_table_lookup (sessions, hash) : NULL;
  if (session == NULL || has_expired (NULL, session, NULL)
      || !news_store_is_standby (news_store_dir (store)))
    return;
  g_autofree char *password = password_of (store, session->grant.account);
  if (g_strcmp0 (password, session->password) == 0)
    *grant = session->grant;
}

static gboolean
has_grant (gpointer hash G_GNUC_UNUSED, gpointer session, gpointer data)
{
  const NewsGrant *grant = &((Session *) session)->grant, *wanted = data;
  return grant->token == wanted->token && grant->account == wanted->account;
}

gboolean
news_standby_session_remove (gint64 account, gint64 token)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  return sessions != NULL
         && g_hash_table_foreach_remove (sessions, has_grant, &(NewsGrant){ token, account }) > 0;
}
