#include "report/report.h"

#include <math.h>

static json_t *
cell_json (const NewsColumn *column, const NewsCell *cell)
{
  if (!column->is_number)
    return news_json_text (cell->text);
  if (isnan (cell->number))
    return json_null ();
  double scale = pow (10, column->decimals);
  return column->decimals == 0 ? json_integer (llround (cell->number))
                               : json_real (round (cell->number * scale) / scale + 0.0);
}

static json_t *
query_json (const NewsReport *report, const NewsReportRow *row)
{
  if (report->query == NULL)
    return json_null ();
  /* The terms go first, so that a quote or bracket which the query leaves open cannot take them. */
  g_autoptr (GString) query = g_string_new (NULL);
  for (guint i = 0; i < row->depth; i++)
    {
      if (row->terms[i] == NULL)
        return json_null ();
      g_string_append (query, row->terms[i]);
      g_string_append_c (query, ' ');
    }
  return news_json_text (g_strchomp (g_string_append (query, report->query)->str));
}

json_t *
news_report_row_json (const NewsReport *report, const NewsReportRow *row)
{
  json_t *object = json_object ();
  for (guint i = 0; i < report->columns->len; i++)
    {
      const NewsColumn *column = &g_array_index (report->columns, NewsColumn, i);
      json_object_set_new_nocheck (object, column->name, cell_json (column, &row->cells[i]));
    }
  if (report->has_rollup)
    json_object_set_new (object, "rollup", json_integer (report->n_dimensions - row->depth));
  json_object_set_new (object, "query", query_json (report, row));
  return object;
}

static json_t *
names_json (const NewsReport *report, guint count)
{
  json_t *names = json_array ();
  for (guint i = 0; i < count; i++)
    json_array_append_new (names,
                           json_string (g_array_index (report->columns, NewsColumn, i).name));
  return names;
}

json_t *
news_report_json (const NewsReport *report)
{
  json_t *rows = json_array ();
  for (guint i = 0; i < report->rows->len; i++)
    json_array_append_new (
        rows, news_report_row_json (report, &g_array_index (report->rows, NewsReportRow, i)));
  return json_pack ("{ss so so so so ss sb so}", "kind", report->kind, "title",
                    news_json_text (report->title), "note", news_json_text (report->note),
                    "dimensions", names_json (report, report->n_dimensions), "columns",
                    names_json (report, report->columns->len), "charted",
                    g_array_index (report->columns, NewsColumn, report->charted).name, "series",
                    report->is_series, "rows", rows);
}
