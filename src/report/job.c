#include "report/job.h"

#include "report/periods.h"

#include <math.h>

/* How a value is shown and asked for. The texts are the report's. */
typedef struct
{
  const char *label;
  const char *term;
} Caption;

void
news_job_add_columns (NewsReportJob *job, const NewsColumn *columns)
{
  NewsReport *report = job->report;
  for (; columns->name != NULL; columns++)
    {
      if (columns->is_number && report->charted == 0)
        report->charted = report->columns->len;
      g_array_append_vals (report->columns, columns, 1);
    }
}

void
news_job_add_dimensions (NewsReportJob *job)
{
  NewsReport *report = job->report;
  for (guint i = 0; i < job->n_dimensions; i++)
    news_job_add_columns (job, (NewsColumn[]){ { job->dimensions[i]->name }, { NULL } });
  report->n_dimensions = report->columns->len;
  report->has_rollup = job->request->rollup || job->n_dimensions == 0;
  report->is_series = job->n_dimensions == 1 && job->dimensions[0]->facet == NEWS_FACET_DATE;
}

NewsSet *
news_job_find (NewsReportJob *job, const NewsPast *past, const NewsQuery *query, GError **error)
{
  return past != NULL ? news_past_query (job->store, past, query, error)
                      : news_query_items (job->store, query, NULL, error);
}

NewsReportRow *
news_job_add_row (NewsReportJob *job)
{
  NewsReport *report = job->report;
  if (report->rows->len == NEWS_REPORT_MAX_ROWS)
    {
      news_db_fault (job->store,
                     g_error_new (NEWS_ERROR, NEWS_ERROR_LIMIT,
                                  "The report has over %d rows; narrow the query or set a limit",
                                  NEWS_REPORT_MAX_ROWS));
      return NULL;
    }
  NewsReportRow row = { g_new (NewsCell, report->columns->len), report->n_dimensions };
  for (guint i = 0; i < report->columns->len; i++)
    row.cells[i] = (NewsCell){ NULL, NAN };
  g_array_append_val (report->rows, row);
  return &g_array_index (report->rows, NewsReportRow, report->rows->len - 1);
}

const char *
news_job_text (NewsReportJob *job, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return g_string_chunk_insert (job->report->texts, text);
}

const char *
news_job_day (NewsReportJob *job, int day)
{
  g_autofree char *text = news_day_format (day);
  return g_string_chunk_insert (job->report->texts, text);
}

static Caption
caption_event (NewsReportJob *job, guint32 event)
{
  NewsStore *store = job->store;
  NewsId connector = news_event_connector (store, event);
  g_autofree char *name =
      news_db_text (store, "SELECT name FROM events WHERE event = ?1 AND items > 0", event);
  return (Caption){ news_job_text (job, "%s [%s]", name ?: "", connector.text) + (name == NULL),
                    news_job_text (job, "connector:%s", connector.text) };
}

static Caption
caption_story (NewsReportJob *job, guint32 story)
{
  NewsId id = news_story_id (job->store, story);
  g_autofree char *name =
      news_db_text (job->store, "SELECT name FROM stories WHERE story = ?1", story);
  return (Caption){ news_job_text (job, "%s [%s]", name, id.text),
                    news_job_text (job, "story:%s", id.text) };
}

/* A query has no way to quote a quotation mark, and matches the words of the name without it. */
static char *
without_quotes (const char *text)
{
  GString *name = g_string_new (NULL);
  for (const char *next = text; *next != '\0'; next = g_utf8_next_char (next))
    {
      gunichar character = g_utf8_get_char (next);
      gboolean is_quote = character == '"'
                          || (character > 0x7f && g_utf8_strchr ("“”„＂「」『』«»", -1, character));
      g_string_append_unichar (name, is_quote ? ' ' : character);
    }
  return g_string_free (name, FALSE);
}

static Caption
caption_tag (NewsReportJob *job, const NewsDimension *dimension, const NewsMember *member)
{
  g_autofree char *label =
      news_tag_label (job->store, dimension->facet, member->number, member->key);
  g_autofree char *name = without_quotes (member->key);
  /* A slash in front keeps the country Georgia apart from the state. */
  return (Caption){ g_string_chunk_insert (job->report->texts, label),
                    news_job_text (job, "%s:\"%s%s\"", dimension->key,
                                   dimension->level > 0 ? "/" : "", name) };
}

