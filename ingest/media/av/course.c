#include "ingest/media/av/course.h"

#include <string.h>

#define SIDE NEWS_FINGERPRINT_SPAN_SIDE
#define CELLS NEWS_FINGERPRINT_SPAN_CELLS

/* Frames are averaged over a window that slides by ticks, so a copy that is a few frames late gives
 * the same means. The shortest span is as long as the window. */
#define TICK 69
#define WINDOW 6

struct NewsCourse
{
  gint64 n_ticks;
  guint scale;
  gint64 time;
  float sums[WINDOW][CELLS]; /* of the last ticks */
  NewsFingerprintSpan spans[NEWS_FINGERPRINT_SPANS_MAX];
};

NewsCourse *
news_course_new (gint64 length)
{
  NewsCourse *course = g_new0 (NewsCourse, 1);
  course->n_ticks = length / TICK / WINDOW * WINDOW;
  while (course->n_ticks > (gint64) NEWS_FINGERPRINT_SPANS_MAX * WINDOW << course->scale)
    course->scale++;
  for (int i = 0; i < NEWS_FINGERPRINT_SPANS_MAX; i++)
    memset (course->spans[i].low, 255, CELLS);
  return course;
}

/* The inner loop has a fixed length, so that the compiler uses vectors. */
static void
add_row (guint16 *restrict sums, const guint8 *restrict row, int count)
{
  for (; count >= 16; count -= 16, sums += 16, row += 16)
    for (int i = 0; i < 16; i++)
      sums[i] += row[i];
  for (int i = 0; i < count; i++)
    sums[i] += row[i];
}

/* Some 32 rows of each cell stand for it. */
static void
average_cells (const AVFrame *frame, float cells[CELLS])
{
  gboolean is_full = frame->color_range == AVCOL_RANGE_JPEG;
  g_autofree guint16 *columns = g_new (guint16, frame->width);
  for (int v = 0; v < SIDE; v++)
    {
      memset (columns, 0, frame->width * sizeof *columns);
      int rows = 0;
      for (int y = v * frame->height / SIDE; rows == 0 || y < (v + 1) * frame->height / SIDE;
           y += 1 + frame->height / SIDE / 32, rows++)
        add_row (columns, frame->data[0] + (gssize) y * frame->linesize[0], frame->width);
      for (int u = 0; u < SIDE; u++)
        {
          int count = 0, sum = 0;
          for (int x = u * frame->width / SIDE; count == 0 || x < (u + 1) * frame->width / SIDE;
               x++, count++)
            sum += columns[x];
          float mean = (float) sum / (float) (count * rows);
          cells[v * SIDE + u] = is_full ? mean : (mean - 16) * 255 / 219;
        }
    }
}

static void
end_tick (NewsCourse *course, gint64 tick)
{
  NewsFingerprintSpan *span = &course->spans[tick / WINDOW >> course->scale];
  for (int i = 0; i < CELLS; i++)
    {
      float sum = 0;
      for (int k = 0; k < WINDOW; k++)
        sum += course->sums[k][i];
      guint8 mean = CLAMP (sum / (float) (TICK * MIN (tick + 1, WINDOW)) + 0.5F, 0, 255);
      span->low[i] = MIN (span->low[i], mean);
      span->high[i] = MAX (span->high[i], mean);
    }
  memset (course->sums[(tick + 1) % WINDOW], 0, sizeof *course->sums);
}

void
news_course_add (NewsCourse *course, const AVFrame *frame, gint64 until)
{
  float cells[CELLS];
  average_cells (frame, cells);
  while (course->time < MIN (until, course->n_ticks * TICK))
    {
      gint64 tick = course->time / TICK, end = MIN (until, (tick + 1) * TICK);
      for (int i = 0; i < CELLS; i++)
        course->sums[tick % WINDOW][i] += cells[i] * (float) (end - course->time);
      course->time = end;
      if (end % TICK == 0)
        end_tick (course, tick);
    }
}

void
news_course_describe (const NewsCourse *course, NewsMediaFingerprint *fingerprint)
{
  fingerprint->spans = course->spans;
  fingerprint->n_spans =
      (course->n_ticks / WINDOW + ((gint64) 1 << course->scale) - 1) >> course->scale;
  fingerprint->span_scale = course->scale;
}
