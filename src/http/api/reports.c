/* Reports, as JSON for the reader's charts, or as CSV, SVG or a workbook to save. */
#include "export/workbook.h"
#include "http/routes.h"
#include "render/report-chart.h"
#include "render/report-text.h"

#define USUAL_LIMIT 50

static enum MHD_Result
add_query (void *queries, enum MHD_ValueKind kind G_GNUC_UNUSED, const char *key, const char *value)
{
  if (g_str_equal (key, "q"))
    g_strv_builder_add (queries, value ?: "");
  return MHD_YES;
}

/* Returns: (transfer full): every `q`, where the request's fields have only the last. */
static GStrv
read_queries (NewsWebRequest *request)
{
  g_autoptr (GStrvBuilder) queries = g_strv_builder_new ();
  MHD_get_connection_values (request->connection, MHD_GET_ARGUMENT_KIND, add_query, queries);
  return g_strv_builder_end (queries);
}

static gboolean
read_request (NewsWebRequest *request, GStrv queries, gboolean is_table, NewsReportRequest *wanted,
              GError **error)
{
  gboolean compares = g_str_equal (request->values[0], "compare");
  *wanted = (NewsReportRequest){ .kind = request->values[0],
                                 .by = news_request_text (request, "by"),
                                 .query = news_request_text (request, compares ? "within" : "q"),
                                 .as_of = news_request_text (request, "as_of"),
                                 .limit = compares || is_table ? 0 : USUAL_LIMIT,
                                 .rollup = news_request_flag (request, "rollup"),
                                 .until = news_request_text (request, "until"),
                                 .compared = queries,
                                 .names = news_request_text (request, "names") };
  if (wanted->as_of != NULL && request->login->account->role != NEWS_ACCESS_ADMIN)
    return news_fail (error, NEWS_ERROR_DENIED,
                      "as_of also counts what has been deleted since, so it needs the role admin");
  return news_request_number (request, "limit", 0, NEWS_REPORT_MAX_ROWS, &wanted->limit, error)
         && news_request_number (request, "days", 1, G_MAXUINT16, &wanted->days, error);
}

gboolean
news_get_report (NewsWebRequest *request, GError **error)
{
  static const char *const formats[] = { "json", "csv", "svg", "xlsx", NULL };
  enum
  {
    JSON,
    CSV,
    SVG,
    XLSX
  };
  guint format = JSON;
  NewsReportRequest wanted;
  g_auto (GStrv) queries = read_queries (request);
  g_autoptr (NewsReport) report =
      news_request_choice (request, "format", formats, &format, error)
              && read_request (request, queries, format == CSV || format == XLSX, &wanted, error)
          ? news_report_make (request->store, &wanted, error)
          : NULL;
  if (report == NULL)
    return FALSE;
  if (format == JSON)
    return news_reply_json (request, news_report_json (report));
  g_autofree char *name = g_strconcat (report->kind, ".", formats[format], NULL);
  if (format != XLSX)
    {
      GString *text = format == CSV ? news_report_csv (report) : news_report_svg (report);
      return news_reply_bytes (request, g_string_free_to_bytes (text), news_media_type_of (name),
                               name);
    }
  NewsStore *items_from = wanted.as_of == NULL ? request->store : NULL;
  g_autofree char *path = news_download_path (name, error);
  return path != NULL
         && news_reply_download (request, path,
                                 news_workbook_of_report (path, report, items_from, error),
                                 NEWS_WORKBOOK_TYPE, error);
}
