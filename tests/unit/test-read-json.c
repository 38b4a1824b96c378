#include "base/json.h"
#include "tests/unit/encode.h"

#define FIRST "{\"id\": 1, \"title\": \"One ]\", \"body\": \"Said \\\"no\\\\\"}"
#define SECOND "{\"id\": 2, \"title\": \"Two\", \"content\": \"Yes\"}"

static NewsRecord *
record_at (const Collected *collected, guint index)
{
  g_assert_cmpuint (index, <, collected->records->len);
  return collected->records->pdata[index];
}

static void
test_shapes (void)
{
  static const char *const documents[] = {
    FIRST "\n" SECOND "\n",
    "\ufeff" FIRST "\r\n\r\n" SECOND,
    FIRST "\r" SECOND "\r",
    FIRST SECOND,
    "[" FIRST ",\n" SECOND ",]",
    "{\"title\": \"Export\", \"tags\": [{\"name\": \"x\"}], \"data\": {\"articles\": [" FIRST
    ", " SECOND "]}}",
    "{\n\"a\": " FIRST ",\n\"b\": " SECOND "\n}",
    "```json\n[" FIRST ", // a ] comment\n" SECOND "]\n```\n",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (documents); i++)
    {
      g_autoptr (Collected) collected = collect_text ("a.json", documents[i]);
      g_assert_no_error (collected->error);
      g_assert_cmpuint (collected->refusals->len, ==, 0);
      g_assert_cmpuint (collected->records->len, ==, 2);
      g_assert_cmpstr (record_at (collected, 0)->body, ==, "Said \"no\\");
      g_assert_cmpstr (record_at (collected, 1)->id, ==, "2");
      assert_original (record_at (collected, 0), FIRST);
      assert_original (record_at (collected, 1), SECOND);
    }
}

static void
test_values (void)
{
  g_autoptr (Collected) collected =
      collect_text ("a.json", "{\"ID\": 123456789012345678901, \"Headline\": \"Half \\ud83d\", "
                              "\"text\": \"lesser\", \"stars\": NaN,"
                              " \"body\": \"<p>One</p>\n<p>Two</p>\", \"published_at\": "
                              "1709367300, \"source\": {\"name\": \"Daily\"},"
                              " \"places\": [[\"China\", \"Chongqing\"], \"Paris, Texas\"], "
                              "\"comments\": [{\"text\": \"Sad\"}],}");
  NewsRecord *record = collected_record (collected);
  g_assert_cmpstr (record->id, ==, "123456789012345678901");
  g_assert_cmpstr (record->title, ==, "Half \ufffd");
  g_assert_cmpstr (record->body, ==, "One\n\nTwo");
  g_assert_cmpint (record->date.day, ==, 20240302);
  g_assert_cmpstr (record->source, ==, "Daily");
  g_assert_cmpstr (record->places->pdata[0], ==, "China/Chongqing");
  g_assert_cmpstr (record->places->pdata[1], ==, "Paris, Texas");
  g_assert_cmpstr (record->comments, ==, "Sad");
  g_assert_cmpint (record->role, ==, NEWS_ROLE_ITEM);
}

static void
test_wire_rows (void)
{
  g_autoptr (Collected) collected =
      collect_text ("a.json", "[{\"uri\": \"urn:a\", \"urgency\": 2, \"headline\": \"Quake\", "
                              "\"body_text\": \"Walls shook.\"}]");
  g_assert_cmpint (collected_record (collected)->urgency, ==, 2);
}

static void
test_sidecar (void)
{
  const char *object = "{\"title\": \"Quake\", \"stars\": 5}\n";
  g_autoptr (Collected) file = collect_text ("quake.json", object);
  g_assert_cmpint (collected_record (file)->role, ==, NEWS_ROLE_SIDECAR);
  g_autoptr (Collected) row = collect_text ("quake.jsonl", object);
  g_assert_cmpint (collected_record (row)->role, ==, NEWS_ROLE_ITEM);
  g_autoptr (Collected) other = collect_text ("a.json", "{\"width\": 3}");
  assert_fails (other, NEWS_ERROR_UNSUPPORTED, "no news");
}

static void
test_bad_rows (void)
{
  g_autoptr (Collected) collected = collect_text (
      "a.jsonl", "{\"title\": \"x\n" FIRST "\n\n[1]\n{\"id\": 3}\n" SECOND "\n{\"title\": \"cu");
  assert_fails (collected, NEWS_ERROR_INCOMPLETE, "line 7");
  g_assert_cmpuint (collected->records->len, ==, 2);
  g_assert_cmpint (record_at (collected, 1)->line, ==, 6);
  g_assert_cmpuint (collected->refusals->len, ==, 3);
  g_assert_true (
      g_str_has_prefix (collected->refusals->pdata[0], "a.jsonl:1: The row is not valid"));
  g_assert_cmpstr (collected->refusals->pdata[1], ==, "a.jsonl:4: The row is not a JSON object");
  g_assert_true (g_str_has_prefix (collected->refusals->pdata[2], "a.jsonl:5: The row has no"));

  g_autoptr (Collected) mistyped =
      collect_text ("a.json", "{\n\"title\": \"x,\n\"body\": \"y\"\n}\n");
  assert_fails (mistyped, NEWS_ERROR_INVALID, "on line");
}

