/* Moving blobs to the place that the setting `blobs` names, while the store is in use.
 *
 * A blob is copied and verified, its row is changed, and only then is the old copy removed. The
 * rows are all the state there is, so a move that was cut off goes on where it stopped. */
#pragma once

#include "db/store.h"

typedef struct NewsMove NewsMove;
struct NewsMove
{
  /* Both nullable, and called by one thread at a time. */
  void (*progressed) (NewsMove *move);
  void (*failed) (NewsMove *move, const GError *error); /* one blob is damaged; the rest go on */
  gpointer data;

  guint64 blobs; /* moved so far */
  guint64 bytes;
  guint64 total_bytes;
  guint64 damaged;
};

/* Call it outside a transaction. Fails too if any blob was damaged. */
gboolean news_blobs_move (NewsStore *store, NewsMove *move, GError **error);

/* What a move would take. */
gboolean news_blobs_count_misplaced (NewsStore *store, guint64 *blobs, guint64 *bytes,
                                     GError **error);
