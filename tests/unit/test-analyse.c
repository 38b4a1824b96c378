#include "base/event-name.h"
#include "ingest/analyse/analyse.h"
#include "ingest/analyse/category.h"
#include "ingest/analyse/stems.h"
#include "ingest/analyse/text-fingerprint.h"

#define LEAD                                                                                       \
  "A strong earthquake shook the hills north of the city on Saturday, bringing down a bridge and " \
  "cutting power to 40,000 homes."
#define CHINESE_LEAD                                                                               \
  "重庆市北部山区发生地震，一座桥梁倒塌，四万户居民停电，救援队伍已经赶赴现场开展搜救工作。"

/* Analyses a copy of the stated fields of @stated. */
static NewsRecord *
analysed_with (const NewsRecord *stated, NewsSettings *settings)
{
  g_autoptr (GString) packed = g_string_new (NULL);
  news_record_pack (stated, NEWS_PACK_RECORD, packed);
  NewsRecord *record = news_record_unpack (packed->str, packed->len, NULL);
  g_autoptr (NewsAnalyser) analyser = news_analyser_new (settings, NULL, NULL);
  news_analyse (analyser, record);
  return record;
}

#define ANALYSED(...) analysed_with (&(NewsRecord){ __VA_ARGS__ }, NULL)

