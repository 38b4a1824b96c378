#include "ingest/media/av/video.h"

#include "ingest/media/av/filter.h"
#include "ingest/media/av/watcher.h"

#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <string.h>

#define KEYFRAME_MS 2000
#define BLACK_FRAME_MS 100

typedef struct
{
  NewsAvOutput *output;
  AVCodecContext *encoder;
  gint64 next_key;
} Version;

/* Times are milliseconds. */
struct NewsVideo
{
  NewsVideoPlan plan;
  AVCodecContext *decoder;
  NewsWatcher *watcher;
  NewsFrameFilter *upright; /* to the largest size that is encoded; NULL if none is */
  NewsShape shape;          /* that it takes */
  NewsFrameFilter *smaller; /* from there to the normal size, if both are encoded */
  Version hd;
  Version normal;
  gint64 frame_length;
  gint64 start; /* of the first frame */
  gint64 last;
  gint64 end; /* of the last frame */
  gint64 black_until;
  gboolean has_key;
};

static int
write_packet (AVPacket *packet, gpointer data)
{
  const Version *version = data;
  packet->duration = av_rescale_q (1, av_inv_q (version->encoder->framerate), NEWS_MILLISECONDS);
  return news_output_write (version->output, AVMEDIA_TYPE_VIDEO, packet);
}

static int
encode_frame (AVFrame *frame, gpointer data)
{
  Version *version = data;
  if (version->encoder == NULL)
    return 0;
  if (frame != NULL)
    {
      gboolean is_key = frame->pts >= version->next_key;
      frame->pict_type = is_key ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
      if (is_key)
        version->next_key = frame->pts + KEYFRAME_MS;
    }
  return news_encode (version->encoder, frame, write_packet, version);
}

static int
watch (NewsVideo *video, AVFrame *frame)
{
  frame->pts -= video->start;
  frame->colorspace = video->plan.matrix;
  return news_watcher_see (video->watcher, frame);
}

static int
encode_upright (NewsVideo *video, AVFrame *frame)
{
  int status = encode_frame (frame, video->plan.copies_hd ? &video->normal : &video->hd);
  return status < 0 || video->smaller == NULL ? status
                                              : news_frame_filter_push (video->smaller, frame);
}

static int
take_upright (AVFrame *frame, gpointer data)
{
  int status = encode_upright (data, frame);
  return status < 0 ? status : watch (data, frame);
}

int
news_video_keep_up (NewsVideo *video, double time)
{
  double end = 1000 * MIN (time, video->plan.start - 1);
  if (video->plan.start <= NEWS_LATEST_START || video->start != AV_NOPTS_VALUE
      || video->black_until >= end)
    return 0;
  g_autoptr (AVFrame) black = av_frame_alloc ();
  black->width = video->plan.hd.width;
  black->height = video->plan.hd.height;
  black->format = AV_PIX_FMT_YUV420P;
  int status = av_frame_get_buffer (black, 0);
  const ptrdiff_t strides[4] = { black->linesize[0], black->linesize[1], black->linesize[2] };
  if (status >= 0)
    status = av_image_fill_black (black->data, strides, black->format, AVCOL_RANGE_MPEG,
                                  black->width, black->height);
  for (; status >= 0 && video->black_until < end; video->black_until += BLACK_FRAME_MS)
    {
      black->pts = video->black_until;
      status = encode_upright (video, black);
    }
  return status;
}

/* A broadcast may change its shape, or begin to interlace, at any frame. */
static int
make_upright (NewsVideo *video, AVFrame *frame)
{
  NewsVideoPlan *plan = &video->plan;
  gboolean states_pixel = frame->sample_aspect_ratio.num > 0 && !plan->fixes_pixel;
  NewsShape shape = { frame->width, frame->height,
                      states_pixel ? frame->sample_aspect_ratio : plan->shape.pixel };
  if (memcmp (&shape, &video->shape, sizeof shape) != 0
      || (news_frame_is_interlaced (frame) && !plan->is_interlaced))
    {
      int status = video->upright != NULL ? news_frame_filter_push (video->upright, NULL) : 0;
      if (status < 0)
        return status;
      video->shape = shape;
      plan->is_interlaced |= news_frame_is_interlaced (frame);
      g_autofree char *chain =
          news_video_plan_filters (plan, shape, plan->copies_hd ? plan->normal : plan->hd);
      g_clear_pointer (&video->upright, news_frame_filter_free);
      video->upright = news_frame_filter_new (take_upright, video, "%s", chain);
    }
  return news_frame_filter_push (video->upright, frame);
}

static int
take_decoded (AVFrame *frame, gpointer data)
{
  NewsVideo *video = data;
  gboolean is_first = video->start == AV_NOPTS_VALUE;
  gint64 stamp = frame->best_effort_timestamp;
  if (stamp == AV_NOPTS_VALUE)
    frame->pts = is_first ? 0 : video->last + video->frame_length;
  else
    frame->pts = av_rescale_q (stamp, video->decoder->pkt_timebase, NEWS_MILLISECONDS);
  if (is_first)
    video->start = frame->pts;
  else
    frame->pts = MAX (frame->pts, video->last + 1);
  video->last = frame->pts;
  gint64 duration = news_frame_duration (frame);
  video->end = av_sat_add64 (
      frame->pts, av_rescale_q (duration, video->decoder->pkt_timebase, NEWS_MILLISECONDS));
  gboolean encodes = video->hd.encoder != NULL || video->normal.encoder != NULL;
  return encodes ? make_upright (video, frame) : watch (video, frame);
}

