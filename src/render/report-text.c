#include "render/report-text.h"

#include "base/extra.h"

#include <math.h>

#define GUTTER 2
#define NARROWEST_TEXT 12
#define NARROWEST_BAR 8
#define WIDEST_BAR 40

static const NewsColumn *
column_at (const NewsReport *report, guint index)
{
  return &g_array_index (report->columns, NewsColumn, index);
}

static void
append_number (GString *out, double number, int decimals)
{
  if (isnan (number))
    return;
  gint64 scale = llround (pow (10, decimals)), scaled = llround (number * scale);
  char digits[24];
  int length = 0;
  for (guint64 rest = ABS (scaled); rest > 0 || length <= decimals; rest /= 10)
    digits[length++] = (char) ('0' + rest % 10);
  if (scaled < 0)
    g_string_append_c (out, '-');
  while (length > 0)
    {
      if (length == decimals)
        g_string_append_c (out, '.');
      g_string_append_c (out, digits[--length]);
    }
}

void
news_report_append_cell (const NewsReport *report, const NewsReportRow *row, guint column,
                         GString *out)
{
  if (column_at (report, column)->is_number)
    append_number (out, row->cells[column].number, column_at (report, column)->decimals);
  else if (column < report->n_dimensions && column >= row->depth)
    g_string_append (out, "(all)");
  else
    g_string_append (out, row->cells[column].text ?: "(none)");
}

/* Columns whose texts newsfs writes itself. */
static gboolean
holds_own_values (const NewsColumn *column)
{
  static const char *const names[] = {
    "year", "month", "week", "day", "stars", "from", "to", NULL
  };
  return column->is_number || g_strv_contains (names, column->name);
}

GString *
news_report_csv (const NewsReport *report)
{
  GString *out = g_string_new (NULL);
  guint count = report->columns->len;
  g_autofree gboolean *is_plain = g_new (gboolean, count);
  for (guint i = 0; i < count; i++)
    {
      is_plain[i] = holds_own_values (column_at (report, i));
      g_string_append_printf (out, "%s%c", column_at (report, i)->name, i + 1 < count ? ',' : '\n');
    }
  for (guint r = 0; r < report->rows->len; r++)
    for (guint i = 0; i < count; i++)
      {
        const NewsReportRow *row = &g_array_index (report->rows, NewsReportRow, r);
        if (is_plain[i] || row->cells[i].text == NULL)
          news_report_append_cell (report, row, i, out);
        else
          (news_extra_is_key (column_at (report, i)->name)
               ? news_csv_append_value
               : news_csv_append_name) (out, row->cells[i].text);
        g_string_append_c (out, i + 1 < count ? ',' : '\n');
      }
  return out;
}

static guint
character_width (const char *at)
{
  if ((guchar) *at < 0x80)
    return 1;
  gunichar character = g_utf8_get_char (at);
  return g_unichar_iszerowidth (character) ? 0 : 1 + g_unichar_iswide (character);
}

guint
news_text_width (const char *text)
{
  guint width = 0;
  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += character_width (text);
  return width;
}

void
news_text_fit (GString *text, guint width)
{
  if (news_text_width (text->str) <= width)
    return;
  const char *end = text->str;
  for (guint used = 0; (used += character_width (end)) < width;)
    end = g_utf8_next_char (end);
  g_string_append (g_string_truncate (text, end - text->str), "…");
}

typedef struct
{
  const NewsReport *report;
  guint *widths;
  guint bar_width;
  double longest_bar;
  GString *cell;
} Table;

/* A NULL @row is the heading. */
static void
load_cell (Table *table, const NewsReportRow *row, guint column)
{
  g_string_assign (table->cell, row == NULL ? column_at (table->report, column)->name : "");
  if (row != NULL)
    news_report_append_cell (table->report, row, column, table->cell);
}

