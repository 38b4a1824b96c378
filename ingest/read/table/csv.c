/* CSV and TSV as programs and spreadsheets save them. The header is the first row that names
 * fields, and the separator is the one under which it names the most. */
#include "ingest/read/table/csv.h"

#include "ingest/read/table/cells.h"

#define MAX_LINES_ABOVE_HEADER 50
#define SEPARATORS ",\t;|"

typedef struct
{
  NewsTable table;
  GBytes *bytes;
  NewsTableScanner *lines;
  char separator;
  GBytes *header_line;
  GPtrArray *cells;
  guint needed;      /* cells, up to the last that must not be left out */
  gint64 slice_line; /* the line after the last that went into a slice */
  gint64 next_line;  /* the line after the current row */
} Csv;

static void
free_csv (NewsTable *table)
{
  Csv *csv = (Csv *) table;
  news_scanner_free (csv->lines);
  g_bytes_unref (csv->bytes);
  g_clear_pointer (&csv->header_line, g_bytes_unref);
  g_ptr_array_unref (csv->cells);
  g_free (csv);
}

static gboolean
is_blank (const char *cell)
{
  return cell[strspn (cell, " \t\r\n\x1a")] == '\0';
}

/* Up to the last that is not empty. */
static guint
count_filled (const GPtrArray *cells)
{
  guint count = cells->len;
  while (count > 0 && is_blank (cells->pdata[count - 1]))
    count--;
  return count;
}

static void
check_width (Csv *csv)
{
  NewsRow *row = &csv->table.row;
  guint width = csv->table.header->len, count = csv->cells->len;
  row->is_cut = count < width && !row->is_ended && count < csv->needed;
  if (row->is_cut)
    row->fault = g_strdup_printf ("The file ends after %u of this row's %u cells", count, width);
  else if (count < csv->needed || count_filled (csv->cells) > width)
    row->fault = g_strdup_printf ("The row has %u cells, and the table %u columns", count, width);
}

static gboolean
next_row (NewsTable *table, GError **error)
{
  Csv *csv = (Csv *) table;
  NewsRow *row = &table->row;
  for (;;)
    {
      row->line = csv->lines->number;
      gboolean has_row = news_cells_read (csv->lines, table->layout, csv->separator,
                                          table->header->len, csv->cells, row);
      if ((!has_row || row->is_cut || !row->is_ended) && !news_scanner_check (csv->lines, error))
        return FALSE;
      if (!has_row)
        return FALSE;
      g_autoptr (GBytes) raw = news_scanner_take (csv->lines);
      /* Files that were joined repeat their header. */
      if (row->fault == NULL
          && (count_filled (csv->cells) == 0
              || (csv->header_line != NULL && g_bytes_equal (raw, csv->header_line))))
        continue;
      row->raw = g_steal_pointer (&raw);
      row->names = table->header;
      row->cells = csv->cells;
      csv->next_line = csv->lines->number;
      if (row->fault == NULL)
        check_width (csv);
      return TRUE;
    }
}

/* Reads ahead the next record alone. Returns whether there is one. */
static gboolean
try_separator (Csv *csv, char separator)
{
  NewsRow row = { 0 };
  news_scanner_rewind (csv->lines);
  gboolean has_record =
      news_cells_read (csv->lines, csv->table.layout, separator, 0, csv->cells, &row);
  if (row.fault != NULL)
    {
      g_ptr_array_set_size (csv->cells, 0);
      news_scanner_rewind (csv->lines);
      news_scanner_read (csv->lines, &(NewsScannedLine){ 0 });
    }
  g_free (row.fault);
  for (guint i = 0; i < csv->cells->len; i++)
    g_strstrip (csv->cells->pdata[i]);
  return has_record;
}

static guint
score_header (const Csv *csv)
{
  const NewsLayout *layout = csv->table.layout;
  return layout->has_no_header ? count_filled (csv->cells)
                               : news_layout_count_fields (layout, csv->cells);
}

/* Reads ahead the next record under its best separator. */
static gboolean
try_separators (Csv *csv, char only)
{
  guint best = 0;
  csv->separator = only ?: *SEPARATORS;
  for (const char *each = SEPARATORS; only == '\0' && *each != '\0'; each++)
    if (try_separator (csv, *each) && score_header (csv) > best)
      {
        best = score_header (csv);
        csv->separator = *each;
      }
  return try_separator (csv, csv->separator);
}

static void
take_header (Csv *csv)
{
  const NewsLayout *layout = csv->table.layout;
  GPtrArray *header = csv->table.header = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < csv->cells->len; i++)
    {
      g_ptr_array_add (header, layout->has_no_header ? g_strdup_printf ("%u", i + 1)
                                                     : g_strdup (csv->cells->pdata[i]));
      NewsField field = news_layout_field (layout, header->pdata[i]);
      if (field != NEWS_FIELD_NONE && field <= NEWS_FIELD_DATE)
        csv->needed = i + 1;
    }
  if (layout->has_no_header)
    news_scanner_rewind (csv->lines);
  else
    csv->header_line = news_scanner_take (csv->lines);
}

