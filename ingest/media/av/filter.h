/* A chain of FFmpeg's picture filters. It is built for the first frame, and again whenever the
 * frames change their size or format. Times are milliseconds. */
#pragma once

#include "ingest/media/av/libav.h"

typedef struct NewsFrameFilter NewsFrameFilter;

NewsFrameFilter *news_frame_filter_new (NewsFrameFunc take, gpointer data, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
void news_frame_filter_free (NewsFrameFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsFrameFilter, news_frame_filter_free)

/* NULL drains it. */
int news_frame_filter_push (NewsFrameFilter *filter, AVFrame *frame);
