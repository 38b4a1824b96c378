/* Following a replica, and taking the primary's place.
 *
 * `litestream restore -f` writes pages into its file as they arrive, with no journal, so the file
 * is torn while a download lasts and stays so if that fails. A standby therefore has two followers,
 * each with a copy of the catalogue. One is suspended, and its copy is served. When the other has
 * finished a round and is ahead, they change places. Every start restores both copies anew. */
#pragma once

#include <glib.h>
#include <signal.h>

/* Makes a new or empty folder a standby of @url, and returns when it has a catalogue to serve. */
gboolean news_standby_create (const char *dir, const char *url, const volatile sig_atomic_t *stop,
                              GError **error);

/* Asks whichever process follows the replica to promote the standby. */
gboolean news_standby_ask_promotion (const char *dir, GError **error);
void news_standby_withdraw_promotion (const char *dir);

/* Runs until @stop is set or the standby has been promoted, and waits out failures that may pass.
 * @url is nullable. The caller holds NEWS_REPLICATION_RUNNING. */
gboolean news_standby_follow (const char *dir, const char *url, const volatile sig_atomic_t *stop,
                              GError **error);
