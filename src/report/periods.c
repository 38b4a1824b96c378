#include "report/periods.h"

/* Whole weeks that reach back before the year 1, and the days from a Monday to 1 January 1970. */
#define DAY_BIAS (7 * 120000 + 3)

enum
{
  YEAR = 1,
  MONTH
};

guint32
news_period_of_day (const NewsDimension *dimension, int day)
{
  if (dimension->level == YEAR)
    return day / 10000;
  if (dimension->level == MONTH)
    return day / 10000 * 12 + day / 100 % 100 - 1;
  return (news_day_to_count (day) + DAY_BIAS) / (dimension == &news_dimension_week ? 7 : 1);
}

int
news_period_first_day (const NewsDimension *dimension, guint32 period)
{
  int number = (int) period;
  if (dimension->level == YEAR)
    return number * 10000 + 101;
  if (dimension->level == MONTH)
    return number / 12 * 10000 + (number % 12 + 1) * 100 + 1;
  return news_day_from_count (number * (dimension == &news_dimension_week ? 7 : 1) - DAY_BIAS);
}

int
news_period_last_day (const NewsDimension *dimension, guint32 period)
{
  return news_day_from_count (news_day_to_count (news_period_first_day (dimension, period + 1))
                              - 1);
}

char *
news_period_label (const NewsDimension *dimension, guint32 period)
{
  int day = news_period_first_day (dimension, period);
  if (dimension->level == YEAR)
    return g_strdup_printf ("%04d", day / 10000);
  if (dimension->level == MONTH)
    return g_strdup_printf ("%04d-%02d", day / 10000, day / 100 % 100);
  if (dimension != &news_dimension_week)
    return news_day_format (day);

  /* A week belongs to the year of its Thursday. */
  int thursday = news_day_to_count (day) + 3, year = news_day_from_count (thursday) / 10000;
  return g_strdup_printf ("%04d-W%02d", year,
                          (thursday - news_day_to_count (year * 10000 + 101)) / 7 + 1);
}

char *
news_period_dates (const NewsDimension *dimension, guint32 period)
{
  if (dimension != &news_dimension_week)
    return news_period_label (dimension, period);
  g_autofree char *first = news_day_format (news_period_first_day (dimension, period));
  g_autofree char *last = news_day_format (news_period_last_day (dimension, period));
  return g_strconcat (first, "..", last, NULL);
}
