#include "ingest/read/table/dates.h"

#include <math.h>
#include <time.h>

#define DAY 86400
/* Spreadsheets count days from 1899-12-30. Five digits reach from 1927 to past 2100. */
#define SERIAL_OF_1970 25569
#define SERIAL_DIGITS 5
/* SQLite's julianday() counts from 4714 BC. These reach from 1858 to 2132. */
#define JULIAN_PREFIX "24"
#define JULIAN_DIGITS 7
#define JULIAN_OF_SERIAL_0 2415018.5

static void
keep_first (char **kept, const char *cell)
{
  if (*kept == NULL)
    *kept = g_strdup (cell);
}

/* The two numbers that open "13/04/2024", "13.4.24" or "Mon 13-04-2024 08:00". */
static gboolean
scan_pair (const char *cell, guint64 *first, guint64 *second)
{
  const char *start = cell + strcspn (cell, "0123456789");
  char *end;
  *first = g_ascii_strtoull (start, &end, 10);
  if (end - start > 2 || *end == '\0' || strchr ("/.-", *end) == NULL)
    return FALSE;
  start = end + 1;
  *second = g_ascii_strtoull (start, &end, 10);
  return end > start;
}

void
news_date_clues_add (NewsDateClues *clues, const char *cell)
{
  guint64 first, second;
  NewsDate date;
  if (!scan_pair (cell, &first, &second) || !news_date_parse (cell, "dmy", &date, NULL))
    return;
  if (first > 12 || second > 12)
    keep_first (first > 12 ? &clues->day_first : &clues->month_first, cell);
  if (!news_date_parse (cell, NULL, &date, NULL))
    keep_first (&clues->ambiguous, cell);
}

void
news_date_clues_clear (NewsDateClues *clues)
{
  g_free (clues->ambiguous);
  g_free (clues->day_first);
  g_free (clues->month_first);
}

const char *
news_date_order_set (NewsSettings *settings)
{
  const char *order = news_settings_text (settings, "date.order");
  return g_str_equal (order, "dmy") ? "dmy" : g_str_equal (order, "mdy") ? "mdy" : NULL;
}

/* 24-03-02 may also have its year first, whatever the other rows show. */
static gboolean
may_open_with_year (const char *cell)
{
  return g_regex_match_simple ("^\\d\\d-\\d\\d?-\\d\\d(?!\\d)", cell, 0, 0);
}

const char *
news_date_clues_order (const NewsDateClues *clues, NewsSettings *settings, gint64 line,
                       GError **error)
{
  if ((clues->day_first != NULL) != (clues->month_first != NULL)
      && !may_open_with_year (clues->ambiguous))
    return clues->day_first != NULL ? "dmy" : "mdy";
  if (news_date_order_set (settings) != NULL)
    return news_date_order_set (settings);

  g_autofree char *others = clues->day_first != NULL && clues->month_first != NULL
                                ? g_strdup_printf ("other rows have both \"%s\" and \"%s\"",
                                                   clues->day_first, clues->month_first)
                                : g_strdup ("no other row shows the order of day and month");
  news_fail (error, NEWS_ERROR_INVALID,
             "The date \"%s\" on line %" G_GINT64_FORMAT
             " is ambiguous, and %s: run `newsfs config "
             "set date.order dmy` (or mdy), or give `newsfs import` a date-format",
             clues->ambiguous, line, others);
  return NULL;
}

static char *
spell (const NewsDate *date)
{
  return date->has_time ? news_date_format_time (date) : news_day_format (date->day);
}

static gboolean
read_formatted (const char *cell, const char *format, NewsDate *date)
{
  struct tm time = { .tm_hour = -1, .tm_mday = 1, .tm_gmtoff = G_MAXINT };
  const char *rest = strptime (cell, format, &time);
  int year = time.tm_year + 1900;
  if (rest == NULL || rest[strspn (rest, " \t\n")] != '\0'
      || !g_date_valid_dmy (time.tm_mday, time.tm_mon + 1, year))
    return FALSE;
  gboolean has_time = time.tm_hour >= 0, has_zone = has_time && time.tm_gmtoff != G_MAXINT;
  *date = (NewsDate){ year * 10000 + (time.tm_mon + 1) * 100 + time.tm_mday, has_time,
                      has_time ? time.tm_hour * 3600 + time.tm_min * 60 + time.tm_sec : 0, has_zone,
                      has_zone ? (int) time.tm_gmtoff : 0 };
  return TRUE;
}

static NewsDate
date_of_serial (double serial)
{
  NewsDate date = news_date_from_unix (llround ((serial - SERIAL_OF_1970) * DAY), 0);
  date.has_time = date.second != 0;
  date.has_zone = FALSE;
  return date;
}

char *
news_date_serial_spell (double serial, int epoch)
{
  NewsDate date = date_of_serial (serial + epoch);
  return serial < 1 ? g_strdup_printf ("%02d:%02d:%02d", date.second / 3600, date.second / 60 % 60,
                                       date.second % 60)
                    : spell (&date);
}

/* A date that a spreadsheet or a database saved as a number of days. */
static gboolean
read_serial (const char *cell, NewsDate *date)
{
  char *end;
  double serial = g_ascii_strtod (cell, &end);
  gsize digits = strspn (cell, "0123456789");
  gboolean is_julian = digits == JULIAN_DIGITS && *end == '\0' && cell[digits] == '.'
                       && g_str_has_prefix (cell, JULIAN_PREFIX);
  if (is_julian)
    serial -= JULIAN_OF_SERIAL_0;
  else if (digits != SERIAL_DIGITS || *end != '\0' || serial > 80000)
    return FALSE;
  *date = date_of_serial (serial);
  return TRUE;
}

char *
news_date_cell_spell (const char *cell, const NewsLayout *layout, const char *order, GError **error)
{
  NewsDate date;
  if (layout->date_format != NULL)
    {
      if (read_formatted (cell, layout->date_format, &date))
        return spell (&date);
      news_fail (error, NEWS_ERROR_INVALID, "\"%s\" is not a date in the format %s", cell,
                 layout->date_format);
      return NULL;
    }
  if (read_serial (cell, &date))
    return spell (&date);
  if (!news_date_parse (cell, order, &date, NULL))
    return g_strdup (cell);

  /* Unix time belongs to no calendar until it has a zone. */
  if (layout->zone != NULL && date.has_zone && cell[strspn (cell, "0123456789.")] == '\0')
    {
      gint64 moment = news_date_to_unix (&date);
      int interval = g_time_zone_find_interval (layout->zone, G_TIME_TYPE_UNIVERSAL, moment);
      date = news_date_from_unix (moment, g_time_zone_get_offset (layout->zone, interval));
    }
  return spell (&date);
}
