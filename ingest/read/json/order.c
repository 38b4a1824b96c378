#include "ingest/read/json/order.h"

#include "ingest/read/json/row.h"

#define ROWS_TRIED 8

static gboolean
is_date (const char *key, json_t *value)
{
  return json_is_string (value) && news_field_find (key) == NEWS_FIELD_DATE;
}

gboolean
news_row_dates_add (NewsRowDates *dates, JsonSpan row)
{
  g_autofree char *reason = NULL;
  g_autoptr (json_t) object = news_json_load_row (row, &reason);
  json_t *record = news_json_find_record (object), *value = NULL;
  const char *key = NULL;
  NewsDateClues *clues = &dates->clues;
  json_object_foreach (record, key, value)
  {
    if (is_date (key, value))
      news_date_clues_add (clues, json_string_value (value));
  }
  return ++dates->rows < ROWS_TRIED || clues->ambiguous != NULL || clues->day_first != NULL
         || clues->month_first != NULL;
}

const char *
news_row_dates_finish (NewsRowDates *dates, NewsSettings *settings)
{
  const char *order = dates->clues.ambiguous != NULL
                          ? news_date_clues_order (&dates->clues, settings, 0, NULL)
                          : NULL;
  news_date_clues_clear (&dates->clues);
  return order;
}

void
news_row_settle_dates (json_t *row, const char *order)
{
  json_t *record = news_json_find_record (row), *value = NULL;
  const char *key = NULL;
  NewsDate date;
  json_object_foreach (record, key, value)
  {
    if (!is_date (key, value) || news_date_parse (json_string_value (value), NULL, &date, NULL))
      continue;
    g_autofree char *spelled =
        news_date_cell_spell (json_string_value (value), &(NewsLayout){ 0 }, order, NULL);
    json_string_set (value, spelled);
  }
}
