#include "query/days.h"

#include "base/date.h"
#include "db/db.h"

#include <time.h>

#define EARLIEST_DAY 1
#define LATEST_DAY 99999999
#define MAX_DAYS_AGO 100000

gboolean
news_range_parse (const char *text, NewsValueFunc parse_value, int *first, int *last)
{
  int low, high;

  if (text[0] == '>' || text[0] == '<')
    {
      gboolean included = text[1] == '=';

      if (!parse_value (text + 1 + included, &low, &high))
        return FALSE;
      if (text[0] == '>')
        *first = included ? low : high + 1;
      else
        *last = included ? high : low - 1;
      return TRUE;
    }

  const char *dots = strstr (text, "..");
  if (dots == NULL && !g_str_has_suffix (text, "+"))
    return parse_value (text, first, last);

  g_autofree char *from =
      g_strndup (text, dots != NULL ? (gsize) (dots - text) : strlen (text) - 1);
  const char *to = dots != NULL ? dots + 2 : "";
  return (*from != '\0' || *to != '\0') && (*from == '\0' || parse_value (from, first, &high))
         && (*to == '\0' || parse_value (to, &low, last)) && *first <= *last;
}

static gboolean
skip_any (const char **text, const char *const *choices)
{
  for (; *choices != NULL; choices++)
    if (g_str_has_prefix (*text, *choices))
      {
        *text += strlen (*choices);
        return TRUE;
      }
  return FALSE;
}

/* Gives -1 if there are fewer than @fewest digits. */
static int
read_digits (const char **text, int fewest, int most)
{
  int number = 0, count = 0;

  for (; count < most && g_ascii_isdigit (**text); count++)
    number = 10 * number + *(*text)++ - '0';
  return count >= fewest ? number : -1;
}

/* A year, a month or a day, widest first: "2024", "2024-3", "20240302", "2024年3月2日". */
static gboolean
parse_period (const char *text, int *first, int *last)
{
  static const char *const marks[] = { "-", "/", ".", "年", "月", "日", "号", NULL };
  int parts[3] = { 0 };
  int count = 0;

  for (; count < 3 && *text != '\0'; count++)
    {
      parts[count] = count == 0 ? read_digits (&text, 4, 4) : read_digits (&text, 1, 2);
      if (parts[count] < 1)
        return FALSE;
      skip_any (&text, marks);
    }
  *first = 10000 * parts[0] + 100 * parts[1] + parts[2];
  *last = *first + (count == 1 ? 9999 : count == 2 ? 99 : 0);
  return *text == '\0' && g_date_valid_dmy (MAX (parts[2], 1), MAX (parts[1], 1), parts[0]);
}

static gboolean
parse_date (const char *text, int *first, int *last)
{
  NewsDate date;

  if (parse_period (text, first, last))
    return TRUE;
  if (!news_date_parse (text, "ask", &date, NULL))
    return FALSE;
  *first = *last = date.day;
  return TRUE;
}

/* "7d" runs to tomorrow, which has already begun in time zones to the east. */
static gboolean
parse_recent (const char *text, NewsDays *days)
{
  static const struct
  {
    const char *names[5];
    int days;
  } units[] = {
    { { "d", "day", "days", "天" }, 1 },
    { { "w", "week", "weeks", "周" }, 7 },
    { { "m", "month", "months", "个月" }, 31 },
    { { "y", "year", "years" }, 366 },
  };
  int count = read_digits (&text, 1, 5);

  for (gsize i = 0; count >= 0 && i < G_N_ELEMENTS (units); i++)
    if (g_strv_contains (units[i].names, text))
      {
        *days = (NewsDays){ -MIN (count * units[i].days, MAX_DAYS_AGO), 1, TRUE };
        return TRUE;
      }
  return FALSE;
}

gboolean
news_days_parse (const char *text, NewsDays *days)
{
  static const struct
  {
    const char *names[4];
    NewsDays days;
  } words[] = {
    { { "today", "今天", "今日" }, { 0, 0, TRUE } },
    { { "yesterday", "昨天", "昨日" }, { -1, -1, TRUE } },
    { { "undated", "无日期" }, { 0, 0, FALSE } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_strv_contains (words[i].names, text))
      {
        *days = words[i].days;
        return TRUE;
      }
  *days = (NewsDays){ EARLIEST_DAY, LATEST_DAY };
  return parse_recent (text, days)
         || news_range_parse (text, parse_date, &days->first, &days->last);
}

NewsDays
news_days_resolve (NewsDays days)
{
  if (!days.relative)
    return days;

  time_t now = time (NULL);
  struct tm local;
  localtime_r (&now, &local);
  int today = news_day_to_count (news_date_from_unix (now, local.tm_gmtoff).day);
  return (NewsDays){ news_day_from_count (today + days.first),
                     news_day_from_count (today + days.last) };
}

GArray *
news_date_tags (NewsStore *store, gint64 parent)
{
  GArray *tags = g_array_new (FALSE, FALSE, sizeof (NewsDateTag));
  g_autoptr (NewsRows) rows = news_db_query (store,
                                             "SELECT tag, key FROM tags WHERE facet = ?1"
                                             " AND parent = ?2 ORDER BY key = 'undated', key DESC",
                                             NEWS_FACET_DATE, parent);

  while (news_rows_next (rows))
    {
      NewsDateTag tag = { news_rows_number (rows, 0) };

      parse_period (news_rows_text (rows, 1), &tag.days.first, &tag.days.last);
      g_array_append_val (tags, tag);
    }
  return tags;
}
