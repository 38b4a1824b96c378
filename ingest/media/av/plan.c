#include "ingest/media/av/plan.h"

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
  const gint32 *matrix =
      (const gint32 *) av_stream_get_side_data (stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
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
         && !track->lacks_times && !track->is_trimmed && track->longest_run <= LONGEST_RUN
         && isfinite (track->last_key) && !g_str_equal (format->iformat->name, "avi");
}

NewsVideoPlan
news_video_plan (AVFormatContext *format, AVStream *stream, const NewsTrack *track)
{
  const AVCodecParameters *codec = stream->codecpar;
  NewsVideoPlan plan = {
    .is_hdr = codec->color_trc == AVCOL_TRC_SMPTE2084 || codec->color_trc == AVCOL_TRC_ARIB_STD_B67,
    .is_interlaced = codec->field_order > AV_FIELD_PROGRESSIVE,
    .frame_rate = av_guess_frame_rate (format, stream, NULL),
  };
  if (!(av_q2d (plan.frame_rate) > 0 && av_q2d (plan.frame_rate) <= 240))
    plan.frame_rate = (AVRational){ 25, 1 };
  plan.length = news_track_length (track);
  plan_turn (&plan, stream);

  /* Wide pixels become more pixels: fewer lines would lose detail that the source has. */
  AVRational pixel = av_guess_sample_aspect_ratio (format, stream, NULL);
  double width = codec->width * (pixel.num > 0 ? av_q2d (pixel) : 1), height = codec->height;
  double across = plan.is_sideways ? height : width, down = plan.is_sideways ? width : height;
  plan.hd = news_size_fit (across, down, 1920, 1080);
  plan.normal = news_size_fit (across, down, 854, 480);
  plan.is_small = plan.normal.width == plan.hd.width && plan.normal.height == plan.hd.height;
  plan.copies_hd = can_copy (&plan, format, codec, track);
  return plan;
}

char *
news_video_plan_filters (const NewsVideoPlan *plan, NewsSize size)
{
  /* Shrinking comes first, so that the dear steps see few pixels. */
  const char *tone_map = "setparams=color_primaries=bt2020:colorspace=bt2020nc,"
                         "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,"
                         "tonemap=mobius:desat=0,zscale=t=bt709:m=bt709:r=tv,";
  return g_strdup_printf (
      "%sscale=%d:%d:out_range=tv,%sformat=yuv420p,%s,setsar=1",
      plan->is_interlaced ? "yadif," : "", plan->is_sideways ? size.height : size.width,
      plan->is_sideways ? size.width : size.height, plan->is_hdr ? tone_map : "", plan->turn);
}
