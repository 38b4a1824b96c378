#include "base/date.h"
#include "base/error.h"

#include <string.h>

static void
assert_date (const NewsDate *date, const char *expected, const char *text)
{
  g_autofree char *got =
      date->has_time ? news_date_format_time (date) : news_day_format (date->day);
  if (g_strcmp0 (got, expected) != 0)
    g_error ("\"%s\" gave %s, not %s", text, got, expected);
}

static void
test_spellings (void)
{
  static const char *const cases[][2] = {
    { "2024-03-02", "2024-03-02" },
    { " 2024/3/2 ", "2024-03-02" },
    { "2024.03.02", "2024-03-02" },
    { "20240302", "2024-03-02" },
    { "2024-03-02T23:15:00.123-05:00", "2024-03-02T23:15:00-05:00" },
    { "20240302T081500Z", "2024-03-02T08:15:00+00:00" },
    { "202403020815", "2024-03-02T08:15:00" },
    { "2023-05-30 20:00:33", "2023-05-30T20:00:33" },
    { "2024-03-0208:15", "2024-03-02T08:15:00" },
    { "2024:03:02 08:15:00", "2024-03-02T08:15:00" },
    { "D:20240302081500+05'30'", "2024-03-02T08:15:00+05:30" },
    { "Sat, 2 Mar 2024 00:15:00 +0800 (CST)", "2024-03-02T00:15:00+08:00" },
    { "Sat, 02 Mar 24 08:15 EST", "2024-03-02T08:15:00-05:00" },
    { "Sat Mar  2 08:15:00 CST 2024", "2024-03-02T08:15:00" },
    { "Sat Mar 02 08:15:00 +0000 2024", "2024-03-02T08:15:00+00:00" },
    { "Sat Mar 02 2024 08:15:00 GMT+0800", "2024-03-02T08:15:00+08:00" },
    { "26-FEB-1987 15:01:01.79", "1987-02-26T15:01:01" },
    { "March 2nd, 2024 at 12:05 a.m.", "2024-03-02T00:05:00" },
    { "8:15 PM ET, Sat March 2, 2024", "2024-03-02T20:15:00" },
    { "the 2nd of Sept. 2024", "2024-09-02" },
    { "Seg, 24 Set 2018 19:42:40 -0300", "2018-09-24T19:42:40-03:00" },
    { "星期一, 24 九月 2018", "2018-09-24" },
    { "15/03/2024", "2024-03-15" },
    { "3/15/24", "2024-03-15" },
    { "03/03/2024", "2024-03-03" },
    { "1709367300", "2024-03-02T08:15:00+00:00" },
    { "1709367300000", "2024-03-02T08:15:00+00:00" },
    { "2024年3月2日 星期六 下午3点20分", "2024-03-02T15:20:00" },
    { "２０２４年３月２日", "2024-03-02" },
    { "二〇二四年十二月二十三日", "2024-12-23" },
    { "民國113年3月2日", "2024-03-02" },
    { "2024年03月02日08:15（北京时间）", "2024-03-02T08:15:00+08:00" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      NewsDate date = { 0 };
      news_date_parse (cases[i][0], NULL, &date, NULL);
      assert_date (&date, cases[i][1], cases[i][0]);
    }
}

static void
test_ambiguous (void)
{
  NewsDate date = { 0 };
  g_autoptr (GError) error = NULL;
  g_assert_false (news_date_parse ("03/04/2024", "ask", &date, &error));
  g_assert_error (error, NEWS_ERROR, NEWS_ERROR_INVALID);
  g_assert_nonnull (strstr (error->message, "date.order"));
  g_assert_false (news_date_parse ("24-03-02", NULL, &date, NULL));
  g_assert_false (news_date_find ("on 03.04.2024", 13, NULL, &date));
  g_assert_false (news_date_find_in_name ("quake_03-04-2024.txt", NULL, &date));
  g_assert_true (news_date_parse ("03/04/2024", "dmy", &date, NULL));
  g_assert_cmpint (date.day, ==, 20240403);
  g_assert_true (news_date_parse ("03/04/2024", "mdy", &date, NULL));
  g_assert_cmpint (date.day, ==, 20240304);
}

static void
test_not_dates (void)
{
  static const char *const texts[] = { "",      "2023-02-29", "2024-13-01",          "March 2024",
                                       "2024",  "3月2日",     "0000:00:00 00:00:00", "yesterday",
                                       "45353", "2024-03-021" };
  NewsDate date = { 0 };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (news_date_parse (texts[i], NULL, &date, NULL))
      g_error ("\"%s\" gave %d", texts[i], date.day);
}

static void
test_finding (void)
{
  const char *text = "Order 20230101 may 5 people see. LONDON, March 2, 2024 (Wire) - 2025-01-01";
  NewsDate date = { 0 };
  g_assert_true (news_date_find (text, strlen (text), NULL, &date));
  assert_date (&date, "2024-03-02", text);
  g_assert_false (news_date_find (text, strstr (text, "2024") + 3 - text, NULL, &date));

  static const char *const names[] = { "IMG_20240302_0815.jpg",
                                       "https://a.example/2024/0302/c1.html",
                                       "https://a.example/2024/mar/02/x", "/2024-03/02/c_1.htm" };
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_assert_true (news_date_find_in_name (names[i], NULL, &date));
      assert_date (&date, "2024-03-02", names[i]);
    }
}

/* GLib's calendar is the reference. */
static void
test_random_moments (void)
{
  static const char *const formats[] = { "%FT%T%:z", "%a, %d %b %Y %T %z",
                                         "%B %-d, %Y %I:%M:%S %p %z", "%Y年%-m月%-d日 %T %z" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (int i = 0; i < 4000; i++)
    {
      gint64 moment = (gint64) g_rand_double_range (random, -1e9, 4e9);
      int offset = g_rand_int_range (random, -48, 57) * 900;
      g_autoptr (GTimeZone) zone = g_time_zone_new_offset (offset);
      g_autoptr (GDateTime) utc = g_date_time_new_from_unix_utc (moment);
      g_autoptr (GDateTime) local = g_date_time_to_timezone (utc, zone);
      g_autofree char *text = g_date_time_format (local, formats[i % G_N_ELEMENTS (formats)]);
      g_autofree char *expected = g_date_time_format (local, "%FT%T%:z");
      NewsDate date = { 0 };
      news_date_parse (text, NULL, &date, NULL);
      assert_date (&date, expected, text);
      g_assert_cmpint (news_date_to_unix (&date), ==, moment);
      date = news_date_from_unix (moment, offset);
      assert_date (&date, expected, "Unix time");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/date/spellings", test_spellings);
  g_test_add_func ("/date/ambiguous", test_ambiguous);
  g_test_add_func ("/date/not-dates", test_not_dates);
  g_test_add_func ("/date/finding", test_finding);
  g_test_add_func ("/date/random-moments", test_random_moments);
  return g_test_run ();
}
