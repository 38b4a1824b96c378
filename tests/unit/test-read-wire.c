#include "tests/unit/seeds.h"

#define MARCH_3 1709424000

static gboolean
share_a_group (const NewsRecord *one, const NewsRecord *other)
{
  for (guint i = 0; i < one->groups->len; i++)
    if (g_ptr_array_find_with_equal_func (other->groups, one->groups->pdata[i], g_str_equal, NULL))
      return TRUE;
  return FALSE;
}

static void
test_g2 (void)
{
  g_autoptr (Collected) message = collect_seed ("g2.xml", NULL, NULL);
  NewsRecord *record = record_among (message, 1, 2);
  g_assert_cmpstr (record->title, ==, "Quake hits Chongqing");
  g_assert_cmpstr (record->body, ==, "The ground shook.\n\nNobody was hurt.");
  g_assert_cmpstr (record->source, ==, "Example Wire");
  g_assert_cmpstr (record->issuer, ==, "wire.example");
  g_assert_cmpstr (record->people->pdata[0], ==, "Li Wei");
  g_assert_cmpstr (record->places->pdata[0], ==, "China/Chongqing");
  g_assert_cmpstr (record->category, ==, "society");
  g_assert_cmpint (record->date.day, ==, 20240302);
  g_assert_cmpint (record->urgency, ==, 2);
  g_assert_cmpint (record->revision, ==, 3);
  g_assert_cmpint (record->embargo, ==, MARCH_3);
  g_assert_false (record->killed);
  g_assert_true (share_a_group (record, record_among (message, 0, 2)));
}

static void
test_newsml_1 (void)
{
  g_autoptr (Collected) message = collect_seed ("newsml-1.xml", NULL, NULL);
  NewsRecord *record = collected_record (message);
  g_assert_cmpstr (record->id, ==, "urn:newsml:wire.example:20240302:9");
  g_assert_cmpstr (record->title, ==, "Rates held");
  g_assert_cmpstr (record->body, ==, "The bank waited.");
  g_assert_cmpstr (record->category, ==, "finance");
  g_assert_cmpint (record->revision, ==, 2);
  g_assert_cmpint (record->embargo, ==, MARCH_3);
  g_autoptr (Collected) part = collect_seed ("newsml-1.xml", ">9<", ">10<");
  g_assert_true (share_a_group (record, collected_record (part)));
}

static void
test_nitf (void)
{
  g_autoptr (Collected) message = collect_seed ("nitf.xml", NULL, NULL);
  NewsRecord *record = collected_record (message);
  g_assert_cmpstr (record->title, ==, "Lyon win the cup");
  g_assert_nonnull (strstr (record->body, "had been level for most"));
  g_assert_cmpstr (record->people->pdata[0], ==, "Ana Costa");
  g_assert_cmpstr (record->category, ==, "sports");
  g_assert_cmpint (record->embargo, ==, MARCH_3);
}

static void
test_ninjs (void)
{
  g_autoptr (Collected) message = collect_seed ("ninjs.json", NULL, NULL);
  NewsRecord *record = record_among (message, 0, 2), *photo = record_among (message, 1, 2);
  g_assert_cmpstr (record->title, ==, "Bridge opens");
  g_assert_cmpstr (record->body, ==, "Cars crossed.");
  g_assert_cmpstr (record->category, ==, "politics");
  g_assert_cmpint (record->urgency, ==, 3);
  g_assert_cmpstr (photo->body, ==, "The bridge at dawn.");
  g_assert_cmpint (photo->embargo, ==, MARCH_3);
  g_assert_true (share_a_group (record, photo));
}

static void
test_file_photo_links_nothing (void)
{
  const char *text =
      "{\"uri\": \"urn:a\", \"headline\": \"A\", \"versioncreated\": \"2024-03-02\", "
      "\"associations\": ["
      "{\"uri\": \"urn:old\", \"firstcreated\": \"2020-01-01\"}, {\"uri\": \"urn:new\"}]}";
  g_autoptr (Collected) message = collect_text ("a.json", text);
  GPtrArray *groups = collected_record (message)->groups;
  g_assert_cmpuint (groups->len, ==, 2);
  g_assert_true (g_str_has_suffix (groups->pdata[1], "urn:new"));
}

static void
test_iptc_7901 (void)
{
  g_autoptr (Collected) message = collect_seed ("iptc-7901.txt", NULL, NULL);
  NewsRecord *record = collected_record (message);
  g_assert_cmpstr (record->title, ==, "Lyon win the cup");
  g_assert_cmpstr (record->byline, ==, "By Ana Costa");
  g_assert_true (g_str_has_suffix (record->body, "level for most of the evening."));
  g_assert_cmpstr (record->source, ==, "exw");
  g_assert_cmpint (record->date.day, ==, 20240302);
  g_assert_cmpint (record->urgency, ==, 2);
}

