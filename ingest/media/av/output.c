#include "ingest/media/av/output.h"

typedef struct
{
  AVStream *stream;
  AVRational time_base; /* of the packets given */
  gint64 next_dts;
} Track;

struct NewsAvOutput
{
  AVFormatContext *format;
  Track tracks[AVMEDIA_TYPE_AUDIO + 1];
  gint64 lead; /* milliseconds by which decoding starts early; FLV has no negative times */
};

int
news_output_open (const char *path, const char *container, NewsAvOutput **output)
{
  g_autofree char *url = g_strconcat ("file:", path, NULL);
  *output = g_new0 (NewsAvOutput, 1);
  int status = avformat_alloc_output_context2 (&(*output)->format, NULL, container, url);
  return status < 0 ? status : avio_open (&(*output)->format->pb, url, AVIO_FLAG_WRITE);
}

void
news_output_free (NewsAvOutput *output)
{
  if (output->format != NULL)
    avio_closep (&output->format->pb);
  avformat_free_context (output->format);
  g_free (output);
}

static AVCodecParameters *
add_track (NewsAvOutput *output, enum AVMediaType type, AVRational time_base, AVRational frame_rate,
           int reordered_frames)
{
  Track *track = &output->tracks[type];
  track->stream = avformat_new_stream (output->format, NULL);
  track->stream->time_base = track->time_base = time_base;
  if (type == AVMEDIA_TYPE_VIDEO && frame_rate.num > 0 && frame_rate.den > 0)
    {
      track->stream->avg_frame_rate = frame_rate;
      output->lead = av_rescale_q (reordered_frames, av_inv_q (frame_rate), NEWS_MILLISECONDS);
    }
  return track->stream->codecpar;
}

int
news_output_add_copy (NewsAvOutput *output, const AVStream *stream)
{
  const AVCodecParameters *from = stream->codecpar;
  AVCodecParameters *to = add_track (output, from->codec_type, stream->time_base,
                                     stream->avg_frame_rate, from->video_delay);
  int status = avcodec_parameters_copy (to, from);
  to->codec_tag = 0;
  return status;
}

int
news_output_add_encoded (NewsAvOutput *output, const AVCodecContext *encoder)
{
  return avcodec_parameters_from_context (add_track (output, encoder->codec_type,
                                                     encoder->time_base, encoder->framerate,
                                                     encoder->has_b_frames),
                                          encoder);
}

/* Sound starts early too, by a frame that primes its decoder. */
static gint64
lead_of (const NewsAvOutput *output)
{
  const AVStream *stream = output->tracks[AVMEDIA_TYPE_AUDIO].stream;
  const AVCodecParameters *sound = stream != NULL ? stream->codecpar : NULL;
  gint64 priming =
      sound != NULL ? av_rescale (sound->frame_size, 1000, MAX (sound->sample_rate, 1)) : 0;
  return MAX (MAX (output->lead, priming), 50);
}

int
news_output_start (NewsAvOutput *output, const char *title)
{
  /* Each muxer takes its own options and leaves the others. */
  AVDictionary *options = NULL;
  av_dict_parse_string (&options, "flvflags=add_keyframe_index:movflags=faststart:id3v2_version=3",
                        "=", ":", 0);
  av_dict_set (&output->format->metadata, "title", title, 0);
  output->lead = g_str_equal (output->format->oformat->name, "mp4") ? 0 : lead_of (output);
  int status = avformat_write_header (output->format, &options);
  av_dict_free (&options);
  return status;
}

int
news_output_write (NewsAvOutput *output, enum AVMediaType type, const AVPacket *packet)
{
  Track *track = &output->tracks[type];
  g_autoptr (AVPacket) own = av_packet_clone (packet);
  if (own == NULL)
    return AVERROR (ENOMEM);
  av_packet_rescale_ts (own, track->time_base, track->stream->time_base);
  gint64 lead = av_rescale_q (output->lead, NEWS_MILLISECONDS, track->stream->time_base);
  /* An unknown time is the lowest number, so it too becomes the next that is free. */
  own->dts = MAX (av_sat_add64 (own->dts, lead), track->next_dts);
  own->pts = MAX (av_sat_add64 (own->pts, lead), own->dts);
  own->stream_index = track->stream->index;
  track->next_dts = av_sat_add64 (own->dts, 1);
  return av_interleaved_write_frame (output->format, own);
}

int
news_output_finish (NewsAvOutput *output)
{
  int status = av_write_trailer (output->format);
  return status < 0 ? status : avio_closep (&output->format->pb);
}
