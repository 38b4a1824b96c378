/* Who published first, in each event that two or more sources have dated reports of.
 *
 * Two reports are compared by their times if both name a zone or neither does, and otherwise by
 * their days. So a report with only a day neither beats nor loses to another of that day. */
#include "report/job.h"
#include "report/publications.h"

#define DAY (24 * 3600)

typedef enum
{
  CLOCK_NONE,
  CLOCK_LOCAL,
  CLOCK_ZONED,
  N_CLOCKS
} Clock;

typedef struct
{
  const NewsPublication *publication;
  Clock clock;
} Report;

typedef struct
{
  guint events;
  guint first;
  guint tied;
  double hours_behind;

  /* In the event at hand. */
  guint32 event;
  double lag;
} Record;

typedef struct
{
  NewsReportJob *job;
  NewsPublications *publications;
  Record *records;  /* by source */
  GArray *entrants; /* the sources (guint32) of the event at hand */
  GArray *reports;  /* Report, likewise */
} Race;

static Record *
record_of (Race *race, const NewsPublication *publication)
{
  return &race->records[publication->source];
}

/* Returns the first day. */
static int
gather_reports (Race *race, const NewsReportGroup *event)
{
  int first_day = G_MAXINT;
  g_array_set_size (race->reports, 0);
  g_array_set_size (race->entrants, 0);
  for (guint i = 0; i < event->n_items; i++)
    for (guint32 next = race->publications->first[event->items[i]]; next != 0;)
      {
        NewsPublication *report = &g_array_index (race->publications->all, NewsPublication, next);
        g_array_append_vals (race->reports, &(Report){ report }, 1);
        first_day = MIN (first_day, report->day);
        if (record_of (race, report)->event != event->member)
          g_array_append_vals (race->entrants, &report->source, 1);
        record_of (race, report)->event = event->member;
        record_of (race, report)->lag = G_MAXDOUBLE;
        next = report->next;
      }
  return first_day;
}

/* A day with no time is kept as noon. If all are at noon, days and times tell the same. */
static void
read_clocks (Race *race)
{
  Report *reports = (Report *) race->reports->data;
  gboolean has_times = FALSE;
  for (guint i = 0; i < race->reports->len; i++)
    has_times |=
        reports[i].publication->moment != (gint64) reports[i].publication->day * DAY + DAY / 2;
  for (guint i = 0; has_times && i < race->reports->len; i++)
    {
      NewsDate date = news_publication_date (race->job->store, reports[i].publication);
      reports[i].clock = !date.has_time ? CLOCK_NONE : date.has_zone ? CLOCK_ZONED : CLOCK_LOCAL;
    }
}

static void
time_entrants (Race *race)
{
  const Report *first = (Report *) race->reports->data, *end = first + race->reports->len;
  int days[N_CLOCKS] = { G_MAXINT, G_MAXINT, G_MAXINT };
  gint64 moments[N_CLOCKS] = { G_MAXINT64, G_MAXINT64, G_MAXINT64 };
  for (const Report *report = first; report < end; report++)
    {
      days[report->clock] = MIN (days[report->clock], report->publication->day);
      moments[report->clock] = MIN (moments[report->clock], report->publication->moment);
    }
  for (const Report *report = first; report < end; report++)
    {
      const NewsPublication *own = report->publication;
      double lag = 0;
      for (Clock clock = 0; clock < N_CLOCKS; clock++)
        lag = MAX (lag, clock == report->clock ? (own->moment - moments[clock]) / 3600.0
                                               : 24 * ((double) own->day - days[clock]));
      record_of (race, own)->lag = MIN (record_of (race, own)->lag, lag);
    }
}

static Record *
entrant (Race *race, guint index)
{
  return &race->records[g_array_index (race->entrants, guint32, index)];
}

