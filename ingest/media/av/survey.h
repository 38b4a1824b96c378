/* A first pass over a file's packets that decodes only a few keyframes. It finds the true length,
 * whether the file is whole, whether a stream can be copied, and the subtitles. */
#pragma once

#include "ingest/media/av/libav.h"
#include "ingest/media/media.h"
#include "ingest/media/transcript.h"

typedef struct
{
  int width;
  int height;
  AVRational pixel; /* its width to its height; 0 if not stated */
} NewsShape;

/* Sound that is missing for longer than this many seconds has a pause. */
#define NEWS_SHORTEST_PAUSE 1.0

typedef struct
{
  double start;
  double end;
} NewsPause;

/* Times are seconds, as the source gives them with no origin. */
typedef struct
{
  enum AVMediaType type;
  enum AVCodecID codec;
  int programme;
  guint first; /* the stream that this one carries on, whose track tells of both; else its own */
  gint64 packets;
  gint64 hidden_packets; /* by an edit list */
  gint64 bytes;
  double start;
  double end;
  double last_key;
  double longest_run; /* between keyframes */
  gboolean lacks_times;
  gboolean ends_mid_frame;
  gboolean is_audible; /* uncompressed sound that is not all zeros */
  gboolean changes;    /* its stream, its header or its shape, midway */
  NewsShape largest;   /* of the pictures that were looked at */
  GArray *pauses;      /* NewsPause, in sound; nullable */
  GArray *transcript;  /* nullable */

  /* Private. */
  AVCodecContext *decoder;
  double next_look;
} NewsTrack;

/* Returns: (transfer full): a NewsTrack for each stream. */
GArray *news_survey (NewsMediaJob *job, GError **error);

/* Gives @record the best subtitles, timed from the second @origin. */
void news_survey_give_subtitles (const GArray *tracks, const AVFormatContext *format, double origin,
                                 NewsRecord *record);

static inline double
news_track_length (const NewsTrack *track)
{
  return MAX (0, track->end - track->start);
}

/* Its width in square pixels. */
static inline double
news_shape_width (NewsShape shape)
{
  return shape.width * (shape.pixel.num > 0 && shape.pixel.den > 0 ? av_q2d (shape.pixel) : 1);
}
