#include "base/text.h"
#include "tests/unit/encode.h"

static void
test_headers (void)
{
  g_autoptr (Collected) collected = collect_text (
      "day/a.TXT",
      "TITLE : Quake hits Chongqing\r\nEditor: Ann\r\ndate: 2 March 2024\r\nTime: 8:15 pm\r\n"
      "People: Li Wei, Ann Lee\r\nPlaces: Paris, Texas; Rome\r\nStars: 4\r\n\r\nWalls "
      "shook.\r\n\r\nSource: a well.\r\n");
  NewsRecord *record = collected_record (collected);
  g_assert_cmpstr (record->title, ==, "Quake hits Chongqing");
  g_assert_cmpstr (record->body, ==, "Walls shook.\n\nSource: a well.\n\nEditor: Ann");
  g_assert_cmpint (record->date.day, ==, 20240302);
  g_assert_cmpint (record->date.second, ==, 20 * 3600 + 15 * 60);
  g_assert_cmpstr (record->people->pdata[1], ==, "Ann Lee");
  g_assert_cmpstr (record->places->pdata[0], ==, "Paris, Texas");
  g_assert_cmpint (record->stars, ==, 4);
  g_assert_cmpstr (record->extension, ==, "txt");
  g_assert_null (record->source);
}

static void
test_chinese_headers (void)
{
  g_autoptr (Collected) collected = collect_text (
      "a.txt", "重庆发生地震\n时间：2023-05-30 "
               "20:00:33　来源：示例日报\n【人物】李伟、王芳\n正文：\n　　暂无伤亡。\n");
  NewsRecord *record = collected_record (collected);
  g_assert_cmpstr (record->title, ==, "重庆发生地震");
  g_assert_cmpint (record->date.day, ==, 20230530);
  g_assert_cmpstr (record->source, ==, "示例日报");
  g_assert_cmpuint (record->people->len, ==, 2);
  g_assert_cmpstr (record->body, ==, "暂无伤亡。");
}

static void
test_paragraph_that_opens_like_a_header (void)
{
  g_autoptr (Collected) collected =
      collect_text ("a.txt", "标题：地震\n\n来源：示例日报今晨重庆发生地震。暂无伤亡。\n");
  NewsRecord *record = collected_record (collected);
  g_assert_null (record->source);
  g_assert_cmpstr (record->body, ==, "来源：示例日报今晨重庆发生地震。暂无伤亡。");
}

static void
test_headlines_that_look_like_something_else (void)
{
  static const char *const headlines[] = { "Opinion: the mayor must go",
                                           "Comment: the mayor must go",
                                           "Time: running out for the mayor",
                                           "[Video] Mayor resigns",
                                           "<Exclusive> Mayor resigns",
                                           "% of voters falls",
                                           "BM of the year",
                                           "评论：市长应当辞职" };
  for (gsize i = 0; i < G_N_ELEMENTS (headlines); i++)
    {
      g_autofree char *text = g_strdup_printf ("\n%s\n\nShe left.\n", headlines[i]);
      g_autoptr (Collected) collected = collect_text ("a.txt", text);
      g_assert_cmpstr (collected_record (collected)->title, ==, headlines[i]);
      g_assert_cmpstr (collected_record (collected)->body, ==, "She left.");
    }
}

static void
test_paragraph_is_no_headline (void)
{
  g_autofree char *words = g_strnfill (200, 'a');
  g_autofree char *text = g_strconcat (words, ".\nMore.", NULL);
  g_autoptr (Collected) collected = collect_text ("a.txt", text);
  g_assert_null (collected_record (collected)->title);
  g_assert_cmpstr (collected_record (collected)->body, ==, text);
}

static void
test_nothing_is_lost (void)
{
  g_autoptr (Collected) collected =
      collect_text ("a.txt", "Morning export\nTitle: Quake\nDate: 03/04/2024\n\nWalls shook.");
  NewsRecord *record = collected_record (collected);
  g_assert_cmpstr (record->title, ==, "Quake");
  g_assert_cmpint (record->date.day, ==, 0);
  g_assert_nonnull (strstr (record->notes->pdata[0], "ambiguous"));
  g_assert_cmpstr (record->body, ==, "Walls shook.\n\nMorning export\nDate: 03/04/2024");
}

