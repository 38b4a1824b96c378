/* JSON Lines as a table: a row's members are its columns, and "a.b" names a member of a member.
 * A row is parsed only when its cells are asked for. */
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
      table->row.line = news_scanner_number (json->lines);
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

static void
add_members (JsonLines *json, json_t *object, const json_t *record, const char *prefix, int depth)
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
        add_members (json, value, record, path, depth + 1);
      }
    if (field == NEWS_FIELD_NONE || value == record)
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
  if (translated != NULL)
    {
      json_decref (object);
      object = translated;
    }
  json_t *record = table->layout->columns[NEWS_FIELD_TITLE] == NULL
                           && table->layout->columns[NEWS_FIELD_BODY] == NULL
                       ? news_json_find_record (object)
                       : NULL;
  add_members (json, object, record, "", 0);
  if (record != NULL && record != object)
    add_members (json, record, NULL, "", 0);
}

static NewsTable *
reopen (NewsTable *table, G_GNUC_UNUSED GError **error)
{
  return news_table_open_json_lines (((JsonLines *) table)->bytes, table->layout);
}

static void
free_json_lines (NewsTable *table)
{
  JsonLines *json = (JsonLines *) table;
  news_scanner_free (json->lines);
  g_bytes_unref (json->bytes);
  g_string_free (json->text, TRUE);
  g_ptr_array_unref (json->names);
  g_ptr_array_unref (json->cells);
  g_free (json);
}

NewsTable *
news_table_open_json_lines (GBytes *bytes, const NewsLayout *layout)
{
  JsonLines *json = g_new (JsonLines, 1);
  *json = (JsonLines){ { next_row, split_row, reopen, free_json_lines, layout, "json" },
                       g_bytes_ref (bytes),
                       news_scanner_new (news_table_stream (bytes), layout->charset),
                       g_string_new (NULL),
                       g_ptr_array_new_with_free_func (g_free),
                       g_ptr_array_new_with_free_func (g_free) };
  return &json->table;
}
