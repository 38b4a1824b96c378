/* The readers of CSV, TSV and workbooks. The first finds the rows and settles the order of their
 * dates; slices of them come back here, on any core, to become stories. */
#include "ingest/read/json/row.h"
#include "ingest/read/readers.h"
#include "ingest/read/table/csv.h"
#include "ingest/read/table/workbook.h"

#define MAX_HEADER_LINE 512

/* A spreadsheet's "Unicode text" is called .txt, so a first line of field names counts too. */
static gboolean
opens_with_header (const char *head)
{
  gsize length = strcspn (head, "\r\n");
  if (length > MAX_HEADER_LINE || strcspn (head, ",\t;|") >= length)
    return FALSE;
  g_autofree char *line = g_strndup (head, length);
  g_autofree char **cells = g_strsplit_set (g_strdelimit (line, "\"", ' '), ",\t;|", -1);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  for (char **cell = cells; *cell != NULL; cell++)
    g_ptr_array_add (names, *cell);
  return news_layout_count_fields (&(NewsLayout){ 0 }, names) >= 2;
}

static gboolean
accepts_table (const NewsInput *input)
{
  return input->head != NULL && g_str_equal (input->mime_type, "text/plain")
         && (news_input_has_extension (input, "csv|tsv") || g_str_has_prefix (input->head, "sep=")
             || opens_with_header (input->head));
}

static gboolean
add_row (NewsTable *table, const NewsInput *input, NewsSink *sink, GError **error)
{
  const NewsRow *row = &table->row;
  g_autoptr (NewsRecord) record = news_table_record (table, input->settings);
  if (row->fault != NULL)
    return sink->refuse (sink, input->name, row->line, row->raw, row->fault, error);
  news_record_strip_markup (record);
  record->original = g_bytes_ref (row->raw);
  record->line = row->line;
  return sink->add (sink, input, g_steal_pointer (&record), error);
}

static gboolean
read_slice (const NewsInput *input, NewsSink *sink, GError **error)
{
  NewsLayout layout = { .charset = (char *) input->charset,
                        .date_order = (char *) input->date_order };
  g_autoptr (NewsTable) table =
      news_csv_open_slice (input->bytes, &layout, input->first_line, error);
  gboolean ok = table != NULL;
  while (ok && news_table_next (table, NULL))
    ok = add_row (table, input, sink, error);
  return ok;
}

typedef struct
{
  const NewsInput *input;
  NewsSink *sink;
  NewsTable *table;
  GString *slice;
  gint64 first_line;
  gint64 n_rows;
  gboolean has_deferred;
} Slicer;

static gboolean
hand_out (Slicer *slicer, gboolean is_last, GError **error)
{
  if (slicer->slice == NULL)
    return TRUE;
  g_autoptr (GBytes) slice = g_string_free_to_bytes (g_steal_pointer (&slicer->slice));
  NewsInput input = *slicer->input;
  input.charset = news_csv_charset (slicer->table);
  input.date_order = slicer->table->date_order;
  gboolean is_whole = is_last && !slicer->has_deferred;
  slicer->has_deferred = TRUE;
  return news_json_hand_out (&input, slicer->sink, &news_reader_csv, slice, slicer->first_line,
                             is_whole, error);
}

static gboolean
slice_row (Slicer *slicer, GError **error)
{
  NewsTable *table = slicer->table;
  const NewsRow *row = &table->row;
  slicer->n_rows++;
  if (row->is_cut && !slicer->input->accept_incomplete)
    return hand_out (slicer, TRUE, error)
           && news_fail (error, NEWS_ERROR_INCOMPLETE,
                         "The last row, on line %" G_GINT64_FORMAT ", is cut short", row->line);
  if (row->fault != NULL)
    return slicer->sink->refuse (slicer->sink, slicer->input->name, row->line, row->raw, row->fault,
                                 error);
  if (!news_table_settle_dates (table, slicer->input->settings, error))
    return FALSE;
  if (slicer->slice == NULL)
    {
      slicer->slice = news_csv_slice_new (table);
      slicer->first_line = row->line;
    }
  news_csv_slice_add (table, slicer->slice);
  return slicer->slice->len < NEWS_SLICE_SIZE || hand_out (slicer, FALSE, error);
}

static gboolean
read_table (const NewsInput *input, NewsSink *sink, GError **error)
{
  if (input->first_line > 0)
    return read_slice (input, sink, error);
  NewsLayout layout = { .charset = (char *) input->charset };
  g_autoptr (NewsTable) table = news_table_open_csv (input->bytes, &layout, error);
  if (table == NULL)
    return FALSE;

  Slicer slicer = { input, sink, table };
  GError *fault = NULL;
  while (news_table_next (table, &fault) && slice_row (&slicer, &fault))
    continue;
  if (fault == NULL && slicer.n_rows == 0)
    return news_fail (error, NEWS_ERROR_INVALID, "The table has a header and no rows");
  if (fault == NULL)
    return hand_out (&slicer, TRUE, error);
  if (slicer.slice != NULL)
    g_string_free (slicer.slice, TRUE);
  g_propagate_error (error, fault);
  return FALSE;
}

const NewsReader news_reader_csv = { "csv", accepts_table, read_table };

static gboolean
accepts_workbook (const NewsInput *input)
{
  return news_is_workbook (input->bytes);
}

/* A sheet that is no table is refused with the whole workbook, so that nothing of it is lost. */
static gboolean
read_workbook (const NewsInput *input, NewsSink *sink, GError **error)
{
  g_autoptr (GArray) sheets = news_workbook_read (input->bytes, &(NewsLayout){ 0 }, error);
  const char *fault = NULL;
  for (guint i = 0; sheets != NULL && i < sheets->len; i++)
    {
      const NewsSheet *sheet = &g_array_index (sheets, NewsSheet, i);
      g_autofree char *name =
          g_strconcat (input->name, "/", g_strdelimit (sheet->name, "/", '_'), ".csv", NULL);
      NewsInput table = news_input_member (input, name, sheet->csv);
      table.format = news_reader_csv.name;
      table.note = sheet->left_out;
      fault = fault ?: sheet->fault;
      if (sheet->fault == NULL && !sink->defer (sink, &table, error))
        return FALSE;
    }
  return sheets != NULL
         && (fault == NULL || sink->refuse (sink, input->name, 0, input->bytes, fault, error));
}

const NewsReader news_reader_xlsx = { "xlsx", accepts_workbook, read_workbook };
