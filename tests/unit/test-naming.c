#include "fs-layout/views.h"
#include "render/diff.h"
#include "render/naming.h"

static void
assert_slug (const char *text, gsize max_bytes, const char *expected)
{
  g_autoptr (GString) slug = g_string_new (NULL);
  news_append_slug (slug, text, max_bytes);
  g_assert_cmpstr (slug->str, ==, expected);
}

static void
test_slugs (void)
{
  assert_slug ("  “It's $5.50, & rising…” (café)", 100, "Its-5.50-rising-café");
  assert_slug ("../..", 100, "");
  assert_slug ("重庆：地震，救援", 100, "重庆-地震-救援");
  assert_slug ("重庆发生地震", 10, "重庆发");
  assert_slug ("one two three four five six seven", 30, "one-two-three-four-five-six");
}

static void
test_values_round_trip (void)
{
  static const char *const cases[][2] = {
    { "Barack Obama", "Barack Obama" },
    { "a/b\\c:*?\"<>|%41\n", "a%2Fb%5Cc%3A%2A%3F%22%3C%3E%7C%2541%0A" },
    { "..", "%2E%2E" },
    { "Acme Inc.", "Acme Inc%2E" },
    { "con", "%63on" },
    { "LPT1.news", "%4CPT1.news" },
    { "Conrad", "Conrad" },
    { "by-date", "by-date_" },
    { "Search", "Search_" },
    { "search_", "search__" },
    { "feed.xml", "feed.xml_" },
    { "other_", "other_" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = news_value_name (cases[i][0], 7);
      g_autofree char *value = news_name_value (name);
      g_assert_cmpstr (name, ==, cases[i][1]);
      g_assert_cmpstr (value, ==, cases[i][0]);
    }
  g_autofree char *percent = news_name_unescape ("up 5%");
  g_assert_cmpstr (percent, ==, "up 5%");
  g_assert_null (news_name_unescape ("%FF"));
  g_assert_null (news_name_unescape ("a%00b"));
}

static void
test_long_values_are_cut_between_characters (void)
{
  g_autoptr (GString) value = g_string_new (NULL);
  for (int i = 0; i < 200; i++)
    g_string_append (value, "长?");
  g_autofree char *name = news_value_name (value->str, 123);
  g_assert_cmpuint (strlen (name), <=, NEWS_NAME_MAX);
  g_assert_true (g_utf8_validate (name, -1, NULL));
  g_assert_true (g_str_has_suffix (name, "长~123"));
}

static void
test_diff (void)
{
  g_autofree char *diff = news_diff ("Title\n\nOne. Two is 3.5. Same. Gone. 死亡12人。其余平安。\n",
                                     "Title\n\nOne. Two is 4.5. Same. 死亡13人。其余平安。\n");
  g_assert_cmpstr (strstr (diff, "@@"), ==,
                   "@@\n- Two is 3.5.\n+ Two is 4.5.\n@@\n- Gone.\n- 死亡12人。\n+ 死亡13人。\n");
  g_autofree char *none = news_diff ("A.\n\nB.", "A. B.\n");
  g_assert_null (strstr (none, "@@"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/naming/slugs", test_slugs);
  g_test_add_func ("/naming/round-trip", test_values_round_trip);
  g_test_add_func ("/naming/long", test_long_values_are_cut_between_characters);
  g_test_add_func ("/naming/diff", test_diff);
  return g_test_run ();
}
