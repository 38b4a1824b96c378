/* Years, months, weeks and days, numbered in a row from above 0, so that a period with no news has
 * a number too. A week is that of ISO 8601: it begins on Monday. Days are yyyymmdd. */
#pragma once

#include "report/dimension.h"

guint32 news_period_of_day (const NewsDimension *dimension, int day);
int news_period_first_day (const NewsDimension *dimension, guint32 period);
int news_period_last_day (const NewsDimension *dimension, guint32 period);

/* Return: (transfer full): "2024", "2024-03", "2024-W10" or "2024-03-04", and the period as the
 * value of `date:`. */
char *news_period_label (const NewsDimension *dimension, guint32 period);
char *news_period_dates (const NewsDimension *dimension, guint32 period);
