#include "ingest/media/av/survey.h"

#include "ingest/media/av/source.h"
#include "ingest/media/framing.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

static void
clear_track (gpointer data)
{
  NewsTrack *track = data;
  avcodec_free_context (&track->subtitle_decoder);
  g_clear_pointer (&track->transcript, news_transcript_free);
}

/* Every text decoder gives an ASS event, whose ninth field is the text. */
static const char *
event_text (const char *event)
{
  for (int field = 0; field < 8 && event != NULL; field++)
    if ((event = strchr (event, ',')) != NULL)
      event++;
  return event != NULL ? event : "";
}

static void
note_subtitle (NewsTrack *track, const AVStream *stream, AVPacket *packet)
{
  const AVCodecDescriptor *codec = avcodec_descriptor_get (stream->codecpar->codec_id);
  if (track->packets == 1 && codec != NULL && (codec->props & AV_CODEC_PROP_TEXT_SUB)
      && news_decoder_open (stream, 1, &track->subtitle_decoder) >= 0)
    track->transcript = news_transcript_new ();

  AVSubtitle subtitle;
  int found = 0;
  if (track->transcript == NULL
      || avcodec_decode_subtitle2 (track->subtitle_decoder, &subtitle, &found, packet) < 0
      || !found)
    return;
  gint64 time = av_rescale_q (MAX (0, packet->pts), stream->time_base, NEWS_MILLISECONDS);
  for (guint i = 0; i < subtitle.num_rects; i++)
    news_transcript_add (track->transcript, time, event_text (subtitle.rects[i]->ass));
  avsubtitle_free (&subtitle);
}

static void
note_packet (NewsTrack *track, const AVStream *stream, const AVPacket *packet)
{
  track->bytes += packet->size;
  track->lacks_times |= packet->pts == AV_NOPTS_VALUE;
  track->ends_mid_frame =
      (gsize) packet->size < news_framing_sound_frame (packet->data, packet->size);
  gint64 stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
  if (track->packets++ == 0)
    {
      track->start = track->last_key = INFINITY;
      track->end = -INFINITY;
    }
  if (packet->flags & AV_PKT_FLAG_DISCARD)
    track->is_trimmed = TRUE;
  else if (stamp != AV_NOPTS_VALUE)
    {
      double time = stamp * av_q2d (stream->time_base);
      track->start = MIN (track->start, time);
      track->end = MAX (track->end, time + packet->duration * av_q2d (stream->time_base));
      track->longest_run = MAX (track->longest_run, time - MIN (time, track->last_key));
      if (packet->flags & AV_PKT_FLAG_KEY)
        track->last_key = time;
    }
}

static gboolean
check_whole (const AVFormatContext *format, const GArray *tracks, GError **error)
{
  double declared = format->duration > 0 ? format->duration / (double) AV_TIME_BASE : 0;
  double actual = 0, longest_step = 0;
  for (guint i = 0; i < tracks->len; i++)
    {
      const NewsTrack *track = &g_array_index (tracks, NewsTrack, i);
      const AVStream *stream = format->streams[i];
      enum AVMediaType type = stream->codecpar->codec_type;
      if (track->ends_mid_frame && av_match_name (format->iformat->name, "mp3,aac"))
        return news_fail (error, NEWS_ERROR_INCOMPLETE,
                          "The file is cut short: it ends inside a frame, at %.1f s", track->end);
      if (stream->duration > 0 && (type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_VIDEO))
        declared = MAX (declared, stream->duration * av_q2d (stream->time_base));
      if (type == AVMEDIA_TYPE_VIDEO && track->packets > 1)
        longest_step = MAX (longest_step, news_track_length (track) / (track->packets - 1));
      actual = MAX (actual, track->end);
    }

  /* These have passed a check of their length in bytes, which is exact. Their durations may count
   * trimmed or empty stretches. */
  gboolean has_exact_size = av_match_list (format->iformat->name, "mov,wav,avi,ogg", ',') > 0;
  if (!has_exact_size && declared - actual > 0.3 + declared / 200 + longest_step)
    return news_fail (error, NEWS_ERROR_INCOMPLETE,
                      "The file is cut short: it declares %.1f s and holds %.1f s", declared,
                      actual);
  return TRUE;
}

/* Forced subtitles only translate signs and asides, so they come last. */
static void
give_subtitles (const AVFormatContext *format, const GArray *tracks, NewsStory *story)
{
  for (int rank = 0; rank < 3; rank++)
    for (guint i = 0; i < tracks->len; i++)
      {
        int flags = format->streams[i]->disposition;
        NewsTranscript *transcript = g_array_index (tracks, NewsTrack, i).transcript;
        int own_rank = flags & AV_DISPOSITION_FORCED ? 2 : !(flags & AV_DISPOSITION_DEFAULT);
        if (own_rank == rank && transcript != NULL && news_transcript_give (transcript, story))
          return;
      }
}

GArray *
news_survey (NewsMediaJob *job, NewsStory *story, GError **error)
{
  g_autoptr (NewsSource) source = news_source_open_bytes (job->bytes, FALSE, error);
  if (source == NULL)
    return NULL;
  g_autoptr (GArray) tracks = g_array_new (FALSE, TRUE, sizeof (NewsTrack));
  g_array_set_clear_func (tracks, clear_track);

  g_autoptr (AVPacket) packet = av_packet_alloc ();
  while (news_source_next (source, packet))
    {
      g_array_set_size (tracks, source->format->nb_streams);
      NewsTrack *track = &g_array_index (tracks, NewsTrack, packet->stream_index);
      const AVStream *stream = source->format->streams[packet->stream_index];
      note_packet (track, stream, packet);
      if (stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
        note_subtitle (track, stream, packet);
      news_media_advance (job);
    }
  g_array_set_size (tracks, source->format->nb_streams);
  if (!job->accept_incomplete && !check_whole (source->format, tracks, error))
    return NULL;
  give_subtitles (source->format, tracks, story);
  return g_steal_pointer (&tracks);
}