static int
open_encoder (NewsVideo *video, Version *version, NewsSize size, const char *quality)
{
  const AVCodec *codec = avcodec_find_encoder_by_name ("libx264");
  if (codec == NULL)
    return AVERROR_ENCODER_NOT_FOUND;
  const AVCodecContext *decoder = video->decoder;
  gboolean is_hdr = video->plan.is_hdr;
  AVCodecContext *encoder = version->encoder = avcodec_alloc_context3 (codec);
  encoder->width = size.width;
  encoder->height = size.height;
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->sample_aspect_ratio = (AVRational){ 1, 1 };
  encoder->time_base = NEWS_MILLISECONDS;
  encoder->framerate = video->plan.frame_rate;
  encoder->color_primaries = is_hdr ? AVCOL_PRI_BT709 : decoder->color_primaries;
  encoder->color_trc = is_hdr ? AVCOL_TRC_BT709 : decoder->color_trc;
  encoder->colorspace = video->plan.matrix;
  encoder->thread_count = 0;
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (video->frame_length > 100)
    encoder->max_b_frames = 0; /* reordering slides would delay the start by seconds */
  av_opt_set (encoder->priv_data, "preset", "veryfast", 0);
  av_opt_set (encoder->priv_data, "crf", quality, 0);
  av_opt_set (encoder->priv_data, "forced-idr", "1", 0);
  int status = avcodec_open2 (encoder, codec, NULL);
  return status < 0 ? status : news_output_add_encoded (version->output, encoder);
}

int
news_video_open (const AVStream *stream, const NewsVideoPlan *plan, NewsAvOutput *hd,
                 NewsAvOutput *normal, NewsVideo **out)
{
  NewsVideo *video = *out = g_new0 (NewsVideo, 1);
  video->plan = *plan;
  video->hd.output = hd;
  video->normal.output = normal;
  video->start = AV_NOPTS_VALUE;
  video->frame_length = av_rescale_q (1, av_inv_q (plan->frame_rate), NEWS_MILLISECONDS);
  video->watcher = news_watcher_new (plan->length * 1000, video->frame_length);

  if (!plan->copies_hd && normal != NULL)
    video->smaller = news_frame_filter_new (encode_frame, &video->normal, "scale=%d:%d,setsar=1",
                                            plan->normal.width, plan->normal.height);

  int status = news_decoder_open (stream, 0, &video->decoder);
  if (status >= 0)
    status = plan->copies_hd ? news_output_add_copy (hd, stream)
                             : open_encoder (video, &video->hd, plan->hd, "23");
  if (status >= 0 && normal != NULL)
    status = open_encoder (video, &video->normal, plan->normal, "26");
  return status;
}

void
news_video_free (NewsVideo *video)
{
  avcodec_free_context (&video->decoder);
  avcodec_free_context (&video->hd.encoder);
  avcodec_free_context (&video->normal.encoder);
  g_clear_pointer (&video->upright, news_frame_filter_free);
  g_clear_pointer (&video->smaller, news_frame_filter_free);
  news_watcher_free (video->watcher);
  g_free (video);
}

int
news_video_finish (NewsVideo *video)
{
  int status = news_decode (video->decoder, NULL, take_decoded, video);
  if (status >= 0 && video->upright != NULL)
    status = news_frame_filter_push (video->upright, NULL);
  if (status >= 0)
    status = encode_frame (NULL, &video->hd);
  if (status >= 0)
    status = encode_frame (NULL, &video->normal);
  return status < 0 ? status : news_watcher_see (video->watcher, NULL);
}

int
news_video_push (NewsVideo *video, enum AVCodecID codec, const AVPacket *packet)
{
  if (video->plan.copies_hd)
    {
      /* A capture may begin between keyframes. */
      video->has_key |= packet->flags & AV_PKT_FLAG_KEY;
      if (!video->has_key)
        return 0;
      int status = news_output_write (video->hd.output, AVMEDIA_TYPE_VIDEO, packet);
      if (status < 0)
        return status;
    }
  int status = news_decoder_follow (&video->decoder, codec, take_decoded, video);
  return status < 0 ? status : news_decode (video->decoder, packet, take_decoded, video);
}

double
news_video_decoded_length (const NewsVideo *video)
{
  return video->start != AV_NOPTS_VALUE ? ((double) video->end - (double) video->start) / 1000 : 0;
}

AVFrame *
news_video_describe (NewsVideo *video, NewsMediaFingerprint *fingerprint)
{
  fingerprint->width = video->plan.hd.width;
  fingerprint->height = video->plan.hd.height;
  return news_watcher_describe (video->watcher, fingerprint);
}
