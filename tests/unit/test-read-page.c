#include "ingest/read/html-text.h"
#include "tests/unit/encode.h"

#define LEAD                                                                                       \
  "A strong earthquake shook Chongqing on Saturday morning, cracking walls and closing schools."
#define MORE                                                                                       \
  "Rescue teams reached the villages by noon, and the city said that nobody had been hurt."
#define BODY LEAD "\n\n" MORE
#define PARAGRAPHS                                                                                 \
  "<p>" LEAD "</p><div class='ad-slot'>Buy a new car today, while stocks last.</div><p>" MORE "</" \
  "p>"
#define REMARK                                                                                     \
  "I felt it on the ninth floor, and it went on for longer than any that I can remember."

static char *
make_page (const char *head, const char *dateline)
{
  return g_strdup_printf (
      "<!DOCTYPE html><html><head><title>Quake hits Chongqing | Example Daily</title>%s"
      "<script>var a = '<p>Not a sentence of the story, only a part of a "
      "script.</p>';</script></head><body>"
      "<h1><a href='/'>Example Daily</a></h1><nav><a href='/a'>World</a> <a "
      "href='/b'>Sport</a></nav>"
      "<div class='page has-sidebar'><h2>Quake hits Chongqing</h2><div>%s</div><div>" PARAGRAPHS
      "<p>Read more: <a href='/c'>Ten other quakes</a></p></div>"
      "<div id='comments'><div class='comment-text'><p>" REMARK "</p></div></div>"
      "<aside><p>Another story, about something else altogether, ran on 1 January "
      "2020.</p></aside></div>"
      "<footer>All of this belongs to the Example Daily, and always will.</footer></body></html>",
      head, dateline);
}

static Collected *
collect_page (const char *head, const char *dateline)
{
  g_autofree char *page = make_page (head, dateline);
  return collect_text ("saved", page);
}

static void
test_article (void)
{
  g_autoptr (Collected) collected = collect_page (
      "<link rel=canonical href='https://www.daily.example/quake'>", "By Li Wei | March 2, 2024");
  NewsRecord *record = collected_record (collected);
  g_assert_cmpstr (record->title, ==, "Quake hits Chongqing");
  g_assert_cmpstr (record->body, ==, BODY);
  g_assert_cmpstr (record->comments, ==, REMARK);
  g_assert_cmpstr (record->byline, ==, "Li Wei");
  g_assert_cmpstr (record->source, ==, "daily.example");
  g_assert_cmpstr (record->date_from, ==, "dateline");
  g_assert_cmpint (record->date.day, ==, 20240302);
}

static void
test_dates (void)
{
  static const struct
  {
    const char *head;
    const char *dateline;
    int day;
  } cases[] = {
    { "", "", 0 },
    { "", "03/04/2024", 0 },
    { "", "<time datetime='2024-03-02'>Saturday</time>", 20240302 },
    { "<script type='application/ld+json'>{\"@graph\": [{\"@type\": \"NewsArticle\","
      "\"datePublished\": \"2024-03-02T23:30:00-05:00\"}]}</script>",
      "Updated March 5, 2024", 20240302 },
    { "<meta property='article:published_time' content='2024-03-01T20:00:00Z'>", "March 2, 2024",
      20240302 },
    { "<meta property='article:published_time' content='2024-03-02T02:00:00Z'>", "March 3, 2024",
      20240302 },
    { "<meta property='article:modified_time' content='2024-04-01'>", "March 2, 2024", 20240302 },
    { "<meta property='og:url' content='https://daily.example/2024/03/02/quake'>", "", 20240302 },
    { "<script>page = { publishTime: '2024-03-02 08:15' }</script>", "", 20240302 },
    { "<script>list = [{ publishTime: '2024-03-02' }, { publishTime: '2024-03-09' }]</script>", "",
      0 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Collected) collected = collect_page (cases[i].head, cases[i].dateline);
      g_assert_cmpint (collected_record (collected)->date.day, ==, cases[i].day);
    }
}

