#include "export/workbook.h"

#include "export/sheets.h"
#include "render/report-text.h"

#include <math.h>

#define CLIP_FIELDS "date,source,title,snippet,tones,byline,url,copies,event,id"

typedef struct
{
  NewsWorkbook *workbook;
  const GPtrArray *names;
} ItemSheet;

static gboolean
add_item (json_t *row, gpointer data, GError **error G_GNUC_UNUSED)
{
  const ItemSheet *sheet = data;
  news_workbook_add_row (sheet->workbook);
  for (guint i = 0; i < sheet->names->len; i++)
    {
      const char *name = sheet->names->pdata[i];
      g_autoptr (json_t) cell = news_item_cell (row, name);
      if (json_is_number (cell))
        news_workbook_add_number (sheet->workbook, json_number_value (cell), 0);
      else if (g_str_equal (name, "date"))
        news_workbook_add_day (sheet->workbook, json_string_value (cell));
      else if (g_str_equal (name, "url"))
        news_workbook_add_link (sheet->workbook, json_string_value (cell));
      else
        news_workbook_add_text (sheet->workbook, json_string_value (cell));
    }
  return TRUE;
}

static gboolean
add_items (NewsWorkbook *workbook, const char *title, const NewsItemTable *table, GError **error)
{
  news_workbook_add_table (workbook, title, table->names);
  return news_item_table_each (table, add_item, &(ItemSheet){ workbook, table->names }, error);
}

gboolean
news_workbook_of_items (const char *path, const NewsItemTable *table, guint64 *n_cut,
                        GError **error)
{
  NewsWorkbook *workbook = news_workbook_begin (path, table->items->len, error);
  if (workbook == NULL)
    return FALSE;
  gboolean is_whole = add_items (workbook, "Items", table, error);
  if (n_cut != NULL)
    *n_cut = workbook->n_cut;
  return news_workbook_finish (workbook, is_whole, error);
}

static const NewsColumn *
column_at (const NewsReport *report, guint index)
{
  return &g_array_index (report->columns, NewsColumn, index);
}

static void
add_report_row (NewsWorkbook *workbook, const NewsReport *report, const NewsReportRow *row)
{
  news_workbook_add_row (workbook);
  for (guint i = 0; i < report->columns->len; i++)
    {
      const NewsColumn *column = column_at (report, i);
      g_autoptr (GString) text = g_string_new (NULL);
      news_report_append_cell (report, row, i, text);
      double scale = pow (10, column->decimals);
      if (column->is_number)
        news_workbook_add_number (workbook, round (row->cells[i].number * scale) / scale,
                                  column->decimals);
      else if (g_str_equal (column->name, "day"))
        news_workbook_add_day (workbook, text->str);
      else
        news_workbook_add_text (workbook, text->str);
    }
}

static void
add_figures (NewsWorkbook *workbook, const char *title, const NewsReport *report)
{
  g_autoptr (GPtrArray) headings = g_ptr_array_new ();
  for (guint i = 0; i < report->columns->len; i++)
    g_ptr_array_add (headings, (gpointer) column_at (report, i)->name);
  news_workbook_add_table (workbook, title, headings);
  for (guint i = 0; i < report->rows->len; i++)
    add_report_row (workbook, report, &g_array_index (report->rows, NewsReportRow, i));
}

