#include "ingest/media/av/plan.h"

#include <libavutil/pixdesc.h>
#include <math.h>

/* A copy with keyframes further apart than this many seconds would seek badly. */
#define LONGEST_RUN 15

NewsSize
news_size_fit (double width, double height, int long_side, int short_side)
{
  double scale = MIN (1, MIN (long_side / MAX (width, height), short_side / MIN (width, height)));
  return (NewsSize){ MAX (2, lround (width * scale) & ~1), MAX (2, lround (height * scale) & ~1) };
}

/* The display matrix takes (x, y) to (a x + c y, b x + d y). */
static void
plan_turn (NewsVideoPlan *plan, const AVStream *stream)
{
  static const char *const level[2][2] = { { "null", "vflip" }, { "hflip", "hflip,vflip" } };
  static const char *const sideways[2][2] = { { "transpose=cclock_flip", "transpose=cclock" },
                                              { "transpose=clock", "transpose=clock_flip" } };
  const gint32 *matrix = news_stream_display_matrix (stream);
  plan->is_sideways = matrix != NULL && fabs ((double) matrix[1]) > fabs ((double) matrix[0]);
  if (plan->is_sideways)
    plan->turn = sideways[matrix[3] < 0][matrix[1] < 0];
  else
    plan->turn = matrix != NULL ? level[matrix[0] < 0][matrix[4] < 0] : level[0][0];
}

static gboolean
can_copy (const NewsVideoPlan *plan, const AVFormatContext *format, const AVCodecParameters *codec,
          const NewsTrack *track)
{
  /* AVI does not keep the times at which frames are shown. */
  return codec->codec_id == AV_CODEC_ID_H264 && codec->extradata_size > 0
         && (codec->format == AV_PIX_FMT_YUV420P || codec->format == AV_PIX_FMT_YUVJ420P)
         && codec->width == plan->hd.width && codec->height == plan->hd.height
         && g_str_equal (plan->turn, "null") && !plan->is_interlaced && !plan->is_hdr
         && !track->lacks_times && track->hidden_packets == 0 && !track->changes
         && track->longest_run <= LONGEST_RUN && plan->start <= NEWS_LATEST_START
         && isfinite (track->last_key) && !g_str_equal (format->iformat->name, "avi");
}

/* Where none is stated, players go by the size. A smaller rendition must state the source's. */
static enum AVColorSpace
matrix_of (const AVCodecParameters *codec, gboolean is_hdr)
{
  const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get (codec->format);
  if (is_hdr)
    return AVCOL_SPC_BT709;
  if (pixels != NULL && (pixels->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)))
    return AVCOL_SPC_SMPTE170M; /* what swscale makes of RGB */
  if (codec->color_space != AVCOL_SPC_UNSPECIFIED && codec->color_space != AVCOL_SPC_RGB)
    return codec->color_space;
  return codec->width >= 1280 || codec->height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

static void
plan_shape (NewsVideoPlan *plan, AVFormatContext *format, AVStream *stream, const NewsTrack *track)
{
  NewsShape first = { stream->codecpar->width, stream->codecpar->height,
                      av_guess_sample_aspect_ratio (format, stream, NULL) };
  NewsShape largest = track->largest;
  plan->fixes_pixel = stream->sample_aspect_ratio.num > 0;
  if (plan->fixes_pixel)
    largest.pixel = first.pixel;
  gboolean grows =
      track->changes
      && news_shape_width (largest) * largest.height > news_shape_width (first) * first.height;
  plan->shape = grows ? largest : first;
}

NewsVideoPlan
news_video_plan (AVFormatContext *format, AVStream *stream, const NewsTrack *track, double origin)
{
  const AVCodecParameters *codec = stream->codecpar;
  NewsVideoPlan plan = {
    .is_hdr = codec->color_trc == AVCOL_TRC_SMPTE2084 || codec->color_trc == AVCOL_TRC_ARIB_STD_B67,
    .is_interlaced = codec->field_order > AV_FIELD_PROGRESSIVE,
    .frame_rate = av_guess_frame_rate (format, stream, NULL),
  };
  if (!(av_q2d (plan.frame_rate) > 0 && av_q2d (plan.frame_rate) <= 240))
    plan.frame_rate = (AVRational){ 25, 1 };
  plan.start = isfinite (track->start) ? track->start - origin : 0;
  plan.length = news_track_length (track);
  plan.matrix = matrix_of (codec, plan.is_hdr);
  plan_turn (&plan, stream);
  plan_shape (&plan, format, stream, track);

  /* Wide pixels become more pixels: fewer lines would lose detail that the source has. */
  double width = news_shape_width (plan.shape), height = plan.shape.height;
  double across = plan.is_sideways ? height : width, down = plan.is_sideways ? width : height;
  plan.hd = news_size_fit (across, down, 1920, 1080);
  plan.normal = news_size_fit (across, down, 854, 480);
  plan.is_small = plan.normal.width == plan.hd.width && plan.normal.height == plan.hd.height;
  plan.copies_hd = can_copy (&plan, format, codec, track);
  return plan;
}

char *
news_video_plan_filters (const NewsVideoPlan *plan, NewsShape shape, NewsSize size)
{
  NewsSize outer = plan->is_sideways ? (NewsSize){ size.height, size.width } : size, inner = outer;
  double wider = news_shape_width (shape) / shape.height
                 / (news_shape_width (plan->shape) / plan->shape.height);
  if (wider > 1.03)
    inner.height = MAX (2, lround (outer.height / wider) & ~1);
  else if (wider < 0.97)
    inner.width = MAX (2, lround (outer.width * wider) & ~1);
  g_autofree char *bars = inner.width == outer.width && inner.height == outer.height
                              ? g_strdup ("")
                              : g_strdup_printf ("pad=%d:%d:-1:-1,", outer.width, outer.height);

  /* Shrinking comes first, so that the dear steps see few pixels. */
  const char *tone_map = "setparams=color_primaries=bt2020:colorspace=bt2020nc,"
                         "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,"
                         "tonemap=mobius:desat=0,zscale=t=bt709:m=bt709:r=tv,";
  return g_strdup_printf ("%sscale=%d:%d:out_range=tv,%sformat=yuv420p,%s%s,setsar=1",
                          plan->is_interlaced ? "yadif," : "", inner.width, inner.height,
                          plan->is_hdr ? tone_map : "", bars, plan->turn);
}
