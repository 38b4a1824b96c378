#include "render/table.h"

#include "base/extra.h"
#include "base/fields.h"
#include "db/db.h"
#include "index/values.h"
#include "render/csv.h"
#include "render/item-json.h"
#include "render/passage.h"

#include <stdio.h>
#include <unistd.h>

#define MAX_COLUMNS 2000

/* The columns besides the fields that are NEWS_IN_JSON. */
#define OTHER_COLUMNS                                                                              \
  "id ref time date_from tone tones connector story story_name copies path drop format notes "     \
  "stars_reason feature width height duration transcript body comments snippet moment"

/* The usual table begins and ends so. The other fields stand between, in their own order. */
#define FIRST_COLUMNS "id,date,time,source,title"
#define LAST_COLUMNS "connector,story_name,tone,copies,ref,path"

gboolean
news_column_check (const char *name, const char *others, GError **error)
{
  const NewsFieldInfo *field = news_field_named (name);
  if ((field != NULL && field->flags & NEWS_IN_JSON) || news_is_among (name, OTHER_COLUMNS)
      || news_is_among (name, others) || news_extra_is_key (name))
    return TRUE;
  g_autofree char *fields = news_field_names (NEWS_IN_JSON);
  g_autoptr (GString) rest = g_string_new (OTHER_COLUMNS);
  g_string_append_printf (rest, "%s%s", others != NULL ? " " : "", others ?: "");
  g_string_replace (rest, " ", ", ", 0);
  return news_fail (error, NEWS_ERROR_USAGE,
                    "There is no field \"%s\"; the fields are %s, %s and extra.NAME", name, fields,
                    rest->str);
}

json_t *
news_item_columns (NewsStore *store, const NewsItem *item, const NewsQuery *query)
{
  const NewsRecord *record = item->record;
  g_autoptr (NewsSnippet) snippet = query != NULL ? news_query_snippet (store, query, item) : NULL;
  json_t *values = news_item_json (store, item);
  json_object_update_new (values,
                          json_pack ("{so so so so}", "body", news_json_text (record->body),
                                     "comments", news_json_text (record->comments), "snippet",
                                     news_json_text (snippet != NULL ? snippet->text : NULL),
                                     "moment", news_passage_second (snippet)));
  json_object_update_new (values, news_extra_by_key (record));
  return values;
}

static char *
usual_fields (const NewsColumnChoice *choice)
{
  GString *fields = g_string_new (FIRST_COLUMNS);
  NEWS_EACH_FIELD (field, NEWS_IN_JSON)
    if (field->kind != NEWS_KIND_COLUMNS)
      g_string_append_printf (fields, ",%s", field->name);
  g_string_append_printf (fields, "," LAST_COLUMNS "%s,extra%s",
                          choice->query != NULL ? ",snippet" : "",
                          choice->with_body ? ",body" : "");
  return g_string_free (fields, FALSE);
}

