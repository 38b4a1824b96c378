/* Whatever is read as a date is a real moment, and reads back the same from its ISO form. */
#include "base/date.h"
#include "tests/fuzz/fuzz.h"

static void
check_date (const NewsDate *date)
{
  g_assert_cmpint (news_day_from_count (news_day_to_count (date->day)), ==, date->day);
  g_autofree char *text =
      date->has_time ? news_date_format_time (date) : news_day_format (date->day);
  NewsDate again = { 0 };
  g_assert_true (news_date_parse (text, NULL, &again, NULL));
  g_assert_cmpmem (&again, sizeof again, date, sizeof *date);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  const char *order = size % 2 == 0 ? "dmy" : NULL;
  NewsDate date = { 0 };
  if (news_date_parse (text, order, &date, NULL))
    check_date (&date);
  if (size > 0 && news_date_find ((const char *) data, size, order, &date))
    check_date (&date);
  if (news_date_find_in_name (text, order, &date))
    check_date (&date);
  return 0;
}
