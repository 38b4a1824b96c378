/* Whatever is read as a table gives rows in order, with cells that are text. */
#include "ingest/read/table/table.h"
#include "tests/fuzz/fuzz.h"

static void
check_rows (NewsTable *table)
{
  for (gint64 last = 0; table != NULL && news_table_next (table, NULL); last = table->row.line)
    {
      g_assert_cmpint (table->row.line, >, last);
      if (!news_table_settle_dates (table, NULL, NULL))
        return;
      g_autoptr (NewsRecord) record = news_table_record (table, NULL);
      g_assert_true (news_record_is_record (record));
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  char *title[] = { "1", "2", NULL }, *date[] = { "3", NULL };
  const NewsLayout found = { 0 };
  const NewsLayout dump = { .has_no_quotes = TRUE,
                            .has_escapes = TRUE,
                            .has_no_header = TRUE,
                            .date_format = "%d.%m.%Y %H:%M",
                            .columns = { [NEWS_FIELD_TITLE] = title, [NEWS_FIELD_DATE] = date } };
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (NewsTable) csv = news_table_open_csv (bytes, &found, NULL);
  g_autoptr (NewsTable) escaped = news_table_open_csv (bytes, &dump, NULL);
  g_autoptr (NewsTable) json = news_table_open_json_lines (bytes, &found);
  check_rows (csv);
  check_rows (escaped);
  check_rows (json);
  return 0;
}
