#include "base/schedule.h"

#include "base/date.h"
#include "base/error.h"

#define DEFAULT_SECOND_OF_DAY (8 * 3600)
#define LONGEST_COUNT 100000

/* 1 is Monday; 0 is no day's name. */
static int
weekday_of (const char *word)
{
  static const char *const names[] = { "monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday" };
  for (gsize i = 0; strlen (word) >= 3 && i < G_N_ELEMENTS (names); i++)
    if (g_str_has_prefix (names[i], word))
      return i + 1;
  return 0;
}

/* Day by day on the calendar, so that 08:00 stays 08:00 when the clocks change. */
static gint64
next_on_calendar (gint64 now, int weekday, int second)
{
  g_autoptr (GDateTime) today = g_date_time_new_from_unix_local (now);
  for (int days = 0;; days++)
    {
      g_autoptr (GDateTime) day = g_date_time_add_days (today, days);
      g_autoptr (GDateTime) then = g_date_time_new_local (
          g_date_time_get_year (day), g_date_time_get_month (day),
          g_date_time_get_day_of_month (day), second / 3600, second / 60 % 60, second % 60);
      if (g_date_time_to_unix (then) > now
          && (weekday == 0 || g_date_time_get_day_of_week (day) == weekday))
        return g_date_time_to_unix (then);
    }
}

/* These give 0 for a text that they cannot read. */
static gint64
next_at_clock (gint64 now, int weekday, const char *clock)
{
  NewsDate time = { .second = DEFAULT_SECOND_OF_DAY };
  if (*clock != '\0' && (!news_date_parse_clock (clock, &time) || time.has_zone))
    return 0;
  return next_on_calendar (now, weekday, time.second % (24 * 3600));
}

static gint64
next_by_interval (gint64 now, const char *text)
{
  static const struct
  {
    const char *name;
    int seconds;
  } units[] = { { "seconds", 1 }, { "minutes", 60 }, { "hours", 3600 }, { "days", 24 * 3600 } };

  char *unit;
  guint64 count = g_ascii_strtoull (text, &unit, 10);
  unit += strspn (unit, " ");
  for (gsize i = 0;
       *unit != '\0' && count > 0 && count <= LONGEST_COUNT && i < G_N_ELEMENTS (units); i++)
    if (g_str_has_prefix (units[i].name, unit))
      return now + (gint64) count * units[i].seconds;
  return 0;
}

/* Cuts the first word off *@text. */
static char *
take_word (char **text)
{
  char *word = strsep (text, " ");
  *text = *text != NULL ? g_strchug (*text) : word + strlen (word);
  return word;
}

static gint64
next_of (char *text, gint64 now)
{
  if (g_ascii_isdigit (*text))
    return next_by_interval (now, text);
  const char *word = take_word (&text);
  if (g_str_equal (word, "every"))
    return next_by_interval (now, text);
  if (g_str_equal (word, "hourly") && *text == '\0')
    return (now / 3600 + 1) * 3600;
  if (g_str_equal (word, "daily"))
    return next_at_clock (now, 0, text);
  if (!g_str_equal (word, "weekly"))
    return 0;
  int weekday = g_ascii_isalpha (*text) ? weekday_of (take_word (&text)) : 1;
  return weekday != 0 ? next_at_clock (now, weekday, text) : 0;
}

gboolean
news_schedule_next (const char *schedule, gint64 now, gint64 *next, GError **error)
{
  g_autofree char *text = g_strstrip (g_ascii_strdown (schedule, -1));
  *next = g_utf8_validate (text, -1, NULL) ? next_of (text, now) : 0;
  return *next != 0
         || news_fail (error, NEWS_ERROR_USAGE,
                       "\"%s\" is no schedule; write hourly, \"daily 08:00\", \"weekly mon 08:00\" "
                       "or \"every 30m\"",
                       schedule);
}
