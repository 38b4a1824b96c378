#include "ingest/media/av/libav.h"

#include <errno.h>

gboolean
news_av_check (int status, const char *what, GError **error)
{
  if (status >= 0)
    return TRUE;
  errno = AVUNERROR (status);
  if (errno == ENOSPC || errno == EDQUOT || errno == EROFS || errno == EFBIG)
    return news_fail_errno (error, "%s", what);
  return news_fail (
      error, status == AVERROR_DECODER_NOT_FOUND ? NEWS_ERROR_UNSUPPORTED : NEWS_ERROR_INVALID,
      "%s: %s", what, av_err2str (status));
}

int
news_decoder_open (const AVStream *stream, int threads, AVCodecContext **decoder)
{
  const AVCodec *codec = avcodec_find_decoder (stream->codecpar->codec_id);
  if (codec == NULL)
    return AVERROR_DECODER_NOT_FOUND;
  *decoder = avcodec_alloc_context3 (codec);
  int status = avcodec_parameters_to_context (*decoder, stream->codecpar);
  (*decoder)->pkt_timebase = stream->time_base;
  (*decoder)->thread_count = threads;
  return status < 0 ? status : avcodec_open2 (*decoder, codec, NULL);
}

int
news_decode (AVCodecContext *decoder, const AVPacket *packet, NewsFrameFunc take, gpointer data)
{
  g_autoptr (AVFrame) frame = av_frame_alloc ();
  int status = avcodec_send_packet (decoder, packet);
  if (status == AVERROR (ENOMEM))
    return status;
  /* Each damaged frame that was queued reports once, so a few tries get past them. */
  for (int faults = 0; faults < 32;)
    {
      status = avcodec_receive_frame (decoder, frame);
      if (status == AVERROR (EAGAIN) || status == AVERROR_EOF)
        break;
      if (status < 0)
        faults++;
      else if ((status = take (frame, data)) < 0)
        return status;
    }
  return 0;
}

int
news_encode (AVCodecContext *encoder, const AVFrame *frame, NewsPacketFunc take, gpointer data)
{
  g_autoptr (AVPacket) packet = av_packet_alloc ();
  int status = avcodec_send_frame (encoder, frame);
  while (status >= 0 && (status = avcodec_receive_packet (encoder, packet)) >= 0)
    status = take (packet, data);
  return status == AVERROR (EAGAIN) || status == AVERROR_EOF ? 0 : status;
}