/* The line of the header, or 0. A lone "Title" may be a title row, so a row below that scores
 * @enough wins. */
static gint64
find_header (Csv *csv, char separator, guint enough)
{
  gint64 found = 0, first = csv->table.layout->skipped_lines + 1;
  for (gint64 line; (line = csv->lines->number) < first + MAX_LINES_ABOVE_HEADER
                    && try_separators (csv, separator);)
    {
      guint score = line >= first ? score_header (csv) : 0;
      if (score >= enough)
        return line;
      found = found == 0 && score == 1 ? line : found;
      g_bytes_unref (news_scanner_take (csv->lines));
    }
  return found;
}

static NewsTable *
reopen_csv (NewsTable *table, GError **error)
{
  return news_table_open_csv (((Csv *) table)->bytes, table->layout, error);
}

static Csv *
csv_new (GBytes *bytes, const NewsLayout *layout)
{
  Csv *csv = g_new (Csv, 1);
  *csv = (Csv){ { next_row, NULL, reopen_csv, free_csv, layout, "csv" },
                g_bytes_ref (bytes),
                news_scanner_new (news_table_stream (bytes), layout->charset),
                .cells = g_ptr_array_new_with_free_func (g_free) };
  if (layout->has_escapes)
    csv->lines->ends_at_cr = FALSE;
  return csv;
}

static gboolean
read_header (Csv *csv, char separator, gint64 line, GError **error)
{
  while (csv->lines->number < line && try_separators (csv, separator))
    g_bytes_unref (news_scanner_take (csv->lines));
  try_separators (csv, separator);
  take_header (csv);
  if (csv->separator == '\t')
    csv->table.format = "tsv";
  const char *missing = news_layout_missing_column (csv->table.layout, csv->table.header);
  return missing == NULL
         || news_fail (error, NEWS_ERROR_INVALID, "The table has no column \"%s\"", missing);
}

static NewsTable *
open_csv (GBytes *bytes, const NewsLayout *layout, guint enough, GError **error)
{
  g_autoptr (NewsTable) scout = &csv_new (bytes, layout)->table;
  gint64 line = find_header ((Csv *) scout, layout->separator, enough);
  if (line == 0)
    {
      if (news_scanner_check (((Csv *) scout)->lines, error))
        news_fail (error, NEWS_ERROR_INVALID,
                   "The table has no header that names a title or a body (标题, 正文): add one, or "
                   "describe its columns to `newsfs import --format`");
      return NULL;
    }
  g_autoptr (NewsTable) table = &csv_new (bytes, layout)->table;
  return read_header ((Csv *) table, layout->separator, line, error) ? g_steal_pointer (&table)
                                                                     : NULL;
}

NewsTable *
news_table_open_csv (GBytes *bytes, const NewsLayout *layout, GError **error)
{
  return open_csv (bytes, layout, layout->has_no_header ? 1 : 2, error);
}

/* A slice is the file's header and then some of its rows, in the file's own bytes. */

static void
append_line (Csv *csv, GString *slice, GBytes *raw)
{
  g_string_append_len (slice, g_bytes_get_data (raw, NULL), (gssize) g_bytes_get_size (raw));
  news_scanner_append_end (csv->lines, slice);
}

GString *
news_csv_slice_new (NewsTable *table)
{
  Csv *csv = (Csv *) table;
  GString *slice = g_string_new (NULL);
  append_line (csv, slice, csv->header_line);
  csv->slice_line = table->row.line;
  return slice;
}

void
news_csv_slice_add (NewsTable *table, GString *slice)
{
  Csv *csv = (Csv *) table;
  for (; csv->slice_line < table->row.line; csv->slice_line++)
    news_scanner_append_end (csv->lines, slice);
  append_line (csv, slice, table->row.raw);
  csv->slice_line = csv->next_line;
}

const char *
news_csv_charset (NewsTable *table)
{
  return ((Csv *) table)->lines->charset;
}

NewsTable *
news_csv_open_slice (GBytes *slice, const NewsLayout *layout, gint64 first_line, GError **error)
{
  NewsTable *table = news_table_open_csv (slice, layout, error);
  if (table != NULL)
    ((Csv *) table)->lines->number = first_line;
  return table;
}

GPtrArray *
news_csv_read_all (GBytes *bytes, GError **error)
{
  static const NewsLayout layout = { .has_no_header = TRUE };
  g_autoptr (NewsTable) table = open_csv (bytes, &layout, 2, NULL);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  GError *fault = NULL;
  while (fault == NULL && table != NULL && news_table_next (table, &fault))
    if (table->row.fault != NULL)
      news_fail (&fault, NEWS_ERROR_INVALID, "line %" G_GINT64_FORMAT ": %s", table->row.line,
                 table->row.fault);
    else
      g_ptr_array_add (rows,
                       g_ptr_array_copy (table->row.cells, (GCopyFunc) (void *) g_strdup, NULL));
  if (fault == NULL)
    return g_steal_pointer (&rows);
  g_propagate_error (error, fault);
  return NULL;
}
