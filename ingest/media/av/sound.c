#include "ingest/media/av/sound.h"

#include "ingest/media/av/listener.h"
#include "ingest/media/av/mixer.h"
#include "ingest/media/av/resampler.h"

#include <libavutil/opt.h>
#include <math.h>

/* Bits a second for each channel. MP3 has a constant rate, so that seeking is exact. */
#define HIGH_MP3_BITS 96000
#define NORMAL_MP3_BITS 48000
#define AAC_BITS 64000

/* At this rate or below, the normal quality already holds all there is. */
#define SMALL_RATE 24000

/* Seconds. */
#define MOST_DRIFT 0.08 /* from the picture */
#define MOST_LAG 5      /* behind the picture, in the order of a file's packets */

/* One form of the sound, and the files that get it. */
typedef struct
{
  AVCodecContext *encoder; /* NULL copies the packets */
  NewsAvOutput *outputs[2];
} Version;

struct NewsSound
{
  NewsMediaJob *job;
  const NewsTrack *track;
  double origin;
  AVCodecContext *decoder;
  NewsMixer *mixer; /* decodes in its place if the channels are tracks; nullable */
  NewsListener *listener;
  NewsResampler *resampler; /* NULL if nothing is encoded; the encoders take the same frames */
  Version versions[2];
  int rate;
  gboolean for_clip;
  double seconds;   /* that were decoded */
  double start;     /* of the first sample that is encoded */
  double position;  /* of the next */
  double early_for; /* how long the times have been behind that */
  guint next_pause;
  gint64 bytes_refused;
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
      frame->pts = sound->samples_encoded + (gint64) (sound->start * sound->rate);
      news_media_advance (sound->job);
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
  int channels = sound->mixer != NULL ? 2 : MIN (2, sound->decoder->ch_layout.nb_channels);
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

/* AAC with no header of its own is a broadcast's, and may change its form midway. */
static gboolean
fits_clip (const NewsSound *sound, const AVCodecParameters *codec)
{
  const NewsTrack *track = sound->track;
  double frame = (double) (codec->frame_size ?: 1024) / codec->sample_rate;
  double drift = news_track_length (track) - frame * (track->packets - track->hidden_packets);
  return codec->codec_id == AV_CODEC_ID_AAC && codec->extradata_size > 0 && !track->changes
         && fabs (drift) < MOST_DRIFT + frame && track->start - sound->origin < NEWS_SHORTEST_PAUSE;
}

static int take_frame (AVFrame *frame, gpointer data);

int
news_sound_open (NewsMediaJob *job, const NewsTrackChoice *choice, double origin, gboolean for_clip,
                 NewsAvOutput *const outputs[2], NewsSound **out)
{
  const AVStream *stream = choice->stream;
  const AVCodecParameters *codec = stream->codecpar;
  NewsAvOutput *normal = outputs[1];
  NewsSound *sound = *out = g_new0 (NewsSound, 1);
  sound->job = job;
  sound->track = choice->track;
  sound->origin = origin;
  sound->for_clip = for_clip;
  sound->rate = choose_rate (codec->sample_rate);
  sound->listener = news_listener_new ();
  int status = news_decoder_open (stream, 1, &sound->decoder);
  if (status >= 0 && choice->n_channels > 0)
    status = news_mixer_open (choice, take_frame, sound, &sound->mixer);
  if (status < 0)
    return status;

  Version *versions = sound->versions;
  versions[0].outputs[0] = outputs[0];
  if (for_clip)
    {
      versions[0].outputs[1] = normal;
      return open_version (sound, &versions[0], stream, fits_clip (sound, codec) ? 0 : AAC_BITS);
    }
  int best_bits = normal != NULL ? HIGH_MP3_BITS : NORMAL_MP3_BITS;
  status =
      open_version (sound, &versions[0], stream,
                    codec->codec_id == AV_CODEC_ID_MP3 && !sound->track->changes ? 0 : best_bits);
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
  g_clear_pointer (&sound->mixer, news_mixer_free);
  news_listener_free (sound->listener);
  g_free (sound);
}

static int
be_silent_until (NewsSound *sound, double time)
{
  double end = MIN (time, sound->track->end - sound->origin);
  gint64 count = end > sound->position ? llrint ((end - sound->position) * sound->rate) : 0;
  sound->position += (double) count / sound->rate;
  return count > 0 ? news_resampler_push_silence (sound->resampler, count) : 0;
}

int
news_sound_keep_up (NewsSound *sound, double time)
{
  if (sound->resampler == NULL)
    return 0;
  const GArray *pauses = sound->track->pauses;
  double now = sound->origin + sound->position;
  NewsPause pause = { -INFINITY, sound->track->start };
  while (pause.end < now && pauses != NULL && sound->next_pause < pauses->len)
    if ((pause = g_array_index (pauses, NewsPause, sound->next_pause)).end < now)
      sound->next_pause++;
  /* The survey's times are a little rough, so the end is left to the sound's next frame. */
  return now < pause.start - NEWS_SHORTEST_PAUSE || !isfinite (pause.end)
             ? 0
             : be_silent_until (
                 sound, MIN (time - MOST_LAG, pause.end - sound->origin - NEWS_SHORTEST_PAUSE));
}

static int
encode_in_step (NewsSound *sound, const AVFrame *frame)
{
  double length = (double) frame->nb_samples / frame->sample_rate;
  double time = frame->best_effort_timestamp == AV_NOPTS_VALUE
                    ? sound->position
                    : frame->best_effort_timestamp * av_q2d (sound->decoder->pkt_timebase);
  if (sound->position == 0 && time > 0 && time < NEWS_SHORTEST_PAUSE)
    sound->start = sound->position = time;
  /* Times that only waver, or that make no sense, must cost no sound. */
  double early = sound->position - time;
  sound->early_for =
      early > MOST_DRIFT / 2 + length / 2 && early < MOST_LAG ? sound->early_for + length : 0;
  if (sound->early_for > 1)
    return 0;
  int status = -early > MOST_DRIFT ? be_silent_until (sound, time) : 0;
  sound->position += length;
  return status < 0 ? status : news_resampler_push (sound->resampler, frame);
}

static int
take_frame (AVFrame *frame, gpointer data)
{
  NewsSound *sound = data;
  sound->seconds += (double) frame->nb_samples / frame->sample_rate;
  int status = news_listener_hear (sound->listener, frame);
  if (status < 0 || sound->resampler == NULL)
    return status;
  return sound->for_clip ? encode_in_step (sound, frame)
                         : news_resampler_push (sound->resampler, frame);
}

int
news_sound_push (NewsSound *sound, enum AVCodecID codec, const AVPacket *packet)
{
  if (sound->mixer != NULL)
    return news_mixer_push (sound->mixer, packet);
  int status = news_decoder_follow (&sound->decoder, codec, take_frame, sound);
  if (status >= 0)
    status = news_decode (sound->decoder, packet, take_frame, sound);
  sound->bytes_refused += MAX (status, 0);
  /* What an edit list hides stays hidden, but for the frame that primes the decoder. */
  gboolean is_hidden = (packet->flags & AV_PKT_FLAG_DISCARD) && packet->pts + packet->duration != 0;
  return status < 0 || sound->versions[0].encoder != NULL || is_hidden
             ? status
             : write_packet ((AVPacket *) packet, &sound->versions[0]);
}

int
news_sound_finish (NewsSound *sound)
{
  int status = sound->mixer != NULL ? news_mixer_push (sound->mixer, NULL)
                                    : news_decode (sound->decoder, NULL, take_frame, sound);
  if (status >= 0 && sound->resampler != NULL)
    status = news_resampler_push (sound->resampler, NULL);
  return status < 0 ? status : encode_frame (NULL, sound);
}

double
news_sound_lost_seconds (const NewsSound *sound)
{
  double refused = (double) sound->bytes_refused;
  return sound->seconds * refused / MAX ((double) sound->track->bytes - refused, 1);
}

double
news_sound_describe (NewsSound *sound, NewsMediaFingerprint *fingerprint)
{
  news_listener_describe (sound->listener, fingerprint);
  return sound->seconds;
}
