#include "tests/unit/seeds.h"

static void
test_ill_formed_rss (void)
{
  g_autoptr (Collected) feed = collect_seed ("feed.rss", NULL, NULL);
  NewsRecord *record = record_among (feed, 0, 2);
  g_assert_cmpstr (record->title, ==, "Fish & chips cost £9");
  g_assert_cmpstr (record->body, ==, "Prices rose.\n\nIt’s 3 < 4.");
  g_assert_cmpstr (record->source, ==, "Harbour Post");
  g_assert_cmpstr (record->id, ==, "17");
  g_assert_cmpstr (record->url, ==, "https://post.example/a?x=1&y=2");
  g_assert_cmpstr (record->links->pdata[0], ==, "https://post.example/a.mp3");
  g_assert_cmpint (record->date.day, ==, 20240302);
  record = record_among (feed, 1, 2);
  g_assert_cmpstr (record->abstract, ==, "First second bold");
  g_assert_cmpint (record->date.day, ==, 0);
}

static void
test_faults_spare_the_entries (void)
{
  static const char *const faults[][2] = {
    { "<?xml", "\n\n<?xml" },
    { "<?xml", "Warning: slow query\n<?xml" },
    { "<?xml", "<br />\n<b>Notice</b>: slow query<br />\n<?xml" },
    { "/></item>", "/>" },
    { "Prices", "\fPrices" },
    { "<guid>", "<guid a='1' a='2' b>" },
    { "</channel>", "" },
    { "UTF-8", "gb2312" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_autoptr (Collected) feed = collect_seed ("feed.rss", faults[i][0], faults[i][1]);
      g_assert_cmpstr (record_among (feed, 0, 2)->body, ==, "Prices rose.\n\nIt’s 3 < 4.");
      g_assert_cmpstr (record_among (feed, 1, 2)->title, ==, "重庆发生地震");
    }
}

static void
test_original_is_the_entry_in_its_own_encoding (void)
{
  static const char *const encodings[][2] = {
    { "UTF-8", "\ufeff" },    { "GBK", "" },
    { "BIG5", "" },           { "UTF-16LE", "\ufeff" },
    { "UTF-16BE", "\ufeff" }, { "UTF-32LE", "\ufeff" },
  };
  const char *entry = "<item><title>北京大雨 上午</title></item>";
  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      const char *charset = encodings[i][0];
      g_autofree char *text =
          g_strdup_printf ("%s<?xml version='1.0' "
                           "encoding='%s'?><rss><channel><title>中文</title>%s</channel></rss>",
                           encodings[i][1], charset, entry);
      gsize size, entry_size;
      g_autofree char *file = g_convert (text, -1, charset, "UTF-8", NULL, &size, NULL);
      g_autofree char *own = g_convert (entry, -1, charset, "UTF-8", NULL, &entry_size, NULL);
      g_autoptr (Collected) feed = collect_bytes ("feed.xml", file, size);
      NewsRecord *record = collected_record (feed);
      g_assert_cmpstr (record->title, ==, "北京大雨 上午");
      g_assert_cmpmem (g_bytes_get_data (record->original, NULL),
                       g_bytes_get_size (record->original), own, entry_size);
    }
}

static void
test_atom (void)
{
  g_autoptr (Collected) feed = collect_seed ("feed.atom", NULL, NULL);
  NewsRecord *record = collected_record (feed);
  g_assert_cmpstr (record->title, ==, "Use <b> less");
  g_assert_cmpstr (record->body, ==, "One.\n\nTwo.");
  g_assert_cmpstr (record->abstract, ==, "In short.");
  g_assert_cmpstr (record->byline, ==, "Li Wei");
  g_assert_cmpstr (record->url, ==, "https://post.example/news/a.html");
  g_assert_cmpstr (record->links->pdata[0], ==, "https://post.example/news/a.mp4");
  g_assert_cmpint (record->date.day, ==, 20240302);
  g_assert_cmpint (record->revision, ==, 1709510400);
}

