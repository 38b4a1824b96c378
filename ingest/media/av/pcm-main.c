/* newsfs-pcm MILLISECOND: decodes the rendition that is its standard input, from that moment on,
 * to 16-bit mono samples for a speech server. A rendition may hold a stranger's stream as it came,
 * so this is a confined program of its own. */
#include "ingest/media/av/resampler.h"
#include "ingest/media/av/source.h"
#include "ingest/speech/passages.h"
#include "ingest/worker/confine.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define FRAME_SIZE 4096
#define RUN_UP 1.0 /* seconds decoded before the moment, since a frame draws on those before it */

typedef struct
{
  NewsResampler *resampler;
  gint64 first; /* the first sample that is wanted */
  gint64 next;  /* the one that the resampler gives next */
} Output;

static int
write_frame (AVFrame *frame, gpointer data)
{
  Output *output = data;
  gint16 samples[FRAME_SIZE];
  gsize count = 0;
  for (int i = 0; i < frame->nb_samples; i++)
    if (output->next++ >= output->first)
      samples[count++] = lrintf (CLAMP (((float *) frame->data[0])[i], -1, 1) * G_MAXINT16);
  return fwrite (samples, sizeof *samples, count, stdout) == count ? 0 : AVERROR (errno);
}

static int
resample (AVFrame *frame, gpointer output)
{
  return news_resampler_push (((Output *) output)->resampler, frame);
}

/* The sound of a rendition has no gaps, though a clip's may start late. */
static int
decode (NewsSource *source, Output *output)
{
  int index = av_find_best_stream (source->format, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0);
  if (index < 0)
    return 0;
  const AVStream *stream = source->format->streams[index];
  g_autoptr (AVCodecContext) decoder = NULL;
  g_autoptr (AVPacket) packet = av_packet_alloc ();
  int status = news_decoder_open (stream, 1, &decoder);
  gboolean has_begun = FALSE;
  while (status >= 0 && news_source_next (source, packet))
    {
      if (packet->stream_index != index || packet->size == 0)
        continue;
      double time = packet->pts != AV_NOPTS_VALUE ? packet->pts * av_q2d (stream->time_base) : 0;
      if (!has_begun && (time + RUN_UP) * NEWS_SPEECH_RATE < output->first)
        continue;
      if (!has_begun)
        {
          gint64 sample = llrint (CLAMP (time, 0, G_MAXINT32 / 1000.0) * NEWS_SPEECH_RATE);
          output->next = MIN (sample, output->first);
          status = news_resampler_push_silence (output->resampler, sample - output->next);
          has_begun = TRUE;
        }
      if (status >= 0)
        status = news_decode (decoder, packet, resample, output);
    }
  if (status >= 0)
    status = news_decode (decoder, NULL, resample, output);
  return status >= 0 ? news_resampler_push (output->resampler, NULL) : status;
}

int
main (int argc, char **argv)
{
  guint64 millisecond;
  if (argc != 2 || lseek (STDIN_FILENO, 0, SEEK_END) < 0
      || !g_ascii_string_to_unsigned (argv[1], 10, 0, G_MAXUINT32, &millisecond, NULL))
    {
      g_printerr ("Usage: newsfs-pcm MILLISECOND < RENDITION\n");
      return 2;
    }
  g_autoptr (GError) error = NULL;
  g_autoptr (NewsSource) source =
      news_confine (NULL, &error) ? news_source_open_file (STDIN_FILENO, &error) : NULL;
  Output output = { .first = millisecond * NEWS_SPEECH_RATE / 1000 };
  output.resampler = news_resampler_new (NEWS_SPEECH_RATE, 1, FRAME_SIZE, write_frame, &output);
  if (source != NULL)
    news_av_check (decode (source, &output), "Cannot decode it", &error);
  news_resampler_free (output.resampler);
  if (error != NULL)
    g_printerr ("%s\n", error->message);
  return error != NULL || fflush (stdout) != 0;
}
