/* Checkpoints, which move SQLite's write-ahead log into the catalogue.
 *
 * Each is made under the write lock: in SQLite before 3.51.3, one that starts while another
 * connection restarts the log can lose a transaction (sqlite.org/wal.html, "The WAL-Reset Bug"). */
#pragma once

#include "db/store.h"

/* Has the handle's commits keep the log short. */
void news_wal_watch (NewsStore *store);

/* Takes the write lock, moves all of the log, and cuts it to nothing. If readers keep it from that
 * for @patience, it fails with NEWS_ERROR_UNAVAILABLE. */
gboolean news_wal_empty (NewsStore *store, GTimeSpan patience, GError **error);

/* Writes the catalogue afresh, and then empties the log, so that no byte of a deleted row stays in
 * either. secure_delete is not enough: SQLite leaves copies of the rows that it moves. */
gboolean news_store_scrub (NewsStore *store, GTimeSpan patience, GError **error);
