#include "base/error.h"
#include "ingest/analyse/names.h"
#include "ingest/analyse/names/tagger.h"

typedef struct
{
  const char *text;
  const char *expected; /* joined by "|" */
} Case;

static NewsRecord *
analysed (const char *aliases, const char *title, const char *body)
{
  g_autoptr (NewsNames) names = news_names_new (aliases, NULL);
  NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);

  record->title = g_strdup (title);
  record->body = g_strdup (body);
  news_names_find (names, record);
  return record;
}

static void
assert_list (const GPtrArray *list, const char *expected)
{
  g_autoptr (GString) joined = g_string_new (NULL);

  for (guint i = 0; list != NULL && i < list->len; i++)
    g_string_append_printf (joined, "%s%s", i > 0 ? "|" : "", (char *) list->pdata[i]);
  g_assert_cmpstr (joined->str, ==, expected);
}

/* Checks the list at @field of the story that each case's text makes. */
static void
check (const Case *cases, glong field)
{
  for (; cases->text != NULL; cases++)
    {
      g_autoptr (NewsRecord) record = analysed (NULL, NULL, cases->text);

      assert_list (G_STRUCT_MEMBER (GPtrArray *, record, field), cases->expected);
    }
}

static void
check_keys (const Case *cases, char *(*key_of) (NewsNames *, const char *) )
{
  g_autoptr (NewsNames) names = news_names_new (NULL, NULL);

  for (; cases->text != NULL; cases++)
    {
      g_autofree char *key = key_of (names, cases->text);
      g_autofree char *again = key_of (names, key);

      g_assert_cmpstr (key, ==, cases->expected);
      g_assert_cmpstr (again, ==, key);
    }
}

static void
test_people_mentioned (void)
{
  static const Case cases[] = {
    { "President Barack Obama spoke. Mr Obama's aides agreed.", "Barack Obama|Obama" },
    { "Finance Minister Tendai Mukwasha said so. Mukwasha left.", "Tendai Mukwasha|Mukwasha" },
    { "Ban Ki-moon met Bashar al-Assad and Ursula von der Leyen.",
      "Ban Ki-moon|Bashar al-Assad|Ursula von der Leyen" },
    { "General Motors and Morgan Stanley rose on Wall Street in May.", "" },
    { "On Monday the Federal Reserve Board met.", "" },
    { "村民赵春燕说，县长欧阳志刚昨天来过。", "赵春燕|欧阳志刚" },
    { "俄罗斯总统弗拉基米尔·普京会见了外长佩特连科。", "弗拉基米尔·普京|佩特连科" },
    { "教练王伟说，王伟连夜赶来，王伟很累。", "王伟" },
    { "Jean-Marc Delorme, a St. Louis-based lawyer, sold his Lexus CT200h.", "Jean-Marc Delorme" },
    { "Sen. Ted Marlow Rafael voted no. Marlow said that it was wrong.", "Ted Marlow|Marlow" },
    { "總統歐巴馬表示歡迎。", "歐巴馬" },
    { "台风“普拉桑”登陆，阿斯麦公司停产。", "" },
    { "Hurricane Katrina spoiled the Diwali sales of Sallie Mae Inc.", "" },
    { "大家都明白，高水平的黄金市场需要和平。", "" },
    { NULL },
  };

  check (cases, G_STRUCT_OFFSET (NewsRecord, people_mentioned));
}

static void
test_places_mentioned (void)
{
  static const Case cases[] = {
    { "The U.S. and South Korea met in Rio de Janeiro.", "U.S.|South Korea|Rio de Janeiro" },
    { "Reading helps us. Nice weather, said the French visitor.", "" },
    { "A London-based firm dammed the Mbarali River.", "London|Mbarali River" },
    { "中美两国代表抵达四川省汶川县。", "中|美|四川省|汶川县" },
    { "他毕业于北京大学。", "" },
    { "Exports from the Kingdom to Kenya rose.", "Kenya" },
    { NULL },
  };

  check (cases, G_STRUCT_OFFSET (NewsRecord, places_mentioned));
}

