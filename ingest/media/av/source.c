#include "ingest/media/av/source.h"

#include "ingest/media/framing.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define BUFFER_SIZE 65536
#define LONGEST_DELAY 10 /* seconds from decoding a frame to showing it */
#define CONTAINERS                                                                                 \
  "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dts,dv,eac3,flac,flv,live_flv,loas,matroska,mov,mp3,mpeg,"  \
  "mpegts,mpegvideo,mxf,ogg,rm,w64,wav,wtv,wv"

static int
read_next (void *opaque, uint8_t *buffer, int size)
{
  NewsSource *source = opaque;
  if (source->offset >= source->size)
    return AVERROR_EOF;
  gssize count = MIN (size, source->size - source->offset);
  if (source->bytes != NULL)
    news_framing_read (source->bytes, source->offset, buffer, count);
  else
    count = pread (source->fd, buffer, count, source->offset);
  if (count <= 0)
    return AVERROR (EIO);
  source->offset += count;
  return count;
}

/* AVIOContext has made every seek absolute, but for the one that asks for the size. */
static int64_t
seek (void *opaque, int64_t offset, int whence)
{
  NewsSource *source = opaque;
  if (whence & AVSEEK_SIZE)
    return source->size;
  if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0)
    return AVERROR (EINVAL);
  return source->offset = offset;
}

static int
refuse_to_open (AVFormatContext *format G_GNUC_UNUSED, AVIOContext **io G_GNUC_UNUSED,
                const char *url G_GNUC_UNUSED, int flags G_GNUC_UNUSED,
                AVDictionary **options G_GNUC_UNUSED)
{
  return AVERROR (EPERM);
}

/* Demuxers call a file that ends too soon an I/O error. */
static gboolean
check_input (int status, GError **error)
{
  return news_av_check (status == AVERROR (EIO) ? AVERROR_INVALIDDATA : status,
                        "The recording or clip is damaged", error);
}

static NewsSource *
open_source (NewsSource input, gboolean analyse, GError **error)
{
  av_log_set_level (AV_LOG_QUIET);
  g_autoptr (NewsSource) source = g_memdup2 (&input, sizeof input);
  source->clock = news_clock_new ();
  source->io =
      avio_alloc_context (av_malloc (BUFFER_SIZE), BUFFER_SIZE, 0, source, read_next, NULL, seek);

  const AVInputFormat *container = NULL;
  if (av_probe_input_buffer2 (source->io, &container, "", NULL, 0, 0) < 0
      || av_match_list (container->name, CONTAINERS, ',') <= 0)
    {
      news_fail (error, NEWS_ERROR_UNSUPPORTED, "It is no recording or clip of a known format");
      return NULL;
    }
  source->format = avformat_alloc_context ();
  source->format->pb = source->io;
  source->format->io_open = refuse_to_open;
  source->format->protocol_whitelist = av_strdup ("none");
  source->format->flags |= AVFMT_FLAG_GENPTS;
  /* That would read the end first, and number the streams that come late in another order. */
  source->format->skip_estimate_duration_from_pts = TRUE;
  int status = avformat_open_input (&source->format, "", container, NULL);
  if (status >= 0 && analyse)
    status = avformat_find_stream_info (source->format, NULL);
  return check_input (status, error) ? g_steal_pointer (&source) : NULL;
}

NewsSource *
news_source_open_bytes (GBytes *bytes, gboolean analyse, GError **error)
{
  return open_source ((NewsSource){ .bytes = bytes, .size = g_bytes_get_size (bytes) }, analyse,
                      error);
}

NewsSource *
news_source_open_file (int fd, GError **error)
{
  return open_source ((NewsSource){ .fd = fd, .size = lseek (fd, 0, SEEK_END) }, TRUE, error);
}

void
news_source_free (NewsSource *source)
{
  avformat_close_input (&source->format);
  av_freep (&source->io->buffer);
  avio_context_free (&source->io);
  news_clock_free (source->clock);
  g_free (source);
}

gboolean
news_source_analyse_from (NewsSource *source, const AVPacket *packet, GError **error)
{
  /* A demuxer that cannot go back goes on from where it is. */
  if (packet->pos >= 0)
    av_seek_frame (source->format, -1, packet->pos, AVSEEK_FLAG_BYTE);
  return check_input (avformat_find_stream_info (source->format, NULL), error);
}

/* A demuxer that cannot find its way through a damaged stretch at once returns an error, often
 * EAGAIN, and goes on from there when asked again. So only a failure that gets no further is the
 * end. */
static gboolean
read_packet (AVFormatContext *format, AVPacket *packet)
{
  for (gint64 failed_at = -1;; failed_at = avio_tell (format->pb))
    {
      int status = av_read_frame (format, packet);
      if (status >= 0 || status == AVERROR_EOF || avio_tell (format->pb) <= failed_at)
        return status >= 0;
    }
}

gboolean
news_source_next (NewsSource *source, AVPacket *packet)
{
  AVFormatContext *format = source->format;
  av_packet_unref (packet);
  if (!read_packet (format, packet))
    return FALSE;

  /* A fault of reception can hit a time. The clock mends that of decoding; the other lies near it.
   */
  AVRational time_base = format->streams[packet->stream_index]->time_base;
  if ((format->iformat->flags & AVFMT_TS_DISCONT) && packet->pts != AV_NOPTS_VALUE
      && packet->dts != AV_NOPTS_VALUE
      && fabs ((double) packet->pts - (double) packet->dts) * av_q2d (time_base) > LONGEST_DELAY)
    packet->pts = packet->dts;
  gint64 shift = av_rescale_q (news_clock_follow (source->clock, format, packet)
                                   - llrint (source->origin * AV_TIME_BASE),
                               AV_TIME_BASE_Q, time_base);
  if (packet->pts != AV_NOPTS_VALUE)
    packet->pts = av_sat_add64 (packet->pts, shift);
  if (packet->dts != AV_NOPTS_VALUE)
    packet->dts = av_sat_add64 (packet->dts, shift);
  return TRUE;
}
