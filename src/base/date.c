/* Calendar arithmetic and formatting. Reading dates is in date-parse.c. */
#include "base/date.h"

#define SECONDS_PER_DAY 86400
#define JULIAN_1970 719163

int
news_day_to_count (int day)
{
  GDate date = { 0 };
  if (day <= 0 || !g_date_valid_dmy (day % 100, day / 100 % 100, day / 10000))
    return 0;
  g_date_set_dmy (&date, day % 100, day / 100 % 100, day / 10000);
  return (int) g_date_get_julian (&date) - JULIAN_1970;
}

int
news_day_from_count (int count)
{
  const int last_of_9999 = 2932896;
  GDate date = { 0 };
  g_date_set_julian (&date, CLAMP (count, 1 - JULIAN_1970, last_of_9999) + JULIAN_1970);
  return g_date_get_year (&date) * 10000 + (int) g_date_get_month (&date) * 100
         + g_date_get_day (&date);
}

gint64
news_date_to_unix (const NewsDate *date)
{
  gint64 midnight = (gint64) news_day_to_count (date->day) * SECONDS_PER_DAY;
  if (!date->has_time)
    return midnight + SECONDS_PER_DAY / 2;
  return midnight + date->second - (date->has_zone ? date->utc_offset : 0);
}

NewsDate
news_date_from_unix (gint64 seconds, int utc_offset)
{
  gint64 local = CLAMP (seconds, -(G_GINT64_CONSTANT (1) << 40), G_GINT64_CONSTANT (1) << 40);
  local += utc_offset;
  int second = (int) ((local % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY);
  return (NewsDate){
    .day = news_day_from_count ((int) ((local - second) / SECONDS_PER_DAY)),
    .has_time = TRUE,
    .second = second,
    .has_zone = TRUE,
    .utc_offset = utc_offset,
  };
}

char *
news_day_format (int day)
{
  if (day == 0)
    return NULL;
  return g_strdup_printf ("%04d-%02d-%02d", day / 10000, day / 100 % 100, day % 100);
}

char *
news_date_format_time (const NewsDate *date)
{
  if (date->day == 0 || !date->has_time)
    return NULL;
  char zone[16] = "";
  int minutes = ABS (date->utc_offset) / 60;
  if (date->has_zone)
    g_snprintf (zone, sizeof zone, "%c%02d:%02d", date->utc_offset < 0 ? '-' : '+', minutes / 60,
                minutes % 60);
  g_autofree char *day = news_day_format (date->day);
  return g_strdup_printf ("%sT%02d:%02d:%02d%s", day, date->second / 3600, date->second / 60 % 60,
                          date->second % 60, zone);
}

GTimeZone *
news_zone_parse (const char *text)
{
  /* As a POSIX zone, UTC+8 would lie west of Greenwich. */
  if (g_regex_match_simple ("^(UTC|GMT)[+-]", text, G_REGEX_CASELESS, 0))
    text += 3;
  /* GLib would also open any file that a path names. */
  if (*text == '/' || *text == ':' || strstr (text, "..") != NULL)
    return NULL;
  g_autofree char *padded = g_regex_match_simple ("^[+-]\\d(:|$)", text, 0, 0)
                                ? g_strdup_printf ("%c0%s", *text, text + 1)
                                : g_strdup (text);
  return g_time_zone_new_identifier (padded);
}

void
news_date_give_zone (NewsDate *date, GTimeZone *zone)
{
  if (zone == NULL || date->day == 0 || !date->has_time || date->has_zone)
    return;
  gint64 local = news_date_to_unix (date);
  date->utc_offset =
      g_time_zone_get_offset (zone, g_time_zone_adjust_time (zone, G_TIME_TYPE_STANDARD, &local));
  date->has_zone = TRUE;
}
