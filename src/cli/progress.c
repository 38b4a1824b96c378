#include "cli/progress.h"

#include "base/thread.h"

#include <stdio.h>
#include <unistd.h>

#define BAR_WIDTH 24
#define QUIET_TIME (400 * G_TIME_SPAN_MILLISECOND)
#define REDRAW_TIME (100 * G_TIME_SPAN_MILLISECOND)
#define CLEAR_LINE "\r\033[K"

static struct
{
  GMutex lock;
  gint64 started;
  gint64 drawn; /* when, or 0 while it is not on the screen */
} bar;

gboolean
news_progress_is_shown (void)
{
  static gsize answer;
  if (g_once_init_enter (&answer))
    g_once_init_leave (&answer,
                       1 + (isatty (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0));
  return answer - 1;
}

static void
append_bar (GString *line, double fraction)
{
  g_string_append_c (line, '[');
  for (int i = 0; i < BAR_WIDTH; i++)
    g_string_append_c (line, i < (int) (fraction * BAR_WIDTH) ? '#' : '.');
  g_string_append_printf (line, "] %3d%%  ", (int) (fraction * 100));
}

void
news_progress_update (guint64 done, guint64 total, guint64 count, const char *unit)
{
  if (!news_progress_is_shown ())
    return;
  NEWS_LOCKED (&bar);
  gint64 now = g_get_monotonic_time ();
  bar.started = bar.started ?: now;
  if (now - bar.started < QUIET_TIME || now - bar.drawn < REDRAW_TIME)
    return;

  g_autoptr (GString) line = g_string_new (CLEAR_LINE);
  if (total > 0)
    append_bar (line, MIN ((double) done / total, 1));
  int seconds = (now - bar.started) / G_TIME_SPAN_SECOND;
  g_string_append_printf (line, "%" G_GUINT64_FORMAT " %s  %d:%02d", count, unit, seconds / 60,
                          seconds % 60);
  fputs (line->str, stderr);
  bar.drawn = now;
}

void
news_progress_show (guint64 done, guint64 total, const char *unit)
{
  news_progress_update (done, total, done, unit);
}

void
news_progress_end (void)
{
  NEWS_LOCKED (&bar);
  if (bar.drawn != 0)
    fputs (CLEAR_LINE, stderr);
  bar.drawn = 0;
}
