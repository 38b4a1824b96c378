/* The steps of a load in order, and what stands between a bad file and the store. */
#include "base/files.h"
#include "catalogue/enclosures.h"
#include "ingest/load/steps.h"
#include "ingest/pipeline/file-names.h"

const char *const news_load_modes[] = { "insert", "upsert", "refresh", NULL };

static void
note (const NewsLoading *loading, char *sentence)
{
  loading->load->note (sentence, loading->load->data);
  g_free (sentence);
}

static gboolean
begins_original (NewsStore *store, gint64 version, GBytes *raw)
{
  gsize size = g_bytes_get_size (raw);
  g_autoptr (GBytes) start = news_original_read (store, version, size + 1);
  return start != NULL && g_bytes_get_size (start) > size
         && memcmp (g_bytes_get_data (start, NULL), g_bytes_get_data (raw, NULL), size) == 0;
}

/* A cut in a last cell that has no quotes leaves a well-formed row. */
static void
refuse_shortened_last_rows (NewsLoading *loading)
{
  for (guint i = 0; i < loading->ends->len; i++)
    {
      const NewsFileEnd *end = &g_array_index (loading->ends, NewsFileEnd, i);
      NewsCleanRow *row =
          end->has_line_end ? NULL : news_stage_change_at (loading->stage, end->row);
      if (row != NULL
          && begins_original (loading->store, row->loaded.version, row->record->original))
        {
          news_stage_refuse (loading->stage, end->row, "The file ends in the middle of this row");
          loading->cut = loading->names[end->file];
        }
      g_clear_pointer (&row, news_clean_row_free);
    }
}

static gboolean
stage (NewsLoading *loading, GError **error)
{
  const NewsLoad *load = loading->load;
  const NewsFormat *format = loading->format;
  if (load->source != NULL)
    news_stage_add_code (loading->stage, "source", "", load->source);
  for (guint i = 0; i < format->codes->len; i++)
    {
      const NewsCode *code = &g_array_index (format->codes, NewsCode, i);
      news_stage_add_code (loading->stage, code->field, code->code, code->value);
    }
  for (guint file = 0; load->paths[file] != NULL; file++)
    if (!news_load_extract (loading, file, error))
      return FALSE;

  char **key = format->layout.columns[NEWS_FIELD_ID];
  news_stage_transform (loading->stage,
                        &(NewsStageRules){ loading->source, key != NULL && *key != NULL,
                                           load->mode == NEWS_LOAD_INSERT });
  refuse_shortened_last_rows (loading);
  g_autoptr (GPtrArray) unknown = news_stage_unknown_codes (loading->stage);
  for (guint i = 0; i < unknown->len; i++)
    load->note (unknown->pdata[i], load->data);
  news_stage_each_refused (loading->stage, loading->names, load->refused, load->data);
  return news_stage_ok (loading->stage, error);
}

#define N "%" G_GUINT64_FORMAT

static gboolean
check_not_cut (NewsLoading *loading, guint64 leaving, GError **error)
{
  guint64 lost, held;
  g_autofree char *source =
      leaving > 0 ? news_stage_worst_loss (loading->stage, loading->source, &lost, &held) : NULL;
  if (source != NULL && lost * 10 > held)
    return news_fail (error, NEWS_ERROR_INCOMPLETE,
                      "The refresh would remove " N " of the " N " rows of %s, which is more than "
                      "a tenth; if the file is whole, add --force (with --dry-run to list them)",
                      lost, held, source);
  const char *early = NULL;
  for (guint i = 0; leaving >= NEWS_ROWS_IN_ENDING && i < loading->ends->len; i++)
    {
      const NewsFileEnd *end = &g_array_index (loading->ends, NewsFileEnd, i);
      if (news_stage_stops_early (loading->stage, loading->source, end))
        early = loading->names[end->file];
    }
  return early == NULL
         || news_fail (error, NEWS_ERROR_INCOMPLETE,
                       "%s ends where earlier loads went on, and the refresh would remove " N
                       " rows, so it may be cut short; if it is whole, add --force",
                       early, leaving);
}