static void
test_anpa_versions_in_one_file (void)
{
  g_autoptr (GString) file = seed_load ("anpa-1312.txt");
  g_autoptr (GString) second = seed_load ("anpa-1312.txt");
  g_string_replace (second, "1st", "2nd", 0);
  g_string_append (file, second->str);
  g_autoptr (Collected) messages = collect_text ("wire", file->str);
  NewsRecord *record = record_among (messages, 0, 2), *later = record_among (messages, 1, 2);
  g_assert_cmpstr (record->title, ==, "Bank holds rates");
  g_assert_cmpstr (record->body, ==, "PARIS (AP) — The bank waited.\n\n\"We can,\" it said.");
  g_assert_cmpint (record->date.day, ==, 20240302);
  g_assert_cmpint (record->urgency, ==, 3);
  g_assert_cmpstr (record->id, ==, later->id);
  g_assert_cmpint (record->revision, <, later->revision);
}

static void
test_anpa_with_no_trailer (void)
{
  g_autoptr (GString) file = seed_load ("anpa-1312.txt");
  g_string_replace (file, "AP-WF-03-02-24 1015GMT<", "", 0);
  g_autoptr (GString) kill = g_string_new (file->str);
  g_string_replace (kill, "1st Ld-Writethru", "KILL", 0);
  g_string_append (file, kill->str);

  g_autoptr (Collected) messages = collect_text ("wire", file->str);
  NewsRecord *record = record_among (messages, 0, 2), *later = record_among (messages, 1, 2);
  g_assert_cmpint (record->date.day, ==, 0);
  g_assert_nonnull (record->notes);
  g_assert_nonnull (record->id);
  g_assert_cmpstr (record->id, ==, later->id);
  g_assert_true (later->killed && later->revision > record->revision);

  g_autoptr (Collected) named = collect_text ("2019-12-31/wire", file->str);
  g_assert_cmpint (record_among (named, 0, 2)->date.day, ==, 20200302);
}

static void
test_kills_and_holds (void)
{
  static const struct
  {
    const char *seed, *from, *to;
    gboolean killed;
    gint64 embargo;
  } cases[] = {
    { "g2.xml", "stat:usable", "stat:canceled", TRUE, MARCH_3 },
    { "g2.xml", "stat:usable", "stat:withheld", FALSE, NEWS_EMBARGO_INDEFINITE },
    { "g2.xml", "2024-03-03T00:00:00Z", "", FALSE, NEWS_EMBARGO_INDEFINITE },
    { "g2.xml", "2024-03-03T00:00:00Z", "2024-03-03T08:00:00", FALSE, MARCH_3 },
    { "g2.xml", "2024-03-03T00:00:00Z", "soon", FALSE, NEWS_EMBARGO_INDEFINITE },
    { "newsml-1.xml", "Embargoed", "Canceled", TRUE, 0 },
    { "nitf.xml", "embargoed", "canceled", TRUE, MARCH_3 },
    { "nitf.xml", "date.release", "date.expire", FALSE, MARCH_3 },
    { "nitf.xml", "date.release", "date.other", FALSE, NEWS_EMBARGO_INDEFINITE },
    { "ninjs.json", "\"urgency\"", "\"pubStatus\": \"canceled\", \"urgency\"", TRUE, MARCH_3 },
    { "anpa-1312.txt", "1st Ld-Writethru", "KILL", TRUE, 0 },
    { "anpa-1312.txt", "Adds quote.", "Embargoed until 2024-03-03T00:00:00Z", FALSE, MARCH_3 },
    { "iptc-7901.txt", "1ST LEAD", "EMBARGO: 2024-03-03T00:00:00Z", FALSE, MARCH_3 },
    { "iptc-7901.txt", "1ST LEAD", "Embargoed to Sunday", FALSE, MARCH_3 + 36 * 3600 - 1 },
    { "iptc-7901.txt", "Lyon win the cup", "Embargo to be lifted on grain", FALSE, 0 },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (Collected) message = collect_seed (cases[i].seed, cases[i].from, cases[i].to);
      g_assert_no_error (message->error);
      NewsRecord *record = message->records->pdata[message->records->len - 1];
      g_assert_cmpint (record->killed, ==, cases[i].killed);
      g_assert_cmpint (record->embargo, ==, cases[i].embargo);
      g_assert_nonnull (record->title);
    }
}

static void
test_cut_short (void)
{
  assert_cuts_are_incomplete ("g2.xml", 80, 1);
  assert_cuts_are_incomplete ("nitf.xml", 20, 1);
  assert_cuts_are_incomplete ("iptc-7901.txt", 30, 21);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/wire/g2", test_g2);
  g_test_add_func ("/wire/newsml-1", test_newsml_1);
  g_test_add_func ("/wire/nitf", test_nitf);
  g_test_add_func ("/wire/ninjs", test_ninjs);
  g_test_add_func ("/wire/file-photo-links-nothing", test_file_photo_links_nothing);
  g_test_add_func ("/wire/iptc-7901", test_iptc_7901);
  g_test_add_func ("/wire/anpa-versions-in-one-file", test_anpa_versions_in_one_file);
  g_test_add_func ("/wire/anpa-with-no-trailer", test_anpa_with_no_trailer);
  g_test_add_func ("/wire/kills-and-holds", test_kills_and_holds);
  g_test_add_func ("/wire/cut-short", test_cut_short);
  return g_test_run ();
}