static void
test_abstract_is_the_lead (void)
{
  static const char *const openings[][2] = {
    { "By Jane Roe and John Doe\nUpdated: 9:14 a.m.\nAdvertisement\n", LEAD },
    { "CHONGQING, China, March 2 (Reuters) - ", LEAD },
    { "WASHINGTON — ", LEAD },
    { "(CNN) ", LEAD },
    { "",
      "Subscribers to the city's largest newspaper will get their money back, its owner said." },
    { "Rescuers at the bridge on Saturday. (Photo: Example Agency)\n\n", LEAD },
    { "Rescuers work at the bridge. (Jane Roe/Example Agency)\n", LEAD },
    { "Governor Jane Roe, second from left, with rescuers at the bridge.\n", LEAD },
    { "Governor Jane Roe speaks at the bridge on Saturday, March 2, 2024.\n", LEAD },
    { "", "Governor Jane Roe arrives in Orrin on Saturday to see what is left of the bridge." },
    { "", "Governor Jane Roe (R) asked the army for helicopters to reach the valley." },
    { "图为救援人员在倒塌的大桥旁搜救。\n", CHINESE_LEAD },
    { "市长李明（左二）在现场察看灾情。\n", CHINESE_LEAD },
    { "Quake\nSign up for our morning newsletter today.\n", LEAD },
    { "新华社重庆3月2日电（记者 李明）", CHINESE_LEAD },
    { "（原标题：重庆地震）\n来源：示例晚报\n本报讯（记者王芳）", CHINESE_LEAD },
    { "央视网消息（新闻联播）：", CHINESE_LEAD },
    { "导语：", CHINESE_LEAD },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    {
      g_autofree char *body = g_strconcat (openings[i][0], openings[i][1], "\nMore follows.", NULL);
      g_autoptr (NewsRecord) record = ANALYSED (.title = "Quake", .body = body);
      g_assert_cmpstr (record->found.abstract, ==, openings[i][1]);
    }
}

static void
test_abstract_keeps_whole_sentences (void)
{
  g_autoptr (NewsRecord) wrapped =
      ANALYSED (.title = "Vote",
                .body = "The U.S. Senate passed the farm bill late on Monday after Sen.\n"
                        "Jane Roe of Ohio and Mr. Doe dropped their objections to the\n"
                        "Department's plan. It now goes to the House.");
  g_assert_cmpstr (wrapped->found.abstract, ==,
                   "The U.S. Senate passed the farm bill late on Monday after Sen. Jane Roe of "
                   "Ohio and Mr. Doe dropped their objections to the Department's plan.");

  g_autoptr (NewsRecord) stated = ANALYSED (.abstract = "In short.", .body = LEAD);
  g_assert_cmpstr (stated->found.abstract, ==, "In short.");
}

static void
test_title (void)
{
  g_autoptr (NewsRecord) headed = ANALYSED (.body = "March 2, 2024\nQuake hits city\n" LEAD);
  g_assert_cmpstr (headed->found.title, ==, "Quake hits city");
  g_autoptr (NewsRecord) plain = ANALYSED (.body = "The bridge fell at dawn. Nobody was on it.");
  g_assert_cmpstr (plain->found.title, ==, "The bridge fell at dawn");
  g_autoptr (NewsRecord) photo = ANALYSED (.type = NEWS_TYPE_IMAGE, .name = "day/old_bridge.jpg");
  g_assert_cmpstr (photo->found.title, ==, "old bridge");
  g_assert_null (photo->found.abstract);
  g_assert_null (photo->found.category);
}

static void
test_dates (void)
{
  static const struct
  {
    NewsRecord stated;
    int day;
    const char *from;
  } cases[] = {
    { { .body = "LONDON, March 2, 2024 (Reuters) - " LEAD }, 20240302, "dateline" },
    { { .body = "新华社北京2024年3月2日电 " CHINESE_LEAD }, 20240302, "dateline" },
    { { .body = "By Jane Roe\nPublished 2 March 2024\n" LEAD }, 20240302, "text" },
    { { .body = "2024-03-02 08:15 来源：示例晚报\n" CHINESE_LEAD }, 20240302, "text" },
    { { .body = "2024年3月2日，" CHINESE_LEAD }, 20240302, "text" },
    { { .body = LEAD, .url = "https://example.com/2024/03/02/quake" }, 20240302, "url" },
    { { .body = LEAD, .name = "wire/quake_20240302.txt" }, 20240302, "filename" },
    { { .body = LEAD, .name = "drop/2024/03/02/quake.txt" }, 20240302, "filename" },
    { { .body = LEAD, .name = "2020-01-01.txt", .date = { 20240302 } }, 20240302, "metadata" },
    { { .body = "LONDON, March 2 (Reuters) - " LEAD } },
    { { .body = "On September 11, 2001, two aircraft hit the towers in New York." } },
    { { .body = "2008年5月12日，汶川发生地震。2018年，新城已经建成，居民生活安定。" } },
    { { .body = LEAD, .name = "backup-2024-03-02/quake.txt" } },
    { { .body = LEAD, .name = "export-2024-03-02.jsonl", .line = 1 } },
    { { .body = LEAD, .name = "export-2024-03-02.json", .line = 9 } },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (NewsRecord) record = analysed_with (&cases[i].stated, NULL);
      g_test_message ("%s", record->body);
      g_assert_cmpint (record->found.date.day, ==, cases[i].day);
      g_assert_cmpstr (record->found.date_from, ==, cases[i].from);
      g_assert_null (record->notes);
    }
}

static void
test_ambiguous_date (void)
{
  const NewsRecord stated = { .title = "Quake", .body = "03/04/2024\n" LEAD };
  g_autoptr (NewsRecord) undecided = analysed_with (&stated, NULL);
  g_assert_cmpint (undecided->found.date.day, ==, 0);
  g_assert_nonnull (strstr (undecided->notes->pdata[0], "2024-04-03 or 2024-03-04"));

  g_autoptr (NewsSettings) settings = news_settings_new ();
  news_settings_put (settings, "date.order", "dmy");
  g_autoptr (NewsRecord) decided = analysed_with (undecided, settings);
  g_assert_cmpint (decided->found.date.day, ==, 20240403);
  g_assert_true (decided->notes == NULL || decided->notes->len == 0);
}

static void
test_language (void)
{
  static const char *const cases[][3] = {
    { LEAD, NULL, "en" },
    { LEAD, "en-GB", "en" },
    { CHINESE_LEAD, "en", "zh" },
    { "臺灣東部發生地震，多處建築受損。", NULL, "zh" },
    { "東京で大きな地震がありました。", NULL, "ja" },
    { "Ein schweres Erdbeben erschütterte gestern mehrere Dörfer.", "de", "de" },
    { "Ein schweres Erdbeben erschütterte gestern mehrere Dörfer.", NULL, NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (NewsRecord) record =
          ANALYSED (.body = (char *) cases[i][0], .language = (char *) cases[i][1]);
      g_assert_cmpstr (record->found.language, ==, cases[i][2]);
    }
}

static void
test_category_from_words (void)
{
  static const char *const cases[][3] = {
    { "politics", "MPs back the prime minister in a late vote", "首相在议会选举后改组内阁" },
    { "finance", "Central bank raises interest rates", "央行宣布降息，股市上涨" },
    { "technology", "New software flaw hits smartphones", "新款智能手机搭载自研芯片" },
    { "science", "Astronomers spot a distant galaxy", "天文學家發現新的黑洞" },
    { "sports", "Striker's hat-trick settles the semi-final", "球队客场获胜晋级半决赛" },
    { "entertainment", "Actress wins an Oscar", "新片上映首日票房破亿" },
    { "military", "Warships and troops begin drills", "海军驱逐舰试射导弹" },
    { "society", "Police arrest a robbery suspect", "警方抓获盗窃案嫌疑人" },
    { "health", "Vaccine cuts cancer deaths in patients", "医生提醒糖尿病患者控制血糖" },
    { "education", "Teachers criticise the new curriculum", "高考招生录取工作启动" },
    { "cars", "We test drive the new SUV", "新车型试驾：内饰与油耗" },
    { "property", "House prices fall for first-time buyers", "楼市降温，二手房成交减少" },
    { "games", "Nintendo unveils a multiplayer title", "新手游公测吸引大量玩家" },
    { "lifestyle", "A recipe for a weekend dessert", "秋季穿搭：风衣配半裙" },
    { "environment", "Deforestation threatens wetland wildlife", "湿地污染威胁候鸟栖息地" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (int language = 1; language <= 2; language++)
      {
        g_autoptr (NewsRecord) record = ANALYSED (.title = (char *) cases[i][language]);
        g_assert_cmpstr (record->found.category, ==, cases[i][0]);
      }
  g_autoptr (NewsRecord) of_desk = ANALYSED (.body = "示例体育讯 该公司昨日在股市上市。");
  g_assert_cmpstr (of_desk->found.category, ==, "sports");
  g_autoptr (NewsRecord) of_no_desk = ANALYSED (.body = "体育讯息平台的股票昨日在股市涨停。");
  g_assert_cmpstr (of_no_desk->found.category, ==, "finance");
  g_autoptr (NewsRecord) addressed =
      ANALYSED (.title = "Roe steps down", .url = "https://example.com/sport/roe-steps-down");
  g_assert_cmpstr (addressed->found.category, ==, "sports");
}

static void
test_category_from_label (void)
{
  static const char *const cases[][2] = {
    { "Business", "finance" },      { "體育新聞", "sports" },
    { "Sci/Tech", "technology" },   { "Sport > Tennis", "sports/tennis" },
    { "体育/网球", "sports/网球" }, { "News/Obituaries", "obituaries" },
    { "Uncategorized", NULL },      { " / ", NULL },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *key = news_category_from_label (cases[i][0]);
      g_assert_cmpstr (key, ==, cases[i][1]);
    }
  g_autoptr (NewsRecord) record = ANALYSED (.title = "Actress wins an Oscar", .category = "Money");
  g_assert_cmpstr (record->found.category, ==, "finance");
}

static int
tone_of (const char *body)
{
  g_autoptr (NewsRecord) record = ANALYSED (.body = (char *) body);
  return record->found.tone;
}

static void
test_tone (void)
{
  g_assert_cmpint (tone_of ("Dozens were killed and injured in the disaster."), <, -30);
  g_assert_cmpint (tone_of ("Fans celebrated a wonderful victory."), >, 30);
  g_assert_cmpint (tone_of ("Nobody was injured."), ==, 0);
  g_assert_cmpint (tone_of ("The talks did not succeed."), <, 0);
  g_assert_cmpint (tone_of ("事故造成多人遇难、受伤。"), <, -30);
  g_assert_cmpint (tone_of ("球迷庆祝精彩的胜利。"), >, 30);
  g_assert_cmpint (tone_of ("暂无人员伤亡。"), ==, 0);
}

static gboolean
same_stems (const char *a, const char *b)
{
  NewsStem of_a[16], of_b[16];
  guint count = news_stems_scan (a, of_a, 16);
  gboolean same = count == news_stems_scan (b, of_b, 16);
  for (guint i = 0; same && i < count; i++)
    same = of_a[i].hash == of_b[i].hash;
  return same;
}

static void
test_stems (void)
{
  g_assert_true (same_stems ("Striking workers stopped the city's cafés",
                             "strike worker stops the cities CAFE"));
  g_assert_true (same_stems ("臺灣，１２００人", "台湾, 1,200 人"));
  g_assert_false (same_stems ("4.6", "46"));
  g_assert_false (same_stems ("news", "new"));
}

static void
test_selection (void)
{
  for (guint keep = 1; keep < 40; keep++)
    {
      float values[40];
      for (guint i = 0; i < 40; i++)
        values[i] = (i * 17 % 40) & ~1u; /* each value twice */
      g_assert_cmpfloat (news_select_threshold (values, 40, keep), ==, (40 - keep) & ~1u);
    }
}

static void
test_odd_bodies (void)
{
  static const char *const units[] = { "(", "a ", "Aa. ", "【", "1,000", "震", "\n", "By ", "é" };
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      g_autoptr (GString) body = g_string_new (NULL);
      for (int count = 0; count < 20000; count++)
        g_string_append (body, units[i]);
      g_autoptr (NewsRecord) record = ANALYSED (.body = body->str);
      g_autofree char *name = news_event_name_from_title (body->str);
      g_assert_true (g_utf8_validate (record->found.title, -1, NULL));
      g_assert_cmpuint (strlen (record->found.title), <=, 160);
      g_assert_cmpuint (strlen (record->found.abstract ? record->found.abstract : ""), <=, 480);
      g_assert_cmpuint (strlen (name), <=, 160);
    }
}

static void
test_event_names (void)
{
  static const char *const cases[][2] = {
    { "Quake hits Chongqing", "Quake hits Chongqing" },
    { "UPDATE 2-Quake hits Chongqing", "Quake hits Chongqing" },
    { "Opinion: Quake hits Chongqing - Daily Post", "Quake hits Chongqing" },
    { "Quake hits Chongqing | World | The Example", "Quake hits Chongqing" },
    { "COVID-Related deaths fall", "COVID-Related deaths fall" },
    { "NATO-led force lands", "NATO-led force lands" },
    { "England 2 - France 1", "England 2 - France 1" },
    { "Phone maker stops all sales of its new model after reports of replacements catching fire",
      "Phone maker stops all sales of its new model" },
    { "【快讯】重庆发生五级地震(组图)_新闻中心_示例网", "重庆发生五级地震" },
    { "重庆发生五级地震 - 示例晚报", "重庆发生五级地震" },
    { "重庆北部山区发生五级地震致一座桥梁倒塌 四万户居民停电 救援队伍已赶赴现场开展搜救",
      "重庆北部山区发生五级地震致一座桥梁倒塌 四万户居民停电" },
    { "", "Untitled" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = news_event_name_from_title (cases[i][0]);
      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/analyse/abstract-is-the-lead", test_abstract_is_the_lead);
  g_test_add_func ("/analyse/abstract-keeps-whole-sentences", test_abstract_keeps_whole_sentences);
  g_test_add_func ("/analyse/title", test_title);
  g_test_add_func ("/analyse/dates", test_dates);
  g_test_add_func ("/analyse/ambiguous-date", test_ambiguous_date);
  g_test_add_func ("/analyse/language", test_language);
  g_test_add_func ("/analyse/category-from-words", test_category_from_words);
  g_test_add_func ("/analyse/category-from-label", test_category_from_label);
  g_test_add_func ("/analyse/tone", test_tone);
  g_test_add_func ("/analyse/stems", test_stems);
  g_test_add_func ("/analyse/selection", test_selection);
  g_test_add_func ("/analyse/odd-bodies", test_odd_bodies);
  g_test_add_func ("/analyse/event-names", test_event_names);
  return g_test_run ();
}
