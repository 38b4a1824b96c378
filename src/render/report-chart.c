#include "render/report-chart.h"

#include "base/date.h"
#include "render/report-text.h"

#include <math.h>

#define WIDTH 900
#define MARGIN 16
#define TOP 48
#define NOTE_HEIGHT 32
#define TEXT_COLUMNS 140

#define MAX_BARS 40
#define BAR_STEP 22
#define BARS_LEFT 340
#define BARS_RIGHT (WIDTH - 80)
#define LABEL_COLUMNS 46

#define PLOT_HEIGHT 300
#define PLOT_LEFT 70
#define PLOT_RIGHT (WIDTH - 40)
#define TIME_LABEL_WIDTH 90

typedef struct
{
  const NewsReport *report;
  GPtrArray *rows; /* those that are drawn */
  double low;      /* the range of their values, with 0 in it */
  double high;
  GString *out;
} Chart;

static const NewsReportRow *
row_at (const Chart *chart, guint index)
{
  return chart->rows->pdata[index];
}

static const char *
colour_of (guint topic)
{
  static const char *const colours[] = { "#2f6fa7", "#e69f00", "#009e73",
                                         "#cc79a7", "#56b4e9", "#555" };
  return colours[topic % G_N_ELEMENTS (colours)];
}

static double
value_of (const Chart *chart, guint index)
{
  return row_at (chart, index)->cells[chart->report->charted].number;
}

/* Where @value lies between @start and @end. Whole pixels keep the locale's decimal mark out. */
static int
place (const Chart *chart, double value, int start, int end)
{
  return start + lround ((end - start) * (value - chart->low) / (chart->high - chart->low));
}

static GString *
label_of (const Chart *chart, guint index)
{
  GString *label = g_string_new (NULL);
  for (guint i = 0; i < chart->report->n_dimensions; i++)
    news_report_append_cell (chart->report, chart->rows->pdata[index], i,
                             g_string_append (label, i > 0 ? " · " : ""));
  return label;
}

static GString *
figure_of (const Chart *chart, guint index)
{
  GString *figure = g_string_new (NULL);
  news_report_append_cell (chart->report, chart->rows->pdata[index], chart->report->charted,
                           figure);
  return figure;
}

/* XML cannot hold control characters, even escaped. */
static void
append_escaped (GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autoptr (GString) printable = g_string_new (NULL);
  for (const char *next = valid; *next != '\0'; next = g_utf8_next_char (next))
    {
      gunichar character = g_utf8_get_char (next);
      gboolean is_barred = g_unichar_iscntrl (character) || (character | 1) == 0xffff;
      g_string_append_unichar (printable, is_barred ? ' ' : character);
    }
  g_autofree char *escaped = g_markup_escape_text (printable->str, -1);
  g_string_append (out, escaped);
}

static void
draw_text (Chart *chart, int x, int y, const char *attributes, const char *text, guint columns)
{
  g_autoptr (GString) fitted = g_string_new (text);
  news_text_fit (fitted, columns);
  g_string_append_printf (chart->out, "<text x=\"%d\" y=\"%d\"%s>", x, y, attributes);
  append_escaped (chart->out, fitted->str);
  g_string_append (chart->out, "</text>\n");
}

static void
draw_box (Chart *chart, guint index, int x, int y, int width, int height)
{
  g_autoptr (GString) label = label_of (chart, index);
  g_autoptr (GString) figure = figure_of (chart, index);
  g_string_append_printf (
      chart->out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"><title>", x, y,
      MAX (width, 1), MAX (height, 1),
      value_of (chart, index) < 0 ? "#c4532d" : colour_of (row_at (chart, index)->topic));
  append_escaped (chart->out, label->str);
  g_string_append_printf (chart->out, ": %s</title></rect>\n", figure->str);
}

static void
draw_bars (Chart *chart)
{
  int zero = place (chart, 0, BARS_LEFT, BARS_RIGHT);
  for (guint i = 0; i < chart->rows->len; i++)
    {
      g_autoptr (GString) label = label_of (chart, i);
      g_autoptr (GString) figure = figure_of (chart, i);
      int y = TOP + i * BAR_STEP, end = place (chart, value_of (chart, i), BARS_LEFT, BARS_RIGHT);
      draw_text (chart, BARS_LEFT - 8, y + 13, " text-anchor=\"end\"", label->str, LABEL_COLUMNS);
      draw_box (chart, i, MIN (zero, end), y, ABS (end - zero), BAR_STEP - 5);
      draw_text (chart, MAX (zero, end) + 6, y + 13, "", figure->str, LABEL_COLUMNS);
    }
}

