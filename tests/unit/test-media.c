/* Subtitles, tags, framing and repackaging. Renditions and copies are tested end to end. */
#include "base/files.h"
#include "base/media-fingerprint.h"
#include "ingest/media/av/mp4.h"
#include "ingest/media/framing.h"
#include "ingest/media/tag-text.h"
#include "tests/unit/collect.h"

#include <glib/gstdio.h>
#include <sys/mman.h>

static void
assert_two_cues (const char *name, const char *text)
{
  g_autoptr (Collected) collected = collect_text (name, text);
  const NewsRecord *record = collected_record (collected);
  g_assert_cmpint (record->role, ==, NEWS_ROLE_SUBTITLES);
  g_assert_cmpstr (record->body, ==, "Rivers rose 2 < 3 & fell\n重庆 12");
  const NewsCue expected[] = { { 0, 1500 }, { 25, 3723040 } };
  g_assert_cmpmem (g_bytes_get_data (record->cues, NULL), g_bytes_get_size (record->cues), expected,
                   sizeof expected);
}

static void
test_subtitles (void)
{
  assert_two_cues ("a.srt", "1\n00:00:01,500 --> 00:00:02,000\n<i>Rivers rose</i>\n2 < 3 & fell\n\n"
                            "2\n01:02:03,040 --> 01:02:04,000\n{\\an8}重庆\n12\n");
  assert_two_cues ("no blank lines, out of order",
                   "1\r\n1:02:03.04-->1:02:04\r\n重庆\r\n12\r\n"
                   "2\r\n0:00:01.5 --> 0:00:02\r\nRivers rose 2 < 3 & fell\r\n");
  assert_two_cues ("double-spaced.srt",
                   "1\n\n00:00:01,500 --> 00:00:02,000\n\nRivers rose\n\n2 < 3 & fell\n\n\n"
                   "2\n\n01:02:03,040 --> 01:02:04,000\n\n重庆 12\n\n");
  assert_two_cues ("a.vtt", "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n"
                            "first\n00:01.500 --> 00:02.000 line:80%\n"
                            "<v Anna>Rivers <00:01.700>rose 2 &lt; 3 &amp; fell\n\nNOTE unsure\n\n"
                            "01:02:03.040 --> 01:02:04.000\nRivers rose 2 &lt; 3 &amp; fell\n"
                            "重庆 12\n");
  assert_two_cues ("a.ass",
                   "[Script Info]\nTitle: x\n\n[Events]\n"
                   "Dialogue: 0,0:00:01.50,0:00:02.00,D,,0,0,0,,Rivers rose\\N2 < 3 & fell\n"
                   "Dialogue: 0,1:02:03.04,1:02:04.00,D,,0,0,0,,{\\b1}重庆 12\n");

  g_autoptr (Collected) empty = collect_text ("a.vtt", "WEBVTT\n\n");
  g_assert_error (empty->error, NEWS_ERROR, NEWS_ERROR_INVALID);
  g_autoptr (Collected) prose = collect_text ("a.txt", "12:30 --> the vote\n\nIt passed.");
  g_assert_cmpint (collected_record (prose)->role, ==, NEWS_ROLE_ITEM);
}

