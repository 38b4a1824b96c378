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
  avcodec_free_context (&track->decoder);
  g_clear_pointer (&track->pauses, g_array_unref);
  g_clear_pointer (&track->transcript, g_array_unref);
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
      && news_decoder_open (stream, 1, &track->decoder) >= 0)
    track->transcript = news_transcript_new ();

  AVSubtitle subtitle;
  int found = 0;
  if (track->transcript == NULL
      || avcodec_decode_subtitle2 (track->decoder, &subtitle, &found, packet) < 0 || !found)
    return;
  gint64 time = av_rescale_q (MAX (0, packet->pts), stream->time_base, NEWS_MILLISECONDS);
  for (guint i = 0; i < subtitle.num_rects; i++)
    news_transcript_add (track->transcript, time, event_text (subtitle.rects[i]->ass));
  avsubtitle_free (&subtitle);
}

static int
ignore_frame (AVFrame *frame G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
  return 0;
}

static void
note_shape (NewsTrack *track, NewsShape shape)
{
  NewsShape *largest = &track->largest;
  double width = news_shape_width (shape), most = news_shape_width (*largest);
  track->changes |=
      shape.height > 0 && largest->height > 0 && (shape.height != largest->height || width != most);
  if (width * shape.height > most * largest->height)
    *largest = shape;
}

/* A picture may change its shape at any keyframe, and only MP4 always says so. Looking grows rarer
 * with time, so that an hour takes some hundred frames. */
static void
look_at_picture (NewsTrack *track, const AVFormatContext *format, const AVStream *stream,
                 const AVPacket *packet, gboolean has_header)
{
  if (!has_header
      && (!(packet->flags & AV_PKT_FLAG_KEY) || track->end < track->next_look
          || av_match_name ("mov", format->iformat->name)))
    return;
  track->next_look = track->end + MAX (1, news_track_length (track) / 16);
  if (track->decoder == NULL && news_decoder_open (stream, 1, &track->decoder) < 0)
    {
      avcodec_free_context (&track->decoder);
      return;
    }
  AVCodecContext *decoder = track->decoder;
  decoder->skip_loop_filter = AVDISCARD_ALL;
  news_decode (decoder, packet, ignore_frame, NULL);
  note_shape (track, (NewsShape){ decoder->width, decoder->height, decoder->sample_aspect_ratio });
}

static void
note_pause (NewsTrack *track, double end)
{
  if (track->type != AVMEDIA_TYPE_AUDIO || !isfinite (track->end)
      || end - track->end <= NEWS_SHORTEST_PAUSE)
    return;
  if (track->pauses == NULL)
    track->pauses = g_array_new (FALSE, FALSE, sizeof (NewsPause));
  g_array_append_val (track->pauses, ((NewsPause){ track->end, end }));
}

static void
note_time (NewsTrack *track, const AVStream *stream, const AVPacket *packet)
{
  gint64 stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
  track->lacks_times |= packet->pts == AV_NOPTS_VALUE;
  if (packet->flags & AV_PKT_FLAG_DISCARD)
    track->hidden_packets++;
  else if (stamp != AV_NOPTS_VALUE)
    {
      double time = stamp * av_q2d (stream->time_base);
      note_pause (track, time);
      track->start = MIN (track->start, time);
      track->end = MAX (track->end, time + packet->duration * av_q2d (stream->time_base));
      track->longest_run = MAX (track->longest_run, time - MIN (time, track->last_key));
      if (packet->flags & AV_PKT_FLAG_KEY)
        track->last_key = time;
    }
}

static void
note_packet (NewsTrack *track, AVFormatContext *format, AVPacket *packet)
{
  const AVStream *stream = format->streams[packet->stream_index];
  const AVCodecParameters *codec = stream->codecpar;
  if (track->packets++ == 0)
    {
      track->type = codec->codec_type;
      track->codec = codec->codec_id;
      track->programme = news_programme_of (format, stream->index);
      track->first = stream->index;
      track->start = track->last_key = INFINITY;
      track->end = track->next_look = -INFINITY;
    }
  track->bytes += packet->size;
  track->ends_mid_frame =
      (gsize) packet->size < news_framing_sound_frame (packet->data, packet->size);
  if (news_codec_is_pcm (codec->codec_id) && !track->is_audible && packet->size > 0)
    track->is_audible =
        packet->data[0] != 0 || memcmp (packet->data, packet->data + 1, packet->size - 1) != 0;
  note_time (track, stream, packet);

  size_t size = 0;
  const guint8 *header = av_packet_get_side_data (packet, AV_PKT_DATA_NEW_EXTRADATA, &size);
  gboolean has_header =
      size > 0
      && (size != (size_t) codec->extradata_size || memcmp (header, codec->extradata, size) != 0);
  track->changes |= has_header;
  if (codec->codec_type == AVMEDIA_TYPE_VIDEO && packet->size > 0
      && !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
    look_at_picture (track, format, stream, packet, has_header);
  else if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
    note_subtitle (track, stream, packet);
}

static gboolean
carries_on (const NewsTrack *later, const NewsTrack *track)
{
  return track->packets > 0 && later->packets > 0 && track->type == later->type
         && (track->type == AVMEDIA_TYPE_VIDEO || track->type == AVMEDIA_TYPE_AUDIO)
         && isfinite (track->end) && isfinite (later->end)
         && later->start > track->end - MIN (1, news_track_length (track) / 2);
}

/* A broadcast moves its picture and sound to new streams when the programme changes. */
static void
join_tracks (GArray *tracks)
{
  for (guint i = 0; i < tracks->len; i++)
    for (guint j = i + 1; j < tracks->len; j++)
      {
        NewsTrack *track = &g_array_index (tracks, NewsTrack, i);
        NewsTrack *later = &g_array_index (tracks, NewsTrack, j);
        if (track->first != i || later->first != j || !carries_on (later, track))
          continue;
        later->first = i;
        note_pause (track, later->start);
        note_shape (track, later->largest);
        track->changes = TRUE;
        track->end = later->end;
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
void
news_survey_give_subtitles (const GArray *tracks, const AVFormatContext *format, double origin,
                            NewsRecord *record)
{
  for (int rank = 0; rank < 3; rank++)
    for (guint i = 0; i < tracks->len; i++)
      {
        int flags = i < format->nb_streams ? format->streams[i]->disposition : 0;
        GArray *transcript = g_array_index (tracks, NewsTrack, i).transcript;
        int own_rank = flags & AV_DISPOSITION_FORCED ? 2 : !(flags & AV_DISPOSITION_DEFAULT);
        if (own_rank == rank && transcript != NULL
            && news_transcript_give (transcript, CLAMP (origin * 1000, 0, G_MAXUINT32), record))
          return;
      }
}

GArray *
news_survey (NewsMediaJob *job, GError **error)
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
      note_packet (&g_array_index (tracks, NewsTrack, packet->stream_index), source->format,
                   packet);
      news_media_advance (job);
    }
  g_array_set_size (tracks, source->format->nb_streams);
  if (!job->accept_incomplete && !check_whole (source->format, tracks, error))
    return NULL;
  for (guint i = 0; i < tracks->len; i++)
    avcodec_free_context (&g_array_index (tracks, NewsTrack, i).decoder);
  if (source->format->iformat->flags & AVFMT_TS_DISCONT)
    join_tracks (tracks);
  return g_steal_pointer (&tracks);
}
