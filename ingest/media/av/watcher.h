/* Looks at a clip at up to 24 even moments, for its print and for a frame that shows it well.
 * It needs only the frames around those moments. Times are milliseconds. */
#pragma once

#include "base/media-print.h"
#include "ingest/media/av/libav.h"

typedef struct NewsWatcher NewsWatcher;

NewsWatcher *news_watcher_new (gint64 length, gint64 frame_length);
void news_watcher_free (NewsWatcher *watcher);

/* Takes upright frames in order, timed from the clip's first. NULL ends the clip. */
int news_watcher_see (NewsWatcher *watcher, AVFrame *frame);

/* The start of the first stretch that it needs and that ends after @time, or G_MAXINT64. */
gint64 news_watcher_next_need (const NewsWatcher *watcher, gint64 time);

/* Returns: (transfer none) (nullable): the frame for the thumbnail. */
AVFrame *news_watcher_poster (const NewsWatcher *watcher);

/* @print then borrows from the watcher. */
void news_watcher_describe (const NewsWatcher *watcher, NewsMediaPrint *print);
