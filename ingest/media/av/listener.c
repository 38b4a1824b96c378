#include "ingest/media/av/listener.h"

#include "ingest/media/av/resampler.h"

#include <libavutil/tx.h>
#include <math.h>
#include <string.h>

#define RATE 8000
#define HOP 256 /* 32 ms, the shortest slot */
#define WINDOW (2 * HOP)
#define FIRST_BIN 6 /* 94 Hz; the last is at 3.3 kHz */

struct NewsListener
{
  NewsResampler *resampler;
  AVTXContext *transform;
  av_tx_fn run_transform;
  float taper[WINDOW];
  float samples[WINDOW];
  guint hops;
  guint scale;
  float slot_power[NEWS_FINGERPRINT_SLOTS_MAX][NEWS_FINGERPRINT_BANDS];
  double bin_power[NEWS_FINGERPRINT_BINS];
  NewsFingerprintSlot slots[NEWS_FINGERPRINT_SLOTS_MAX];
  guint8 spectrum[NEWS_FINGERPRINT_BINS];
};

static void
join_slots (NewsListener *listener)
{
  float (*power)[NEWS_FINGERPRINT_BANDS] = listener->slot_power;
  for (int i = 0; i < NEWS_FINGERPRINT_SLOTS_MAX; i++)
    for (int band = 0; band < NEWS_FINGERPRINT_BANDS; band++)
      power[i][band] =
          i < NEWS_FINGERPRINT_SLOTS_MAX / 2 ? power[2 * i][band] + power[2 * i + 1][band] : 0;
  listener->scale++;
}

static int
take_hop (AVFrame *frame, gpointer data)
{
  static const int band_ends[NEWS_FINGERPRINT_BANDS] = { 12, 24,  38,  56,
                                                         80, 112, 154, NEWS_FINGERPRINT_BINS };
  NewsListener *listener = data;
  memcpy (listener->samples, listener->samples + HOP, HOP * sizeof (float));
  memcpy (listener->samples + HOP, frame->data[0], HOP * sizeof (float));

  _Alignas(64) AVComplexFloat wave[WINDOW], bins[WINDOW];
  for (int i = 0; i < WINDOW; i++)
    wave[i] = (AVComplexFloat){ listener->samples[i] * listener->taper[i], 0 };
  listener->run_transform (listener->transform, bins, wave, sizeof *wave);

  if (listener->hops >> listener->scale == NEWS_FINGERPRINT_SLOTS_MAX)
    join_slots (listener);
  float *slot = listener->slot_power[listener->hops++ >> listener->scale];
  for (int i = 0, band = 0; i < NEWS_FINGERPRINT_BINS; i++)
    {
      AVComplexFloat bin = bins[FIRST_BIN + i];
      float power = bin.re * bin.re + bin.im * bin.im;
      band += i == band_ends[band];
      slot[band] += power;
      listener->bin_power[i] += power;
    }
  return 0;
}

NewsListener *
news_listener_new (void)
{
  NewsListener *listener = g_new0 (NewsListener, 1);
  listener->resampler = news_resampler_new (RATE, 1, HOP, take_hop, listener);
  const float unscaled = 1;
  if (av_tx_init (&listener->transform, &listener->run_transform, AV_TX_FLOAT_FFT, 0, WINDOW,
                  &unscaled, 0)
      < 0)
    g_error ("Out of memory");
  for (int i = 0; i < WINDOW; i++)
    listener->taper[i] = (1 - cos (2 * G_PI * i / WINDOW)) / WINDOW;
  return listener;
}

void
news_listener_free (NewsListener *listener)
{
  news_resampler_free (listener->resampler);
  av_tx_uninit (&listener->transform);
  g_free (listener);
}

int
news_listener_hear (NewsListener *listener, const AVFrame *frame)
{
  return news_resampler_push (listener->resampler, frame);
}

void
news_listener_describe (NewsListener *listener, NewsMediaFingerprint *fingerprint)
{
  fingerprint->n_slots = listener->hops >> listener->scale;
  fingerprint->slot_scale = listener->scale;
  fingerprint->slots = listener->slots;
  fingerprint->spectrum = listener->spectrum;
  for (guint i = 0; i < fingerprint->n_slots; i++)
    for (int band = 0; band < NEWS_FINGERPRINT_BANDS; band++)
      listener->slots[i].bands[band] =
          news_fingerprint_level (listener->slot_power[i][band] / (1 << listener->scale));
  for (int i = 0; i < NEWS_FINGERPRINT_BINS; i++)
    listener->spectrum[i] =
        news_fingerprint_level (listener->bin_power[i] / MAX (1, listener->hops));
}
