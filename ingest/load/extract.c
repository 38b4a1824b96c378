/* From files to raw rows in the stage. */
#include "base/files.h"
#include "base/text.h"
#include "blobs/blobs.h"
#include "ingest/load/query-table.h"
#include "ingest/load/steps.h"
#include "ingest/pipeline/file-names.h"
#include "ingest/pipeline/walk.h"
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
  raw.raw = row->raw; /* reading takes a downloader's secrets out of it */
  news_format_fill_in (loading->format, record);
  char **codes[] = { &record->id, &record->source, &record->category };
  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++)
    news_text_replace (codes[i], news_text_tidy_line (*codes[i]));
  /* A drop files such a row with a note. A load can be mended and run again. */
  gboolean has_bad_value = record->notes != NULL && !news_record_is_wire (record);
  raw.fault = row->fault ?: has_bad_value ? record->notes->pdata[0] : NULL;
  g_autofree char *file =
      raw.fault != NULL && row->file != NULL ? news_name_to_text (row->file) : NULL;
  g_autofree char *placed = file != NULL ? g_strdup_printf ("%s (in %s)", raw.fault, file) : NULL;
  raw.fault = placed ?: raw.fault;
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
  return fstat (fd, &after) != 0 || news_file_is_unchanged (before, &after)
         || news_fail (error, NEWS_ERROR_INCOMPLETE, "The file changed while it was being read");
}

typedef struct
{
  const char *top;
  GPtrArray *paths;
  guint others;
  GError *error;
} Listing;

static void
list_file (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  Listing *listing = data;
  if (news_name_is_litter (path) || news_name_is_temporary (path))
    return;
  if (error != NULL && listing->error == NULL)
    news_fail (&listing->error, error->code, "%s: %s", path, error->message);
  else if (error == NULL && S_ISREG (status->st_mode)
           && news_input_has_extension (&(NewsInput){ path }, "json|jsonl|ndjson")
           && !g_str_has_suffix (path, ".gz"))
    g_ptr_array_add (listing->paths, g_build_filename (listing->top, path, NULL));
  else
    listing->others++;
}

static gboolean
stage_json_files (NewsLoading *loading, guint file, const GPtrArray *paths, GError **error)
{
  if (loading->load->query != NULL || loading->format->query != NULL)
    return news_fail (error, NEWS_ERROR_USAGE, "A query needs a SQLite file");
  for (guint i = 0; i < paths->len; i++)
    if (!news_store_allows_input (news_store_dir (loading->store), paths->pdata[i], error))
      return FALSE;
  g_autoptr (NewsTable) table = news_table_open_json_files (paths, &loading->format->layout);
  return stage_table (loading, table, NULL, &(NewsFileEnd){ file }, error);
}

/* A folder's JSON files are one table, so that all of them decide the order of their dates. */
static gboolean
stage_folder (NewsLoading *loading, guint file, GError **error)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  Listing listing = { loading->load->paths[file], paths };
  news_walk (&(NewsWalk){ listing.top, TRUE, news_store_dir (loading->store), list_file, &listing },
             "");
  if (listing.error != NULL)
    {
      g_propagate_error (error, listing.error);
      return FALSE;
    }
  if (paths->len == 0)
    return news_fail (error, NEWS_ERROR_INVALID, "The folder is no bag, and has no JSON files");
  g_autofree char *note = g_strdup_printf ("Left out as not JSON: %u of its files", listing.others);
  if (listing.others > 0)
    note_on_file (loading, file, note);
  return stage_json_files (loading, file, paths, error);
}

/* Whether a file is JSON that is not laid out as one object a line. */
static gboolean
is_json_document (const char *path, GBytes *bytes, const NewsLayout *layout)
{
  if (!news_input_has_extension (&(NewsInput){ path }, "json") || g_str_has_suffix (path, ".gz")
      || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  g_autoptr (NewsTableScanner) lines =
      news_scanner_new (news_table_stream (bytes), layout->charset);
  NewsScannedLine line;
  return first_character (bytes, layout) == '['
         || (news_scanner_read (lines, &line) && line.text != NULL
             && memchr (line.text, '{', line.length) != NULL
             && memchr (line.text, '}', line.length) == NULL);
}

static gboolean
extract_file (NewsLoading *loading, guint file, GError **error)
{
  struct stat before;
  const char *path = loading->load->paths[file];
  g_auto (NewsFd) fd = open_input (loading->store, path, &before, error);
  g_autoptr (GBytes) bytes = fd >= 0 ? news_map_file (fd, error) : NULL;
  if (bytes == NULL)
    return FALSE;
  /* A query sees one state of a database, whatever its owner writes meanwhile. */
  if (opens_with (bytes, "SQLite format 3"))
    return stage_query (loading, file, bytes, error);
  gboolean ok = is_json_document (path, bytes, &loading->format->layout)
                    ? stage_json_files (loading, file, &(GPtrArray){ (gpointer *) &path, 1 }, error)
                    : stage_flat_file (loading, file, bytes, error);
  return ok && check_unchanged (fd, &before, error);
}

gboolean
news_load_extract (NewsLoading *loading, guint file, GError **error)
{
  const char *path = loading->load->paths[file];
  gboolean is_folder = !g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR);
  gboolean ok = (is_folder ? stage_folder : extract_file) (loading, file, error);
  if (!ok)
    g_prefix_error (error, "%s: ", loading->names[file]);
  return ok;
}
