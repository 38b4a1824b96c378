/* A recording or clip is read twice: a survey of its packets, then one pass that feeds every
 * rendition. Memory depends on the size of a frame, and not on the length. */
#include "ingest/media/av/sound.h"
#include "ingest/media/av/tags.h"
#include "ingest/media/av/thumbnail.h"
#include "ingest/media/av/tracks.h"
#include "ingest/media/av/video.h"

#include <math.h>

#define MOST_HOURS 48
#define NOTABLE_LOSS 4 /* seconds; a capture loses less before its first keyframe */

typedef struct
{
  NewsMediaJob *job;
  NewsRecord *record;
  NewsSource *source;
  GArray *tracks;
  NewsTrackChoice shown;              /* of no track in a recording */
  NewsTrackChoice played;             /* of no track in a silent clip */
  int newest[AVMEDIA_TYPE_AUDIO + 1]; /* of the streams that make up each */
  NewsVideoPlan plan;
  NewsAvOutput *outputs[2]; /* the second is NULL when the source is small */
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
  news_choice_clear (&self->shown);
  news_choice_clear (&self->played);
  g_clear_pointer (&self->source, news_source_free);
  g_clear_pointer (&self->tracks, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Conversion, clear_conversion)

static void
note_other_tracks (NewsRecord *record, const NewsTrackChoice *choice, const char *kind)
{
  g_autofree char *note = g_strdup_printf (
      "only one of its %u %s tracks is used; the original has all", choice->others + 1, kind);
  if (choice->others > 0)
    news_texts_add (&record->notes, note);
}

/* Time starts with the first of the two tracks, and ends with the last. */
static void
measure (Conversion *self)
{
  const NewsTrack *video = self->shown.track ?: self->played.track;
  const NewsTrack *sound = self->played.track ?: video;
  double start = MIN (video->start, sound->start);
  self->source->origin = isfinite (start) ? CLAMP (start, -1e12, 1e12) : 0;
  self->record->duration = MAX (0, MAX (video->end, sound->end) - self->source->origin);
}

static gboolean
describe (Conversion *self, GError **error)
{
  NewsRecord *record = self->record;
  AVFormatContext *format = self->source->format;
  if (!news_choose_track (self->job, self->source, self->tracks, AVMEDIA_TYPE_VIDEO, NULL,
                          &self->shown, error)
      || !news_choose_track (self->job, self->source, self->tracks, AVMEDIA_TYPE_AUDIO,
                             self->shown.track, &self->played, error))
    return FALSE;
  if (self->shown.track == NULL && self->played.track == NULL)
    return news_fail (error, NEWS_ERROR_INVALID, "The file holds no sound and no video");
  note_other_tracks (record, &self->shown, "video");
  if (self->played.n_channels > 2)
    news_texts_add (&record->notes, "its mono tracks are mixed to stereo; the original has each");
  if (self->played.n_channels > 0 && self->played.others > 0)
    news_texts_add (&record->notes, "some of its sound tracks are not used; the original has all");
  else
    note_other_tracks (record, &self->played, "sound");

  measure (self);
  record->type = self->shown.track != NULL ? NEWS_TYPE_VIDEO : NEWS_TYPE_AUDIO;
  if (self->shown.track != NULL)
    {
      self->plan =
          news_video_plan (format, self->shown.stream, self->shown.track, self->source->origin);
      record->width = self->plan.hd.width;
      record->height = self->plan.hd.height;
    }
  if (record->duration > MOST_HOURS * 3600)
    return news_fail (error, NEWS_ERROR_LIMIT, "It lasts %.0f hours; the limit is %d hours",
                      record->duration / 3600, MOST_HOURS);
  news_survey_give_subtitles (self->tracks, format, self->source->origin, record);
  news_av_read_tags (format, self->played.stream ?: self->shown.stream, self->job->name, record);
  return TRUE;
}

static gboolean
open_outputs (Conversion *self, GError **error)
{
  gboolean is_clip = self->shown.track != NULL;
  const char *names[] = { is_clip ? "hd.flv" : "high.mp3", is_clip ? "normal.flv" : "normal.mp3" };
  gboolean is_small =
      is_clip ? self->plan.is_small : news_sound_is_small (self->played.stream, self->played.track);
  const char *path = NULL;
  for (int i = 0; i < (is_small ? 1 : 2); i++)
    if ((path = news_media_new_part (self->job, self->record, names[i], error)) == NULL
        || !news_av_check (
            news_output_open (path, news_type_extension (self->record->type), &self->outputs[i]),
            "Cannot write a rendition", error))
      return FALSE;
  if (is_small)
    news_record_add_part (self->record, names[1], path);
  return TRUE;
}

static int
start (Conversion *self)
{
  NewsAvOutput **outputs = self->outputs;
  int status = 0;
  if (self->shown.track != NULL)
    status =
        news_video_open (self->shown.stream, &self->plan, outputs[0], outputs[1], &self->video);
  if (self->played.track != NULL && status >= 0)
    status = news_sound_open (self->job, &self->played, self->source->origin, self->video != NULL,
                              outputs, &self->sound);
  for (int i = 0; i < 2 && outputs[i] != NULL && status >= 0; i++)
    status = news_output_start (outputs[i], self->record->title);
  return status;
}

static int
pass_on (Conversion *self, const AVPacket *packet)
{
  const AVStream *stream = self->source->format->streams[packet->stream_index];
  /* An empty packet would tell a decoder that the stream has ended. */
  if (packet->size == 0 || (guint) stream->index >= self->tracks->len)
    return 0;
  guint first = g_array_index (self->tracks, NewsTrack, stream->index).first;
  enum AVMediaType type = stream->codecpar->codec_type;
  NewsTrackChoice *choice = type == AVMEDIA_TYPE_VIDEO ? &self->shown : &self->played;
  if (type == AVMEDIA_TYPE_AUDIO && choice->n_channels > 0 && stream != choice->stream)
    return news_sound_push (self->sound, stream->codecpar->codec_id, packet);
  /* A parser gives up the last packet of a stream only when the file ends. */
  if (choice->track == NULL || choice->track->first != first || choice->track->type != type
      || stream->index < self->newest[type])
    return 0;
  self->newest[type] = stream->index;
  gboolean is_video = type == AVMEDIA_TYPE_VIDEO;
  int status = is_video ? news_video_push (self->video, stream->codecpar->codec_id, packet)
                        : news_sound_push (self->sound, stream->codecpar->codec_id, packet);
  if (status < 0 || self->video == NULL || self->sound == NULL || packet->dts == AV_NOPTS_VALUE)
    return status;
  double time = packet->dts * av_q2d (stream->time_base);
  return is_video ? news_sound_keep_up (self->sound, time) : news_video_keep_up (self->video, time);
}

static int
transcode (Conversion *self)
{
  g_autoptr (AVPacket) packet = av_packet_alloc ();
  int status = start (self);
  while (status >= 0 && news_source_next (self->source, packet))
    {
      status = pass_on (self, packet);
      news_media_advance (self->job);
    }
  if (self->video != NULL && status >= 0)
    status = news_video_finish (self->video);
  if (self->sound != NULL && status >= 0)
    status = news_sound_finish (self->sound);
  for (int i = 0; i < 2 && self->outputs[i] != NULL && status >= 0; i++)
    {
      status = news_output_finish (self->outputs[i]);
      news_media_advance (self->job);
    }
  return status;
}

/* Decoders pass over what is damaged, scrambled, or in a codec that the file does not declare. */
static void
note_losses (Conversion *self)
{
  if (self->video != NULL
      && self->plan.length - news_video_decoded_length (self->video) > NOTABLE_LOSS)
    news_texts_add (&self->record->notes, "some of its pictures cannot be decoded");
  if (self->sound != NULL && news_sound_lost_seconds (self->sound) > NOTABLE_LOSS)
    news_texts_add (&self->record->notes, "some of its sound cannot be decoded");
}

static gboolean
add_print_and_thumbnail (Conversion *self, GError **error)
{
  NewsMediaFingerprint fingerprint = { 0 };
  double heard = self->sound != NULL ? news_sound_describe (self->sound, &fingerprint) : 0;
  AVFrame *poster = self->video != NULL ? news_video_describe (self->video, &fingerprint) : NULL;
  if (self->video != NULL ? poster == NULL : heard == 0)
    return news_fail (error, NEWS_ERROR_INVALID, "It is damaged: none of it can be decoded");
  note_losses (self);
  if (self->video == NULL)
    self->record->duration = heard;
  /* Copies differ in how their tracks are staggered, so the longer one counts. */
  double played = self->played.track != NULL ? news_track_length (self->played.track) : 0;
  fingerprint.milliseconds = 1000 * (self->video != NULL ? MAX (self->plan.length, played) : heard);
  self->record->media_fingerprint = news_media_fingerprint_pack (&fingerprint);

  g_autoptr (AVPacket) jpeg = av_packet_alloc ();
  return poster == NULL
         || (news_av_check (news_thumbnail_encode (poster, jpeg), "Cannot make the thumbnail",
                            error)
             && news_media_write_part (self->job, self->record, "thumbnail.jpg", jpeg->data,
                                       jpeg->size, error));
}

gboolean
news_module_convert (NewsMediaJob *job, NewsRecord *record, GError **error)
{
  g_auto (Conversion) self = { job, record };
  if ((self.tracks = news_survey (job, error)) == NULL
      || (self.source = news_source_open_bytes (job->bytes, TRUE, error)) == NULL
      || !describe (&self, error))
    return FALSE;
  return job->describe_only
         || (open_outputs (&self, error)
             && news_av_check (transcode (&self), "Cannot convert it", error)
             && add_print_and_thumbnail (&self, error));
}
