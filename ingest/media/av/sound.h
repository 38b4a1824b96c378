/* The sound of a recording or clip, decoded once for its print and for what must be encoded. */
#pragma once

#include "base/media-print.h"
#include "ingest/media/av/output.h"
#include "ingest/media/av/survey.h"

typedef struct NewsSound NewsSound;

/* Whether a recording is so small that its normal quality would be its high one. */
gboolean news_sound_is_small (const AVStream *stream, const NewsTrack *track);

/* Adds a stream to @best and to @normal, which may be NULL. They get the same AAC for a clip, and
 * two qualities of MP3 for a recording. */
int news_sound_open (const AVStream *stream, gboolean for_clip, NewsOutput *best,
                     NewsOutput *normal, NewsSound **out);
void news_sound_free (NewsSound *sound);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSound, news_sound_free)

/* NULL ends the stream. */
int news_sound_push (NewsSound *sound, const AVPacket *packet);

/* Returns the seconds that were decoded. @print then borrows from @sound. */
double news_sound_describe (NewsSound *sound, NewsMediaPrint *print);
