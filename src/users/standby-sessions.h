/* Logins on a standby, which cannot write its catalogue. They are kept in the server's memory, and
 * end after half a day, with a change of password, or with the promotion. */
#pragma once

#include "users/credentials.h"

/* @hash is that of the secret. */
void news_standby_session_add (NewsStore *store, gint64 account, const char *hash);

/* Leaves @grant as it is if there is no such session. Its tokens are negative. */
void news_standby_session_find (NewsStore *store, const char *hash, NewsGrant *grant);

gboolean news_standby_session_remove (gint64 account, gint64 token);
