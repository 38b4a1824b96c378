#include "export/tables.h"

#include "catalogue/items.h"
#include "report/values.h"

#include <zlib.h>

#define MAX_REMEMBERED 100000
#define GZIP_MODE "wb3e"

enum
{
  ITEMS,
  COPIES,
  VALUES
};

/* No name is a reserved word of Hive or Spark, as `date` and `time` are. */
const NewsExportTable news_tables[NEWS_N_TABLES] = {
  [ITEMS] = { "items",
              { "id", "ref", "type", "title", "published", "lang", "source", "url", "category",
                "event", "connector", "abstract", "body" },
              { "stars", "copies", "tone" } },
  [COPIES] = { "copies", { "id", "ref", "source", "title", "url", "published" } },
  [VALUES] = { "values", { "id", "dimension", "value" } },
};

struct NewsTableWriter
{
  NewsStore *store;
  GHashTable *values; /* tags to GPtrArrays of their rows, each from after the id */
  GString *lines[NEWS_N_TABLES];
};

NewsTableWriter *
news_table_writer_new (NewsStore *store)
{
  NewsTableWriter *writer = g_new (NewsTableWriter, 1);
  *writer = (NewsTableWriter){ store, g_hash_table_new_full (NULL, NULL, NULL,
                                                             (GDestroyNotify) g_ptr_array_unref) };
  for (int table = 0; table < NEWS_N_TABLES; table++)
    writer->lines[table] = g_string_new (NULL);
  return writer;
}

void
news_table_writer_free (NewsTableWriter *writer)
{
  for (int table = 0; table < NEWS_N_TABLES; table++)
    g_string_free (writer->lines[table], TRUE);
  g_hash_table_unref (writer->values);
  g_free (writer);
}

/* @texts and @numbers are in the order of the table's columns. */
static void
add_row (NewsTableWriter *writer, int table, const char *const *texts, const int *numbers)
{
  const NewsExportTable *columns = &news_tables[table];
  g_autoptr (json_t) row = json_object ();
  for (int i = 0; columns->texts[i] != NULL; i++)
    json_object_set_new_nocheck (row, columns->texts[i], news_json_text (texts[i]));
  for (int i = 0; numbers != NULL && columns->numbers[i] != NULL; i++)
    json_object_set_new_nocheck (row, columns->numbers[i], json_integer (numbers[i]));
  g_autofree char *line = news_json_line (row);
  g_string_append_c (g_string_append (writer->lines[table], line), '\n');
}

static char *
published (const NewsRecord *record)
{
  return news_date_format_time (&record->found.date) ?: news_day_format (record->found.date.day);
}

static void
add_item (NewsTableWriter *writer, const NewsItem *item)
{
  const NewsRecord *record = item->record;
  g_autofree char *when = published (record);
  add_row (writer, ITEMS,
           (const char *[]){ item->id.text, news_record_ref (record), news_type_name (record->type),
                             record->found.title, when, record->found.language, record->source,
                             record->url, record->found.category, item->event_name,
                             item->connector.text, record->found.abstract, record->body },
           (int[]){ item->entry.stars, (int) item->entry.copies, record->found.tone });

  for (guint i = 0; i < item->copies->len; i++)
    {
      const NewsRecord *copy = ((const NewsVersion *) item->copies->pdata[i])->record;
      g_autofree char *copied = published (copy);
      add_row (writer, COPIES,
               (const char *[]){ item->id.text, news_record_ref (copy), copy->source,
                                 copy->found.title, copy->url, copied },
               NULL);
    }
}

static void
remember_value (const char *dimension, const char *value, gpointer rows)
{
  g_autoptr (json_t) row = json_pack ("{ss so}", news_tables[VALUES].texts[1], dimension,
                                      news_tables[VALUES].texts[2], news_json_text (value));
  g_ptr_array_add (rows, news_json_line (row));
}

static gboolean
add_values (NewsTableWriter *writer, const NewsItem *item, GError **error)
{
  if (g_hash_table_size (writer->values) > MAX_REMEMBERED)
    g_hash_table_remove_all (writer->values);
  g_autoptr (GArray) tags = news_item_tags (writer->store, item->entry.item, error);
  for (guint i = 0; tags != NULL && i < tags->len; i++)
    {
      gint64 tag = g_array_index (tags, gint64, i);
      GPtrArray *rows = g_hash_table_lookup (writer->values, GSIZE_TO_POINTER (tag));
      if (rows == NULL)
        {
          rows = g_ptr_array_new_with_free_func (g_free);
          g_hash_table_insert (writer->values, GSIZE_TO_POINTER (tag), rows);
          if (!news_tag_values (writer->store, tag, remember_value, rows, error))
            return FALSE;
        }
      for (guint j = 0; j < rows->len; j++)
        g_string_append_printf (writer->lines[VALUES], "{\"id\": \"%s\", %s\n", item->id.text,
                                (const char *) rows->pdata[j] + 1);
    }
  return tags != NULL;
}

static gboolean
write_item (NewsTableWriter *writer, gint64 number, gzFile *files, char *const *paths,
            GError **error)
{
  /* A repair is no change in the history, so an outline would stay in the tables. */
  g_autoptr (NewsItem) item = news_item_load_whole (writer->store, number, FALSE, error);
  if (item == NULL || !add_values (writer, item, error))
    return FALSE;
  add_item (writer, item);
  for (int table = 0; table < NEWS_N_TABLES; table++)
    {
      GString *lines = writer->lines[table];
      if (gzfwrite (lines->str, 1, lines->len, files[table]) != lines->len)
        return news_fail_errno (error, "Cannot write %s", paths[table]);
      g_string_truncate (lines, 0);
    }
  return TRUE;
}

gboolean
news_tables_write (NewsTableWriter *writer, const NewsSet *items, char *const *paths,
                   GError **error)
{
  gzFile files[NEWS_N_TABLES] = { NULL };
  gboolean succeeded = TRUE;
  for (int table = 0; succeeded && table < NEWS_N_TABLES; table++)
    if ((files[table] = gzopen (paths[table], GZIP_MODE)) == NULL)
      succeeded = news_fail_errno (error, "Cannot write %s", paths[table]);

  roaring_uint32_iterator_t each;
  for (roaring_init_iterator (items, &each); succeeded && each.has_value;
       roaring_advance_uint32_iterator (&each))
    succeeded = write_item (writer, each.current_value, files, paths, error);

  for (int table = 0; table < NEWS_N_TABLES; table++)
    if (files[table] != NULL && gzclose (files[table]) != Z_OK && succeeded)
      succeeded = news_fail_errno (error, "Cannot write %s", paths[table]);
  return succeeded;
}
