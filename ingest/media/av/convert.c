/* A recording or clip is read twice: a survey of its packets, then one pass that feeds every
 * rendition. Memory depends on the size of a frame, and not on the length. */
#include "ingest/media/av/sound.h"
#include "ingest/media/av/source.h"
#include "ingest/media/av/tags.h"
#include "ingest/media/av/thumbnail.h"
#include "ingest/media/av/video.h"

#define MOST_HOURS 48
#define MOST_MEGAPIXELS 40 /* 8K */

typedef struct
{
  NewsMediaJob *job;
  NewsStory *story;
  NewsSource *source;
  GArray *tracks;
  AVStream *video_stream; /* NULL for a recording */
  AVStream *sound_stream; /* NULL for a silent clip */
  NewsVideoPlan plan;
  NewsOutput *outputs[2]; /* the second is NULL when the source is small */
  NewsVideo *video;
  NewsSound *sound;
} Conversion;

static void
clear_conversion (Conversion *self)
{
  g_clear_pointer (&self->video, news_video_free);
  g_clear_pointer (&self->sound, news_sound_free);
  g_clear_pointer (&self->outputs[0], news_output_free);
  g_clear_pointer (&self->outputs[1], news_output_free);
  g_clear_pointer (&self->source, news_source_free);
  g_clear_pointer (&self->tracks, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Conversion, clear_conversion)

static const NewsTrack *
track_of (const Conversion *self, const AVStream *stream)
{
  return &g_array_index (self->tracks, NewsTrack, stream->index);
}

/* Cover art is no video. One that can be decoded wins, then the default, then the largest picture,
 * then the first. */
static AVStream *
choose_stream (const Conversion *self, enum AVMediaType type)
{
  AVStream *best = NULL;
  gint64 best_merit = -1;
  for (guint i = 0; i < MIN (self->tracks->len, self->source->format->nb_streams); i++)
    {
      AVStream *stream = self->source->format->streams[i];
      const AVCodecParameters *codec = stream->codecpar;
      gint64 packets = track_of (self, stream)->packets;
      gboolean is_cover =
          (stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
          || (packets == 1
              && (codec->codec_id == AV_CODEC_ID_MJPEG || codec->codec_id == AV_CODEC_ID_PNG));
      gint64 merit = (gint64) (avcodec_find_decoder (codec->codec_id) != NULL) << 41
                     | (gint64) (stream->disposition & AV_DISPOSITION_DEFAULT) << 40
                     | (gint64) codec->width * codec->height;
      if (codec->codec_type == type && packets > 0 && !is_cover && merit > best_merit)
        {
          best = stream;
          best_merit = merit;
        }
    }
  return best;
}

static gboolean
check_stream (const AVStream *stream, GError **error)
{
  if (stream == NULL)
    return TRUE;
  const AVCodecParameters *codec = stream->codecpar;
  const char *kind = av_get_media_type_string (codec->codec_type);
  if (avcodec_find_decoder (codec->codec_id) == NULL)
    return news_fail (error, NEWS_ERROR_UNSUPPORTED, "There is no decoder for its %s (%s)", kind,
                      av_fourcc2str (codec->codec_tag));
  if ((gint64) codec->width * codec->height > MOST_MEGAPIXELS * 1000000)
    return news_fail (error, NEWS_ERROR_LIMIT, "The clip is %dx%d; the limit is %d megapixels",
                      codec->width, codec->height, MOST_MEGAPIXELS);
  if (codec->codec_type == AVMEDIA_TYPE_VIDEO
          ? codec->width <= 0 || codec->height <= 0
          : codec->sample_rate <= 0 || codec->ch_layout.nb_channels <= 0)
    return news_fail (error, NEWS_ERROR_INVALID, "Its %s is damaged and cannot be decoded", kind);
  return TRUE;
}

static gboolean
describe (Conversion *self, GError **error)
{
  NewsStory *story = self->story;
  AVStream *video = self->video_stream = choose_stream (self, AVMEDIA_TYPE_VIDEO);
  AVStream *sound = self->sound_stream = choose_stream (self, AVMEDIA_TYPE_AUDIO);
  if (video == NULL && sound == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The file holds no sound and no video");
  if (!check_stream (video, error) || !check_stream (sound, error))
    return FALSE;

  story->type = video != NULL ? NEWS_TYPE_VIDEO : NEWS_TYPE_AUDIO;
  if (video != NULL)
    {
      self->plan = news_video_plan (self->source->format, video, track_of (self, video));
      story->width = self->plan.hd.width;
      story->height = self->plan.hd.height;
    }
  story->duration =
      MAX (self->plan.length, sound != NULL ? news_track_length (track_of (self, sound)) : 0);
  if (story->duration > MOST_HOURS * 3600)
    return news_fail (error, NEWS_ERROR_LIMIT, "It lasts %.0f hours; the limit is %d hours",
                      story->duration / 3600, MOST_HOURS);
  news_av_read_tags (self->source->format, sound != NULL ? sound : video, self->job->name, story);
  return TRUE;
}

static gboolean
open_outputs (Conversion *self, GError **error)
{
  gboolean is_clip = self->video_stream != NULL;
  const char *names[] = { is_clip ? "hd.flv" : "high.mp3", is_clip ? "normal.flv" : "normal.mp3" };
  gboolean is_small =
      is_clip ? self->plan.is_small
              : news_sound_is_small (self->sound_stream, track_of (self, self->sound_stream));
  const char *path = NULL;
  for (int i = 0; i < (is_small ? 1 : 2); i++)
    if ((path = news_media_new_part (self->job, self->story, names[i], error)) == NULL
        || !news_av_check (
            news_output_open (path, news_type_extension (self->story->type), &self->outputs[i]),
            "Cannot write a rendition", error))
      return FALSE;
  if (is_small)
    news_story_add_part (self->story, names[1], path);
  return TRUE;
}

static int
start (Conversion *self)
{
  NewsOutput **outputs = self->outputs;
  int status = 0;
  if (self->video_stream != NULL)
    status =
        news_video_open (self->video_stream, &self->plan, outputs[0], outputs[1], &self->video);
  if (self->sound_stream != NULL && status >= 0)
    status = news_sound_open (self->sound_stream, self->video != NULL, outputs[0], outputs[1],
                              &self->sound);
  for (int i = 0; i < 2 && outputs[i] != NULL && status >= 0; i++)
    status = news_output_start (outputs[i], self->story->title);
  return status;
}

static int
transcode (Conversion *self)
{
  g_autoptr (AVPacket) packet = av_packet_alloc ();
  int status = start (self);
  while (status >= 0 && news_source_next (self->source, packet))
    {
      /* An empty packet would tell a decoder that the stream has ended. */
      if (packet->size == 0)
        continue;
      const AVStream *stream = self->source->format->streams[packet->stream_index];
      if (stream == self->video_stream)
        status = news_video_push (self->video, packet);
      else if (stream == self->sound_stream)
        status = news_sound_push (self->sound, packet);
      news_media_advance (self->job);
    }
  if (self->video != NULL && status >= 0)
    status = news_video_push (self->video, NULL);
  if (self->sound != NULL && status >= 0)
    status = news_sound_push (self->sound, NULL);
  for (int i = 0; i < 2 && self->outputs[i] != NULL && status >= 0; i++)
    {
      status = news_output_finish (self->outputs[i]);
      news_media_advance (self->job);
    }
  return status;
}

static int
keep_packet (AVPacket *packet, gpointer kept)
{
  return av_packet_ref (kept, packet);
}

static gboolean
add_print_and_thumbnail (Conversion *self, GError **error)
{
  NewsMediaPrint print = { 0 };
  double heard = self->sound != NULL ? news_sound_describe (self->sound, &print) : 0;
  AVFrame *poster = self->video != NULL ? news_video_describe (self->video, &print) : NULL;
  if (self->video != NULL ? poster == NULL : heard == 0)
    return news_fail (error, NEWS_ERROR_INVALID, "It is damaged: none of it can be decoded");
  if (self->video == NULL)
    self->story->duration = heard;
  print.milliseconds = self->story->duration * 1000;
  self->story->media_print = news_media_print_pack (&print);

  g_autoptr (AVPacket) jpeg = av_packet_alloc ();
  return poster == NULL
         || (news_av_check (news_thumbnail_encode (poster, keep_packet, jpeg),
                            "Cannot make the thumbnail", error)
             && news_media_write_part (self->job, self->story, "thumbnail.jpg", jpeg->data,
                                       jpeg->size, error));
}

gboolean
news_module_convert (NewsMediaJob *job, NewsStory *story, GError **error)
{
  g_auto (Conversion) self = { job, story };
  if ((self.tracks = news_survey (job, story, error)) == NULL
      || (self.source = news_source_open_bytes (job->bytes, TRUE, error)) == NULL
      || !describe (&self, error))
    return FALSE;
  return job->describe_only
         || (open_outputs (&self, error)
             && news_av_check (transcode (&self), "Cannot convert it", error)
             && add_print_and_thumbnail (&self, error));
}
