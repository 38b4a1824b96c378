/* Which of a file's streams are shown and played. */
#pragma once

#include "ingest/media/av/source.h"
#include "ingest/media/av/survey.h"

#define NEWS_MOST_CHANNELS 32

typedef struct
{
  const NewsTrack *track; /* NULL if the file has none of the type */
  AVStream *stream;       /* for its parameters; that of the file's source, or of @later */
  NewsSource *later;      /* analysed where a stream that comes late begins; nullable */
  guint others;           /* tracks of the type that are left out */
  /* Mono tracks that are the channels of one sound, @track first; none unless there are several. */
  struct
  {
    const NewsTrack *track;
    AVStream *stream;
  } channels[NEWS_MOST_CHANNELS];
  guint n_channels;
} NewsTrackChoice;

/* @source is analysed. Sound is chosen after the picture, which is @beside it; else that is NULL.
 */
gboolean news_choose_track (NewsMediaJob *job, const NewsSource *source, const GArray *tracks,
                            enum AVMediaType type, const NewsTrack *beside, NewsTrackChoice *choice,
                            GError **error);
void news_choice_clear (NewsTrackChoice *choice);