/* Subtotals, and the undated or unnamed rest, would dwarf the bars and pass for a spike. */
gboolean
news_report_charts_row (const NewsReport *report, const NewsReportRow *row)
{
  for (guint i = 0; i < report->n_dimensions; i++)
    if (row->cells[i].text == NULL || g_strcmp0 (row->terms[i], "date:undated") == 0)
      return FALSE;
  return report->n_dimensions > 0 && !isnan (row->cells[report->charted].number);
}

static void
measure (Table *table, const NewsReportRow *row)
{
  for (guint i = 0; i < table->report->columns->len; i++)
    {
      load_cell (table, row, i);
      guint width = news_text_width (table->cell->str);
      table->widths[i] = MAX (table->widths[i], width);
    }
  if (row != NULL && news_report_charts_row (table->report, row))
    table->longest_bar = MAX (table->longest_bar, fabs (row->cells[table->report->charted].number));
}

/* Narrows the widest texts until a bar fits. */
static void
fit_columns (Table *table, guint width)
{
  for (;;)
    {
      guint used = 0, widest = 0;
      for (guint i = 0; i < table->report->columns->len; i++)
        {
          used += table->widths[i] + GUTTER;
          if (!column_at (table->report, i)->is_number && table->widths[i] > table->widths[widest])
            widest = i;
        }
      table->bar_width = used < width ? MIN (width - used, WIDEST_BAR) : 0;
      if (table->bar_width >= NARROWEST_BAR || table->widths[widest] <= NARROWEST_TEXT)
        return;
      table->widths[widest]--;
    }
}

static void
append_bar (const Table *table, double value, GString *out)
{
  static const char *const ends[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
  if (value == 0 || table->bar_width == 0)
    return;
  int eighths = MAX (1, lround (8 * table->bar_width * fabs (value) / table->longest_bar));
  g_string_append (out, "  ");
  for (int i = 0; i < (value < 0 ? (eighths + 7) / 8 : eighths / 8); i++)
    g_string_append (out, value < 0 ? "░" : "█");
  if (value > 0)
    g_string_append (out, ends[eighths % 8]);
}

static void
append_spaces (GString *out, guint count)
{
  while (count-- > 0)
    g_string_append_c (out, ' ');
}

static void
append_line (Table *table, const NewsReportRow *row, GString *out)
{
  const NewsReport *report = table->report;
  for (guint i = 0; i < report->columns->len; i++)
    {
      load_cell (table, row, i);
      news_text_fit (table->cell, table->widths[i]);
      guint spare = table->widths[i] - news_text_width (table->cell->str);
      gboolean is_number = column_at (report, i)->is_number;
      append_spaces (out, (i > 0 ? GUTTER : 0) + (is_number ? spare : 0));
      g_string_append (out, table->cell->str);
      append_spaces (out, is_number ? 0 : spare);
    }
  if (row != NULL && news_report_charts_row (report, row))
    append_bar (table, row->cells[report->charted].number, out);
  g_string_append_c (out, '\n');
}

static GString *
lay_out (const NewsReport *report, guint width, gboolean has_bars)
{
  g_autofree guint *widths = g_new0 (guint, report->columns->len);
  g_autoptr (GString) cell = g_string_new (NULL);
  Table table = { report, widths, WIDEST_BAR / 2, .cell = cell };
  measure (&table, NULL);
  for (guint i = 0; i < report->rows->len; i++)
    measure (&table, &g_array_index (report->rows, NewsReportRow, i));
  if (width > 0)
    fit_columns (&table, width);
  table.bar_width *= has_bars;

  GString *out = g_string_new (NULL);
  append_line (&table, NULL, out);
  for (guint i = 0; i < report->rows->len; i++)
    append_line (&table, &g_array_index (report->rows, NewsReportRow, i), out);
  return out;
}

GString *
news_report_table (const NewsReport *report, guint width)
{
  if (report->topics->len == 0)
    return lay_out (report, width, TRUE);
  g_autoptr (NewsReport) wide = news_report_pivot (
      report, (const char *[]){ "items", "share_of_voice", "share_of_news", "tone", NULL },
      (const char *[]){ NULL, "% voice", "% news", "tone" });
  return lay_out (wide, width, FALSE);
}
