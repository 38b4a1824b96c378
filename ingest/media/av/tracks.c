#include "ingest/media/av/tracks.h"

#include <math.h>

static gboolean
is_cover (const AVStream *stream, const NewsTrack *track)
{
  return (stream != NULL && (stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
         || (track->packets == 1
             && (track->codec == AV_CODEC_ID_MJPEG || track->codec == AV_CODEC_ID_PNG));
}

static gboolean
is_described (const AVStream *stream)
{
  const AVCodecParameters *codec = stream != NULL ? stream->codecpar : NULL;
  return codec != NULL
         && (codec->codec_type == AVMEDIA_TYPE_VIDEO
                 ? codec->width > 0 && codec->height > 0
                 : codec->sample_rate > 0 && codec->ch_layout.nb_channels > 0);
}

static AVStream *
stream_at (const NewsSource *source, guint index)
{
  return index < source->format->nb_streams ? source->format->streams[index] : NULL;
}

/* One of the picture's programme wins, then one that can be decoded, then one that is there from
 * the start, then the default, then the largest picture, then the first. */
static gint64
merit_of (const AVStream *stream, const NewsTrack *track, const NewsTrack *beside)
{
  gint64 merit = (gint64) (beside != NULL && beside->programme == track->programme) << 43
                 | (gint64) (avcodec_find_decoder (track->codec) != NULL) << 42;
  if (!is_described (stream))
    return merit;
  return merit | (gint64) 1 << 41 | (gint64) (stream->disposition & AV_DISPOSITION_DEFAULT) << 40
         | MIN ((gint64) stream->codecpar->width * stream->codecpar->height, G_MAXINT);
}

/* Analysis sees only the next few seconds, and can be done once. */
static gboolean
analyse_later (NewsMediaJob *job, NewsTrackChoice *choice, GError **error)
{
  if ((choice->later = news_source_open_bytes (job->bytes, FALSE, error)) == NULL)
    return FALSE;
  g_autoptr (AVPacket) packet = av_packet_alloc ();
  while (news_source_next (choice->later, packet)
         && (guint) packet->stream_index != choice->track->first)
    news_media_advance (job);
  choice->stream = stream_at (choice->later, choice->track->first);
  /* The packet that was taken may be the only one with a header. */
  return news_source_analyse_from (choice->later, packet, error);
}

static gboolean
check_choice (const NewsTrackChoice *choice, GError **error)
{
  const char *kind = av_get_media_type_string (choice->track->type);
  const AVCodecParameters *codec = choice->stream != NULL ? choice->stream->codecpar : NULL;
  if (codec != NULL && avcodec_find_decoder (codec->codec_id) == NULL)
    return news_fail (error, NEWS_ERROR_UNSUPPORTED, "There is no decoder for its %s (%s)", kind,
                      av_fourcc2str (codec->codec_tag));
  if (codec == NULL || !is_described (choice->stream))
    return news_fail (error, NEWS_ERROR_INVALID, "Its %s is damaged and cannot be decoded", kind);
  if ((gint64) codec->width * codec->height > NEWS_MOST_FRAME_MEGAPIXELS * 1000000)
    return news_fail (error, NEWS_ERROR_LIMIT, "The clip is %dx%d; the limit is %d megapixels",
                      codec->width, codec->height, NEWS_MOST_FRAME_MEGAPIXELS);
  return TRUE;
}

static const char *
language_of (const AVStream *stream)
{
  const AVDictionaryEntry *entry = av_dict_get (stream->metadata, "language", NULL, 0);
  return entry != NULL ? entry->value : "";
}

static gboolean
is_channel (const AVStream *stream, const NewsTrack *track, const NewsTrackChoice *choice)
{
  return is_described (stream) && track->packets > 0 && news_codec_is_pcm (track->codec)
         && stream->codecpar->ch_layout.nb_channels == 1
         && stream->codecpar->sample_rate == choice->stream->codecpar->sample_rate
         && fabs (track->start - choice->track->start) < 0.1
         && g_str_equal (language_of (stream), language_of (choice->stream));
}

/* Broadcast files have a fixed number of mono tracks, and leave those that they do not need silent.
 */
static void
find_channels (const NewsSource *source, const GArray *tracks, NewsTrackChoice *choice)
{
  if (choice->later != NULL || !is_channel (choice->stream, choice->track, choice))
    return;
  guint count = 0;
  choice->others++;
  for (guint i = 0; i < tracks->len && count < NEWS_MOST_CHANNELS; i++)
    {
      const NewsTrack *track = &g_array_index (tracks, NewsTrack, i);
      if (!is_channel (stream_at (source, i), track, choice))
        continue;
      choice->others--;
      choice->channels[count].track = track;
      choice->channels[count].stream = stream_at (source, i);
      count += track->is_audible;
    }
  if (count > 0)
    {
      choice->track = choice->channels[0].track;
      choice->stream = choice->channels[0].stream;
    }
  choice->n_channels = count > 1 ? count : 0;
}

gboolean
news_choose_track (NewsMediaJob *job, const NewsSource *source, const GArray *tracks,
                   enum AVMediaType type, const NewsTrack *beside, NewsTrackChoice *choice,
                   GError **error)
{
  gint64 best = -1;
  for (guint i = 0; i < tracks->len; i++)
    {
      const NewsTrack *track = &g_array_index (tracks, NewsTrack, i);
      AVStream *stream = stream_at (source, i);
      if (track->packets == 0 || track->type != type || track->first != i
          || is_cover (stream, track))
        continue;
      choice->others += best >= 0;
      if (merit_of (stream, track, beside) > best)
        {
          best = merit_of (stream, track, beside);
          choice->track = track;
          choice->stream = stream;
        }
    }
  if (choice->track == NULL)
    return TRUE;
  if ((!is_described (choice->stream) && !analyse_later (job, choice, error))
      || !check_choice (choice, error))
    return FALSE;
  find_channels (source, tracks, choice);
  return TRUE;
}

void
news_choice_clear (NewsTrackChoice *choice)
{
  g_clear_pointer (&choice->later, news_source_free);
}
