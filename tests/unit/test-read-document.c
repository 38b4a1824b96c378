/* Word-processor files, mail and archives. PDF is tested end to end, where pages can be drawn. */
#include <archive.h>
#include <archive_entry.h>

#include "tests/unit/seeds.h"

/* Members are names and contents in turn, ending at NULL. */
static GBytes *
make_archive (int format, int filter, const char *const *members, gsize size_of_first)
{
  gsize capacity = 1 << 20, used = 0;
  char *data = g_malloc (capacity);
  struct archive *archive = archive_write_new ();
  archive_write_set_format (archive, format);
  archive_write_add_filter (archive, filter);
  archive_write_set_bytes_in_last_block (archive, 1);
  archive_write_open_memory (archive, data, capacity, &used);
  for (const char *const *member = members; *member != NULL; member += 2)
    {
      gsize size = member == members && size_of_first > 0 ? size_of_first : strlen (member[1]);
      struct archive_entry *entry = archive_entry_new ();
      archive_entry_set_pathname (entry, member[0]);
      archive_entry_set_mode (entry, AE_IFREG | 0644);
      archive_entry_set_size (entry, (la_int64_t) size);
      g_assert_cmpint (archive_write_header (archive, entry), >=, ARCHIVE_WARN);
      archive_write_data (archive, member[1], size);
      archive_entry_free (entry);
    }
  archive_write_free (archive);
  return g_bytes_new_take (data, used);
}

static Collected *
collect_zip (const char *name, const char *const *members)
{
  g_autoptr (GBytes) zip = make_archive (ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members, 0);
  return collect_input (&(NewsInput){ .name = name, .bytes = zip }, NULL);
}

static void
test_docx (void)
{
  g_autoptr (Collected) file = collect_seed ("document.docx", NULL, NULL);
  NewsRecord *record = collected_record (file);
  g_assert_cmpstr (record->title, ==, "Ferry returns");
  g_assert_cmpstr (record->body, ==,
                   "Harbour Board\n\nLEITH, March 2, 2024 (Post) - It sails.\n\nFare 9");
  g_assert_cmpint (record->date.day, ==, 20240302);
  assert_cuts_are_incomplete ("document.docx", 100, 22);
}

static void
test_odt (void)
{
  const char *content =
      "<d><office:body><text:p>标题：重庆发生地震</text:p><text:p>来源：新华社</text:p>"
      "<text:p>No<text:s/>one<office:annotation><text:p>check</text:p>"
      "</office:annotation> was hurt.</text:p></office:body></d>";
  const char *meta = "<m><meta:creation-date>2024-03-02T10:00:00</meta:creation-date></m>";
  const char *members[] = { "mimetype",    "application/vnd.oasis.opendocument.text",
                            "content.xml", content,
                            "meta.xml",    meta,
                            NULL };
  g_autoptr (Collected) file = collect_zip ("a.odt", members);
  NewsRecord *record = collected_record (file);
  g_assert_cmpstr (record->title, ==, "重庆发生地震");
  g_assert_cmpstr (record->source, ==, "新华社");
  g_assert_cmpstr (record->body, ==, "No one was hurt.");
  g_assert_cmpint (record->date.day, ==, 20240302);
}

static void
test_rtf (void)
{
  g_autoptr (Collected) file = collect_seed ("document.rtf", NULL, NULL);
  NewsRecord *record = collected_record (file);
  g_assert_cmpstr (record->title, ==, "Café opens");
  g_assert_cmpstr (record->body, ==, "PRESS RELEASE\n\n重庆 地震 😀 {link}");
  g_assert_cmpint (record->date.day, ==, 20240302);
  assert_cuts_are_incomplete ("document.rtf", 10, 1);
}

/* The seed has two pieces, in Windows-1252 and in UTF-16, and a field. */
static void
test_doc (void)
{
  g_autoptr (Collected) file = collect_seed ("document.doc", NULL, NULL);
  g_assert_cmpstr (collected_record (file)->title, ==, "Café opens");
  g_assert_cmpstr (collected_record (file)->body, ==, "See the map重庆");
}

/* One text as LibreOffice saves it. Each "SECRET" is deleted, a comment, or hidden in one way. */
static void
test_unseen_text (gconstpointer name)
{
  g_autoptr (Collected) file = collect_seed (name, NULL, NULL);
  const char *body = collected_record (file)->body;
  g_assert_true (g_str_has_prefix (body, "The ferry sails on Saturday at nine.\n\n渡轮恢复。\n\n"));
  g_assert_null (strstr (body, "SECRET"));
  g_assert_nonnull (strstr (body, "Boxed words."));
  g_assert_nonnull (strstr (body, "Weather allowing.\n\nSaid the board."));
}

static void
test_rtf_marks_are_separate (void)
{
  g_autoptr (Collected) file = collect_text (
      "a.rtf", "{\\rtf1 Ferry\\par It {\\deleted\\v a\\v0 b}{\\v\\deleted0 c}{\\mvf d}sails.}");
  g_assert_cmpstr (collected_record (file)->body, ==, "It sails.");
}