static void
test_every_cut_of_a_document_is_incomplete (void)
{
  const char *document = "[\n" FIRST ",\n{\"title\": \"重庆\", \"x\": true}\n]";
  for (gsize size = 1; size < strlen (document); size++)
    {
      g_autoptr (Collected) collected = collect_bytes ("a.json", document, size);
      assert_fails (collected, NEWS_ERROR_INCOMPLETE, "breaks off");
      g_assert_cmpuint (collected->records->len, ==, 0);
    }
}

static void
test_encodings (void)
{
  /* In Big5, 功 ends in a backslash. */
  const char *rows =
      "{\"title\": "
      "\"臺北市今天上午發生地震，目前沒有人員傷亡，救援隊伍正在趕往現場\"}\n{\"title\": \"成功\"}";
  static const char *const charsets[] = { "BIG5", "UTF-16" };
  for (gsize i = 0; i < G_N_ELEMENTS (charsets); i++)
    {
      g_autoptr (Collected) collected = collect_encoded ("a.jsonl", rows, charsets[i]);
      g_assert_no_error (collected->error);
      g_assert_cmpstr (record_at (collected, 1)->title, ==, "成功");
    }
}

/* Rows of random text and length come out whole and in order, wherever the slices fall. */
static void
test_slices (void)
{
  static const char *const pieces[] = { "a", "\"", "\\", "}", "]", "震", "{", "//" };
  const guint count = 3000;
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (GPtrArray) bodies = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (GString) list = g_string_new ("[");
  for (guint i = 0; i < count; i++)
    {
      GString *body = g_string_new ("x");
      for (int n = i == 7 ? 500000 : g_rand_int_range (random, 0, 400); n > 0; n--)
        g_string_append (body, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
      g_autoptr (json_t) row = json_pack ("{ss}", "body", body->str);
      g_autofree char *line = news_json_line (row);
      g_string_append_printf (lines, "%s\n", line);
      g_string_append_printf (list, "%s%c\n", line, i + 1 < count ? ',' : ']');
      g_ptr_array_add (bodies, g_string_free (body, FALSE));
    }
  g_autoptr (GString) packed = g_string_new (NULL);
  append_gzip (packed, lines->str, lines->len);

  const GString *files[] = { lines, list, packed };
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autoptr (Collected) collected = collect_bytes ("export", files[i]->str, files[i]->len);
      g_assert_no_error (collected->error);
      g_assert_cmpuint (collected->deferred, >, 2);
      g_assert_cmpuint (collected->records->len, ==, count);
      for (guint j = 0; j < count; j++)
        {
          g_assert_cmpstr (record_at (collected, j)->body, ==, bodies->pdata[j]);
          g_assert_cmpint (record_at (collected, j)->line, ==, j + 1);
        }
    }
}

static void
test_endless_row (void)
{
  g_autofree char *filling = g_strnfill (1 << 20, 'a');
  g_autoptr (GString) member = g_string_new (NULL);
  append_gzip (member, filling, 1 << 20);
  g_autoptr (GString) packed = g_string_new (NULL);
  append_gzip (packed, FIRST "\n{\"body\": \"", strlen (FIRST) + 11);
  for (int i = 0; i < 2000; i++)
    g_string_append_len (packed, member->str, (gssize) member->len);
  g_autoptr (Collected) collected = collect_bytes ("a.jsonl.gz", packed->str, packed->len);
  assert_fails (collected, NEWS_ERROR_LIMIT, "Line 2 is over the limit of 64 MB");
  g_assert_cmpuint (collected->records->len, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/shapes", test_shapes);
  g_test_add_func ("/json/values", test_values);
  g_test_add_func ("/json/wire-rows", test_wire_rows);
  g_test_add_func ("/json/sidecar", test_sidecar);
  g_test_add_func ("/json/bad-rows", test_bad_rows);
  g_test_add_func ("/json/cuts", test_every_cut_of_a_document_is_incomplete);
  g_test_add_func ("/json/encodings", test_encodings);
  g_test_add_func ("/json/slices", test_slices);
  g_test_add_func ("/json/endless-row", test_endless_row);
  return g_test_run ();
}
