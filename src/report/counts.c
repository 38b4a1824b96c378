/* The reports that measure each group of items: counts, share of voice and tone. */
#include "base/tones.h"
#include "query/tones.h"
#include "report/job.h"

typedef struct Survey Survey;
struct Survey
{
  NewsReportJob *job;
  void (*measure) (Survey *survey, const NewsReportGroup *group, NewsCell *cells);
  gint32 *numbers; /* by item: copies or tone */
  const NewsAxis *sources;
  guint32 *seen_in; /* by source: the last row that counted it */
  gint32 *towards;  /* by item: the tone towards the name of the row in hand */
};

static gboolean
add_group (const NewsReportGroup *group, gpointer data)
{
  Survey *survey = data;
  NewsReportJob *job = survey->job;
  if (group->depth < job->n_dimensions && !job->report->has_rollup)
    return TRUE;

  NewsReportRow *row = news_job_add_row (job);
  if (row == NULL)
    return FALSE;
  news_job_name_group (job, row, 0, group);
  row->cells[job->n_dimensions].number = group->n_items;
  survey->measure (survey, group, row->cells + job->n_dimensions + 1);
  return TRUE;
}

/* @columns are those that the survey measures. */
static void
run (Survey *survey, const NewsColumn *columns)
{
  NewsReportJob *job = survey->job;
  news_job_add_dimensions (job);
  news_job_add_columns (job, (NewsColumn[]){ { "items", TRUE }, { NULL } });
  news_job_add_columns (job, columns);
  news_groups_each (job->facts, &(NewsGrouping){ job->dimensions, job->n_dimensions,
                                                 job->request->limit, 0, add_group, survey });
}

static void
count (Survey *survey, const NewsReportGroup *group, NewsCell *cells)
{
  guint32 row = survey->job->report->rows->len;
  guint64 copies = 0, sources = 0;
  survey->seen_in[0] = row;
  for (guint i = 0; i < group->n_items; i++)
    {
      copies += survey->numbers[group->items[i]];
      for (const NewsFactLink *link = &survey->sources->first[group->items[i]]; link != NULL;
           link = news_axis_next (survey->sources, link))
        {
          sources += survey->seen_in[link->member] != row;
          survey->seen_in[link->member] = row;
        }
    }
  cells[0].number = copies;
  cells[1].number = sources;
}

gboolean
news_report_counts (NewsReportJob *job, GError **error G_GNUC_UNUSED)
{
  const NewsAxis *sources = news_facts_axis (job->facts, news_dimension_find ("source"), 0);
  g_autofree gint32 *copies = news_facts_copies (job->facts);
  g_autofree guint32 *seen_in = g_new0 (guint32, sources->members->len);
  run (&(Survey){ job, count, copies, sources, seen_in },
       (NewsColumn[]){ { "copies", TRUE }, { "sources", TRUE }, { NULL } });
  return TRUE;
}

static void
weigh_share (Survey *survey G_GNUC_UNUSED, const NewsReportGroup *group, NewsCell *cells)
{
  cells[0].number = group->parent->n_items;
  if (group->parent->n_items > 0)
    cells[1].number = 100.0 * group->n_items / group->parent->n_items;
}

gboolean
news_report_share (NewsReportJob *job, GError **error G_GNUC_UNUSED)
{
  run (&(Survey){ job, weigh_share },
       (NewsColumn[]){ { "of", TRUE }, { "percent", TRUE, 1 }, { NULL } });
  job->report->charted = job->n_dimensions + 2;
  job->report->note = g_strdup ("An item counts for each of its sources, people and places, so "
                                "shares may add up to more than 100.");
  return TRUE;
}

const NewsColumn news_tone_columns[] = {
  { "positive", TRUE }, { "neutral", TRUE }, { "negative", TRUE }, { "tone", TRUE, 1 }, { NULL },
};

void
news_tones_measure (const gint32 *tones, const guint32 *items, guint count, NewsCell *cells)
{
  gint64 sum = 0, good = 0, bad = 0, known = 0;
  for (guint i = 0; i < count; i++)
    {
      int tone = tones[items[i]];
      if (tone == NEWS_NO_TONE)
        continue;
      known++;
      sum += tone;
      good += tone >= NEWS_MARKED_TONE;
      bad += tone <= -NEWS_MARKED_TONE;
    }
  cells[0].number = good;
  cells[1].number = known - good - bad;
  cells[2].number = bad;
  if (known > 0)
    cells[3].number = (double) sum / known;
}

/* A row that has a person or organisation gives the tone towards that name. */
static void
weigh_tone (Survey *survey, const NewsReportGroup *group, NewsCell *cells)
{
  const NewsReportGroup *named = group;
  while (named->axis != NULL
         && (named->member == 0 || !news_facet_is (named->axis->dimension->facet, NEWS_SUBJECT)))
    named = named->parent;
  if (named->axis != NULL)
    news_tag_tones (survey->job->store, news_axis_member (named->axis, named->member)->number,
                    group->items, group->n_items, survey->towards);
  news_tones_measure (named->axis != NULL ? survey->towards : survey->numbers, group->items,
                      group->n_items, cells);
}

gboolean
news_report_tone (NewsReportJob *job, GError **error)
{
  g_autofree gint32 *tones = news_facts_tones (job->facts);
  g_autofree gint32 *towards = g_new (gint32, job->facts->bound);
  g_autoptr (NewsQuery) query = news_query_parse (job->report->query, error);
  if (query == NULL)
    return FALSE;
  news_query_tones (job->store, query, job->facts->set, tones);
  run (&(Survey){ job, weigh_tone, tones, .towards = towards }, news_tone_columns);
  job->report->charted = job->n_dimensions + 4;
  job->report->note =
      g_strdup ("Tone is rough, from -100 to 100, and means little for a few items. It is the tone "
                "towards the name in the row or the query, or else the item's own.");
  return TRUE;
}
