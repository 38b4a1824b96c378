/* Who is asking, and whether the route is open to them. Nothing counts but a secret: not the
 * client's address, and not a header that a proxy might have set. */
#pragma once

#include "http/request.h"

#define NEWS_COOKIE "newsfs_session"

void news_login_unref (NewsLogin *login);

/* Sets request->login from memory. Returns FALSE if only the store can tell who it is. */
gboolean news_login_recall (NewsWebRequest *request);

/* The same from the store. A wrong secret is no error, and leaves no login. */
gboolean news_login_load (NewsWebRequest *request, GError **error);

gboolean news_login_check (const NewsWebRequest *request, GError **error);

/* Returns: (transfer full): what the pages of a session send as X-CSRF-Token. */
char *news_session_proof (const char *secret);
