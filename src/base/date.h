/* Dates of publication. A day is the one on the publisher's own calendar, never converted. */
#pragma once

#include <glib.h>

typedef struct
{
  int day; /* yyyymmdd, or 0 for undated */
  gboolean has_time;
  int second; /* of that day, local */
  gboolean has_zone;
  int utc_offset; /* seconds east */
} NewsDate;

/* Reads a value that is one date, in any usual English, Chinese, ISO or mail spelling.
 * Fails with NEWS_ERROR_INVALID, also for 03/04/2024 unless @order is "dmy" or "mdy". */
gboolean news_date_parse (const char *text, const char *order, NewsDate *date, GError **error);

/* Reads a value that is a time of day alone, such as "8:15 pm". The day is 0. */
gboolean news_date_parse_clock (const char *text, NewsDate *date);

/* Finds the first full, unambiguous date in the first @length bytes of running text. */
gboolean news_date_find (const char *text, gsize length, const char *order, NewsDate *date);

/* The same in a file's name or an address, where 20240302 and /2024/0302/ are dates too. */
gboolean news_date_find_in_name (const char *name, const char *order, NewsDate *date);

/* Returns: (transfer full) (nullable): "2024-03-02", or NULL if undated. */
char *news_day_format (int day);

/* Returns: (transfer full) (nullable): ISO 8601 with the zone if known, or NULL with no time. */
char *news_date_format_time (const NewsDate *date);

/* Seconds since 1970. No time means noon and no zone means UTC, so that the day shows right. */
gint64 news_date_to_unix (const NewsDate *date);
NewsDate news_date_from_unix (gint64 seconds, int utc_offset);

/* Days since 1970, for differences, and back. */
int news_day_to_count (int day);
int news_day_from_count (int count);

/* Returns: (transfer full) (nullable): the zone "Asia/Shanghai", "+08:00" or "UTC+8". */
GTimeZone *news_zone_parse (const char *text);

/* Takes a time that names no zone to be in @zone (nullable). */
void news_date_give_zone (NewsDate *date, GTimeZone *zone);
