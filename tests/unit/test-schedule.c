#include "base/error.h"
#include "base/schedule.h"

static gint64
moment (const char *text)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_iso8601 (text, NULL);
  return g_date_time_to_unix (time);
}

/* A Saturday, the day before the clocks go forward. */
#define NOW "2024-03-30T09:10:00+01:00"

static void
test_next (void)
{
  static const char *const cases[][2] = {
    { "hourly", "2024-03-30T10:00:00+01:00" },
    { "daily 18:30", "2024-03-30T18:30:00+01:00" },
    { "daily 9:10", "2024-03-31T09:10:00+02:00" },
    { " Daily ", "2024-03-31T08:00:00+02:00" },
    { "daily 6:00 pm", "2024-03-30T18:00:00+01:00" },
    { "daily 02:30", "2024-03-31T03:00:00+02:00" },
    { "weekly", "2024-04-01T08:00:00+02:00" },
    { "weekly 07:00", "2024-04-01T07:00:00+02:00" },
    { "weekly Saturday  09:00", "2024-04-06T09:00:00+02:00" },
    { "30m", "2024-03-30T09:40:00+01:00" },
    { "every 2 hours", "2024-03-30T11:10:00+01:00" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 next;
      g_test_message ("%s", cases[i][0]);
      g_assert_true (news_schedule_next (cases[i][0], moment (NOW), &next, NULL));
      g_assert_cmpint (next, ==, moment (cases[i][1]));
    }
}

static void
test_wrong (void)
{
  static const char *const cases[] = {
    "",         "every", "30", "0m", "every -1h", "2 months", "daily 25:00", "weekly someday",
    "hourly 5", "\xff",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 next;
      g_autoptr (GError) error = NULL;
      g_assert_false (news_schedule_next (cases[i], moment (NOW), &next, &error));
      g_assert_error (error, NEWS_ERROR, NEWS_ERROR_USAGE);
    }
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/schedule/next", test_next);
  g_test_add_func ("/schedule/wrong", test_wrong);
  return g_test_run ();
}