static gboolean
add_event (Race *race, const NewsReportGroup *event, int first_day)
{
  NewsReportRow *row = news_job_add_row (race->job);
  if (row == NULL)
    return FALSE;
  g_autoptr (GString) leaders = g_string_new (NULL);
  for (guint i = 0; i < race->entrants->len; i++)
    if (entrant (race, i)->lag == 0)
      g_string_append_printf (leaders, "%s%s", leaders->len > 0 ? "; " : "",
                              g_array_index (race->publications->sources, NewsMember,
                                             g_array_index (race->entrants, guint32, i))
                                  .key);
  news_job_name (race->job, row, 0, event->axis->dimension,
                 news_axis_member (event->axis, event->member), 1);
  row->cells[1].text = news_job_day (race->job, news_day_from_count (first_day));
  row->cells[2].text = news_job_text (race->job, "%s", leaders->str);
  row->cells[3].number = race->entrants->len;
  return TRUE;
}

static gboolean
judge_event (const NewsReportGroup *event, gpointer data)
{
  Race *race = data;
  if (event->member == 0)
    return TRUE;
  int first_day = gather_reports (race, event);
  if (race->entrants->len < 2)
    return TRUE;
  read_clocks (race);
  time_entrants (race);
  if (race->job->dimensions[0]->facet == NEWS_FACET_NONE)
    return add_event (race, event, first_day);

  guint leaders = 0;
  for (guint i = 0; i < race->entrants->len; i++)
    leaders += entrant (race, i)->lag == 0;
  for (guint i = 0; i < race->entrants->len; i++)
    {
      Record *record = entrant (race, i);
      record->events++;
      record->first += record->lag == 0 && leaders == 1;
      record->tied += record->lag == 0 && leaders > 1;
      record->hours_behind += record->lag;
    }
  return TRUE;
}

static void
add_sources (Race *race)
{
  for (guint i = 0; i < race->publications->sources->len; i++)
    {
      const Record *record = &race->records[i];
      NewsReportRow *row = record->events > 0 ? news_job_add_row (race->job) : NULL;
      if (row == NULL)
        continue;
      news_job_name (race->job, row, 0, race->job->dimensions[0],
                     &g_array_index (race->publications->sources, NewsMember, i), 1);
      row->cells[1].number = record->events;
      row->cells[2].number = record->first;
      row->cells[3].number = record->tied;
      row->cells[4].number = record->hours_behind / record->events;
    }
}

gboolean
news_report_first (NewsReportJob *job, GError **error)
{
  static const NewsColumn of_events[] = {
    { "event" }, { "day" }, { "first" }, { "sources", TRUE }, { NULL }
  };
  static const NewsColumn of_sources[] = {
    { "source" },     { "events", TRUE },          { "first", TRUE },
    { "tied", TRUE }, { "hours_behind", TRUE, 1 }, { NULL }
  };
  NewsFacet facet = job->dimensions[0]->facet;
  if (job->n_dimensions > 1
      || (facet != NEWS_FACET_SOURCE && job->dimensions[0] != news_dimension_find ("event")))
    return news_fail (error, NEWS_ERROR_USAGE, "`first` goes by source or by event");
  job->report->n_dimensions = 1;
  job->report->note =
      g_strdup ("Of the events that two or more sources report with a date. "
                "Reports of one day tie unless both have a time, and both or neither a zone.");
  news_job_add_columns (job, facet == NEWS_FACET_SOURCE ? of_sources : of_events);

  g_autoptr (NewsPublications) publications = news_publications_load (job->facts);
  g_autofree Record *records = g_new0 (Record, publications->sources->len);
  g_autoptr (GArray) entrants = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) reports = g_array_new (FALSE, FALSE, sizeof (Report));
  Race race = { job, publications, records, entrants, reports };
  const NewsDimension *event = news_dimension_find ("event");
  news_groups_each (job->facts, &(NewsGrouping){ &event, 1, .visit = judge_event, .data = &race });
  add_sources (&race);
  news_job_rank (job, facet == NEWS_FACET_SOURCE ? 2 : 3);
  return TRUE;
}