static void
test_chinese (void)
{
  const char *page =
      "<html><meta http-equiv=Content-Type content='text/html; charset=gb2312'>"
      "<title>重庆发生地震_新闻中心_示例网</title><table><tr><td><a "
      "href=/>首页</a><td><b>重庆发生地震</b><br>"
      "2023-05-30 20:00:33 "
      "来源：示例日报<br><br>　　重庆市今天上午发生地震，朱镕基路暂无人员伤亡报告。<br>"
      "当地已经启动应急预案，救援队伍正在赶往现场。<br>（责任编辑：王芳）</table></html>";
  /* The label is wrong both times: 镕 is not in GB2312. */
  static const char *const charsets[] = { "GBK", "UTF-8" };
  for (gsize i = 0; i < G_N_ELEMENTS (charsets); i++)
    {
      g_autoptr (Collected) collected = collect_encoded ("a.html", page, charsets[i]);
      NewsRecord *record = collected_record (collected);
      g_assert_cmpstr (record->title, ==, "重庆发生地震");
      g_assert_cmpstr (record->source, ==, "示例日报");
      g_assert_cmpint (record->date.day, ==, 20230530);
      g_assert_cmpstr (record->body, ==,
                       "重庆市今天上午发生地震，朱镕基路暂无人员伤亡报告。\n当地已经启动应急预案，"
                       "救援队伍正在赶往现场。");
    }
}

static void
test_short_page (void)
{
  g_autoptr (Collected) collected = collect_text ("a.html", "<h1>Quake</h1><p>Walls shook.</p>");
  g_assert_cmpstr (collected_record (collected)->title, ==, "Quake");
  g_assert_cmpstr (collected_record (collected)->body, ==, "Walls shook.");
}

static void
test_no_article (void)
{
  g_autoptr (Collected) empty =
      collect_text ("a.html", "<html><title>App</title><div id=root></div></html>");
  assert_fails (empty, NEWS_ERROR_UNSUPPORTED, "no article");
  g_autofree char *page = make_page ("", "");
  g_autoptr (Collected) cut = collect_bytes ("a.html", page, strstr (page, "noon") - page);
  assert_fails (cut, NEWS_ERROR_INCOMPLETE, "breaks off");
}

static Collected *
collect_nested (int depth)
{
  g_autoptr (GString) page = g_string_new ("<html>");
  for (int i = 0; i < depth; i++)
    g_string_append (page, i % 2 == 0 ? "<span>" : "<div>");
  return collect_text ("a.html", g_string_append (page, PARAGRAPHS)->str);
}

static void
test_nesting (void)
{
  g_autoptr (Collected) deep = collect_nested (4000);
  g_assert_cmpstr (collected_record (deep)->body, ==, BODY);
  g_autoptr (Collected) too_deep = collect_nested (200000);
  assert_fails (too_deep, NEWS_ERROR_LIMIT, "nested");
}

static void
test_fragment (void)
{
  g_autofree char *text = news_html_to_text (
      "<p>a &amp;\n <b>b</b>c<span hidden>x</span><br>d<!-- e --><ul><li>f<li>g</ul>"
      "<table><tr><td>1<td>2</table><style>p{}</style><pre>h\ni</pre>");
  g_assert_cmpstr (text, ==, "a & bc\nd\n\nf\ng\n\n1\t2\n\nh\ni");
}

static void
test_mhtml (void)
{
  g_autofree char *page = make_page ("", "");
  g_autofree char *encoded = g_base64_encode ((const guchar *) page, strlen (page));
  g_autofree char *saved = g_strdup_printf (
      "From: <Saved by Blink>\r\nDate: Tue, 3 Mar 2020 11:49:41 -0000\r\nMIME-Version: 1.0\r\n"
      "Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Type: text/html\r\n"
      "Content-Transfer-Encoding: base64\r\nContent-Location: https://daily.example/q\r\n\r\n%s\r\n"
      "--B\r\nContent-Type: text/html\r\n\r\n<p>An advert in a frame.</p>\r\n--B--\r\n",
      encoded);
  g_autoptr (Collected) collected = collect_text ("saved", saved);
  NewsRecord *record = collected_record (collected);
  g_assert_cmpstr (record->body, ==, BODY);
  g_assert_cmpstr (record->url, ==, "https://daily.example/q");
  g_assert_cmpint (record->date.day, ==, 0);
  assert_original (record, saved);
}