/* Words are cut a window at a time, and most clauses are not tagged. Neither may lose a name. */
static void
test_names_anywhere_in_long_chinese (void)
{
  g_autoptr (GString) plain = g_string_new (NULL);

  for (int i = 0; i < 300; i++)
    {
      g_autofree char *body = g_strconcat (plain->str, "，他们抵达乌鲁木齐。", NULL);
      g_autoptr (NewsRecord) record = analysed (NULL, NULL, body);

      assert_list (record->places_mentioned, "乌鲁木齐");
      g_string_append (plain, i % 7 == 6 ? "。" : "的");
    }
}

static void
test_main_people (void)
{
  static const Case cases[] = {
    { "Obama said no.", "Barack Obama" },
    { "Mr Obama said no.", "Barack Obama" },
    { "PRESIDENT BARACK OBAMA SAID THAT THE TALKS WERE OVER.", "Barack Obama" },
    { "Trump visits Paris", "Donald Trump" },
    { "李伟访问重庆。", "李伟" },
    { "普京表示同意。", "Vladimir Putin" },
    { "Michelle Obama opened a school. Obama said it was fine.", "Michelle Obama" },
    { "President Trump praised Ivanka Trump. Trump said more.", "Donald Trump|Ivanka Trump" },
    { "Pope Francis prayed.", "Pope Francis" },
    { "Mayor Alice K. Thornbury resigned. Thornbury was ill.", "Alice Thornbury" },
    { "By Peter Hollins\nMayor Alice Thornbury resigned. Photo: Maria Lindqvist",
      "Alice Thornbury" },
    { "Mayor Alice Thornbury waves. EXAMPLE/Maria Lindqvist", "Alice Thornbury" },
    { "Ein Handspiel liegt vor, wenn ein Spieler den Ball mit einer Bewegung der Hand spielt, "
      "sagte Olaf Scholz gestern.",
      "Olaf Scholz" },
    { "本报讯（记者王晓东、刘丽娟）市长陈建华表示，工程已经完工。", "陈建华" },
    { "警方称，嫌疑人李某已被拘留。", "" },
    { "市民丁志勇（化名）说，他没有收到退款。", "" },
    { "公司的徐经理承认，产品已经停售。", "" },
    { "前锋迭戈·瓦伦特Diego Valente表示，他将留队。", "迭戈·瓦伦特" },
    { "MP Alice Thornbury resigned. Thornbury was ill.", "Alice Thornbury" },
    { "Governor Park Sung-min resigned on Monday.", "Park Sung-min" },
    { NULL },
  };

  check (cases, G_STRUCT_OFFSET (NewsRecord, found.people));
}

static void
test_organisations_mentioned (void)
{
  static const Case cases[] = {
    { "General Motors and Morgan Stanley rose on Wall Street in May.",
      "General Motors|Morgan Stanley" },
    { "The Mbarali Rice Growers Association (MRGA) sued Veltrix Holdings Ltd on Monday.",
      "Mbarali Rice Growers Association|MRGA|Veltrix Holdings Ltd" },
    { "Who is there? The company said that a bank had failed.", "" },
    { "青州市恒远机械有限公司与北京大学签署了协议。", "青州市恒远机械有限公司|北京大学" },
    { "一家公司和有关部门签署了协议。", "" },
    { NULL },
  };

  check (cases, G_STRUCT_OFFSET (NewsRecord, organisations_mentioned));
}

