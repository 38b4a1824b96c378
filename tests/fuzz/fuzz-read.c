/* Every reader, through the table: any bytes give clean stories or a readable error. */
#include "tests/fuzz/fuzz.h"
#include "tests/unit/collect.h"

static void
check_record (const NewsRecord *record)
{
  const char *texts[] = { record->id,     record->title,  record->abstract, record->body,
                          record->byline, record->source, record->url,      record->category };
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_true (texts[i] == NULL || g_utf8_validate (texts[i], -1, NULL));
  g_assert_true (record->title == NULL || strchr (record->title, '\n') == NULL);
  int day = record->date.day;
  g_assert_true (day == 0 || g_date_valid_dmy (day % 100, day / 100 % 100, day / 10000));
  g_assert_true (record->urgency >= 0 && record->urgency <= 9);
  g_assert_cmpuint (g_bytes_get_size (record->original), >, 0);
}

/* libgsf reports a damaged file with critical messages, and then returns an error. */
static gboolean
is_fault (const char *domain, G_GNUC_UNUSED GLogLevelFlags level, G_GNUC_UNUSED const char *message,
          G_GNUC_UNUSED gpointer data)
{
  return domain == NULL || !g_str_has_prefix (domain, "libgsf");
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_test_log_set_fatal_handler (is_fault, NULL);
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (NewsSettings) settings = news_settings_new ();
  news_settings_put (settings, "ocr.languages", "");
  NewsInput input = { .name = "input",
                      .bytes = bytes,
                      .accept_incomplete = size % 2 == 1,
                      .describe_only = TRUE,
                      .settings = settings };
  g_autoptr (Collected) result = collect_input (&input, NULL);
  for (guint i = 0; i < result->records->len; i++)
    check_record (result->records->pdata[i]);
  if (result->error != NULL)
    g_assert_true (g_utf8_validate (result->error->message, -1, NULL));
  else
    g_assert_cmpuint (result->records->len + result->refusals->len, >, 0);
  return 0;
}
