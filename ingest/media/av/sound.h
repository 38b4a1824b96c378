/* The sound of a recording or clip, decoded once for its fingerprint and for what must be encoded.
 *
 * Browsers play a clip's samples one after another, whatever their times. So to stay in step with
 * the picture, silence fills what is missing, and what is too much is left out. */
#pragma once

#include "base/media-fingerprint.h"
#include "ingest/media/av/output.h"
#include "ingest/media/av/tracks.h"

typedef struct NewsSound NewsSound;

/* Whether a recording is so small that its normal quality would be its high one. */
gboolean news_sound_is_small (const AVStream *stream, const NewsTrack *track);

/* Adds a stream to the best of the @outputs and to the normal one, which may be NULL. They get the
 * same AAC for a clip, and two qualities of MP3 for a recording. @origin is the source's. */
int news_sound_open (NewsMediaJob *job, const NewsTrackChoice *choice, double origin,
                     gboolean for_clip, NewsAvOutput *const outputs[2], NewsSound **out);
void news_sound_free (NewsSound *sound);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSound, news_sound_free)

int news_sound_push (NewsSound *sound, enum AVCodecID codec, const AVPacket *packet);
int news_sound_finish (NewsSound *sound);

/* Tells the second that the picture has reached, so that a long pause is filled as it passes and
 * the two stay side by side in the files. */
int news_sound_keep_up (NewsSound *sound, double time);

/* An estimate of what the decoder refused. */
double news_sound_lost_seconds (const NewsSound *sound);

/* Returns the seconds that were decoded. @fingerprint then borrows from @sound. */
double news_sound_describe (NewsSound *sound, NewsMediaFingerprint *fingerprint);
