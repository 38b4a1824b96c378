#include "ingest/media/av/clock.h"

#define LONGEST_PAUSE (10 * AV_TIME_BASE)
#define LONGEST_FLV_PAUSE ((gint64) 3600 * AV_TIME_BASE)
#define LONGEST_STEP_BACK (AV_TIME_BASE / 2)
#define JITTER (AV_TIME_BASE / 5)
#define LONGEST_LAG (2 * AV_TIME_BASE) /* of a new stream behind another of its type */

typedef struct
{
  gint64 shift;                           /* the newest */
  gint64 front;                           /* the latest time in any stream */
  gint64 reached[AVMEDIA_TYPE_AUDIO + 1]; /* by the last packet of each type */
} Programme;

typedef struct
{
  Programme *programme; /* NULL until the first packet */
  gint64 shift;
  gint64 earliest; /* that the next packet may have */
  gint64 expected;
  gboolean has_jumped;
  gint64 old_shift; /* both from before its last jump */
  gint64 old_earliest;
} Lane;

struct NewsClock
{
  GHashTable *programmes; /* by id */
  GArray *lanes;          /* by stream */
  gint64 front;           /* of all programmes */
};

NewsClock *
news_clock_new (void)
{
  NewsClock *clock = g_new0 (NewsClock, 1);
  clock->programmes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  clock->lanes = g_array_new (FALSE, TRUE, sizeof (Lane));
  return clock;
}

void
news_clock_free (NewsClock *clock)
{
  g_hash_table_unref (clock->programmes);
  g_array_unref (clock->lanes);
  g_free (clock);
}

int
news_programme_of (AVFormatContext *format, int stream_index)
{
  const AVProgram *programme = av_find_program_from_stream (format, NULL, stream_index);
  return programme != NULL ? programme->id : 0;
}

static void
start_lane (NewsClock *clock, Lane *lane, int id, enum AVMediaType type, gint64 time)
{
  Programme *programme = g_hash_table_lookup (clock->programmes, GINT_TO_POINTER (id));
  if (programme == NULL)
    {
      programme = g_new (Programme, 1);
      gint64 shift = g_hash_table_size (clock->programmes) > 0 ? clock->front - time : 0;
      *programme = (Programme){ shift, time + shift, { G_MININT64 / 2, G_MININT64 / 2 } };
      g_hash_table_insert (clock->programmes, GINT_TO_POINTER (id), programme);
    }
  *lane = (Lane){ programme, programme->shift, programme->reached[type] - LONGEST_LAG };
}

/* After a time that was only received wrongly, the clock is back where it was. */
static void
jump (Lane *lane, gint64 time)
{
  Programme *programme = lane->programme;
  gboolean is_back = lane->has_jumped && time + lane->old_shift >= lane->old_earliest
                     && time + lane->old_shift <= programme->front + LONGEST_LAG;
  programme->shift = is_back ? lane->old_shift : programme->front - time;
  lane->has_jumped = !is_back;
  lane->old_shift = lane->shift;
  lane->old_earliest = lane->earliest;
  lane->shift = programme->shift;
}

gint64
news_clock_follow (NewsClock *clock, AVFormatContext *format, const AVPacket *packet)
{
  const AVStream *stream = format->streams[packet->stream_index];
  enum AVMediaType type = stream->codecpar->codec_type;
  /* A recorded stream starts again at each new connection, but may also hold long-lasting slides.
   */
  gboolean skips = (format->iformat->flags & AVFMT_TS_DISCONT) != 0;
  if ((!skips && !g_str_equal (format->iformat->name, "flv"))
      || (type != AVMEDIA_TYPE_VIDEO && type != AVMEDIA_TYPE_AUDIO))
    return 0;
  g_array_set_size (clock->lanes, format->nb_streams);
  Lane *lane = &g_array_index (clock->lanes, Lane, stream->index);
  gint64 time = av_rescale_q (packet->dts, stream->time_base, AV_TIME_BASE_Q);
  if (packet->dts == AV_NOPTS_VALUE || time < G_MININT64 / 4 || time > G_MAXINT64 / 4)
    return lane->shift;
  /* FFmpeg may guess the first decoding time of a stream that comes late, and guess far too early.
   */
  gint64 shown = av_rescale_q (packet->pts, stream->time_base, AV_TIME_BASE_Q);
  if (lane->programme == NULL && packet->pts != AV_NOPTS_VALUE && shown > time + LONGEST_LAG
      && shown < G_MAXINT64 / 4)
    time = shown;
  if (lane->programme == NULL)
    start_lane (clock, lane, news_programme_of (format, stream->index), type, time);

  Programme *programme = lane->programme;
  gint64 level = programme->front - time;
  if (ABS (time + lane->shift - lane->expected) > JITTER
      && ABS (programme->shift - level) < ABS (lane->shift - level))
    lane->shift = programme->shift;
  if (time + lane->shift < lane->earliest
      || lane->shift - level > (skips ? LONGEST_PAUSE : LONGEST_FLV_PAUSE))
    jump (lane, time);

  gint64 length = av_rescale_q (packet->duration, stream->time_base, AV_TIME_BASE_Q);
  lane->earliest = time + lane->shift - LONGEST_STEP_BACK;
  lane->expected = programme->reached[type] =
      time + lane->shift + CLAMP (length, 0, 60 * LONGEST_PAUSE);
  programme->front = MAX (programme->front, programme->reached[type]);
  clock->front = MAX (clock->front, programme->front);
  return lane->shift;
}