static int
compare_keys (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
add_extra_columns (NewsItemTable *table)
{
  g_autoptr (GHashTable) keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  news_store_begin_reading (table->store);
  for (guint i = 0; i < table->items->len && g_hash_table_size (keys) <= MAX_COLUMNS; i++)
    news_values_gather_extra_keys (table->store, g_array_index (table->items, gint64, i), keys);
  news_store_end_reading (table->store);
  guint count;
  g_autofree gpointer *sorted = g_hash_table_get_keys_as_array (keys, &count);
  qsort (sorted, count, sizeof *sorted, compare_keys);
  for (guint i = 0; i < count; i++)
    news_texts_add (&table->names, sorted[i]);
}

NewsItemTable *
news_item_table_new (NewsStore *store, const GArray *items, const NewsColumnChoice *choice,
                     gboolean is_flat, GError **error)
{
  g_autoptr (NewsItemTable) table = g_new (NewsItemTable, 1);
  *table = (NewsItemTable){ store, items, *choice, g_ptr_array_new_with_free_func (g_free) };
  g_autofree char *fields =
      choice->fields != NULL ? g_strdup (choice->fields) : usual_fields (choice);
  g_auto (GStrv) given = g_strsplit_set (fields, ",;", -1);
  for (char **each = given; *each != NULL; each++)
    {
      g_strstrip (*each);
      g_autofree char *name =
          news_extra_is_key (*each) ? news_extra_key (*each) : g_ascii_strdown (*each, -1);
      if (*name != '\0' && !news_column_check (name, NULL, error))
        return NULL;
      if (is_flat && g_str_equal (name, "extra"))
        add_extra_columns (table);
      else
        news_texts_add (&table->names, name);
    }
  if (table->names->len == 0)
    news_fail (error, NEWS_ERROR_USAGE, "These fields give no column");
  else if (table->names->len > MAX_COLUMNS)
    news_fail (error, NEWS_ERROR_LIMIT, "A table has at most %d columns; choose its fields",
               MAX_COLUMNS);
  else if (news_db_ok (store, error))
    return g_steal_pointer (&table);
  return NULL;
}

void
news_item_table_free (NewsItemTable *table)
{
  g_ptr_array_unref (table->names);
  g_free (table);
}

static gboolean
has_column (const NewsItemTable *table, const char *name)
{
  return g_ptr_array_find_with_equal_func (table->names, name, g_str_equal, NULL);
}

static json_t *
make_row (const NewsItemTable *table, const NewsItem *item, const NewsQuery *query)
{
  g_autoptr (json_t) values = news_item_columns (table->store, item, query);
  g_autofree char *path =
      table->choice.locate != NULL ? table->choice.locate (item, table->choice.locate_data) : NULL;
  if (path != NULL)
    json_object_set_new (values, "path", news_json_text (path));
  json_t *row = json_object ();
  for (guint i = 0; i < table->names->len; i++)
    json_object_set_nocheck (row, table->names->pdata[i],
                             json_object_get (values, table->names->pdata[i]) ?: json_null ());
  return row;
}

gboolean
news_item_table_each (const NewsItemTable *table, NewsItemRowFunc func, gpointer data,
                      GError **error)
{
  const NewsQuery *query =
      has_column (table, "snippet") || has_column (table, "moment") ? table->choice.query : NULL;
  for (guint i = 0; i < table->items->len; i++)
    {
      g_autoptr (GError) failure = NULL;
      news_store_begin_reading (table->store);
      g_autoptr (NewsItem) item =
          news_item_load (table->store, g_array_index (table->items, gint64, i), &failure);
      g_autoptr (json_t) row = item != NULL ? make_row (table, item, query) : NULL;
      news_store_end_reading (table->store);
      if (g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_NOT_FOUND))
        continue;
      if (failure != NULL)
        g_propagate_error (error, g_steal_pointer (&failure));
      if (row == NULL || !func (row, data, error))
        return FALSE;
    }
  return TRUE;
}

json_t *
news_item_cell (const json_t *row, const char *name)
{
  json_t *value = json_object_get (row, name), *member;
  if (g_str_equal (name, "copies"))
    return json_integer (json_array_size (value));
  if (!json_is_array (value) && !json_is_object (value))
    return json_incref (value);

  g_autoptr (GString) text = news_json_append_plain (g_string_new (NULL), value, "; ");
  const char *key;
  json_object_foreach (value, key, member)
  {
    g_string_append_printf (text, "%s%s: ", text->len > 0 ? "; " : "", key);
    news_json_append_plain (text, member, ", ");
  }
  return text->len > 0 ? news_json_text (text->str) : json_null ();
}

typedef struct
{
  const GPtrArray *names;
  FILE *out;
  GString *line;
} CsvWriter;

static gboolean
end_line (CsvWriter *writer, GError **error)
{
  /* Readers pass over a blank line, and would lose the row. */
  g_string_append (writer->line, writer->line->len > 0 ? "\n" : "\"\"\n");
  gboolean is_written = fwrite (writer->line->str, writer->line->len, 1, writer->out) == 1;
  g_string_truncate (writer->line, 0);
  return is_written || news_fail_errno (error, "Cannot write the table");
}

static gboolean
write_csv_row (json_t *row, gpointer data, GError **error)
{
  CsvWriter *writer = data;
  for (guint i = 0; i < writer->names->len; i++)
    {
      g_autoptr (json_t) cell = news_item_cell (row, writer->names->pdata[i]);
      g_string_append (writer->line, i > 0 ? "," : "");
      if (json_is_string (cell))
        news_csv_append_value (writer->line, json_string_value (cell));
      else
        news_json_append_plain (writer->line, cell, "");
    }
  return end_line (writer, error);
}

gboolean
news_item_table_write_csv (const NewsItemTable *table, FILE *out, GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);
  CsvWriter writer = { table->names, out, line };
  for (guint i = 0; i < table->names->len; i++)
    g_string_append_printf (line, "%s%s", i > 0 ? "," : "", (char *) table->names->pdata[i]);
  return end_line (&writer, error) && news_item_table_each (table, write_csv_row, &writer, error)
         && (fflush (out) == 0 || news_fail_errno (error, "Cannot write the table"));
}

GBytes *
news_item_table_csv (const NewsItemTable *table, GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("newsfs-XXXXXX", &path, error);
  if (fd < 0)
    return NULL;
  unlink (path);
  FILE *file = fdopen (fd, "w");
  fputs (NEWS_CSV_MARK, file);
  g_autoptr (GMappedFile) mapped = news_item_table_write_csv (table, file, error)
                                       ? g_mapped_file_new_from_fd (fd, FALSE, error)
                                       : NULL;
  fclose (file);
  return mapped != NULL ? g_mapped_file_get_bytes (mapped) : NULL;
}
