/* Queries side by side. The groups are those of the items that any of them finds, and each group
 * has a row for each query. A second pass over all the news gives the groups' whole sizes. */
#include "query/tones.h"
#include "report/job.h"

#define MAX_TOPICS 20

/* After the topic and the dimensions. */
enum
{
  ITEMS,
  VOICE,
  ALL_NEWS,
  PERCENT,
  TONES
};

typedef struct
{
  NewsReportJob *job;
  gint32 **tones;         /* by topic, then by item */
  GHashTable *first_rows; /* by the path of a group: its first row, plus one */
} Comparison;

/* The same for a group of the hits as for that group of all news. */
static char *
path_of (const NewsReportGroup *group)
{
  GString *path = g_string_new (NULL);
  for (; group->axis != NULL; group = group->parent)
    {
      const NewsMember *member = news_axis_member (group->axis, group->member);
      if (member->label != NULL)
        g_string_append_printf (path, "%zu:%s/", strlen (member->key), member->key);
      else
        g_string_append_printf (path, "%u/", member->number);
    }
  return g_string_free (path, FALSE);
}

static NewsCell *
measures_of (const NewsReport *report, guint row)
{
  return g_array_index (report->rows, NewsReportRow, row).cells + report->n_dimensions;
}

static gboolean
add_rows (const NewsReportGroup *group, gpointer data)
{
  Comparison *comparison = data;
  NewsReportJob *job = comparison->job;
  NewsReport *report = job->report;
  if (group->depth < job->n_dimensions && !report->has_rollup)
    return TRUE;

  guint first_row = report->rows->len;
  double voices = 0;
  g_autofree guint32 *own = g_new (guint32, group->n_items + 1);
  for (guint i = 0; i < report->topics->len; i++)
    {
      const NewsNamedQuery *topic = report->topics->pdata[i];
      NewsReportRow *row = news_job_add_row (job);
      if (row == NULL)
        return FALSE;
      row->topic = i;
      row->cells[0].text = topic->name;
      row->terms[0] = topic->text;
      news_job_name_group (job, row, 1, group);

      guint count = 0;
      for (guint j = 0; j < group->n_items; j++)
        if (roaring_bitmap_contains (topic->items, group->items[j]))
          own[count++] = group->items[j];
      NewsCell *cells = measures_of (report, first_row + i);
      voices += cells[ITEMS].number = count;
      cells[ALL_NEWS].number = 0;
      news_tones_measure (comparison->tones[i], own, count, cells + TONES);
    }
  for (guint row = first_row; voices > 0 && row < report->rows->len; row++)
    measures_of (report, row)[VOICE].number =
        100 * measures_of (report, row)[ITEMS].number / voices;
  g_hash_table_insert (comparison->first_rows, path_of (group), GUINT_TO_POINTER (first_row + 1));
  return TRUE;
}

static gboolean
add_whole_size (const NewsReportGroup *group, gpointer data)
{
  const Comparison *comparison = data;
  const NewsReport *report = comparison->job->report;
  g_autofree char *path = path_of (group);
  guint found = GPOINTER_TO_UINT (g_hash_table_lookup (comparison->first_rows, path));
  for (guint i = 0; found != 0 && group->n_items > 0 && i < report->topics->len; i++)
    {
      NewsCell *cells = measures_of (report, found - 1 + i);
      cells[ALL_NEWS].number = group->n_items;
      cells[PERCENT].number = 100 * cells[ITEMS].number / group->n_items;
    }
  return TRUE;
}

static gboolean
find_topics (NewsReportJob *job, GError **error)
{
  const NewsReportRequest *request = job->request;
  guint count = request->compared != NULL ? g_strv_length (request->compared) : 0;
  g_autofree char *valid_names = g_utf8_make_valid (request->names ?: "", -1);
  g_auto (GStrv) names = g_strsplit (valid_names, ",", -1);
  if (count == 0 || count > MAX_TOPICS)
    return news_fail (error, NEWS_ERROR_USAGE, "`compare` takes 1 to %d queries", MAX_TOPICS);
  if (*names != NULL && g_strv_length (names) != count)
    return news_fail (error, NEWS_ERROR_USAGE, "There are %u queries, but %u names", count,
                      g_strv_length (names));
  if (job->n_dimensions == NEWS_REPORT_MAX_DIMENSIONS)
    return news_fail (error, NEWS_ERROR_USAGE, "`compare` takes at most %d dimensions",
                      NEWS_REPORT_MAX_DIMENSIONS - 1);

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *text = g_strstrip (g_utf8_make_valid (request->compared[i], -1));
      const char *name = *names != NULL ? g_strstrip (names[i]) : text;
      NewsNamedQuery *topic = news_named_query_new (*name != '\0' ? name : "all news", text, error);
      if (topic == NULL)
        return FALSE;
      g_ptr_array_add (job->report->topics, topic);
      topic->items = news_job_find (job, job->facts->past, topic->query, error);
      if (topic->items == NULL)
        return FALSE;
      roaring_bitmap_and_inplace (topic->items, job->facts->set);
    }
  return TRUE;
}