static void
test_main_organisations (void)
{
  static const Case cases[] = {
    { "The WHO warned of cholera.", "World Health Organization" },
    { "世卫组织警告说，霍乱正在蔓延。", "World Health Organization" },
    { "美国苹果公司发布了新手机。", "Apple" },
    { "Veltrix Tools Inc said it would close a plant. Veltrix blamed steel prices.",
      "Veltrix Tools" },
    { "The Mbarali Rice Growers Association (MRGA) called a strike. The MRGA wants more pay.",
      "Mbarali Rice Growers Association" },
    { "The Health Ministry said that cholera had reached Kenya.", "Health Ministry (Kenya)" },
    { "The Health Ministry said that cholera was spreading.", "" },
    { "The Senate passed a farm bill in Washington.", "US Senate" },
    { "The Senate passed a farm bill in Nigeria.", "" },
    { "NAIROBI (Reuters) - Tea prices rose, a trader told Reuters.", "" },
    { "新华社北京5月3日电 茶叶价格上涨。", "" },
    { "外交部发言人表示，中方对此表示欢迎。", "Ministry of Foreign Affairs (China)" },
    { "县委决定修建一座水库。", "" },
    { "青州一家商业银行宣布下调利率。", "" },
    { "Karsten Power and Light Co said it would raise its rates.", "Karsten Power and Light" },
    { "Veltrix Tools Ltd of Canada said it would close a plant.", "Veltrix Tools" },
    { "The club's Executive Committee met in Nairobi, Kenya.", "" },
    { "She joined the Family Leave for Farm Workers (FLFW) scheme. FLFW pays little.", "" },
    { "青州市恒远机械有限公司今天宣布停产。", "青州市恒远机械有限公司" },
    { "浙江鼓励大学毕业生回乡创业。", "" },
    { "他想申请英国大学，已经准备了两年。", "" },
    { NULL },
  };

  check (cases, G_STRUCT_OFFSET (NewsRecord, found.organisations));
}

static void
test_organisation_keys (void)
{
  static const Case cases[] = {
    { "WHO", "World Health Organization" },
    { "the World Health Organisation", "World Health Organization" },
    { "世界衛生組織", "World Health Organization" },
    { "Apple Inc.", "Apple" },
    { "AAPL", "Apple" },
    { "$F", "Ford" },
    { "外交部", "Ministry of Foreign Affairs (China)" },
    { "Veltrix  Tools, Inc.", "Veltrix Tools, Inc." },
    { "AC/DC", "AC/DC" },
    { "Health Ministry (Kenya)", "Health Ministry (Kenya)" },
    { "Co", "Co" },
    { "", "" },
    { NULL },
  };

  check_keys (cases, news_names_organisation_key);
}

static void
test_mentions_have_their_keys (void)
{
  g_autoptr (NewsNames) names = news_names_new (NULL, NULL);
  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);
  g_autoptr (GString) seen = g_string_new (NULL);

  record->body = g_strdup ("Mayor Alice Thornbury praised the WHO. Thornbury left.");
  news_names_find (names, record);

  const NewsMentions *mentions = news_names_mentions (names);
  for (guint i = 0; i < mentions->all->len; i++)
    {
      const NewsMention *mention = &g_array_index (mentions->all, NewsMention, i);

      g_string_append_printf (seen, "%td+%u %s;", mention->text - mentions->body, mention->length,
                              mention->key);
    }
  g_assert_cmpstr (seen->str, ==,
                   "6+15 Alice Thornbury;34+3 World Health Organization;39+9 Alice Thornbury;");
}

static void
test_every_processor_tags_alike (void)
{
  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (NewsNameToken));
  g_autoptr (GArray) widest = g_array_new (FALSE, FALSE, sizeof (NewsNameSpan));
  g_autoptr (GArray) narrower = g_array_new (FALSE, FALSE, sizeof (NewsNameSpan));
  g_autoptr (NewsTagger) tagger = news_tagger_new ();

  news_chinese_tokens ("青州市恒远机械有限公司经理赵春燕昨天在重庆会见了佩特连科。", tokens);
  news_tagger_run (tagger, &news_embedded_tagger_zh_bin, tokens, widest);
  g_assert_cmpuint (widest->len, ==, 4);
  for (int bits = 256; bits >= 0; bits -= 256)
    {
      news_tagger_limit_width (tagger, bits);
      news_tagger_run (tagger, &news_embedded_tagger_zh_bin, tokens, narrower);
      g_assert_cmpmem (widest->data, widest->len * sizeof (NewsNameSpan), narrower->data,
                       narrower->len * sizeof (NewsNameSpan));
    }
}

