/* Passwords and browser sessions, for the routes that take a password. */
#pragma once

#include "http/request.h"

/* The account that the password opens, or 0. Guesses are limited, with 429. */
gint64 news_session_verify (NewsWebRequest *request, const char *name, const char *password,
                            GError **error);

/* Adds the account that the fields `name` and `password` give, and sets the status 201. */
gint64 news_session_add_account (NewsWebRequest *request, NewsAccess role, GError **error);

/* Sets the cookie, and answers as news_session_describe() does. */
gboolean news_session_begin (NewsWebRequest *request, gint64 number, GError **error);

/* Answers with the account, and what its pages need to know. @proof is nullable. */
gboolean news_session_describe (NewsWebRequest *request, const NewsAccount *account,
                                const char *proof);
