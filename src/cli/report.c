/* newsfs report: counts and analyses, as a table, CSV, JSON, a chart or a workbook. */
#include "cli/command.h"
#include "cli/listing.h"
#include "export/workbook.h"
#include "render/report-chart.h"
#include "render/report-text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Only the largest program has it. */
#pragma weak news_workbook_of_report

static const char description[] =
    "Count the items that match a query, with their copies and independent sources.\n\n"
    "Dimensions: year month week day  country region city  person organisation\n"
    "            category subcategory  source byline  type  stars  language  folder\n"
    "            event story  extra.NAME\n\n"
    "Other kinds of report:\n"
    "  compare  several queries side by side: items, share of voice and of all news, tone\n"
    "  rising   people, places and events that are in the news more than before\n"
    "  share    share of voice, within each value of the dimensions before the last\n"
    "  first    who published first, by source or by event\n"
    "  tone     how good or bad the news is, or how it makes a name look\n"
    "  gaps     days on which a source fell silent\n"
    "  history  each change to the item whose id is given\n\n"
    "  newsfs report --by month,country --rollup earthquake\n"
    "  newsfs report share --by year,person category:politics\n"
    "  newsfs report compare Boeing Airbus --by week --within date:2024 --xlsx voice.xlsx\n"
    "A kind comes straight after `report`; anywhere else it is a word of the query.";

static NewsReportRequest request = { .for_owner = TRUE };

static struct
{
  GStrv by;
  char *within, *workbook;
  int limit, days;
  gboolean csv, svg;
} given;

static const GOptionEntry options[] = {
  { "by", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.by, "Break down by these", "DIM[,DIM]" },
  { "rollup", 0, 0, G_OPTION_ARG_NONE, &request.rollup, "Add subtotals and the total", NULL },
  { "limit", 0, 0, G_OPTION_ARG_INT, &given.limit, "Only the N largest values, or latest periods",
    "N" },
  { "as-of", 0, 0, G_OPTION_ARG_STRING, &request.as_of, "As the store stood then", "DATE" },
  { "days", 0, 0, G_OPTION_ARG_INT, &given.days, "The recent period (7), or the shortest gap",
    "N" },
  { "until", 0, 0, G_OPTION_ARG_STRING, &request.until, "The end of the recent period", "DATE" },
  { "within", 0, 0, G_OPTION_ARG_STRING, &given.within, "What a comparison takes for all news",
    "QUERY" },
  { "names", 0, 0, G_OPTION_ARG_STRING, &request.names, "What a comparison calls its queries",
    "NAME,NAME" },
  { "xlsx", 0, 0, G_OPTION_ARG_FILENAME, &given.workbook, "Write a workbook", "FILE" },
  { "csv", 0, 0, G_OPTION_ARG_NONE, &given.csv, "Print CSV", NULL },
  { "svg", 0, 0, G_OPTION_ARG_NONE, &given.svg, "Print a chart", NULL },
  { NULL },
};

static void
print_table (const NewsReport *report)
{
  struct winsize window = { 0 };
  ioctl (STDOUT_FILENO, TIOCGWINSZ, &window);
  g_autoptr (GString) table = news_report_table (report, window.ws_col);
  news_print ("%s", table->str);
  fflush (stdout);
  if (report->note != NULL)
    fprintf (stderr, "\n%s\n", report->note);
}

static void
print_report (const NewsReport *report, gboolean as_json)
{
  if (as_json)
    for (guint i = 0; i < report->rows->len && !ferror (stdout); i++)
      {
        g_autoptr (json_t) object =
            news_report_row_json (report, &g_array_index (report->rows, NewsReportRow, i));
        news_print_json (object);
      }
  else if (given.csv || given.svg)
    {
      g_autoptr (GString) text = (given.csv ? news_report_csv : news_report_svg) (report);
      if (given.csv)
        news_print_csv_mark ();
      fputs (text->str, stdout);
    }
  else
    print_table (report);
}

static void
take_kind (NewsCall *call)
{
  if (call->n_args > 0 && news_report_is_kind (call->args[0]))
    {
      request.kind = *call->args++;
      call->n_args--;
    }
}

static gboolean
run_report (NewsCall *call, GError **error)
{
  if (given.csv + call->as_json + given.svg + (given.workbook != NULL) > 1)
    return news_fail (error, NEWS_ERROR_USAGE, "Choose one of --csv, --json, --svg and --xlsx");
  gboolean compares = g_strcmp0 (request.kind, "compare") == 0;
  if (given.within != NULL && !compares)
    return news_fail (error, NEWS_ERROR_USAGE, "--within goes only with `compare`");
  if (given.workbook != NULL && news_workbook_of_report == NULL)
    return news_call_hand_on (call, NEWS_PROGRAM_SERVER, error);
  if (given.limit < 0 || given.days < 0)
    return news_fail (error, NEWS_ERROR_USAGE, "--limit and --days take no negative number");

  g_autofree char *dimensions = given.by != NULL ? g_strjoinv (",", given.by) : NULL;
  g_autofree char *query = g_strstrip (g_strjoinv (" ", call->args));
  request.by = dimensions;
  request.query = compares ? given.within : query;
  request.compared = call->args;
  request.limit = given.limit;
  request.days = given.days;
  NewsStore *store = news_call_store (call, error);
  g_autoptr (NewsReport) report = store != NULL ? news_report_make (store, &request, error) : NULL;
  if (report == NULL)
    return FALSE;
  if (given.workbook != NULL)
    return news_workbook_of_report (given.workbook, report, request.as_of == NULL ? store : NULL,
                                    error);
  print_report (report, call->as_json);
  return TRUE;
}

NEWS_COMMAND (report, run_report, "[compare|rising|share|first|tone|gaps|history] [QUERY]", 0,
              NEWS_ANY, description, options,
              .flags = NEWS_TAKES_JSON | NEWS_TAKES_QUERY | NEWS_LAZY_STORE, .prepare = take_kind);
