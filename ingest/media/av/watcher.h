/* Looks closely at a clip at up to 24 even moments and roughly all through, for its fingerprint and
 * for a frame that shows it well. Times are milliseconds. */
#pragma once

#include "base/media-fingerprint.h"
#include "ingest/media/av/libav.h"

typedef struct NewsWatcher NewsWatcher;

NewsWatcher *news_watcher_new (gint64 length, gint64 frame_length);
void news_watcher_free (NewsWatcher *watcher);

/* Takes upright frames in order, timed from the clip's first. NULL ends the clip. */
int news_watcher_see (NewsWatcher *watcher, AVFrame *frame);

/* Returns: (transfer none) (nullable): the frame for the thumbnail. @fingerprint then borrows from
 * the watcher. */
AVFrame *news_watcher_describe (const NewsWatcher *watcher, NewsMediaFingerprint *fingerprint);
