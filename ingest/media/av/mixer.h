/* Broadcast files keep each channel of their sound in a mono track of its own. The mixer makes
 * stereo of them: the first, third and so on go left, and the others right. */
#pragma once

#include "ingest/media/av/tracks.h"

typedef struct NewsMixer NewsMixer;

/* Mixes the channels of @choice. The frames have the time base of its stream. */
int news_mixer_open (const NewsTrackChoice *choice, NewsFrameFunc take, gpointer data,
                     NewsMixer **out);
void news_mixer_free (NewsMixer *mixer);

/* Passes over a packet of any other stream. NULL drains the mixer. */
int news_mixer_push (NewsMixer *mixer, const AVPacket *packet);