static void
draw_scale (Chart *chart)
{
  double range = chart->high - chart->low;
  gint64 step = MAX (1, llround (pow (10, floor (log10 (range / 2)))));
  step *= range / step > 12 ? 5 : range / step > 6 ? 2 : 1;
  for (gint64 mark = llround (ceil (chart->low / step)) * step; mark <= chart->high; mark += step)
    {
      int y = place (chart, mark, TOP + PLOT_HEIGHT, TOP);
      g_autofree char *figure = g_strdup_printf ("%" G_GINT64_FORMAT, mark);
      g_string_append_printf (chart->out, "<path d=\"M%d %dH%d\" stroke=\"%s\"/>\n", PLOT_LEFT, y,
                              PLOT_RIGHT, mark == 0 ? "#555" : "#ddd");
      draw_text (chart, PLOT_LEFT - 6, y + 4, " text-anchor=\"end\"", figure, LABEL_COLUMNS);
    }
}

static void
draw_legend (Chart *chart)
{
  const GPtrArray *topics = chart->report->topics;
  for (guint i = 0; i < topics->len; i++)
    {
      int room = (PLOT_RIGHT - PLOT_LEFT) / (int) MAX (topics->len, 4);
      g_autofree char *fill = g_strdup_printf (" fill=\"%s\"", colour_of (i));
      g_autofree char *text =
          g_strconcat ("■ ", ((const NewsNamedQuery *) topics->pdata[i])->name, NULL);
      draw_text (chart, PLOT_LEFT + (int) i * room, TOP - 6, fill, text,
                 room * TEXT_COLUMNS / WIDTH);
    }
}

/* A period has a column for each topic. */
static void
draw_series (Chart *chart)
{
  const NewsReport *report = chart->report;
  guint32 first = row_at (chart, 0)->period, last = row_at (chart, chart->rows->len - 1)->period;
  int zero = place (chart, 0, TOP + PLOT_HEIGHT, TOP), free_from = 0;
  int n_columns = (int) MAX (report->topics->len, 1);
  double step = (double) (PLOT_RIGHT - PLOT_LEFT) / (last - first + 1);
  int width = MIN (lround (step * 0.8), TIME_LABEL_WIDTH) / n_columns;
  draw_scale (chart);
  draw_legend (chart);
  for (guint i = 0; i < chart->rows->len; i++)
    {
      const NewsReportRow *row = row_at (chart, i);
      int middle = PLOT_LEFT + lround (step * (row->period - first + 0.5));
      int end = place (chart, value_of (chart, i), TOP + PLOT_HEIGHT, TOP);
      if (value_of (chart, i) != 0)
        draw_box (chart, i, middle - width * n_columns / 2 + width * (int) row->topic,
                  MIN (zero, end), width, ABS (end - zero));
      if (middle < free_from)
        continue;
      draw_text (chart, middle, TOP + PLOT_HEIGHT + 16, " text-anchor=\"middle\"",
                 row->cells[report->n_dimensions - 1].text, LABEL_COLUMNS);
      free_from = middle + TIME_LABEL_WIDTH;
    }
}

static void
choose_rows (Chart *chart)
{
  const NewsReport *report = chart->report;
  for (guint i = 0; i < report->rows->len && (report->is_series || chart->rows->len < MAX_BARS);
       i++)
    {
      NewsReportRow *row = &g_array_index (report->rows, NewsReportRow, i);
      if (!news_report_charts_row (report, row))
        continue;
      g_ptr_array_add (chart->rows, row);
      chart->low = MIN (chart->low, row->cells[report->charted].number);
      chart->high = MAX (chart->high, row->cells[report->charted].number);
    }
  if (chart->high == chart->low)
    chart->high++;
}

GString *
news_report_svg (const NewsReport *report)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  Chart chart = { report, rows, .out = g_string_new (NULL) };
  choose_rows (&chart);
  gboolean is_series = report->is_series && rows->len > 0;
  int height =
      TOP + (is_series ? PLOT_HEIGHT + BAR_STEP : MAX (rows->len, 1) * BAR_STEP) + NOTE_HEIGHT;
  g_autofree char *heading = g_strdup_printf (
      "%s — %s", report->title, g_array_index (report->columns, NewsColumn, report->charted).name);

  g_string_append_printf (chart.out,
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\""
                          " viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\""
                          " font-size=\"12\" fill=\"#222\">\n<title>",
                          WIDTH, height, WIDTH, height);
  append_escaped (chart.out, heading);
  g_string_append (chart.out, "</title>\n<path d=\"M0 0H9999V9999H0z\" fill=\"#fff\"/>\n");
  draw_text (&chart, MARGIN, 26, " font-size=\"16\"", heading, TEXT_COLUMNS * 2 / 3);
  if (rows->len == 0)
    draw_text (&chart, MARGIN, TOP + 13, "", "Nothing to show", TEXT_COLUMNS);
  else
    (is_series ? draw_series : draw_bars) (&chart);
  if (report->note != NULL)
    draw_text (&chart, MARGIN, height - 12, " font-size=\"10\" fill=\"#555\"", report->note,
               TEXT_COLUMNS * 6 / 5);
  return g_string_append (chart.out, "</svg>\n");
}