static gboolean
plan_removals (NewsLoading *loading, const NewsStageCounts *counts, GError **error)
{
  guint64 leaving = news_stage_find_leaving (loading->stage, loading->source);
  gboolean is_forced = loading->load->is_forced;
  if (!news_stage_ok (loading->stage, error))
    return FALSE;
  if (loading->cut != NULL)
    return news_fail (error, NEWS_ERROR_INCOMPLETE, "%s is cut short", loading->cut);
  if (counts->refused > counts->read / 2)
    return news_fail (error, NEWS_ERROR_INVALID, N " of " N " rows were refused", counts->refused,
                      counts->read);
  if (!counts->has_source && loading->source == NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "A refresh needs a source: give --source");

  loading->removes = leaving > 0 && (is_forced || counts->refused_without_id == 0);
  if (loading->removes && !is_forced && !check_not_cut (loading, leaving, error))
    return FALSE;
  if (loading->removes)
    loading->report->counts.removed = leaving;
  else if (leaving > 0)
    note (loading, g_strdup_printf ("Rows that seem to be gone were not removed (" N "), since a "
                                    "refused row with no key may be one of them: mend it, or add "
                                    "--force",
                                    leaving));
  return TRUE;
}

static gboolean
run (NewsLoading *loading, GError **error)
{
  if (!stage (loading, error))
    return FALSE;
  NewsStageCounts staged = news_stage_count (loading->stage);
  const guint64 *rows = staged.rows;
  NewsLoadCounts *counts = &loading->report->counts;
  *counts = (NewsLoadCounts){ .read = staged.read, .refused = staged.refused };
  if (!news_stage_ok (loading->stage, error)
      || (loading->load->mode == NEWS_LOAD_REFRESH && !plan_removals (loading, &staged, error)))
    return FALSE;

  loading->report->left = rows[NEWS_ROW_LEFT];
  counts->unchanged = rows[NEWS_ROW_KNOWN] + rows[NEWS_ROW_SAME] + rows[NEWS_ROW_LEFT];
  return news_load_merge (
      loading, rows[NEWS_ROW_NEW] + rows[NEWS_ROW_RETURNED] + rows[NEWS_ROW_CHANGED], error);
}

static void
keep_refused (const NewsRefusedRow *row, gpointer data)
{
  NewsLoading *loading = data;
  news_load_keep_refused (loading->store, loading->report->load, row);
}

void
news_load_write_record (NewsLoading *loading, const char *failure)
{
  g_autofree char *files = g_strjoinv ("\n", loading->names);
  news_load_record (loading->store,
                    &(NewsLoadRecord){ loading->report->load, loading->began / G_USEC_PER_SEC,
                                       g_get_real_time () / G_USEC_PER_SEC,
                                       news_load_modes[loading->load->mode], loading->source, files,
                                       loading->report->counts, failure });
  if (failure == NULL)
    news_stage_each_refused (loading->stage, loading->names, keep_refused, loading);
}

static gboolean
run_and_record (NewsLoading *loading, GError **error)
{
  NewsLoadReport *report = loading->report;
  gboolean is_real = !loading->load->is_dry_run;
  *report = (NewsLoadReport){ is_real ? news_load_next (loading->store) : 0 };
  GError *fault = NULL;
  if (run (loading, &fault))
    return TRUE;

  NewsLoadCounts counts = { report->counts.read, .refused = report->counts.refused };
  *report = (NewsLoadReport){ report->load, counts };
  /* The stage may be what filled the disk. */
  g_clear_pointer (&loading->stage, news_stage_free);
  /* If the store is what failed, the first error says so. */
  if (is_real && news_store_begin (loading->store, NULL))
    {
      news_load_write_record (loading, fault->message);
      news_store_commit (loading->store, NULL);
    }
  g_propagate_error (error, fault);
  return FALSE;
}

gboolean
news_load_run (NewsStore *store, const NewsLoad *load, NewsLoadReport *report, GError **error)
{
  g_autoptr (NewsFormat) format =
      news_format_read (load->format, news_store_settings (store), error);
  g_auto (NewsFd) lock = format != NULL ? news_loads_lock (store, error) : -1;
  if (lock < 0)
    return FALSE;

  g_auto (GStrv) names = g_new0 (char *, g_strv_length (load->paths) + 1);
  for (guint i = 0; load->paths[i] != NULL; i++)
    names[i] = news_name_to_text (load->paths[i]);
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (NewsFileEnd));
  NewsLoading loading = { load,
                          store,
                          format,
                          news_stage_new (news_store_dir (store), error),
                          load->source ?: format->source,
                          names,
                          g_get_real_time (),
                          report,
                          ends };
  gboolean ok = loading.stage != NULL && run_and_record (&loading, error);
  g_clear_pointer (&loading.stage, news_stage_free);
  return ok;
}
