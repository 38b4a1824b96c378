/* Reports, as JSON for the reader's charts, or as CSV or SVG to save. */
#include "http/routes.h"
#include "render/report-chart.h"
#include "render/report-text.h"

#define USUAL_LIMIT 50
#define MAX_LIMIT 1000

static gboolean
read_request (NewsWebRequest *request, NewsReportRequest *wanted, GError **error)
{
  *wanted = (NewsReportRequest){ .kind = request->values[0],
                                 .by = news_request_text (request, "by"),
                                 .query = news_request_text (request, "q"),
                                 .as_of = news_request_text (request, "as_of"),
                                 .limit = USUAL_LIMIT,
                                 .rollup = news_request_flag (request, "rollup"),
                                 .until = news_request_text (request, "until") };
  if (wanted->as_of != NULL && request->login->account->role != NEWS_ACCESS_ADMIN)
    return news_fail (error, NEWS_ERROR_DENIED,
                      "as_of also counts what has been deleted since, so it needs the role admin");
  return news_request_number (request, "limit", 1, MAX_LIMIT, &wanted->limit, error)
         && news_request_number (request, "days", 1, G_MAXUINT16, &wanted->days, error);
}

gboolean
news_get_report (NewsWebRequest *request, GError **error)
{
  static const char *const formats[] = { "json", "csv", "svg", NULL };
  enum
  {
    JSON,
    CSV
  };
  guint format = JSON;
  NewsReportRequest wanted;
  g_autoptr (NewsReport) report =
      read_request (request, &wanted, error)
              && news_request_choice (request, "format", formats, &format, error)
          ? news_report_make (request->store, &wanted, error)
          : NULL;
  if (report == NULL)
    return FALSE;
  if (format == JSON)
    return news_reply_json (request, news_report_json (report));

  g_autofree char *name = g_strconcat (report->kind, ".", formats[format], NULL);
  GString *text = format == CSV ? news_report_csv (report) : news_report_svg (report);
  NewsContent *content =
      news_content_for_bytes (g_string_free_to_bytes (text), news_media_type_of (name));
  news_content_set_download (content, name);
  return news_reply (request, content);
}