/* Whatever the pieces, each cue starts a line of the body and the times never fall. */
static void
test_scrambled_subtitles (void)
{
  static const char *const pieces[] = { "\n",
                                        "\n\n",
                                        "\r\n",
                                        "7",
                                        "00:01.500 --> 00:02.000\n",
                                        "1:02:03,4-->1:02:04\n",
                                        "-->",
                                        "<i",
                                        ">",
                                        "{\\",
                                        "}",
                                        "&amp",
                                        ";",
                                        "\\N",
                                        " ",
                                        "重庆",
                                        ":",
                                        "<1" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (int round = 0; round < 3000; round++)
    {
      g_autoptr (GString) text = g_string_new (round % 2 ? "WEBVTT\n\n" : "");
      g_string_append (text, "00:09.000 --> 00:10.000\nword\n");
      for (int i = 0; i < 30; i++)
        g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      g_autoptr (Collected) collected = collect_text ("a.srt", text->str);
      const NewsRecord *record = collected_record (collected);
      g_assert_true (g_utf8_validate (record->body, -1, NULL));
      gsize size;
      const NewsCue *cues = g_bytes_get_data (record->cues, &size);
      for (gsize i = 1; i < size / sizeof *cues; i++)
        {
          g_assert_cmpuint (cues[i].offset, <, strlen (record->body));
          g_assert_cmpint (record->body[cues[i].offset - 1], ==, '\n');
          g_assert_cmpuint (cues[i].millisecond, >=, cues[i - 1].millisecond);
        }
    }
}

static void
test_tag_text (void)
{
  static const char *const cases[][2] = {
    { "\xd6\xd8\xc7\xec", "重庆" },
    { "ÖØÇì", "重庆" },
    { "重庆", "重庆" },
    { "Größe", "Größe" },
    { "CafÃ©", "Café" },
    { "Caf\xe9", "Café" },
    { " \n", NULL },
    { "½»»", "½»»" },
  };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = news_tag_text (cases[i][0]);
      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

/* The sanitisers watch this one: any bytes after a known start stay within the buffer. */
static void
test_framing_of_noise (void)
{
  static const char *const starts[] = {
    "\xff\xd8\xff", "\x89PNG",         "GIF8", "II*", "RIFF", "RF64", "OggS", "FLV", "ID3",
    "    ftyp",     "\x1a\x45\xdf\xa3"
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (int round = 0; round < 20000; round++)
    {
      gsize size = g_rand_int_range (random, 8, 200);
      guint8 *data = g_malloc (size);
      for (gsize i = 0; i < size; i++)
        data[i] = g_rand_boolean (random) ? 0 : g_rand_int (random);
      const char *start = starts[round % G_N_ELEMENTS (starts)];
      for (gsize i = 0; start[i] != '\0'; i++)
        data[i] = start[i] == ' ' ? 0 : start[i];
      g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
      g_autoptr (GError) error = NULL;
      if (!news_framing_check (bytes, &error))
        g_assert_error (error, NEWS_ERROR, NEWS_ERROR_INCOMPLETE);
    }
}

static void
test_print_of_nothing (void)
{
  NewsFingerprintPicture picture = { 0 };
  NewsMediaFingerprint print = { .width = 640, .height = 480, .picture = &picture };
  g_autoptr (GBytes) blank = news_media_fingerprint_pack (&print);
  memset (picture.luma, 200, sizeof picture.luma / 3);
  g_autoptr (GBytes) whole = news_media_fingerprint_pack (&print);
  g_autoptr (GBytes) damaged = g_bytes_new_from_bytes (whole, 0, 100);

  guint64 keys[NEWS_MEDIA_KEYS_MAX];
  g_assert_cmpuint (news_media_fingerprint_keys (whole, keys), >, 0);
  g_assert_true (news_media_fingerprint_same (whole, whole));
  GBytes *nothings[] = { blank, damaged, NULL };
  for (gsize i = 0; i < G_N_ELEMENTS (nothings); i++)
    {
      g_assert_cmpuint (news_media_fingerprint_keys (nothings[i], keys), ==, 0);
      g_assert_false (news_media_fingerprint_same (nothings[i], nothings[i]));
    }
}

static char *
run (const char *command, const char *path)
{
  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *line = g_strconcat (command, " ", quoted, NULL);
  char *output = NULL;
  int status;
  g_assert_true (g_spawn_command_line_sync (line, &output, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return output;
}

static gboolean
repackage (const char *data, gsize size, const char *path, GError **error)
{
  int fd = memfd_create ("flv", 0);
  g_assert_true (news_write_all (fd, data, size));
  gboolean is_made = news_mp4_from_flv (fd, path, error);
  close (fd);
  return is_made;
}

static void
test_mp4 (void)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *flv = g_build_filename (folder, "a.flv", NULL);
  g_autofree char *mp4 = g_build_filename (folder, "a:b.mp4", NULL);
  g_free (run ("ffmpeg -v error -f lavfi -i testsrc2=64x48:d=1 -f lavfi -i sine=d=1 "
               "-c:v libx264 -c:a aac",
               flv));
  g_autofree char *stored = NULL, *made = NULL;
  gsize size;
  g_assert_true (g_file_get_contents (flv, &stored, &size, NULL));

  g_autoptr (GError) error = NULL;
  g_assert_false (repackage (stored + 50, 100, mp4, &error));
  g_assert_false (g_file_test (mp4, G_FILE_TEST_EXISTS));
  g_assert_true (repackage (stored, size, mp4, NULL));
  g_assert_true (g_file_get_contents (mp4, &made, &size, NULL));
  g_assert_true (memmem (made, size, "moov", 4) < memmem (made, size, "mdat", 4));

  const char *probe = "ffprobe -v error -select_streams v -show_data_hash md5 -of csv "
                      "-show_entries packet=pts_time,data_hash";
  g_autofree char *before = run (probe, flv), *after = run (probe, mp4);
  g_assert_cmpstr (before, ==, after);
  g_unlink (flv);
  g_unlink (mp4);
  g_rmdir (folder);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/media/subtitles", test_subtitles);
  g_test_add_func ("/media/scrambled-subtitles", test_scrambled_subtitles);
  g_test_add_func ("/media/tag-text", test_tag_text);
  g_test_add_func ("/media/framing-of-noise", test_framing_of_noise);
  g_test_add_func ("/media/print-of-nothing", test_print_of_nothing);
  g_test_add_func ("/media/mp4", test_mp4);
  return g_test_run ();
}
