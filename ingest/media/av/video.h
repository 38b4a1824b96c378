/* The pictures of a clip, decoded once for both qualities, the thumbnail and the print. A clip
 * that needs no encoding is decoded only around the moments of its print. */
#pragma once

#include "base/media-print.h"
#include "ingest/media/av/output.h"
#include "ingest/media/av/plan.h"

typedef struct NewsVideo NewsVideo;

/* Adds a stream to @hd, and to @normal, which is NULL for a small clip. */
int news_video_open (const AVStream *stream, const NewsVideoPlan *plan, NewsOutput *hd,
                     NewsOutput *normal, NewsVideo **out);
void news_video_free (NewsVideo *video);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsVideo, news_video_free)

/* NULL ends the stream. */
int news_video_push (NewsVideo *video, const AVPacket *packet);

/* Returns: (transfer none): the frame for the thumbnail, or NULL if none could be decoded.
 * @print then borrows from @video. */
AVFrame *news_video_describe (NewsVideo *video, NewsMediaPrint *print);
