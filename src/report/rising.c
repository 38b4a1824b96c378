/* What is in the news more than it was: a recent period against the four such periods before it.
 * Only an item's own day counts, so undated items and the day of a bulk load make no spike. */
#include "report/job.h"

#include <math.h>

#define DEFAULT_DAYS 7
#define MAX_DAYS 3660
#define PERIODS_BEFORE 4
#define FEWEST_ITEMS 2
#define LOWEST_SCORE 1.5

enum
{
  DIMENSION,
  VALUE,
  RECENT,
  BEFORE,
  EXPECTED,
  SCORE
};

/* Days are counts since 1970. */
typedef struct
{
  NewsReportJob *job;
  int first_before;
  int first;
  int last;
  NewsSet *recent;
  const char *term;
} Periods;

/* Returns: (transfer full): the day of each member. */
static int *
count_days (const NewsAxis *days)
{
  int *counts = g_new (int, days->members->len);
  counts[0] = G_MAXINT;
  for (guint member = 1; member < days->members->len; member++)
    counts[member] = news_day_to_count (news_axis_day (days, member));
  return counts;
}

static int
latest_day (const NewsFacts *facts, const NewsAxis *days, const int *counts)
{
  int today = news_day_to_count (news_facts_today (facts)), latest = G_MININT;
  for (guint i = 0; i < facts->n_items; i++)
    {
      int day = counts[days->first[facts->items[i]].member];
      if (day <= today)
        latest = MAX (latest, day);
    }
  return latest != G_MININT ? latest : today;
}

/* Returns: (transfer full): the items of both periods. */
static NewsSet *
fix_periods (Periods *periods, int until)
{
  NewsFacts *facts = periods->job->facts;
  const NewsAxis *days = news_facts_axis (facts, news_dimension_find ("day"), 0);
  g_autofree int *counts = count_days (days);
  int length = periods->job->request->days ?: DEFAULT_DAYS, earliest = G_MAXINT;
  periods->last = until != 0 ? news_day_to_count (until) : latest_day (facts, days, counts);
  periods->first = periods->last - length + 1;
  periods->first_before = periods->first - PERIODS_BEFORE * length;

  NewsSet *both = roaring_bitmap_create ();
  for (guint i = 0; i < facts->n_items; i++)
    {
      int day = counts[days->first[facts->items[i]].member];
      earliest = MIN (earliest, day);
      if (day >= periods->first_before && day <= periods->last)
        roaring_bitmap_add (both, facts->items[i]);
      if (day >= periods->first && day <= periods->last)
        roaring_bitmap_add (periods->recent, facts->items[i]);
    }
  /* The days before an archive begins were not quiet days. */
  periods->first_before = CLAMP (earliest, periods->first_before, periods->first - length);
  return both;
}

static gboolean
add_if_rising (const NewsReportGroup *group, gpointer data)
{
  Periods *periods = data;
  if (group->member == 0)
    return TRUE;

  guint recent = 0;
  for (guint i = 0; i < group->n_items; i++)
    recent += roaring_bitmap_contains (periods->recent, group->items[i]);
  double expected = (double) (group->n_items - recent) * (periods->last - periods->first + 1)
                    / (periods->first - periods->first_before);
  double score = (recent - expected) / sqrt (expected + 1);
  if (score < LOWEST_SCORE)
    return TRUE;

  NewsReportRow *row = news_job_add_row (periods->job);
  if (row == NULL)
    return FALSE;
  row->cells[DIMENSION].text = group->axis->dimension->name;
  row->terms[DIMENSION] = periods->term;
  news_job_name (periods->job, row, VALUE, group->axis->dimension,
                 news_axis_member (group->axis, group->member), 1);
  row->cells[RECENT].number = recent;
  row->cells[BEFORE].number = group->n_items - recent;
  row->cells[EXPECTED].number = expected;
  row->cells[SCORE].number = score;
  return TRUE;
}

static gboolean
check_request (const NewsReportJob *job, NewsDate *until, GError **error)
{
  const NewsReportRequest *request = job->request;
  for (guint i = 0; i < job->n_dimensions; i++)
    if (job->dimensions[i]->facet == NEWS_FACET_DATE)
      return news_fail (error, NEWS_ERROR_USAGE, "A %s cannot rise; choose the period with --days",
                        job->dimensions[i]->name);
  if (request->days > MAX_DAYS)
    return news_fail (error, NEWS_ERROR_USAGE, "--days takes at most %d", MAX_DAYS);
  if (request->until != NULL && !news_date_parse (request->until, "ask", until, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "--until takes a day such as 2024-03-02, not \"%s\"",
                      request->until);
  return TRUE;
}

gboolean
news_report_rising (NewsReportJob *job, GError **error)
{
  NewsDate until = { 0 };
  if (!check_request (job, &until, error))
    return FALSE;

  g_autoptr (NewsSet) recent = roaring_bitmap_create ();
  Periods periods = { job, .recent = recent };
  g_autoptr (NewsFacts) facts =
      news_facts_new (job->facts->store, job->facts->past, fix_periods (&periods, until.day));
  const char *first = news_job_day (job, news_day_from_count (periods.first));
  const char *last = news_job_day (job, news_day_from_count (periods.last));
  periods.term = news_job_text (job, "date:%s..%s", first, last);
  job->report->note = g_strdup_printf (
      "Recent is %s to %s, against the %d days before. Undated items are left out.", first, last,
      periods.first - periods.first_before);

  job->report->n_dimensions = RECENT;
  news_job_add_columns (job, (NewsColumn[]){ { "dimension" },
                                             { "value" },
                                             { "recent", TRUE },
                                             { "before", TRUE },
                                             { "expected", TRUE, 1 },
                                             { "score", TRUE, 1 },
                                             { NULL } });
  for (guint i = 0; i < job->n_dimensions; i++)
    news_groups_each (
        facts, &(NewsGrouping){ &job->dimensions[i], 1, 0, FEWEST_ITEMS, add_if_rising, &periods });
  news_job_rank (job, SCORE);
  return TRUE;
}