static void
test_rss_1 (void)
{
  g_autoptr (Collected) feed = collect_text (
      "a.rdf",
      "<rdf:RDF><channel><title>Post</title><items><rdf:Seq/></items></channel>"
      "<item rdf:about='urn:1'><title>Ferry</title><dc:date>2024-03-02</dc:date></item></rdf:RDF>");
  NewsRecord *record = collected_record (feed);
  g_assert_cmpstr (record->id, ==, "urn:1");
  g_assert_cmpstr (record->source, ==, "Post");
  g_assert_cmpint (record->date.day, ==, 20240302);
}

static void
test_json_feed (void)
{
  g_autoptr (Collected) feed = collect_seed ("feed.json", NULL, NULL);
  NewsRecord *record = record_among (feed, 0, 1);
  g_assert_cmpstr (record->id, ==, "7");
  g_assert_cmpstr (record->body, ==, "It sails.");
  g_assert_cmpstr (record->source, ==, "Harbour Post");
  g_assert_cmpstr (record->links->pdata[0], ==, "https://post.example/a.mp3");
  g_assert_cmpmem (g_bytes_get_data (record->original, NULL), 8, "{\"id\": 7", 8);
  g_assert_cmpstr (feed->refusals->pdata[0], ==,
                   "feed.json:4: It has neither a headline nor any text");
}

static void
test_entities_name_no_file_and_do_not_multiply (void)
{
  g_autoptr (Collected) feed = collect_text (
      "a.xml",
      "<!DOCTYPE rss [<!ENTITY file SYSTEM 'file://" NEWS_SEEDS "/read/text.txt'>"
      "<!ENTITY a 'ha'><!ENTITY b '&a;&a;'>]>"
      "<rss><channel><item><description>&file; &a; &b;</description></item></channel></rss>");
  g_assert_cmpstr (collected_record (feed)->body, ==, "&file; ha &a;&a;");
}

static void
test_deep_nesting_keeps_the_text (void)
{
  g_autoptr (GString) text = g_string_new ("<rss><item><description>");
  for (int i = 0; i < 50000; i++)
    g_string_append (text, "<i>");
  g_string_append (text, "deep</description></item></rss>");
  g_autoptr (Collected) feed = collect_text ("a.xml", text->str);
  g_assert_cmpstr (collected_record (feed)->body, ==, "deep");
}

static void
test_cut_short (void)
{
  assert_cuts_are_incomplete ("feed.rss", 160, 1);
  assert_cuts_are_incomplete ("feed.atom", 100, 1);
}

static void
test_no_news (void)
{
  g_autoptr (Collected) empty =
      collect_text ("a.xml", "<rss><channel><title>A</title></channel></rss>");
  g_assert_error (empty->error, NEWS_ERROR, NEWS_ERROR_UNSUPPORTED);
  g_autoptr (Collected) list =
      collect_text ("a.opml", "<opml><body><outline text='A'/></body></opml>");
  g_assert_nonnull (strstr (list->error->message, "list of feeds"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/feed/ill-formed-rss", test_ill_formed_rss);
  g_test_add_func ("/feed/faults-spare-the-entries", test_faults_spare_the_entries);
  g_test_add_func ("/feed/original-is-the-entry-in-its-own-encoding",
                   test_original_is_the_entry_in_its_own_encoding);
  g_test_add_func ("/feed/atom", test_atom);
  g_test_add_func ("/feed/rss-1", test_rss_1);
  g_test_add_func ("/feed/json-feed", test_json_feed);
  g_test_add_func ("/feed/entities-name-no-file-and-do-not-multiply",
                   test_entities_name_no_file_and_do_not_multiply);
  g_test_add_func ("/feed/deep-nesting-keeps-the-text", test_deep_nesting_keeps_the_text);
  g_test_add_func ("/feed/cut-short", test_cut_short);
  g_test_add_func ("/feed/no-news", test_no_news);
  return g_test_run ();
}
