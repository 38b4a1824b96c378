/* From files to raw rows in the stage. */
#include "base/files.h"
#include "base/text.h"
#include "blobs/blobs.h"
#include "ingest/load/query-table.h"
#include "ingest/load/steps.h"
#include "ingest/read/reader.h"
#include "ingest/read/table/scanner.h"
#include "ingest/read/table/workbook.h"
#include "ingest/read/wire/ninjs.h"
#include "ingest/read/wire/wire.h"
#include "ingest/worker/protocol.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define STEP_SIZE ((gsize) 8 << 20)

/* A pipe can be read only once, and a table may have to be read twice. Takes @fd. */
static int
spool (NewsStore *store, int fd, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  g_autofree char *path = g_build_filename (scratch ?: "", "spool", NULL);
  int copy = scratch != NULL ? open (path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
  gssize got = copy >= 0 && unlink (path) == 0 ? 1 : -1;
  for (char buffer[1 << 16]; got > 0;)
    if ((got = TEMP_FAILURE_RETRY (read (fd, buffer, sizeof buffer))) > 0
        && !news_write_all (copy, buffer, got))
      got = -1;
  if (got < 0 && scratch != NULL)
    news_fail_errno (error, "Cannot read it");
  if (got < 0 && copy >= 0)
    close (g_steal_fd (&copy));
  close (fd);
  return copy;
}

static int
open_input (NewsStore *store, const char *path, struct stat *status, GError **error)
{
  if (!news_store_allows_input (news_store_dir (store), path, error))
    return -1;
  int fd = g_str_equal (path, "-") ? dup (STDIN_FILENO) : open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    news_fail_errno (error, "Cannot open it");
  else if (fstat (fd, status) == 0 && !S_ISREG (status->st_mode)
           && (fd = spool (store, fd, error)) >= 0)
    fstat (fd, status);
  return fd;
}

static char
first_character (GBytes *bytes, const NewsLayout *layout)
{
  g_autoptr (NewsTableScanner) lines =
      news_scanner_new (news_table_stream (bytes), layout->charset);
  for (NewsScannedLine line; news_scanner_read (lines, &line) && line.text != NULL;)
    for (gsize i = 0; i < line.length; i++)
      if (!g_ascii_isspace (line.text[i]))
        return line.text[i];
  return '\0';
}

static NewsTable *
open_text (GBytes *bytes, const NewsLayout *layout, GError **error)
{
  int first = layout->separator == '\0' ? first_character (bytes, layout) : '\0';
  if (first == '{')
    return news_table_open_json_lines (bytes, layout);
  NewsTable *table = news_table_open_csv (bytes, layout, first == '[' ? NULL : error);
  if (table == NULL && first == '[')
    news_fail (error, NEWS_ERROR_UNSUPPORTED,
               "The file is a JSON array, and a load takes one object a line: pipe it through "
               "`jq -c '.[]'`, or use `newsfs add`");
  return table;
}

static guint64
mix (guint64 digest, const char *text)
{
  return XXH3_64bits_withSeed (text, text != NULL ? strlen (text) : 0, digest + 1);
}

/* All that decides what a row's bytes mean. */
static guint64
digest_of_rules (const NewsLoading *loading, const NewsTable *table)
{
  guint64 digest = mix (mix (loading->format->digest, loading->source), table->format);
  for (guint i = 0; table->header != NULL && i < table->header->len; i++)
    digest = mix (digest, table->header->pdata[i]);
  return mix (digest, news_settings_text (news_store_settings (loading->store), "date.order"));
}

typedef struct
{
  NewsLoading *loading;
  guint file;
  NewsTable *table;
  NewsSettings *settings;
  guint64 rules;
  gboolean has_line_end; /* the last row so far */
} Extraction;

/* A ninjs line is read as one, or its kill or embargo would be lost. A format file that names the
 * columns of the text still gives the words. */
static NewsRecord *
read_row (NewsTable *table, NewsSettings *settings)
{
  g_autoptr (NewsRecord) ninjs =
      g_str_equal (table->format, "json") ? news_ninjs_read_row (table->row.raw, settings) : NULL;
  g_autoptr (NewsRecord) record = news_table_record (table, settings);
  if (ninjs == NULL)
    return g_steal_pointer (&record);
  if (ninjs->title != NULL || ninjs->body != NULL || ninjs->killed || ninjs->embargo != 0)
    g_clear_pointer (&table->row.fault, g_free);
  if (table->layout->columns[NEWS_FIELD_TITLE] == NULL
      && table->layout->columns[NEWS_FIELD_BODY] == NULL)
    return g_steal_pointer (&ninjs);
  news_wire_copy_state (record, ninjs);
  return g_steal_pointer (&record);
}

static gboolean
stage_row (Extraction *extraction, GError **error)
{
  NewsLoading *loading = extraction->loading;
  NewsTable *table = extraction->table;
  const NewsRow *row = &table->row;
  guint64 digest = XXH3_64bits_withSeed (g_bytes_get_data (row->raw, NULL),
                                         g_bytes_get_size (row->raw), extraction->rules);
  NewsRawRow raw = { extraction->file, row->line, (gint64) digest, row->raw };
  extraction->has_line_end = row->is_ended;
  if (row->fault == NULL && news_stage_add_known (loading->stage, &raw))
    return news_stage_ok (loading->stage, error);
  if (!news_table_settle_dates (table, extraction->settings, error))
    return FALSE;

  g_autoptr (NewsRecord) record = raw.record = read_row (table, extraction->settings);
  news_format_fill_in (loading->format, record);
  char **codes[] = { &record->id, &record->source, &record->category };
  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++)
    news_text_replace (codes[i], news_text_tidy_line (*codes[i]));
  /* A drop files such a row with a note. A load can be mended and run again. */
  gboolean has_bad_value = record->notes != NULL && !news_record_is_wire (record);
  raw.fault = row->fault ?: has_bad_value ? record->notes->pdata[0] : NULL;
  if (row->is_cut || (raw.fault != NULL && !row->is_ended))
    loading->cut = loading->names[extraction->file];
  news_stage_add (loading->stage, &raw);
  return news_stage_ok (loading->stage, error);
}

