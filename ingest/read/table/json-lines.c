/* JSON Lines, or many JSON files, as a table: a row's members are its columns, and "a.b" names a
 * member of a member. A row is parsed only when its cells are asked for. */
#include "base/text.h"
#include "ingest/read/draft.h"
#include "ingest/read/json/dialects.h"
#include "ingest/read/json/row.h"
#include "ingest/read/table/scanner.h"
#include "ingest/read/table/table.h"

#define MAX_NESTING 3

typedef struct
{
  NewsTable table;
  GBytes *bytes;
  NewsTableScanner *lines;
  GString *text; /* of the current row */
  GPtrArray *names;
  GPtrArray *cells;

  /* In place of the bytes and lines. */
  const GPtrArray *paths;
  guint files_read;
  char *file;    /* the last of those, in UTF-8 */
  JsonSpan rest; /* of it */
  NewsLineCounter counter;
} JsonLines;

static gboolean
next_row (NewsTable *table, GError **error)
{
  JsonLines *json = (JsonLines *) table;
  for (NewsScannedLine line; news_scanner_read (json->lines, &line);)
    {
      if (!line.is_ended && !news_scanner_check (json->lines, error))
        return FALSE;
      g_string_append_len (g_string_truncate (json->text, 0), line.text ?: "?",
                           line.text != NULL ? (gssize) line.length : 1);
      table->row.line = json->lines->number;
      table->row.is_ended = line.is_ended;
      g_autoptr (GBytes) raw = news_scanner_take (json->lines);
      if (json->text->str[strspn (json->text->str, " \t")] == '\0')
        continue;
      table->row.raw = g_steal_pointer (&raw);
      return TRUE;
    }
  news_scanner_check (json->lines, error);
  return FALSE;
}

static gboolean
open_next_file (JsonLines *json, GError **error)
{
  const char *path = json->paths->pdata[json->files_read++];
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  if (file == NULL)
    return FALSE;
  news_text_replace (&json->file, news_text_decode (g_mapped_file_get_contents (file) ?: "",
                                                    g_mapped_file_get_length (file),
                                                    json->table.layout->charset, NULL));
  /* What is no text, or empty, is one bad row, so that it is reported. */
  if (json->file == NULL || json->file[strspn (json->file, " \t\r\n")] == '\0')
    news_text_replace (&json->file, g_strdup ("?"));
  json->rest = (JsonSpan){ json->file, json->file + strlen (json->file) };
  json->counter = (NewsLineCounter){ json->file, 1 };
  return TRUE;
}

/* Brackets that stand outside any object only make lists of rows. */
static gboolean
next_object (JsonSpan *rest, JsonSpan *object)
{
  while ((rest->start = news_json_skip_gap (rest->start, rest->end)) < rest->end
         && strchr ("[]}", *rest->start) != NULL)
    rest->start++;
  return news_json_next (rest, object);
}

static gboolean
next_in_files (NewsTable *table, GError **error)
{
  JsonLines *json = (JsonLines *) table;
  JsonSpan object;
  while (json->file == NULL || !next_object (&json->rest, &object))
    if (json->files_read == json->paths->len || !open_next_file (json, error))
      return FALSE;
  g_string_append_len (g_string_truncate (json->text, 0), object.start, object.end - object.start);
  table->row = (NewsRow){ .line = news_line_at (&json->counter, object.start),
                          .file = json->paths->pdata[json->files_read - 1],
                          .raw = g_bytes_new (json->text->str, json->text->len),
                          .is_ended = news_json_skip_value (object.start, object.end) != NULL };
  return TRUE;
}

/* The members of a field's own value, such as a source's name, are no columns of their own. */
static void
add_members (JsonLines *json, json_t *object, const json_t *record, const char *prefix, int depth,
             gboolean is_in_field)
{
  const char *key;
  json_t *value;
  json_object_foreach (object, key, value)
  {
    g_autofree char *name = g_strconcat (prefix, key, NULL);
    NewsField field = news_layout_field (json->table.layout, name);
    if (json_is_object (value) && depth < MAX_NESTING && value != record)
      {
        g_autofree char *path = g_strconcat (name, ".", NULL);
        add_members (json, value, record, path, depth + 1, is_in_field || field != NEWS_FIELD_NONE);
      }
    if ((field == NEWS_FIELD_NONE && is_in_field) || value == record)
      continue;
    g_ptr_array_add (json->names, g_steal_pointer (&name));
    g_ptr_array_add (json->cells, news_json_field_text (value, field));
  }
}

static void
split_row (NewsTable *table)
{
  JsonLines *json = (JsonLines *) table;
  NewsRow *row = &table->row;
  g_ptr_array_set_size (row->names = json->names, 0);
  g_ptr_array_set_size (row->cells = json->cells, 0);
  JsonSpan text = { json->text->str, json->text->str + json->text->len };
  g_autoptr (json_t) object = news_json_load_row (text, &row->fault);
  row->is_cut = object == NULL && !row->is_ended;
  if (object == NULL)
    return;
  /* A tool's own keys are for a format file to name, if there is one. */
  gboolean is_mapped = FALSE;
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    is_mapped |= table->layout->columns[field] != NULL;
  json_t *translated = is_mapped ? NULL : news_json_translate (object);
  GBytes *harmless = translated != NULL ? news_json_without_secrets (object) : NULL;
  if (harmless != NULL)
    {
      g_bytes_unref (row->raw);
      row->raw = harmless;
    }
  if (translated != NULL)
    {
      json_decref (object);
      object = translated;
    }
  json_t *record = table->layout->columns[NEWS_FIELD_TITLE] == NULL
                           && table->layout->columns[NEWS_FIELD_BODY] == NULL
                       ? news_json_find_record (object)
                       : NULL;
  add_members (json, object, record, "", 0, FALSE);
  if (record != NULL && record != object)
    add_members (json, record, NULL, "", 0, FALSE);
}

static NewsTable *
reopen (NewsTable *table, G_GNUC_UNUSED GError **error)
{
  const JsonLines *json = (JsonLines *) table;
  return json->paths != NULL ? news_table_open_json_files (json->paths, table->layout)
                             : news_table_open_json_lines (json->bytes, table->layout);
}

static void
free_json_lines (NewsTable *table)
{
  JsonLines *json = (JsonLines *) table;
  g_clear_pointer (&json->lines, news_scanner_free);
  g_free (json->file);
  g_bytes_unref (json->bytes);
  g_string_free (json->text, TRUE);
  g_ptr_array_unref (json->names);
  g_ptr_array_unref (json->cells);
  g_free (json);
}

static JsonLines *
json_lines_new (const NewsLayout *layout)
{
  JsonLines *json = g_new (JsonLines, 1);
  *json = (JsonLines){ { next_row, split_row, reopen, free_json_lines, layout, "json" },
                       .text = g_string_new (NULL),
                       .names = g_ptr_array_new_with_free_func (g_free),
                       .cells = g_ptr_array_new_with_free_func (g_free) };
  return json;
}

NewsTable *
news_table_open_json_lines (GBytes *bytes, const NewsLayout *layout)
{
  JsonLines *json = json_lines_new (layout);
  json->bytes = g_bytes_ref (bytes);
  json->lines = news_scanner_new (news_table_stream (bytes), layout->charset);
  return &json->table;
}

NewsTable *
news_table_open_json_files (const GPtrArray *paths, const NewsLayout *layout)
{
  JsonLines *json = json_lines_new (layout);
  json->table.next = next_in_files;
  json->paths = paths;
  return &json->table;
}