static void
test_a_quoted_town_is_not_the_subject (void)
{
  g_autofree char *filler = g_strnfill (400, '.');
  g_autofree char *body = g_strconcat ("Prices rose again, the Federal Reserve said.", filler,
                                       " Milk is dear, said a shopper in Eugene, Oregon.", NULL);
  g_autoptr (NewsRecord) record = analysed (NULL, NULL, body);

  assert_list (record->found.places, "United States");
}

static void
test_passing_names (void)
{
  g_autofree char *filler = g_strnfill (400, '.');
  g_autofree char *body = g_strconcat ("Angela Merkel spoke in Berlin. Merkel left Berlin.", filler,
                                       " Bill Gates was in Peru.", NULL);
  g_autoptr (NewsRecord) record = analysed (NULL, "Merkel Bids Farewell To Her Party", body);

  assert_list (record->people_mentioned, "Merkel|Angela Merkel|Bill Gates");
  assert_list (record->found.people, "Angela Merkel");
  assert_list (record->found.places, "Germany/Berlin");
}

static void
test_a_firm_is_no_person_without_its_suffix (void)
{
  g_autoptr (NewsRecord) record = analysed (
      NULL, "Builder wins order",
      "Morrison Knudsen Corp won an order for a dam. Morrison Knudsen said work starts soon.");

  assert_list (record->found.people, "");
}

static void
test_context_settles_places (void)
{
  static const Case cases[] = {
    { "A fire broke out in Paris.", "France/Île-de-France/Paris" },
    { "A fire broke out in Paris, Texas.", "United States/Texas/Paris" },
    { "Voters in Georgia queued from dawn, most of all in Atlanta.",
      "United States/Georgia/Atlanta" },
    { "Russia closed its border with Georgia.", "Russia|Georgia" },
    { "Georgia Governor Ann Whitlock spoke.", "United States/Georgia" },
    { "朝阳区发生火灾。", "China/Beijing/Chaoyang" },
    { "Of All The Ways To Lose A Game, This Was It", "" },
    { "Voters have lost faith in Obama.", "" },
    { "Polls open in Iowa, Nevada and Ohio.",
      "United States/Iowa|United States/Nevada|United States/Ohio" },
    { "Floods hit Jordan on Monday.", "Jordan" },
    { "Michael Jordan retired. Jordan said he was tired.", "" },
    { "NAIROBI (Example Wire) - Tea prices rose.", "Kenya/Nairobi" },
    { "The Brazilian economy grew.", "Brazil" },
    { "It snowed in New York.", "United States/New York/New York City" },
    { "北京市朝阳区发生火灾。", "China/Beijing/Chaoyang" },
    { "辽宁朝阳发生火灾。", "China/Liaoning/Chaoyang" },
    { "孩子们迎着朝阳上学。", "" },
    { "重慶發生地震。", "China/Chongqing" },
    { "中美举行会谈。", "China|United States" },
    { "国务院决定提高养老金。", "China" },
    { "今年我国粮食再获丰收。", "China" },
    { "北京时间昨晚，比赛结束。", "" },
    { NULL },
  };

  check (cases, G_STRUCT_OFFSET (NewsRecord, found.places));
}