/* Beside the figures just added, for @count columns from the charted one on. */
static void
add_chart (NewsWorkbook *workbook, const char *title, const NewsReport *report, guint count)
{
  const guint most = report->is_series ? LXW_ROW_MAX - 1 : 30;
  guint rows = 0;
  while (rows < MIN (report->rows->len, most)
         && g_array_index (report->rows, NewsReportRow, rows).cells[0].text != NULL
         && g_strcmp0 (g_array_index (report->rows, NewsReportRow, rows).terms[0], "date:undated")
                != 0)
    rows++;
  if (report->n_dimensions != 1 || rows == 0 || workbook->sheet == NULL
      || workbook->row != report->rows->len)
    return;

  const char *sheet = workbook->sheet->name;
  lxw_chart *chart =
      workbook_add_chart (workbook->book, report->is_series ? LXW_CHART_LINE : LXW_CHART_COLUMN);
  for (guint column = report->charted; column < report->charted + count; column++)
    {
      lxw_chart_series *series = chart_add_series (chart, NULL, NULL);
      chart_series_set_categories (series, sheet, 1, 0, rows, 0);
      chart_series_set_values (series, sheet, 1, column, rows, column);
      chart_series_set_name_range (series, sheet, 0, column);
    }
  chart_title_set_name (chart, title);
  chart_legend_set_position (chart, LXW_CHART_LEGEND_BOTTOM);
  chart_axis_set_label_position (chart->x_axis, LXW_CHART_AXIS_LABEL_POSITION_LOW);
  worksheet_insert_chart_opt (workbook->sheet, 1, report->columns->len + 1, chart,
                              &(lxw_chart_options){ .x_scale = 1.8, .y_scale = 1.4 });
}

static void
add_remark (NewsWorkbook *workbook, const char *about, const char *text)
{
  if (text == NULL || *text == '\0')
    return;
  news_workbook_add_row (workbook);
  news_workbook_add_text (workbook, about);
  news_workbook_add_text (workbook, text);
}

static void
add_remarks (NewsWorkbook *workbook, const NewsReport *report)
{
  news_workbook_add_table (workbook, "About", &(GPtrArray){ (gpointer[]){ "topic", "text" }, 2 });
  add_remark (workbook, "Report", report->title);
  add_remark (workbook, "Note", report->note);
  for (guint i = 0; i < report->topics->len; i++)
    {
      const NewsNamedQuery *topic = report->topics->pdata[i];
      add_remark (workbook, topic->name, topic->text);
    }
}

static gboolean
add_clips (NewsWorkbook *workbook, NewsStore *store, const NewsNamedQuery *topic, GError **error)
{
  g_autoptr (GArray) items = news_items_page (store, topic->items, NEWS_ORDER_NEWEST, 0, error);
  NewsColumnChoice choice = { CLIP_FIELDS, .query = topic->query };
  g_autoptr (NewsItemTable) table =
      items != NULL ? news_item_table_new (store, items, &choice, TRUE, error) : NULL;
  return table != NULL && add_items (workbook, topic->name, table, error);
}

static gboolean
add_comparison (NewsWorkbook *workbook, const NewsReport *report, NewsStore *store, GError **error)
{
  static const char *const measures[][2] = { { "items", "Items" },
                                             { "share_of_voice", "Share of voice" },
                                             { "share_of_news", "Share of all news" },
                                             { "tone", "Tone" } };
  add_figures (workbook, "Summary", report->totals ?: report);
  for (gsize i = 0; report->totals != NULL && i < G_N_ELEMENTS (measures); i++)
    {
      g_autoptr (NewsReport) wide = news_report_pivot (
          report, (const char *[]){ measures[i][0], NULL }, (const char *[]){ NULL });
      g_autofree char *title = g_strconcat (
          measures[i][1], g_str_has_prefix (measures[i][0], "share") ? " (%)" : "", NULL);
      add_figures (workbook, measures[i][1], wide);
      add_chart (workbook, title, wide, report->topics->len);
    }
  if (report->totals != NULL)
    add_figures (workbook, "Figures", report);
  for (guint i = 0; store != NULL && i < report->topics->len; i++)
    if (!add_clips (workbook, store, report->topics->pdata[i], error))
      return FALSE;
  return TRUE;
}

gboolean
news_workbook_of_report (const char *path, const NewsReport *report, NewsStore *store,
                         GError **error)
{
  NewsWorkbook *workbook = news_workbook_begin (path, 0, error);
  if (workbook == NULL)
    return FALSE;
  gboolean is_whole = TRUE;
  if (report->topics->len > 0)
    is_whole = add_comparison (workbook, report, store, error);
  else
    {
      add_figures (workbook, "Figures", report);
      add_chart (workbook, column_at (report, report->charted)->name, report, 1);
    }
  add_remarks (workbook, report);
  return news_workbook_finish (workbook, is_whole, error);
}
