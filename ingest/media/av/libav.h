/* FFmpeg's objects with GLib's cleanup, and its status codes as errors.
 *
 * Code that only moves packets and frames returns FFmpeg's status: negative for a failure. */
#pragma once

#include "base/error.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#define NEWS_MILLISECONDS ((AVRational){ 1, 1000 })
#define NEWS_MOST_FRAME_MEGAPIXELS 40 /* 8K */

static inline void
news_packet_free (AVPacket *packet)
{
  av_packet_free (&packet);
}

static inline void
news_frame_free (AVFrame *frame)
{
  av_frame_free (&frame);
}

static inline void
news_codec_free (AVCodecContext *codec)
{
  avcodec_free_context (&codec);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVPacket, news_packet_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVFrame, news_frame_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AVCodecContext, news_codec_free)

/* Where a stage hands its results. The callee borrows them. */
typedef int (*NewsFrameFunc) (AVFrame *frame, gpointer data);
typedef int (*NewsPacketFunc) (AVPacket *packet, gpointer data);

/* TRUE unless @status is a failure. A fault of the disk keeps its own code; the rest blames the
 * input. */
gboolean news_av_check (int status, const char *what, GError **error);

/* @threads may be 0, for all cores. */
int news_decoder_open (const AVStream *stream, int threads, AVCodecContext **decoder);

/* A broadcast's next stream may have another @codec. Drains the decoder and replaces it then. */
int news_decoder_follow (AVCodecContext **decoder, enum AVCodecID codec, NewsFrameFunc take,
                         gpointer data);

/* Passes over damaged packets, as players do, and returns their size. NULL drains the codec, in
 * both. */
int news_decode (AVCodecContext *decoder, const AVPacket *packet, NewsFrameFunc take,
                 gpointer data);
int news_encode (AVCodecContext *encoder, const AVFrame *frame, NewsPacketFunc take, gpointer data);

static inline gboolean
news_codec_is_pcm (enum AVCodecID codec)
{
  return codec >= AV_CODEC_ID_PCM_S16LE && codec < AV_CODEC_ID_ADPCM_IMA_QT;
}

/* What FFmpeg 6.1 renamed. */
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
#define news_frame_duration(frame) ((frame)->duration)
#define news_frame_is_interlaced(frame) (((frame)->flags & AV_FRAME_FLAG_INTERLACED) != 0)
static inline const gint32 *
news_stream_display_matrix (const AVStream *stream)
{
  const AVPacketSideData *side =
      av_packet_side_data_get (stream->codecpar->coded_side_data,
                               stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return side != NULL ? (const gint32 *) side->data : NULL;
}
#else
#define news_frame_duration(frame) ((frame)->pkt_duration)
#define news_frame_is_interlaced(frame) ((frame)->interlaced_frame)
#define news_stream_display_matrix(stream)                                                         \
  ((const gint32 *) av_stream_get_side_data (stream, AV_PKT_DATA_DISPLAYMATRIX, NULL))
#endif
