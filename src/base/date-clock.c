/* Times of day and their zones. */
#include "base/date-scan.h"

typedef enum
{
  HALF_UNSTATED,
  HALF_MORNING,
  HALF_MIDDAY,
  HALF_AFTERNOON
} Half;

/* CST and IST each name several zones, and ET follows the season, so they give no zone. */
static const struct
{
  const char *name;
  int minutes;
} zones[] = {
  { "z", 0 },          { "ut", 0 },      { "utc", 0 },     { "gmt", 0 },    { "bst", 60 },
  { "cet", 60 },       { "cest", 120 },  { "eet", 120 },   { "eest", 180 }, { "msk", 180 },
  { "sast", 120 },     { "wat", 60 },    { "eat", 180 },   { "pkt", 300 },  { "hkt", 480 },
  { "sgt", 480 },      { "bjt", 480 },   { "awst", 480 },  { "jst", 540 },  { "kst", 540 },
  { "aest", 600 },     { "aedt", 660 },  { "nzst", 720 },  { "nzdt", 780 }, { "edt", -240 },
  { "est", -300 },     { "cdt", -300 },  { "mdt", -360 },  { "mst", -420 }, { "pdt", -420 },
  { "pst", -480 },     { "akdt", -480 }, { "akst", -540 }, { "hst", -600 }, { "北京时间", 480 },
  { "北京時間", 480 },
};

/* "+08:00", "-0500", "+08'00'", "+8". */
static gboolean
take_offset (DateScan *scan, int *seconds)
{
  DateScan at = *scan;
  char sign = scan_take_one_of (&at, "+-");
  int hours = 0;
  int minutes = 0;
  int digits = sign != '\0' ? scan_take_digits (&at, 5, &hours) : 0;
  if (digits == 3 || digits == 4)
    {
      minutes = hours % 100;
      hours /= 100;
    }
  else if (scan_take_one_of (&at, ":'"))
    scan_take_digits (&at, 2, &minutes);
  if (digits == 0 || digits > 4 || hours > 14 || minutes >= 60 || minutes % 15 != 0)
    return FALSE;
  *seconds = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
  *scan = at;
  return TRUE;
}

static void
take_zone (DateScan *scan, NewsDate *date)
{
  DateScan at = *scan;
  scan_skip_spaces (&at);
  if (!scan_take (&at, "("))
    scan_take (&at, "（");
  date->has_zone = take_offset (&at, &date->utc_offset);
  for (gsize i = 0; i < G_N_ELEMENTS (zones) && !date->has_zone; i++)
    if (scan_take_word (&at, zones[i].name))
      {
        date->has_zone = TRUE;
        date->utc_offset = zones[i].minutes * 60;
        if (zones[i].minutes == 0)
          take_offset (&at, &date->utc_offset);
      }
  if (date->has_zone)
    *scan = at;
}

static Half
take_chinese_half (DateScan *scan)
{
  if (scan_take (scan, "上午") || scan_take (scan, "凌晨") || scan_take (scan, "早上"))
    return HALF_MORNING;
  if (scan_take (scan, "中午"))
    return HALF_MIDDAY;
  if (scan_take (scan, "下午") || scan_take (scan, "傍晚") || scan_take (scan, "晚上")
      || scan_take (scan, "晚"))
    return HALF_AFTERNOON;
  return HALF_UNSTATED;
}

static Half
take_english_half (DateScan *scan)
{
  DateScan at = *scan;
  scan_skip_spaces (&at);
  Half half = HALF_UNSTATED;
  if (scan_take_word (&at, "am") || scan_take (&at, "a.m.") || scan_take_word (&at, "a.m"))
    half = HALF_MORNING;
  else if (scan_take_word (&at, "pm") || scan_take (&at, "p.m.") || scan_take_word (&at, "p.m"))
    half = HALF_AFTERNOON;
  if (half != HALF_UNSTATED)
    *scan = at;
  return half;
}

static gboolean
take_colon (DateScan *scan)
{
  return scan_take (scan, ":") || scan_take (scan, "：");
}

/* What follows the hour. Returns: whether that marks the number as a time beyond doubt. */
static gboolean
take_minutes (DateScan *scan, gboolean compact, int *minute, int *second)
{
  if (scan_take (scan, "时") || scan_take (scan, "時") || scan_take (scan, "点")
      || scan_take (scan, "點"))
    {
      if (scan_take_digits (scan, 2, minute) > 0 && scan_take (scan, "分")
          && scan_take_digits (scan, 2, second) > 0)
        scan_take (scan, "秒");
      return TRUE;
    }
  gboolean certain = take_colon (scan) || compact;
  if (!certain && !scan_take (scan, "."))
    return FALSE;
  if (scan_take_digits (scan, 2, minute) != 2)
    return FALSE;
  DateScan at = *scan;
  int fraction = 0;
  if ((take_colon (&at) || compact) && scan_take_digits (&at, 2, second) == 2)
    {
      *scan = at;
      if (scan_take_one_of (&at, ".,") && scan_take_digits (&at, 9, &fraction) > 0)
        *scan = at;
    }
  return certain;
}

gboolean
news_date_take_clock (DateScan *scan, gboolean compact, NewsDate *date)
{
  DateScan at = *scan;
  Half half = take_chinese_half (&at);
  scan_skip_spaces (&at);
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (scan_take_digits (&at, 2, &hour) == 0)
    return FALSE;
  gboolean dotted = scan_peek (&at) == '.';
  gboolean certain = take_minutes (&at, compact, &minute, &second);
  if (half == HALF_UNSTATED)
    half = take_english_half (&at);
  NewsDate timed = { .day = date->day, .has_time = TRUE };
  take_zone (&at, &timed);
  if (!certain && half == HALF_UNSTATED && !(dotted && timed.has_zone))
    return FALSE;

  if (half == HALF_MORNING && hour == 12)
    hour = 0;
  else if ((half == HALF_AFTERNOON && hour < 12) || (half == HALF_MIDDAY && hour < 3))
    hour += 12;
  if (hour > 23 || minute > 59 || second > 60)
    return FALSE;
  timed.second = hour * 3600 + minute * 60 + MIN (second, 59);
  *date = timed;
  *scan = at;
  return TRUE;
}

static void
skip_chinese_weekday (DateScan *scan)
{
  DateScan at = *scan;
  if (!scan_take (&at, "("))
    scan_take (&at, "（");
  if (!(scan_take (&at, "星期") || scan_take (&at, "周") || scan_take (&at, "週"))
      || at.end - at.next < 3)
    return;
  at.next += 3;
  if (!scan_take (&at, ")"))
    scan_take (&at, "）");
  *scan = at;
}

gboolean
news_date_take_joined_clock (DateScan *scan, NewsDate *date)
{
  DateScan at = *scan;
  gboolean compact = scan_take (&at, "t");
  if (!compact)
    {
      scan_skip_spaces (&at);
      skip_chinese_weekday (&at);
      if (!scan_take_one_of (&at, ",-|/@") && !scan_take (&at, "·") && !scan_take (&at, "–"))
        scan_take (&at, "，");
      scan_skip_spaces (&at);
      scan_take_word (&at, "at");
    }
  if (!news_date_take_clock (&at, compact, date))
    return FALSE;
  *scan = at;
  return TRUE;
}

gboolean
news_date_parse_clock (const char *text, NewsDate *date)
{
  DateScan scan = { text, text + strlen (text) };
  NewsDate clock = { 0 };
  if (!news_date_take_clock (&scan, FALSE, &clock) || strpbrk (scan.next, "0123456789") != NULL)
    return FALSE;
  *date = clock;
  return TRUE;
}
