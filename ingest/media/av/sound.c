#include "ingest/media/av/sound.h"

#include "ingest/media/av/listener.h"
#include "ingest/media/av/resampler.h"

#include <libavutil/opt.h>

/* Bits a second for each channel. MP3 has a constant rate, so that seeking is exact. */
#define HIGH_MP3_BITS 96000
#define NORMAL_MP3_BITS 48000
#define AAC_BITS 64000

/* At this rate or below, the normal quality already holds all there is. */
#define SMALL_RATE 24000

/* One form of the sound, and the files that get it. */
typedef struct
{
  AVCodecContext *encoder; /* NULL copies the packets */
  NewsOutput *outputs[2];
} Version;

struct NewsSound
{
  AVCodecContext *decoder;
  NewsListener *listener;
  NewsResampler *resampler; /* NULL if nothing is encoded; the encoders take the same frames */
  Version versions[2];
  int rate;
  gboolean for_clip;
  double seconds;
  double gaps; /* seconds that a clip's sound starts late or drops out */
  gint64 samples_encoded;
};

gboolean
news_sound_is_small (const AVStream *stream, const NewsTrack *track)
{
  const AVCodecParameters *codec = stream->codecpar;
  if (codec->codec_id != AV_CODEC_ID_MP3)
    return codec->sample_rate <= SMALL_RATE;
  double normal_bits = NORMAL_MP3_BITS * codec->ch_layout.nb_channels * news_track_length (track);
  return track->bytes * 8 <= 1.25 * normal_bits;
}

static int
write_packet (AVPacket *packet, gpointer data)
{
  const Version *version = data;
  int status = 0;
  for (int i = 0; i < 2 && version->outputs[i] != NULL && status >= 0; i++)
    status = news_output_write (version->outputs[i], AVMEDIA_TYPE_AUDIO, packet);
  return status;
}

static int
encode_frame (AVFrame *frame, gpointer data)
{
  NewsSound *sound = data;
  if (frame != NULL)
    {
      frame->pts = sound->samples_encoded + (gint64) (sound->gaps * sound->rate);
      sound->samples_encoded += frame->nb_samples;
    }
  int status = 0;
  for (Version *version = sound->versions; version < sound->versions + 2 && status >= 0; version++)
    if (version->encoder != NULL)
      status = news_encode (version->encoder, frame, write_packet, version);
  return status;
}

/* The lowest rate that loses nothing, among those that both MP3 and AAC have. */
static int
choose_rate (int rate)
{
  static const int rates[] = { 8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100 };
  for (gsize i = 0; i < G_N_ELEMENTS (rates); i++)
    if (rates[i] >= rate)
      return rates[i];
  return 48000;
}

static int
open_encoder (NewsSound *sound, Version *version, int bits)
{
  const AVCodec *codec = avcodec_find_encoder_by_name (sound->for_clip ? "aac" : "libmp3lame");
  if (codec == NULL)
    return AVERROR_ENCODER_NOT_FOUND;
  int channels = MIN (2, sound->decoder->ch_layout.nb_channels);
  AVCodecContext *encoder = version->encoder = avcodec_alloc_context3 (codec);
  av_channel_layout_default (&encoder->ch_layout, channels);
  encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
  encoder->sample_rate = sound->rate;
  encoder->time_base = (AVRational){ 1, sound->rate };
  encoder->bit_rate = channels * MIN (bits, sound->rate < 16000 ? 32000 : 3 * sound->rate);
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  if (sound->for_clip)
    av_opt_set (encoder->priv_data, "aac_coder", "fast", 0);
  int status = avcodec_open2 (encoder, codec, NULL);
  if (status >= 0 && sound->resampler == NULL)
    sound->resampler =
        news_resampler_new (sound->rate, channels, encoder->frame_size, encode_frame, sound);
  return status;
}