static void
test_place_keys (void)
{
  static const Case cases[] = {
    { "重庆", "China/Chongqing" },
    { "中国/重庆市", "China/Chongqing" },
    { "China/Chongqing/Chongqing", "China/Chongqing" },
    { "四川省成都市武侯区", "China/Sichuan/Chengdu" },
    { "china/chengdu", "China/Sichuan/Chengdu" },
    { "Paris, France", "France/Île-de-France/Paris" },
    { "France, Paris", "France/Île-de-France/Paris" },
    { "Paris, Texas, USA", "United States/Texas/Paris" },
    { "Washington, D.C.", "United States/District of Columbia/Washington" },
    { "United States/Washington", "United States/Washington" },
    { "Georgia", "Georgia" },
    { "GRC/Athens", "Greece/Attica/Athens" },
    { "US/CA/HOLLYWOOD", "United States/California/Hollywood" },
    { "Portland, ME", "United States/Maine/Portland" },
    { "Europe/Sverige", "Sweden" },
    { "U.S.", "United States" },
    { "Kiev", "Ukraine/Kyiv" },
    { "China/Hong Kong", "Hong Kong" },
    { "Nether Wallop, UK", "United Kingdom/Nether Wallop" },
    { "Of", "Turkey/Trabzon/Of" },
    { "Middle Earth", "Middle Earth" },
    { "", "" },
    { NULL },
  };

  check_keys (cases, news_names_place_key);
}

static void
test_person_keys (void)
{
  static const Case cases[] = {
    { "obama", "Barack Obama" },
    { "Mr. Obama", "Barack Obama" },
    { "US President Barack Obama", "Barack Obama" },
    { "Obama, Barack", "Barack Obama" },
    { "普京总统", "Vladimir Putin" },
    { "習近平", "Xi Jinping" },
    { "Dr Alice K. Thornbury", "Alice Thornbury" },
    { "AC/DC", "AC/DC" },
    { "Li Wei", "Li Wei" },
    { "赵春燕", "赵春燕" },
    { "bad\xe4", "bad\xef\xbf\xbd" },
    { "", "" },
    { NULL },
  };

  check_keys (cases, news_names_person_key);
}

static void
test_spellings (void)
{
  g_autoptr (NewsNames) names = news_names_new (NULL, NULL);
  g_autoptr (NewsSpellings) person = news_names_spell_person (names, "Vladimir Putin");
  g_autoptr (NewsSpellings) place = news_names_spell_place (names, "China/Chongqing");
  g_autoptr (NewsSpellings) unknown = news_names_spell_place (names, "China/无名村");

  g_assert_cmpstr (person->chinese, ==, "普京");
  g_assert_true (g_ptr_array_find_with_equal_func (person->others, "Putin", g_str_equal, NULL));
  g_assert_cmpstr (place->english, ==, "Chongqing");
  g_assert_cmpstr (place->chinese, ==, "重庆");
  assert_list (place->others, "重庆市");
  g_assert_null (unknown->english);
  g_assert_cmpstr (unknown->chinese, ==, "无名村");
}

static void
test_positions (void)
{
  static const struct
  {
    double latitude;
    double longitude;
    const char *expected;
  } cases[] = {
    { 29.56, 106.57, "China/Chongqing" },
    { 48.87, 2.30, "France/Île-de-France/Paris" },
    { 40.76, -73.98, "United States/New York/New York City" },
    { -33.86, 151.21, "Australia/New South Wales/Sydney" },
    { 46.11, 6.04,
      "France/Auvergne-Rhône-Alpes/Saint-Julien-en-Genevois" }, /* Geneva's edge is nearer */
    { 31.78, -106.45, "United States/Texas/El Paso" },
    { 0, 0, "" },
    { -45, -130, "" },
  };
  g_autoptr (NewsNames) names = news_names_new (NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_IMAGE);

      record->has_position = TRUE;
      record->latitude = cases[i].latitude;
      record->longitude = cases[i].longitude;
      news_names_find (names, record);
      assert_list (record->found.places, cases[i].expected);
    }
}

static void
test_stated_names_win (void)
{
  g_autoptr (NewsNames) names = news_names_new (NULL, NULL);
  g_autoptr (NewsRecord) record = news_record_new (NEWS_TYPE_TEXT);

  record->body = g_strdup ("Obama flew to Paris.");
  news_texts_add (&record->people, "普京");
  news_texts_add (&record->places, "Asia");
  news_texts_add (&record->places, "China");
  news_texts_add (&record->places, "重庆");
  news_names_find (names, record);
  assert_list (record->found.people, "Vladimir Putin");
  assert_list (record->found.places, "China/Chongqing");
  assert_list (record->people_mentioned, "Obama");
}

