/* Web addresses, and the secrets in them. Every text that is returned is the caller's. */
#pragma once

#include "db/store.h"

/* An http or https address in one spelling, without its fragment, or NULL with NEWS_ERROR_USAGE.
 * Its "user:password" is taken out and goes to @login (nullable), or NULL does. */
char *news_address_parse (const char *text, char **login, GError **error);

/* The same for @link as it stands in the document at @base; its login stays in it. */
char *news_address_resolve (const char *base, const char *link, GError **error);

/* @url with @login (nullable) put back. */
char *news_address_with_login (const char *url, const char *login);

/* Any text, fit to be shown: with no login, and "…" for passwords, keys and tokens in its query
 * or path, and for the words of the setting feed.tokens. */
char *news_address_show (NewsStore *store, const char *text);

/* The same for an item's address, whose path stays: there a random segment names the story. */
char *news_address_show_link (const char *text);

/* Adds copies of the tokens in a feed's address to @secrets. */
void news_address_add_secrets (NewsStore *store, GPtrArray *secrets, const char *url);

/* Whether a login for @home may be sent to @url: the same server, or that one over https. */
gboolean news_address_shares_login (const char *home, const char *url);
