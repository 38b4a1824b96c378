/* Gaps in a source's coverage: runs of days on which it published nothing. Unless a length is
 * given, each source is held to its own rhythm, so that a weekly or a weekend makes no gap. */
#include "report/job.h"
#include "report/publications.h"

#define USUAL_INTERVALS 3 /* a longer interval than this many is a gap */
#define FEWEST_DAYS 3     /* of publication, to know a rhythm */

enum
{
  SOURCE,
  FROM,
  TO,
  STATE,
  DAYS,
  USUAL
};

/* Sets hold no negative numbers, and days before 1970 are. */
#define DAY_BIAS 1000000

static int
compare_intervals (gconstpointer a, gconstpointer b)
{
  return *(const int *) a - *(const int *) b;
}

/* The median, or 0 if there is no interval. */
static int
usual_interval (const guint32 *days, guint count)
{
  if (count < 2)
    return 0;
  g_autofree int *intervals = g_new (int, count - 1);
  for (guint i = 0; i + 1 < count; i++)
    intervals[i] = days[i + 1] - days[i];
  qsort (intervals, count - 1, sizeof *intervals, compare_intervals);
  return intervals[(count - 2) / 2];
}

static void
add_gaps (NewsReportJob *job, const NewsMember *source, const NewsSet *published, guint32 last_day)
{
  guint count = roaring_bitmap_get_cardinality (published);
  if (job->request->days == 0 && count < FEWEST_DAYS)
    return;
  g_autofree guint32 *days = g_new (guint32, count + 1);
  roaring_bitmap_to_uint32_array (published, days);
  days[count] = last_day + 1;
  int usual = usual_interval (days, count);
  guint shortest = job->request->days ?: (guint) usual * USUAL_INTERVALS;

  for (guint i = 0; i < count; i++)
    {
      guint silent = days[i + 1] - days[i] - 1;
      NewsReportRow *row = silent >= shortest ? news_job_add_row (job) : NULL;
      if (row == NULL)
        continue;
      news_job_name (job, row, SOURCE, job->dimensions[0], source, 1);
      row->cells[FROM].text = news_job_day (job, news_day_from_count (days[i] + 1 - DAY_BIAS));
      row->cells[TO].text = news_job_day (job, news_day_from_count (days[i + 1] - 1 - DAY_BIAS));
      row->cells[STATE].text = i + 1 == count ? "open" : "ended";
      row->cells[DAYS].number = silent;
      if (usual > 0)
        row->cells[USUAL].number = usual;
      /* What the others published meanwhile. */
      row->terms[SOURCE] =
          news_job_text (job, "date:%s..%s", row->cells[FROM].text, row->cells[TO].text);
    }
}

gboolean
news_report_gaps (NewsReportJob *job, GError **error)
{
  if (job->n_dimensions > 1 || job->dimensions[0]->facet != NEWS_FACET_SOURCE)
    return news_fail (error, NEWS_ERROR_USAGE, "`gaps` goes by source");
  job->report->n_dimensions = 1;
  job->report->note = g_strdup ("An open gap runs to the last day of any source in the report.");
  news_job_add_columns (job, (NewsColumn[]){ { "source" },
                                             { "from" },
                                             { "to" },
                                             { "state" },
                                             { "days", TRUE },
                                             { "usual_interval", TRUE },
                                             { NULL } });

  g_autoptr (NewsPublications) publications = news_publications_load (job->facts);
  g_autoptr (GPtrArray) days =
      g_ptr_array_new_with_free_func ((GDestroyNotify) roaring_bitmap_free);
  for (guint i = 0; i < publications->sources->len; i++)
    g_ptr_array_add (days, roaring_bitmap_create ());

  int today = news_day_to_count (news_facts_today (job->facts)), last_day = -DAY_BIAS;
  for (guint i = 1; i < publications->all->len; i++)
    {
      const NewsPublication *report = &g_array_index (publications->all, NewsPublication, i);
      if (report->day > today)
        continue;
      roaring_bitmap_add (days->pdata[report->source], report->day + DAY_BIAS);
      last_day = MAX (last_day, report->day);
    }
  for (guint i = 0; i < days->len; i++)
    add_gaps (job, &g_array_index (publications->sources, NewsMember, i), days->pdata[i],
              last_day + DAY_BIAS);
  news_job_rank (job, DAYS);
  return TRUE;
}