static void
test_encodings (void)
{
  const char *simplified = "重庆市今天上午发生地震，暂无人员伤亡报告，救援队伍正在赶往现场。";
  const char *traditional = "臺北市今天上午發生地震，目前沒有人員傷亡，救援隊伍正在趕往現場。";
  const char *english = "The café’s owner said “no” to the €5 fee – again.";
  const char *const cases[][3] = {
    { simplified, "UTF-8", "\ufeff" }, { simplified, "UTF-16LE", "\ufeff" },
    { english, "UTF-16BE", "\ufeff" }, { simplified, "GBK", "" },
    { traditional, "BIG5", "" },       { english, "WINDOWS-1252", "" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          g_strdup_printf ("%sTitle: News\r\n\r\n%s\r\n", cases[i][2], cases[i][0]);
      g_autoptr (Collected) collected = collect_encoded ("a.txt", text, cases[i][1]);
      g_assert_cmpstr (collected_record (collected)->title, ==, "News");
      g_assert_cmpstr (collected_record (collected)->body, ==, cases[i][0]);
    }
}

static void
test_reasons (void)
{
  static const struct
  {
    const char *name;
    const char *bytes;
    gsize size;
    NewsErrorCode code;
    const char *words;
  } cases[] = {
    { "a.txt", "", 0, NEWS_ERROR_INVALID, "empty" },
    { "a.txt", " \r\n\t", 4, NEWS_ERROR_INVALID, "empty" },
    { "a.txt", "a\0b\0c\0", 6, NEWS_ERROR_INVALID, "UTF-16" },
    { "a.bin", "\1\2\0\3\4\0\5", 7, NEWS_ERROR_UNSUPPORTED, "known kind" },
    { "a.css", "p { color: red }", 16, NEWS_ERROR_UNSUPPORTED, "style sheet" },
    { "a.txt", "重庆发生地震", 17, NEWS_ERROR_INCOMPLETE, "breaks off" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Collected) collected =
          collect_bytes (cases[i].name, cases[i].bytes, cases[i].size);
      assert_fails (collected, cases[i].code, cases[i].words);
      g_assert_cmpuint (collected->records->len, ==, 0);
    }
}

static void
test_markdown (void)
{
  static const char *const openings[] = {
    "---\ntitle: 'Quake: 12 hurt'\ndate: 2024-3-2\npeople:\n- Li Wei\n---\n# Quake: 12 hurt\n",
    "---\ntitle: Quake: 12 hurt\ndate: 2024-03-02\npeople: [Li Wei]\n---\n",
    "+++\ntitle = \"Quake: 12 hurt\"\ndate = 2024-03-02\npeople = [\"Li Wei\"]\n+++\n",
    "# \033[1mQuake: 12 hurt\033[0m\n\nDate: 2024-03-02\nPeople: Li Wei\n",
    "# Quake: 12 *hurt*\n\n**Date:** 2024-03-02\n**People:** Li Wei\n",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    {
      g_autofree char *text =
          g_strconcat (openings[i], "\nWalls **shook** &amp; [fell](http://a.example).\n", NULL);
      g_autoptr (Collected) collected = collect_text ("a.md", text);
      NewsRecord *record = collected_record (collected);
      g_assert_cmpstr (record->title, ==, "Quake: 12 hurt");
      g_assert_cmpstr (record->body, ==, "Walls shook & fell.");
      g_assert_cmpint (record->date.day, ==, 20240302);
      g_assert_cmpstr (record->people->pdata[0], ==, "Li Wei");
    }
}

static void
test_gzip (void)
{
  g_autoptr (GString) packed = g_string_new (NULL);
  append_gzip (packed, "Quake\n\nWalls ", 13);
  append_gzip (packed, "shook.", 6);
  g_autoptr (Collected) whole = collect_bytes ("a.txt.gz", packed->str, packed->len);
  g_assert_cmpstr (collected_record (whole)->body, ==, "Walls shook.");
  g_assert_cmpstr (collected_record (whole)->extension, ==, "txt");

  g_autoptr (Collected) cut = collect_bytes ("a.txt.gz", packed->str, packed->len - 5);
  assert_fails (cut, NEWS_ERROR_INCOMPLETE, "gzip");
  packed->str[packed->len - 6] ^= 1;
  g_autoptr (Collected) damaged = collect_bytes ("a.txt.gz", packed->str, packed->len);
  assert_fails (damaged, NEWS_ERROR_INVALID, "damaged");
}

static void
test_tidying (void)
{
  g_autofree char *body =
      news_text_tidy_body ("\ufeff a\u00a0 b\x01\r\n \r\n\n\033[1mc\033[0m\xff\n");
  g_assert_cmpstr (body, ==, "a b\n\nc\ufffd");
  g_autofree char *words = news_text_shorten ("one two three", 9);
  g_assert_cmpstr (words, ==, "one two");
  g_autofree char *characters = news_text_shorten ("重庆地震", 8);
  g_assert_cmpstr (characters, ==, "重庆");

  static const char *const pieces[] = { " ",    "\n",     "\r",     "\t",   "a", "震", "\xe9",
                                        "\x80", "\u3000", "\u200b", "\033", "[", "m" };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  for (int i = 0; i < 5000; i++)
    {
      g_autoptr (GString) text = g_string_new ("x");
      for (int j = 0; j < 12; j++)
        g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      g_autofree char *once = news_text_tidy_body (text->str);
      g_autofree char *twice = news_text_tidy_body (once);
      g_autofree char *line = news_text_tidy_line (text->str);
      g_assert_true (g_utf8_validate (once, -1, NULL));
      g_assert_cmpstr (once, ==, twice);
      g_assert_null (strpbrk (line, "\r\n\t"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text/headers", test_headers);
  g_test_add_func ("/text/chinese-headers", test_chinese_headers);
  g_test_add_func ("/text/header-like-paragraph", test_paragraph_that_opens_like_a_header);
  g_test_add_func ("/text/headlines", test_headlines_that_look_like_something_else);
  g_test_add_func ("/text/paragraph", test_paragraph_is_no_headline);
  g_test_add_func ("/text/nothing-is-lost", test_nothing_is_lost);
  g_test_add_func ("/text/encodings", test_encodings);
  g_test_add_func ("/text/reasons", test_reasons);
  g_test_add_func ("/text/markdown", test_markdown);
  g_test_add_func ("/text/gzip", test_gzip);
  g_test_add_func ("/text/tidying", test_tidying);
  return g_test_run ();
}