/* @mapped is the file that the table reads from, or NULL. Fills in @end. */
static gboolean
stage_table (NewsLoading *loading, NewsTable *table, GBytes *mapped, NewsFileEnd *end,
             GError **error)
{
  const NewsLoad *load = loading->load;
  Extraction extraction = { loading,
                            end->file,
                            table,
                            news_store_settings (loading->store),
                            digest_of_rules (loading, table),
                            TRUE };
  GError *fault = NULL;
  for (guint64 rows = 1, done = 0, told = 0;
       news_table_next (table, &fault) && stage_row (&extraction, &fault); rows++)
    if ((done += g_bytes_get_size (table->row.raw)) - told > STEP_SIZE)
      {
        gsize size = 0;
        /* Pages already read would count as this process's memory. */
        if (mapped != NULL)
          {
            void *pages = (void *) g_bytes_get_data (mapped, &size);
            madvise (pages, size, MADV_DONTNEED);
          }
        load->progress ("rows read", told = done, MAX (done, size), rows, load->data);
      }
  *end = (NewsFileEnd){ end->file, news_stage_last_row (loading->stage), extraction.has_line_end };
  if (fault != NULL)
    g_propagate_error (error, fault);
  return fault == NULL;
}

static gboolean
stage_text (NewsLoading *loading, guint file, GBytes *bytes, GError **error)
{
  g_autoptr (NewsTable) table = open_text (bytes, &loading->format->layout, error);
  NewsFileEnd end = { file };
  if (table == NULL || !stage_table (loading, table, bytes, &end, error))
    return FALSE;
  g_array_append_val (loading->ends, end);
  return TRUE;
}

