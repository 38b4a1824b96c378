#include "ingest/media/av/mixer.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

typedef struct
{
  int stream_index;
  gint64 packets_left;
  AVCodecContext *decoder;
  AVFilterContext *entrance;
} Channel;

struct NewsMixer
{
  Channel channels[NEWS_MOST_CHANNELS];
  guint count;
  AVFilterGraph *graph;
  AVFilterContext *exit;
  AVRational time_base;
  NewsFrameFunc take;
  gpointer data;
};

/* Each side is the mean of its channels, so that it cannot clip. */
static char *
describe_graph (const NewsMixer *mixer)
{
  GString *text = g_string_new (NULL);
  for (guint i = 0; i < mixer->count; i++)
    {
      const AVCodecContext *decoder = mixer->channels[i].decoder;
      guint on_its_side = (mixer->count + 1 - i % 2) / 2;
      g_string_append_printf (
          text,
          "abuffer@%u=time_base=%d/%d:sample_rate=%d:sample_fmt=%s:"
          "channel_layout=mono,aformat=fltp,volume=1/%u,pan=stereo|c%u=c0[a%u];",
          i, decoder->pkt_timebase.num, decoder->pkt_timebase.den, decoder->sample_rate,
          av_get_sample_fmt_name (decoder->sample_fmt), on_its_side, i % 2, i);
    }
  for (guint i = 0; i < mixer->count; i++)
    g_string_append_printf (text, "[a%u]", i);
  g_string_append_printf (text, "amix=inputs=%u:normalize=0,abuffersink@out", mixer->count);
  return g_string_free (text, FALSE);
}

int
news_mixer_open (const NewsTrackChoice *choice, NewsFrameFunc take, gpointer data, NewsMixer **out)
{
  NewsMixer *mixer = *out = g_new (NewsMixer, 1);
  *mixer = (NewsMixer){ .count = choice->n_channels,
                        .graph = avfilter_graph_alloc (),
                        .time_base = choice->stream->time_base,
                        .take = take,
                        .data = data };
  int status = 0;
  for (guint i = 0; i < mixer->count && status >= 0; i++)
    {
      mixer->channels[i].stream_index = choice->channels[i].stream->index;
      mixer->channels[i].packets_left = choice->channels[i].track->packets;
      status = news_decoder_open (choice->channels[i].stream, 1, &mixer->channels[i].decoder);
    }
  if (status < 0)
    return status;

  g_autofree char *text = describe_graph (mixer);
  mixer->graph->nb_threads = 1;
  status = avfilter_graph_parse_ptr (mixer->graph, text, NULL, NULL, NULL);
  for (guint i = 0; i < mixer->count; i++)
    {
      g_autofree char *name = g_strdup_printf ("abuffer@%u", i);
      mixer->channels[i].entrance = avfilter_graph_get_filter (mixer->graph, name);
    }
  mixer->exit = avfilter_graph_get_filter (mixer->graph, "abuffersink@out");
  return status < 0 ? status : avfilter_graph_config (mixer->graph, NULL);
}

void
news_mixer_free (NewsMixer *mixer)
{
  for (guint i = 0; i < mixer->count; i++)
    avcodec_free_context (&mixer->channels[i].decoder);
  avfilter_graph_free (&mixer->graph);
  g_free (mixer);
}

/* A track may be labelled "left" or "centre", or not at all. */
static int
feed (AVFrame *frame, gpointer entrance)
{
  av_channel_layout_uninit (&frame->ch_layout);
  av_channel_layout_default (&frame->ch_layout, 1);
#if LIBAVUTIL_VERSION_MAJOR < 59
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  frame->channel_layout = AV_CH_LAYOUT_MONO;
  G_GNUC_END_IGNORE_DEPRECATIONS
#endif
  return av_buffersrc_add_frame_flags (entrance, frame, AV_BUFFERSRC_FLAG_KEEP_REF);
}

/* A channel is closed at its last packet, or the others would pile up waiting for it. */
static int
push_channel (Channel *channel, const AVPacket *packet)
{
  int status = 0;
  if (packet != NULL && packet->size > 0)
    status = news_decode (channel->decoder, packet, feed, channel->entrance);
  channel->packets_left = packet != NULL ? channel->packets_left - 1 : 0;
  return status >= 0 && channel->packets_left == 0
             ? av_buffersrc_add_frame (channel->entrance, NULL)
             : status;
}

int
news_mixer_push (NewsMixer *mixer, const AVPacket *packet)
{
  int status = 0;
  for (Channel *channel = mixer->channels; channel < mixer->channels + mixer->count && status >= 0;
       channel++)
    if (channel->packets_left > 0
        && (packet == NULL || packet->stream_index == channel->stream_index))
      status = push_channel (channel, packet);

  g_autoptr (AVFrame) frame = av_frame_alloc ();
  while (status >= 0 && (status = av_buffersink_get_frame (mixer->exit, frame)) >= 0)
    {
      frame->best_effort_timestamp =
          frame->pts == AV_NOPTS_VALUE
              ? frame->pts
              : av_rescale_q (frame->pts, av_buffersink_get_time_base (mixer->exit),
                              mixer->time_base);
      status = mixer->take (frame, mixer->data);
      av_frame_unref (frame);
    }
  return status == AVERROR (EAGAIN) || status == AVERROR_EOF ? 0 : status;
}