static void
test_mailbox (void)
{
  g_autoptr (Collected) box = collect_seed ("mail.mbox", NULL, NULL);
  NewsRecord *mail = record_among (box, 0, 3), *attached = record_among (box, 1, 3);
  g_assert_cmpstr (mail->title, ==, "Ferry returns");
  g_assert_cmpstr (mail->body, ==, "The café sails too.");
  g_assert_cmpstr (mail->source, ==, "新闻部");
  g_assert_cmpint (mail->date.day, ==, 20240302);
  g_assert_cmpstr (attached->name, ==, "mail.mbox/1.eml/.._times.txt");
  g_assert_cmpstr (attached->title, ==, "Timetable");
  g_assert_cmpint (attached->date.day, ==, 20240302);
  g_assert_cmpstr (attached->groups->pdata[0], ==, mail->groups->pdata[0]);
  g_assert_cmpstr (record_among (box, 2, 3)->body, ==, "From the quay.\nFrom here on, unquoted.");
}

static void
test_cut_mail (void)
{
  g_autoptr (Collected) mail = collect_text (
      "a.eml",
      "From: a@post.example\nSubject: A\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nIt s");
  g_assert_error (mail->error, NEWS_ERROR, NEWS_ERROR_INCOMPLETE);
}

static void
test_archives (void)
{
  static const int kinds[][2] = {
    { ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE },
    { ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_NONE },
    { ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_GZIP },
    { ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_BZIP2 },
    { ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_XZ },
    { ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_ZSTD },
  };
  static const char *const members[] = { "\xB5\xD8\xD5\xF0.txt",
                                         "GBK\n",
                                         "新闻/重庆.txt",
                                         "UTF-8\n",
                                         "../../up.txt",
                                         "Up\n",
                                         "empty.txt",
                                         "",
                                         NULL };
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GBytes) bytes = make_archive (kinds[i][0], kinds[i][1], members, 0);
      g_autoptr (Collected) folder =
          collect_input (&(NewsInput){ .name = "a", .bytes = bytes }, NULL);
      g_assert_cmpstr (record_among (folder, 0, 3)->name, ==, "a/地震.txt");
      g_assert_cmpstr (record_among (folder, 1, 3)->name, ==, "a/新闻/重庆.txt");
      g_assert_cmpstr (record_among (folder, 2, 3)->name, ==, "a/up.txt");
      g_assert_cmpstr (folder->refusals->pdata[0], ==, "a/empty.txt:0: The file is empty");

      gsize size = g_bytes_get_size (bytes);
      g_autoptr (Collected) cut = collect_bytes ("a", g_bytes_get_data (bytes, NULL), size * 2 / 5);
      g_assert_error (cut->error, NEWS_ERROR, NEWS_ERROR_INCOMPLETE);
    }
}

static void
test_nesting_limit (void)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static ("Ferry\n", 6);
  for (int depth = 1; depth <= 5; depth++)
    {
      const char *members[] = { "inner", g_bytes_get_data (bytes, NULL), NULL };
      g_autoptr (GBytes) inner = g_steal_pointer (&bytes);
      bytes =
          make_archive (ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members, g_bytes_get_size (inner));
      g_autoptr (Collected) folder =
          collect_input (&(NewsInput){ .name = "a", .bytes = bytes }, NULL);
      if (depth < 5)
        g_assert_cmpstr (collected_record (folder)->title, ==, "Ferry");
      else
        g_assert_error (folder->error, NEWS_ERROR, NEWS_ERROR_LIMIT);
    }
}

static void
test_spreadsheet_is_no_folder (void)
{
  g_autoptr (Collected) file = collect_zip (
      "a.xlsb", (const char *[]){ "[Content_Types].xml", "<a/>", "xl/workbook.bin", "<b/>", NULL });
  g_assert_error (file->error, NEWS_ERROR, NEWS_ERROR_UNSUPPORTED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/document/docx", test_docx);
  g_test_add_func ("/document/odt", test_odt);
  g_test_add_func ("/document/rtf", test_rtf);
  g_test_add_func ("/document/doc", test_doc);
  g_test_add_func ("/document/rtf-marks-are-separate", test_rtf_marks_are_separate);
  g_test_add_data_func ("/document/unseen/doc", "unseen.doc", test_unseen_text);
  g_test_add_data_func ("/document/unseen/docx", "unseen.docx", test_unseen_text);
  g_test_add_data_func ("/document/unseen/odt", "unseen.odt", test_unseen_text);
  g_test_add_data_func ("/document/unseen/rtf", "unseen.rtf", test_unseen_text);
  g_test_add_func ("/document/mailbox", test_mailbox);
  g_test_add_func ("/document/cut-mail", test_cut_mail);
  g_test_add_func ("/document/archives", test_archives);
  g_test_add_func ("/document/nesting-limit", test_nesting_limit);
  g_test_add_func ("/document/spreadsheet-is-no-folder", test_spreadsheet_is_no_folder);
  return g_test_run ();
}