static gboolean
stage_query (NewsLoading *loading, guint file, GBytes *bytes, GError **error)
{
  const char *path = loading->load->paths[file];
  if (g_str_equal (path, "-") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return news_fail (error, NEWS_ERROR_USAGE, "A SQLite file cannot be piped: give its path");
  g_autoptr (NewsTable) table = news_table_open_query (
      path, loading->load->query ?: loading->format->query, &loading->format->layout, error);
  return table != NULL && stage_table (loading, table, bytes, &(NewsFileEnd){ file }, error);
}

static void
note_on_file (NewsLoading *loading, guint file, const char *sentence)
{
  g_autofree char *note = g_strconcat (loading->names[file], ": ", sentence, NULL);
  loading->load->note (note, loading->load->data);
}

static gboolean
stage_sheet (NewsLoading *loading, guint file, const NewsSheet *sheet, GError **error)
{
  if (sheet->fault != NULL)
    {
      note_on_file (loading, file, sheet->fault);
      return TRUE;
    }
  g_autoptr (NewsTable) table = news_table_open_csv (sheet->csv, &loading->format->layout, error);
  return table != NULL && stage_table (loading, table, NULL, &(NewsFileEnd){ file }, error);
}

static gboolean
stage_workbook (NewsLoading *loading, guint file, GBytes *bytes, GError **error)
{
  g_autoptr (GArray) sheets = news_workbook_read (bytes, &loading->format->layout, error);
  gboolean ok = sheets != NULL;
  if (ok && g_array_index (sheets, NewsSheet, 0).left_out != NULL)
    note_on_file (loading, file, g_array_index (sheets, NewsSheet, 0).left_out);
  for (guint i = 0; ok && i < sheets->len; i++)
    ok = stage_sheet (loading, file, &g_array_index (sheets, NewsSheet, i), error);
  return ok;
}

static gboolean
opens_with (GBytes *bytes, const char *magic)
{
  const void *start = g_bytes_get_region (bytes, 1, 0, strlen (magic));
  return start != NULL && memcmp (start, magic, strlen (magic)) == 0;
}

static gboolean
stage_flat_file (NewsLoading *loading, guint file, GBytes *bytes, GError **error)
{
  if (g_bytes_get_size (bytes) == 0)
    return news_fail (error, NEWS_ERROR_INVALID, "The file is empty");
  if (loading->load->query != NULL || loading->format->query != NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "A query needs a SQLite file");
  if (news_is_workbook (bytes))
    return stage_workbook (loading, file, bytes, error);
  if (opens_with (bytes, "PK\3\4") || opens_with (bytes, "\xd0\xcf\x11\xe0"))
    return news_fail (error, NEWS_ERROR_UNSUPPORTED,
                      "The file is an archive, or a workbook that is locked, damaged or not .xlsx: "
                      "unpack or save its table as CSV");
  return stage_text (loading, file, bytes, error);
}

static gboolean
check_unchanged (int fd, const struct stat *before, GError **error)
{
  struct stat after;
  return fstat (fd, &after) != 0
         || (after.st_size == before->st_size
             && memcmp (&after.st_mtim, &before->st_mtim, sizeof after.st_mtim) == 0)
         || news_fail (error, NEWS_ERROR_INCOMPLETE, "The file changed while it was being read");
}

gboolean
news_load_extract (NewsLoading *loading, guint file, GError **error)
{
  struct stat before;
  int fd = open_input (loading->store, loading->load->paths[file], &before, error);
  g_autoptr (GBytes) bytes = fd >= 0 ? news_map_file (fd, error) : NULL;
  gboolean ok = bytes != NULL;
  /* A query sees one state of a database, whatever its owner writes meanwhile. */
  if (ok && opens_with (bytes, "SQLite format 3"))
    ok = stage_query (loading, file, bytes, error);
  else if (ok)
    ok = stage_flat_file (loading, file, bytes, error) && check_unchanged (fd, &before, error);
  if (fd >= 0)
    close (fd);
  if (!ok)
    g_prefix_error (error, "%s: ", loading->names[file]);
  return ok;
}