static void
tabulate (NewsReportJob *job, NewsFacts *hits, gint32 **tones)
{
  news_job_add_columns (job, (NewsColumn[]){ { "topic" }, { NULL } });
  news_job_add_dimensions (job);
  news_job_add_columns (job, (NewsColumn[]){ { "items", TRUE },
                                             { "share_of_voice", TRUE, 1 },
                                             { "all_news", TRUE },
                                             { "share_of_news", TRUE, 2 },
                                             { NULL } });
  news_job_add_columns (job, news_tone_columns);

  g_autoptr (GHashTable) first_rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Comparison comparison = { job, tones, first_rows };
  news_groups_each (hits, &(NewsGrouping){ job->dimensions, job->n_dimensions, job->request->limit,
                                           0, add_rows, &comparison });
  news_groups_each (job->facts, &(NewsGrouping){ job->dimensions, job->n_dimensions, 0, 1,
                                                 add_whole_size, &comparison });
}

gboolean
news_report_compare (NewsReportJob *job, GError **error)
{
  NewsReport *report = job->report;
  if (!find_topics (job, error))
    return FALSE;
  report->note =
      g_strdup ("Shares are in percent: of the queries' items added up, and of all "
                "news. Tone is rough, from -100 to 100, and means little for a few items.");

  g_autoptr (GPtrArray) tones = g_ptr_array_new_with_free_func (g_free);
  NewsSet *any = roaring_bitmap_create ();
  for (guint i = 0; i < report->topics->len; i++)
    {
      const NewsNamedQuery *topic = report->topics->pdata[i];
      g_autoptr (NewsFacts) own =
          news_facts_new (job->store, job->facts->past, roaring_bitmap_copy (topic->items));
      g_ptr_array_add (tones, news_facts_tones (own));
      news_query_tones (job->store, topic->query, topic->items, tones->pdata[i]);
      roaring_bitmap_or_inplace (any, topic->items);
    }
  g_autoptr (NewsFacts) hits = news_facts_new (job->store, job->facts->past, any);
  hits->whole = *report->query != '\0' ? job->facts : NULL;
  tabulate (job, hits, (gint32 **) tones->pdata);
  if (job->n_dimensions == 0)
    return TRUE;

  NewsReportJob whole = *job;
  whole.n_dimensions = 0;
  whole.report = report->totals = news_report_new (report->kind, NULL, report->query);
  g_ptr_array_unref (whole.report->topics);
  whole.report->topics = g_ptr_array_ref (report->topics);
  tabulate (&whole, hits, (gint32 **) tones->pdata);
  return TRUE;
}

NewsReport *
news_report_pivot (const NewsReport *report, const char *const *measures,
                   const char *const *headings)
{
  guint n_topics = report->topics->len, n_measures = g_strv_length ((char **) measures);
  NewsReport *wide = news_report_new (report->kind, g_strdup (report->title), NULL);
  wide->note = g_strdup (report->note);
  wide->charted = wide->n_dimensions = report->n_dimensions - 1;
  wide->is_series = report->is_series;
  g_array_append_vals (wide->columns, &g_array_index (report->columns, NewsColumn, 1),
                       wide->n_dimensions);

  g_autofree guint *sources = g_new0 (guint, n_measures);
  for (guint i = 0; i < n_topics * n_measures; i++)
    {
      guint *source = &sources[i % n_measures];
      while (!g_str_equal (g_array_index (report->columns, NewsColumn, *source).name,
                           measures[i % n_measures]))
        ++*source;
      NewsColumn column = g_array_index (report->columns, NewsColumn, *source);
      column.name = headings[i % n_measures]
                        ?: ((const NewsNamedQuery *) report->topics->pdata[i / n_measures])->name;
      g_array_append_val (wide->columns, column);
    }
  for (guint first = 0; first < report->rows->len; first += n_topics)
    {
      const NewsReportRow *rows = &g_array_index (report->rows, NewsReportRow, first);
      NewsReportRow row = { g_new (NewsCell, wide->columns->len), rows->depth - 1,
                            .period = rows->period };
      for (guint i = 0; i < wide->n_dimensions; i++)
        {
          row.cells[i] = rows->cells[i + 1];
          row.terms[i] = rows->terms[i + 1];
        }
      for (guint i = 0; i < n_topics * n_measures; i++)
        row.cells[wide->n_dimensions + i] = rows[i / n_measures].cells[sources[i % n_measures]];
      g_array_append_val (wide->rows, row);
    }
  return wide;
}
