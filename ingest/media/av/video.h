/* The pictures of a clip, decoded once for both qualities, the thumbnail and the fingerprint. */
#pragma once

#include "base/media-fingerprint.h"
#include "ingest/media/av/output.h"
#include "ingest/media/av/plan.h"

typedef struct NewsVideo NewsVideo;

/* Adds a stream to @hd, and to @normal, which is NULL for a small clip. */
int news_video_open (const AVStream *stream, const NewsVideoPlan *plan, NewsAvOutput *hd,
                     NewsAvOutput *normal, NewsVideo **out);
void news_video_free (NewsVideo *video);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsVideo, news_video_free)

int news_video_push (NewsVideo *video, enum AVCodecID codec, const AVPacket *packet);
int news_video_finish (NewsVideo *video);

/* Tells the second that the sound has reached, so that the time before a late picture is filled. */
int news_video_keep_up (NewsVideo *video, double time);

/* The seconds from the first frame that was decoded to the end of the last. */
double news_video_decoded_length (const NewsVideo *video);

/* Returns: (transfer none): the frame for the thumbnail, or NULL if none could be decoded.
 * @fingerprint then borrows from @video. */
AVFrame *news_video_describe (NewsVideo *video, NewsMediaFingerprint *fingerprint);