static void
test_own_aliases (void)
{
  const char *aliases =
      "\xef\xbb\xbf# Ours\r\nZhao Chunyan = 赵春燕，燕子姐, Swallow Sister\r\n\r\n"
      "Putin\tVVP\r\nMutti = Angela Merkel\r\n";
  g_autoptr (NewsRecord) chinese = analysed (aliases, NULL, "燕子姐来了。");
  g_autoptr (NewsRecord) english =
      analysed (aliases, NULL, "Then Swallow Sister met VVP and Merkel.");
  g_autoptr (GError) error = NULL;

  assert_list (chinese->found.people, "Zhao Chunyan");
  assert_list (english->found.people, "Zhao Chunyan|Vladimir Putin|Mutti");

  g_assert_null (news_names_new ("A = B\n= C\n", &error));
  g_assert_error (error, NEWS_ERROR, NEWS_ERROR_USAGE);
  g_assert_nonnull (strstr (error->message, "Line 2"));
}

/* Whatever the text, each mention is a piece of it and whole characters. */
static void
test_odd_texts (void)
{
  static const char *const pieces[] = {
    "Mr", ".",     " ",    " ",  "\n", "-",     "'s", "’",    "U.S.",     "New", "York",
    "al", "Obama", "É",    "ß",  "I",  ",",     "(",  "12",   "王",       "·",   "普京",
    "县", "中美",  "记者", "𠀀", "、", "River", "of", "King", "\xcc\x81",
  };

  for (int round = 0; round < 2000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      int variety = g_test_rand_int_range (1, G_N_ELEMENTS (pieces) + 1);
      int first = g_test_rand_int_range (0, G_N_ELEMENTS (pieces));

      for (int n = g_test_rand_int_range (0, 400); n > 0; n--)
        g_string_append (
            text, pieces[(first + g_test_rand_int_range (0, variety)) % G_N_ELEMENTS (pieces)]);

      g_autoptr (NewsRecord) record = analysed (NULL, NULL, text->str);
      for (guint i = 0; record->people_mentioned != NULL && i < record->people_mentioned->len; i++)
        {
          g_assert_true (g_utf8_validate (record->people_mentioned->pdata[i], -1, NULL));
          g_assert_nonnull (strstr (text->str, record->people_mentioned->pdata[i]));
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/names/people-mentioned", test_people_mentioned);
  g_test_add_func ("/names/places-mentioned", test_places_mentioned);
  g_test_add_func ("/names/long-chinese", test_names_anywhere_in_long_chinese);
  g_test_add_func ("/names/main-people", test_main_people);
  g_test_add_func ("/names/organisations-mentioned", test_organisations_mentioned);
  g_test_add_func ("/names/main-organisations", test_main_organisations);
  g_test_add_func ("/names/organisation-keys", test_organisation_keys);
  g_test_add_func ("/names/mentions-have-their-keys", test_mentions_have_their_keys);
  g_test_add_func ("/names/every-processor-tags-alike", test_every_processor_tags_alike);
  g_test_add_func ("/names/quoted-town", test_a_quoted_town_is_not_the_subject);
  g_test_add_func ("/names/passing-names", test_passing_names);
  g_test_add_func ("/names/firms", test_a_firm_is_no_person_without_its_suffix);
  g_test_add_func ("/names/context-settles-places", test_context_settles_places);
  g_test_add_func ("/names/place-keys", test_place_keys);
  g_test_add_func ("/names/person-keys", test_person_keys);
  g_test_add_func ("/names/spellings", test_spellings);
  g_test_add_func ("/names/positions", test_positions);
  g_test_add_func ("/names/stated-names-win", test_stated_names_win);
  g_test_add_func ("/names/own-aliases", test_own_aliases);
  g_test_add_func ("/names/odd-texts", test_odd_texts);
  return g_test_run ();
}
