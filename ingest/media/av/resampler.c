#include "ingest/media/av/resampler.h"

#include <libavutil/audio_fifo.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>

struct NewsResampler
{
  SwrContext *context;
  AVAudioFifo *waiting;
  int rate;
  int channels;
  int frame_size;
  NewsFrameFunc take;
  gpointer data;
};

NewsResampler *
news_resampler_new (int rate, int channels, int frame_size, NewsFrameFunc take, gpointer data)
{
  NewsResampler *resampler = g_new (NewsResampler, 1);
  *resampler = (NewsResampler){
    swr_alloc (), av_audio_fifo_alloc (AV_SAMPLE_FMT_FLTP, channels, frame_size),
    rate,         channels,
    frame_size,   take,
    data,
  };
  /* Mixing down must not clip. */
  av_opt_set_double (resampler->context, "rematrix_maxval", 1, 0);
  return resampler;
}

void
news_resampler_free (NewsResampler *resampler)
{
  swr_free (&resampler->context);
  av_audio_fifo_free (resampler->waiting);
  g_free (resampler);
}

static AVFrame *
new_frame (const NewsResampler *resampler)
{
  AVFrame *frame = av_frame_alloc ();
  frame->format = AV_SAMPLE_FMT_FLTP;
  frame->sample_rate = resampler->rate;
  av_channel_layout_default (&frame->ch_layout, resampler->channels);
  return frame;
}

static int
convert (NewsResampler *resampler, const AVFrame *frame)
{
  g_autoptr (AVFrame) converted = new_frame (resampler);
  int status = swr_convert_frame (resampler->context, converted, frame);
  /* Broadcasts switch between stereo and surround. */
  if (status == AVERROR_INPUT_CHANGED)
    {
      swr_close (resampler->context);
      status = swr_convert_frame (resampler->context, converted, frame);
    }
  return status < 0 ? status
                    : av_audio_fifo_write (resampler->waiting, (void **) converted->data,
                                           converted->nb_samples);
}

int
news_resampler_push (NewsResampler *resampler, const AVFrame *frame)
{
  int status = 0;
  if (frame != NULL || swr_is_initialized (resampler->context))
    status = convert (resampler, frame);
  while (status >= 0
         && av_audio_fifo_size (resampler->waiting) >= (frame != NULL ? resampler->frame_size : 1))
    {
      g_autoptr (AVFrame) out = new_frame (resampler);
      out->nb_samples = MIN (resampler->frame_size, av_audio_fifo_size (resampler->waiting));
      if ((status = av_frame_get_buffer (out, 0)) < 0)
        break;
      av_audio_fifo_read (resampler->waiting, (void **) out->data, out->nb_samples);
      status = resampler->take (out, resampler->data);
    }
  return status;
}