static Caption
caption_period (NewsReportJob *job, const NewsDimension *dimension, guint32 period)
{
  g_autofree char *label = news_period_label (dimension, period);
  g_autofree char *dates = news_period_dates (dimension, period);
  g_autofree char *term = g_strconcat ("date:", dates, NULL);
  return (Caption){ g_string_chunk_insert_const (job->report->texts, label),
                    g_string_chunk_insert_const (job->report->texts, term) };
}

static Caption
caption_value (NewsReportJob *job, const NewsDimension *dimension, const NewsMember *member)
{
  g_autofree char *name = without_quotes (member->label);
  return (Caption){ g_string_chunk_insert_const (job->report->texts, member->label),
                    g_str_equal (name, member->label)
                        ? news_job_text (job, "%s:\"=%s\"", dimension->key, name)
                        : NULL };
}

static const Caption *
find_caption (NewsReportJob *job, const NewsDimension *dimension, const NewsMember *member)
{
  gboolean is_event = dimension->facet == NEWS_FACET_NONE;
  gboolean is_story = is_event && dimension->level == NEWS_STORY_LEVEL;
  gpointer key = GSIZE_TO_POINTER ((gsize) member->number << 2 | is_story << 1 | is_event);
  Caption *caption = g_hash_table_lookup (job->captions, key);
  if (caption != NULL)
    return caption;

  caption = g_new (Caption, 1);
  *caption = is_story   ? caption_story (job, member->number)
             : is_event ? caption_event (job, member->number)
                        : caption_tag (job, dimension, member);
  g_hash_table_insert (job->captions, key, caption);
  return caption;
}

void
news_job_name (NewsReportJob *job, NewsReportRow *row, guint index, const NewsDimension *dimension,
               const NewsMember *member, guint first_level)
{
  if (member->number == 0)
    {
      gboolean is_date = dimension->facet == NEWS_FACET_DATE;
      row->cells[index].text = is_date ? "undated" : NULL;
      row->terms[index] = is_date ? "date:undated" : NULL;
      return;
    }

  gboolean is_period = dimension->facet == NEWS_FACET_DATE;
  Caption caption = is_period               ? caption_period (job, dimension, member->number)
                    : member->label != NULL ? caption_value (job, dimension, member)
                                            : *find_caption (job, dimension, member);
  const char *label = caption.label;
  for (guint level = 1; level < first_level && strchr (label, '/') != NULL; level++)
    label = strchr (label, '/') + 1;
  row->cells[index].text = label;
  row->terms[index] = caption.term;
  row->period = is_period ? member->number : row->period;
}

void
news_job_name_group (NewsReportJob *job, NewsReportRow *row, guint index,
                     const NewsReportGroup *group)
{
  row->depth = index + group->depth;
  for (; group->axis != NULL; group = group->parent)
    {
      const NewsDimension *dimension = group->axis->dimension;
      guint first_level = 1;
      for (const NewsReportGroup *above = group->parent; above->axis != NULL; above = above->parent)
        if (above->axis->dimension->facet == dimension->facet
            && above->axis->dimension->level < dimension->level)
          first_level = MAX (first_level, above->axis->dimension->level + 1);
      news_job_name (job, row, index + group->depth - 1, dimension,
                     news_axis_member (group->axis, group->member), first_level);
    }
}

static int
compare_rows (gconstpointer left, gconstpointer right, gpointer column)
{
  double a = ((const NewsReportRow *) left)->cells[GPOINTER_TO_UINT (column)].number;
  double b = ((const NewsReportRow *) right)->cells[GPOINTER_TO_UINT (column)].number;
  return (a < b) - (a > b);
}

void
news_job_rank (NewsReportJob *job, guint column)
{
  GArray *rows = job->report->rows;
  g_array_sort_with_data (rows, compare_rows, GUINT_TO_POINTER (column));
  if (job->request->limit > 0 && rows->len > job->request->limit)
    g_array_set_size (rows, job->request->limit);
  job->report->charted = column;
}
