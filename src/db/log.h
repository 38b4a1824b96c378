/* Checkpoints, which move the write-ahead log into the catalogue. Inside the store only.
 *
 * Each needs the turn to write: in SQLite before 3.51.3, one that starts while another connection
 * restarts the log can lose a transaction (sqlite.org/wal.html, "The WAL-Reset Bug"). */
#pragma once

#include "db/set.h"
#include "db/store.h"

/* Has the handle's commits keep the log short. */
void news_log_watch (NewsStore *store);

/* Moves what no reader still needs. The caller has the turn. */
void news_log_move (NewsStore *store);

/* Removes from @pages the numbers of those that the log holds a copy of. */
void news_log_discount (NewsStore *store, NewsSet *pages);

/* Takes the turn, moves all, and cuts the log to nothing. If readers keep it from that for
 * @patience, it fails with NEWS_ERROR_UNAVAILABLE. */
gboolean news_log_empty (NewsStore *store, GTimeSpan patience, GError **error);