/* No @bits means a copy. */
static int
open_version (NewsSound *sound, Version *version, const AVStream *stream, int bits)
{
  int status = bits > 0 ? open_encoder (sound, version, bits) : 0;
  for (int i = 0; i < 2 && version->outputs[i] != NULL && status >= 0; i++)
    status = bits > 0 ? news_output_add_encoded (version->outputs[i], version->encoder)
                      : news_output_add_copy (version->outputs[i], stream);
  return status;
}

int
news_sound_open (const AVStream *stream, gboolean for_clip, NewsOutput *best, NewsOutput *normal,
                 NewsSound **out)
{
  const AVCodecParameters *codec = stream->codecpar;
  NewsSound *sound = *out = g_new0 (NewsSound, 1);
  sound->for_clip = for_clip;
  sound->rate = choose_rate (codec->sample_rate);
  sound->listener = news_listener_new ();
  int status = news_decoder_open (stream, 1, &sound->decoder);
  if (status < 0)
    return status;

  Version *versions = sound->versions;
  versions[0].outputs[0] = best;
  if (for_clip)
    {
      /* AAC with no header of its own is a broadcast's, and may change its form midway. */
      gboolean fits = codec->codec_id == AV_CODEC_ID_AAC && codec->extradata_size > 0;
      versions[0].outputs[1] = normal;
      return open_version (sound, &versions[0], stream, fits ? 0 : AAC_BITS);
    }
  int best_bits = normal != NULL ? HIGH_MP3_BITS : NORMAL_MP3_BITS;
  status = open_version (sound, &versions[0], stream,
                         codec->codec_id == AV_CODEC_ID_MP3 ? 0 : best_bits);
  if (status < 0 || normal == NULL)
    return status;
  versions[1].outputs[0] = normal;
  return open_version (sound, &versions[1], stream, NORMAL_MP3_BITS);
}

void
news_sound_free (NewsSound *sound)
{
  avcodec_free_context (&sound->decoder);
  avcodec_free_context (&sound->versions[0].encoder);
  avcodec_free_context (&sound->versions[1].encoder);
  g_clear_pointer (&sound->resampler, news_resampler_free);
  news_listener_free (sound->listener);
  g_free (sound);
}

static int
take_frame (AVFrame *frame, gpointer data)
{
  NewsSound *sound = data;
  if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
    av_channel_layout_default (&frame->ch_layout, frame->ch_layout.nb_channels);
  if (sound->for_clip && frame->best_effort_timestamp != AV_NOPTS_VALUE)
    {
      double time = frame->best_effort_timestamp * av_q2d (sound->decoder->pkt_timebase);
      double late = time - sound->seconds - sound->gaps;
      if (late > (sound->seconds > 0 ? 0.08 : 0))
        sound->gaps += late;
    }
  sound->seconds += (double) frame->nb_samples / frame->sample_rate;
  int status = news_listener_hear (sound->listener, frame);
  return status < 0 || sound->resampler == NULL ? status
                                                : news_resampler_push (sound->resampler, frame);
}

int
news_sound_push (NewsSound *sound, const AVPacket *packet)
{
  int status = news_decode (sound->decoder, packet, take_frame, sound);
  if (status < 0)
    return status;
  if (packet != NULL)
    {
      /* What an edit list hides stays hidden, but for the frame that primes the decoder. */
      gboolean is_hidden =
          (packet->flags & AV_PKT_FLAG_DISCARD) && packet->pts + packet->duration != 0;
      return sound->versions[0].encoder != NULL || is_hidden
                 ? 0
                 : write_packet ((AVPacket *) packet, &sound->versions[0]);
    }
  if (sound->resampler != NULL)
    status = news_resampler_push (sound->resampler, NULL);
  return status < 0 ? status : encode_frame (NULL, sound);
}

double
news_sound_describe (NewsSound *sound, NewsMediaPrint *print)
{
  news_listener_describe (sound->listener, print);
  return sound->seconds;
}
