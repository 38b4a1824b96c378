/* A first pass over a file's packets that decodes no picture or sound. It finds the true length,
 * whether the file is whole, whether a stream can be copied, and the subtitles. */
#pragma once

#include "ingest/media/av/libav.h"
#include "ingest/media/media.h"
#include "ingest/media/transcript.h"

/* Times are seconds. */
typedef struct
{
  gint64 packets;
  gint64 bytes;
  double start;
  double end;
  double last_key;
  double longest_run; /* between keyframes */
  gboolean lacks_times;
  gboolean is_trimmed; /* an edit list hides some packets */
  gboolean ends_mid_frame;
  AVCodecContext *subtitle_decoder;
  NewsTranscript *transcript;
} NewsTrack;

/* Returns: (transfer full): a NewsTrack for each stream. Gives @story the best subtitles. */
GArray *news_survey (NewsMediaJob *job, NewsStory *story, GError **error);

static inline double
news_track_length (const NewsTrack *track)
{
  return MAX (0, track->end - track->start);
}
