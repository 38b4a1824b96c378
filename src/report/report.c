#include "report/job.h"

typedef struct
{
  const char *name;
  const char *title;
  gboolean (*fill) (NewsReportJob *job, GError **error);
  const char *usual_dimensions;
  gboolean rolls_up;
  gboolean takes_days;
  gboolean takes_until;
  gboolean is_of_one_item; /* its query is an id */
} Kind;

static const Kind kinds[] = {
  { "counts", "Items", news_report_counts, NULL, .rolls_up = TRUE },
  { "tone", "Tone", news_report_tone, "month", .rolls_up = TRUE },
  { "compare", "Comparison", news_report_compare, "month", .rolls_up = TRUE },
  { "share", "Share of voice", news_report_share, "source" },
  { "rising", "Rising", news_report_rising, "person,country,city,event", FALSE, TRUE, TRUE },
  { "first", "First to publish", news_report_first, "source" },
  { "gaps", "Gaps in coverage", news_report_gaps, "source", .takes_days = TRUE },
  { "history", "History", news_report_history, .is_of_one_item = TRUE },
};

static const Kind *
find_kind (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (name == NULL || g_str_equal (name, kinds[i].name))
      return &kinds[i];
  return NULL;
}

gboolean
news_report_is_kind (const char *name)
{
  return find_kind (name) != NULL;
}

static gboolean
check_request (const Kind *kind, const NewsReportRequest *request, GError **error)
{
  if (kind == NULL || (kind->is_of_one_item && !request->for_owner))
    return news_fail (error, NEWS_ERROR_USAGE, "There is no report \"%s\"", request->kind);
  const char *stray = request->rollup && !kind->rolls_up                            ? "--rollup"
                      : request->days > 0 && !kind->takes_days                      ? "--days"
                      : request->until != NULL && !kind->takes_until                ? "--until"
                      : request->names != NULL && kind->fill != news_report_compare ? "--names"
                                                                                    : NULL;
  return stray == NULL
         || news_fail (error, NEWS_ERROR_USAGE, "%s does not go with `%s`", stray, kind->name);
}

static char *
make_title (const Kind *kind, const NewsReportJob *job)
{
  GString *title = g_string_new (kind->title);
  for (guint i = 0; i < job->n_dimensions; i++)
    g_string_append_printf (title, "%s%s", i == 0 ? " by " : ", ", job->dimensions[i]->name);
  if (job->request->query != NULL && *job->request->query != '\0')
    g_string_append_printf (title, ": %s", job->request->query);
  if (job->request->as_of != NULL)
    g_string_append_printf (title, " (as of %s)", job->request->as_of);
  return g_string_free (title, FALSE);
}

static void
row_clear (gpointer row)
{
  g_free (((NewsReportRow *) row)->cells);
}

NewsReport *
news_report_new (const char *kind, char *title, const char *query)
{
  NewsReport *report = g_new (NewsReport, 1);
  *report = (NewsReport){ kind,
                          title,
                          .query = g_strdup (query),
                          .columns = g_array_new (FALSE, FALSE, sizeof (NewsColumn)),
                          .topics = news_named_queries_new (),
                          .rows = g_array_new (FALSE, FALSE, sizeof (NewsReportRow)),
                          .texts = g_string_chunk_new (4096) };
  g_array_set_clear_func (report->rows, row_clear);
  return report;
}

static gboolean
fill (NewsStore *store, const Kind *kind, NewsReportJob *job, GError **error)
{
  if (kind->is_of_one_item)
    return kind->fill (job, error) && news_db_ok (store, error);
  g_autoptr (NewsQuery) query = news_query_parse (job->report->query, error);
  if (query == NULL)
    return FALSE;
  g_autoptr (NewsPast) past = NULL;
  if (job->request->as_of != NULL
      && (past = news_past_load (store, job->request->as_of, error)) == NULL)
    return FALSE;
  NewsSet *items = news_job_find (job, past, query, error);
  if (items == NULL)
    return FALSE;

  g_autoptr (NewsFacts) facts = news_facts_new (store, past, items);
  g_autoptr (GHashTable) captions = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  job->facts = facts;
  job->captions = captions;
  return kind->fill (job, error) && news_db_ok (store, error);
}

NewsReport *
news_report_make (NewsStore *store, const NewsReportRequest *request, GError **error)
{
  const Kind *kind = find_kind (request->kind);
  if (!check_request (kind, request, error))
    return NULL;
  g_autoptr (NewsReport) report = news_report_new (kind->name, NULL, request->query ?: "");
  NewsReportJob job = { store, request, .report = report };
  const char *by = request->by ?: kind->usual_dimensions;
  if (by != NULL
      && !news_dimensions_parse (by, job.dimensions, &job.n_dimensions, job.own_dimensions,
                                 report->texts, error))
    return NULL;

  report->title = make_title (kind, &job);
  news_store_begin_reading (store);
  gboolean succeeded = fill (store, kind, &job, error);
  news_store_end_reading (store);
  return succeeded ? g_steal_pointer (&report) : NULL;
}

void
news_report_free (NewsReport *report)
{
  g_free (report->title);
  g_free (report->note);
  g_free (report->query);
  g_array_unref (report->columns);
  g_array_unref (report->rows);
  g_ptr_array_unref (report->topics);
  g_clear_pointer (&report->totals, news_report_free);
  g_string_chunk_free (report->texts);
  g_free (report);
}
