#include "ingest/media/av/thumbnail.h"

#include "ingest/media/av/filter.h"
#include "ingest/media/av/plan.h"

typedef struct
{
  NewsPacketFunc take;
  gpointer data;
} Receiver;

static int
encode_jpeg (AVFrame *frame, gpointer data)
{
  const Receiver *receiver = data;
  const AVCodec *codec = avcodec_find_encoder (AV_CODEC_ID_MJPEG);
  g_autoptr (AVCodecContext) encoder = avcodec_alloc_context3 (codec);
  encoder->width = frame->width;
  encoder->height = frame->height;
  encoder->pix_fmt = frame->format;
  encoder->time_base = NEWS_MILLISECONDS;
  encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
  encoder->global_quality = frame->quality = 4 * FF_QP2LAMBDA;
  int status = avcodec_open2 (encoder, codec, NULL);
  return status < 0 ? status : news_encode (encoder, frame, receiver->take, receiver->data);
}

int
news_thumbnail_encode (AVFrame *frame, NewsPacketFunc take, gpointer data)
{
  Receiver receiver = { take, data };
  NewsSize size =
      news_size_fit (frame->width, frame->height, NEWS_THUMBNAIL_SIDE, NEWS_THUMBNAIL_SIDE);
  g_autoptr (NewsFrameFilter) filter = news_frame_filter_new (
      encode_jpeg, &receiver, "scale=%d:%d:out_color_matrix=bt601:out_range=pc,format=yuvj420p",
      size.width, size.height);
  return news_frame_filter_push (filter, frame);
}