static void
append_response (GString *archive, const char *head, const char *body, gsize size)
{
  g_autoptr (GString) stored = g_string_new (NULL);
  g_string_printf (
      stored,
      "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <https://daily.example/q>\r\n"
      "Content-Length: %zu\r\n\r\nHTTP/1.1 %s\r\n\r\n",
      strlen (head) + 13 + size, head);
  g_string_append (g_string_append_len (stored, body, (gssize) size), "\r\n\r\n");
  append_gzip (archive, stored->str, stored->len);
}

static void
test_warc (void)
{
  g_autofree char *page = make_page ("", "");
  g_autoptr (GString) body = g_string_new (NULL);
  append_gzip (body, page, strlen (page));
  g_autofree char *chunk_size = g_strdup_printf ("%zx\r\n", body->len);
  g_string_append (g_string_prepend (body, chunk_size), "\r\n0\r\n\r\n");

  g_autoptr (GString) archive = g_string_new (NULL);
  append_response (archive, "404 Not Found\r\nContent-Type: text/html", page, strlen (page));
  append_response (archive, "200 OK\r\nContent-Type: image/png", "icon", 4);
  append_response (
      archive,
      "200 OK\r\ncontent-type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked",
      body->str, body->len);
  g_autoptr (Collected) collected = collect_bytes ("a.warc.gz", archive->str, archive->len);
  NewsRecord *record = collected_record (collected);
  g_assert_cmpstr (record->body, ==, BODY);
  g_assert_cmpstr (record->url, ==, "https://daily.example/q");
  assert_original (record, page);

  g_autoptr (Collected) cut = collect_bytes ("a.warc.gz", archive->str, archive->len - 100);
  assert_fails (cut, NEWS_ERROR_INCOMPLETE, "breaks off");
}

static void
test_warc_beside_pages (void)
{
  static const char *const records[][2] = {
    { "200 OK\r\nContent-Type: text/xml",
      "<rss><channel><item><title>Feed</title></item></channel></rss>" },
    { "200 OK\r\nContent-Type: text/xml", "<urlset><url><loc>/q</loc></url></urlset>" },
    { "200 OK\r\nContent-Disposition: attachment; filename=\"a.rtf\"", "{\\rtf1 Download}" },
    { "200 OK\r\nContent-Type: text/plain", "ok" },
    { "206 OK\r\nContent-Type: text/rtf\r\nContent-Range: bytes 0-12/13", "{\\rtf1 Range}" },
    { "206 OK\r\nContent-Type: text/rtf\r\nContent-Range: bytes 0-11/99", "{\\rtf1 Part " },
  };
  g_autoptr (GString) archive = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (records); i++)
    append_response (archive, records[i][0], records[i][1], strlen (records[i][1]));
  g_autoptr (Collected) collected = collect_bytes ("a.warc.gz", archive->str, archive->len);
  g_assert_cmpuint (collected->refusals->len, ==, 0);
  static const char *const titles[] = { "Feed", "Download", "Range" };
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    {
      g_assert_cmpuint (collected->records->len, ==, G_N_ELEMENTS (titles));
      g_assert_cmpstr (((NewsRecord *) collected->records->pdata[i])->title, ==, titles[i]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/page/article", test_article);
  g_test_add_func ("/page/dates", test_dates);
  g_test_add_func ("/page/chinese", test_chinese);
  g_test_add_func ("/page/short", test_short_page);
  g_test_add_func ("/page/no-article", test_no_article);
  g_test_add_func ("/page/nesting", test_nesting);
  g_test_add_func ("/page/fragment", test_fragment);
  g_test_add_func ("/page/mhtml", test_mhtml);
  g_test_add_func ("/page/warc", test_warc);
  g_test_add_func ("/page/warc-beside-pages", test_warc_beside_pages);
  return g_test_run ();
}
