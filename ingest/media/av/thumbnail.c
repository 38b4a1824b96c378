#include "ingest/media/av/thumbnail.h"

#include "ingest/media/av/filter.h"
#include "ingest/media/av/plan.h"

static int
encode_jpeg (AVFrame *frame, gpointer jpeg)
{
  const AVCodec *codec = avcodec_find_encoder (AV_CODEC_ID_MJPEG);
  g_autoptr (AVCodecContext) encoder = avcodec_alloc_context3 (codec);
  encoder->width = frame->width;
  encoder->height = frame->height;
  encoder->pix_fmt = frame->format;
  encoder->time_base = NEWS_MILLISECONDS;
  encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
  encoder->global_quality = frame->quality = 4 * FF_QP2LAMBDA;
  int status = avcodec_open2 (encoder, codec, NULL);
  if (status >= 0)
    status = avcodec_send_frame (encoder, frame);
  return status < 0 ? status : avcodec_receive_packet (encoder, jpeg);
}

int
news_thumbnail_encode (AVFrame *frame, AVPacket *jpeg)
{
  NewsSize size =
      news_size_fit (frame->width, frame->height, NEWS_THUMBNAIL_SIDE, NEWS_THUMBNAIL_SIDE);
  g_autoptr (NewsFrameFilter) filter = news_frame_filter_new (
      encode_jpeg, jpeg, "scale=%d:%d:out_color_matrix=bt601:out_range=pc,format=yuvj420p",
      size.width, size.height);
  return news_frame_filter_push (filter, frame);
}
