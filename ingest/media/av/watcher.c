#include "ingest/media/av/watcher.h"

#include "ingest/media/av/course.h"
#include "ingest/media/av/filter.h"

#include <libavutil/imgutils.h>
#include <string.h>

/* An odd step keeps moments off the round times at which clips are cut and end. */
#define SHORTEST_STEP 207

struct NewsWatcher
{
  NewsCourse *course;
  NewsFrameFilter *shrinker;
  NewsFrameFilter *detailer;
  gint64 reach; /* either side of a moment */
  guint scale;
  guint n_moments;
  guint next;     /* the first moment that is not over */
  AVFrame *shown; /* until the next frame's time */
  guint8 cells[NEWS_FINGERPRINT_MOMENT_CELLS];
  NewsFingerprintMoment moments[NEWS_FINGERPRINT_MOMENTS_MAX];
  guint8 detail[NEWS_FINGERPRINT_DETAIL_CELLS];
  gint64 detail_at; /* -1 until a still graphic is seen */
  AVFrame *poster;
  double poster_merit;
};

static gint64
time_of (const NewsWatcher *watcher, guint moment)
{
  return (gint64) moment * SHORTEST_STEP << watcher->scale;
}

static int
take_cells (AVFrame *frame, gpointer cells)
{
  av_image_copy_plane (cells, frame->width, frame->data[0], frame->linesize[0], frame->width,
                       frame->height);
  return 0;
}

static NewsFrameFilter *
new_grid_filter (int side, guint8 *cells)
{
  return news_frame_filter_new (take_cells, cells,
                                "scale=%d:%d:flags=area:out_range=pc,format=gray", side, side);
}

NewsWatcher *
news_watcher_new (gint64 length, gint64 frame_length)
{
  NewsWatcher *watcher = g_new0 (NewsWatcher, 1);
  watcher->course = news_course_new (length);
  watcher->shrinker = new_grid_filter (NEWS_FINGERPRINT_MOMENT_SIDE, watcher->cells);
  watcher->detailer = new_grid_filter (NEWS_FINGERPRINT_DETAIL_SIDE, watcher->detail);
  watcher->detail_at = -1;
  /* Changing the frame rate can move the frames by two of the new ones. */
  watcher->reach = CLAMP (2 * frame_length + 10, 65, 200);
  while (time_of (watcher, NEWS_FINGERPRINT_MOMENTS_MAX) < length)
    watcher->scale++;
  do
    memset (watcher->moments[watcher->n_moments++].low, 255, NEWS_FINGERPRINT_MOMENT_CELLS);
  while (time_of (watcher, watcher->n_moments) < length);
  return watcher;
}

void
news_watcher_free (NewsWatcher *watcher)
{
  g_free (watcher->course);
  news_frame_filter_free (watcher->shrinker);
  news_frame_filter_free (watcher->detailer);
  av_frame_free (&watcher->shown);
  av_frame_free (&watcher->poster);
  g_free (watcher);
}

/* Contrast passes over black and faded frames; early is better, but titles come first of all. */
static void
weigh_poster (NewsWatcher *watcher, guint moment)
{
  double sum = 0, squares = 0;
  for (int i = 0; i < NEWS_FINGERPRINT_MOMENT_CELLS; i++)
    {
      sum += watcher->cells[i];
      squares += watcher->cells[i] * watcher->cells[i];
    }
  double variance =
      (squares - sum * sum / NEWS_FINGERPRINT_MOMENT_CELLS) / NEWS_FINGERPRINT_MOMENT_CELLS;
  double merit = MIN (variance, 1600) / (moment < 2 ? 40 : 4 + moment);
  if (watcher->poster == NULL || merit > watcher->poster_merit)
    {
      av_frame_free (&watcher->poster);
      watcher->poster = av_frame_clone (watcher->shown);
      watcher->poster_merit = merit;
    }
}

static int
end_moment (NewsWatcher *watcher, guint at)
{
  const NewsFingerprintMoment *moment = &watcher->moments[at];
  watcher->next = at + 1;
  int motion = 0, darkest = 255, brightest = 0;
  for (int i = 0; i < NEWS_FINGERPRINT_MOMENT_CELLS; i++)
    {
      motion = MAX (motion, moment->high[i] - moment->low[i]);
      darkest = MIN (darkest, moment->low[i]);
      brightest = MAX (brightest, moment->low[i]);
    }
  if (watcher->detail_at >= 0 || motion > 2 || brightest - darkest < 16)
    return 0;
  int status = news_frame_filter_push (watcher->detailer, watcher->shown);
  if (news_fingerprint_is_graphic (watcher->detail))
    watcher->detail_at = time_of (watcher, at);
  return status;
}

/* The frame on show counts for each moment that it reaches before @until. */
static int
count_shown (NewsWatcher *watcher, gint64 until)
{
  news_course_add (watcher->course, watcher->shown, until);
  guint first = watcher->next;
  for (guint at = first; at < watcher->n_moments && time_of (watcher, at) - watcher->reach < until;
       at++)
    {
      int status = at == first ? news_frame_filter_push (watcher->shrinker, watcher->shown) : 0;
      if (status < 0)
        return status;
      NewsFingerprintMoment *moment = &watcher->moments[at];
      for (int i = 0; i < NEWS_FINGERPRINT_MOMENT_CELLS; i++)
        {
          moment->low[i] = MIN (moment->low[i], watcher->cells[i]);
          moment->high[i] = MAX (moment->high[i], watcher->cells[i]);
        }
      weigh_poster (watcher, at);
      if (time_of (watcher, at) + watcher->reach < until && (status = end_moment (watcher, at)) < 0)
        return status;
    }
  return 0;
}

int
news_watcher_see (NewsWatcher *watcher, AVFrame *frame)
{
  int status = 0;
  if (watcher->shown != NULL)
    status = count_shown (watcher, frame != NULL ? frame->pts : G_MAXINT64);
  av_frame_free (&watcher->shown);
  watcher->shown = frame != NULL ? av_frame_clone (frame) : NULL;
  return status;
}

AVFrame *
news_watcher_describe (const NewsWatcher *watcher, NewsMediaFingerprint *fingerprint)
{
  news_course_describe (watcher->course, fingerprint);
  fingerprint->moments = watcher->moments;
  fingerprint->n_moments = watcher->n_moments;
  fingerprint->moment_scale = watcher->scale;
  fingerprint->detail = watcher->detail_at >= 0 ? watcher->detail : NULL;
  fingerprint->detail_at = MAX (0, watcher->detail_at);
  return watcher->poster;
}
