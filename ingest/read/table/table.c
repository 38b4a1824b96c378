/* From a row's cells to a story, whatever the kind of table. */
#include "ingest/read/table/table.h"

#include "base/extra.h"
#include "ingest/read/match.h"
#include "ingest/read/table/dates.h"

G_STATIC_ASSERT (NEWS_N_FIELDS <= 32); /* sets of them are bits */

NewsStream *
news_table_stream (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  return size >= 2 && memcmp (data, "\x1f\x8b", 2) == 0 ? news_stream_new_gzip (bytes)
                                                        : news_stream_new (bytes);
}

static void
clear_row (NewsRow *row)
{
  g_clear_pointer (&row->raw, g_bytes_unref);
  g_free (row->fault);
  *row = (NewsRow){ 0 };
}

void
news_table_free (NewsTable *table)
{
  clear_row (&table->row);
  g_clear_pointer (&table->header, g_ptr_array_unref);
  table->free (table);
}

gboolean
news_table_next (NewsTable *table, GError **error)
{
  clear_row (&table->row);
  return table->next (table, error);
}

static gboolean
is_same_name (gconstpointer a, gconstpointer b)
{
  return g_ascii_strcasecmp (a, b) == 0;
}

NewsField
news_layout_field (const NewsLayout *layout, const char *column)
{
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    for (char **name = layout->columns[field]; name != NULL && *name != NULL; name++)
      if (is_same_name (*name, column))
        return field;
  NewsField field = news_field_find (column);
  return layout->columns[field] == NULL ? field : NEWS_FIELD_NONE;
}

guint
news_layout_count_fields (const NewsLayout *layout, const GPtrArray *names)
{
  guint seen = 0;
  for (guint i = 0; i < names->len; i++)
    seen |= 1U << news_layout_field (layout, names->pdata[i]);
  guint texts = 1U << NEWS_FIELD_TITLE | 1U << NEWS_FIELD_BODY;
  return (seen & texts) != 0 ? __builtin_popcount (seen >> 1) : 0;
}

const char *
news_layout_missing_column (const NewsLayout *layout, const GPtrArray *names)
{
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    for (char **name = layout->columns[field]; name != NULL && *name != NULL; name++)
      if (!g_ptr_array_find_with_equal_func ((GPtrArray *) names, *name, is_same_name, NULL))
        return *name;
  return NULL;
}

/* NULL if the cell has no value. */
static const char *
cell_value (const NewsTable *table, guint index)
{
  const char *cell = index < table->row.cells->len ? table->row.cells->pdata[index] : "";
  const char *null = table->layout->null;
  cell += strspn (cell, " \t\r\n");
  gboolean is_null = null != NULL ? g_str_equal (cell, null)
                                  : g_str_equal (cell, "NULL") || g_str_equal (cell, "\\N");
  return *cell == '\0' || is_null ? NULL : cell;
}

static char *
join_columns (const NewsTable *table, NewsField field)
{
  GString *joined = g_string_new (NULL);
  for (char **name = table->layout->columns[field]; *name != NULL; name++)
    {
      guint index;
      const char *value =
          g_ptr_array_find_with_equal_func (table->row.names, *name, is_same_name, &index)
              ? cell_value (table, index)
              : NULL;
      if (value != NULL)
        g_string_append (
            g_string_append (joined, joined->len > 0 ? news_fields[field].joint ?: " " : ""),
            value);
    }
  return g_string_free (joined, FALSE);
}

typedef void (*ValueFunc) (NewsField field, const char *key, const char *value, gpointer data);

static void
each_value (NewsTable *table, ValueFunc func, gpointer data)
{
  if (table->row.cells == NULL)
    table->split (table);
  for (NewsField field = 1; field < NEWS_N_FIELDS; field++)
    if (table->layout->columns[field] != NULL)
      {
        g_autofree char *value = join_columns (table, field);
        func (field, news_fields[field].name, value, data);
      }
  for (guint i = 0; i < table->row.names->len; i++)
    {
      const char *name = table->row.names->pdata[i], *value = cell_value (table, i);
      NewsField field = value != NULL ? news_layout_field (table->layout, name) : NEWS_FIELD_NONE;
      if (field != NEWS_FIELD_NONE && table->layout->columns[field] == NULL)
        func (field, name, value, data);
    }
}

static void
weigh_date (NewsField field, G_GNUC_UNUSED const char *key, const char *value, gpointer data)
{
  if (field == NEWS_FIELD_DATE)
    news_date_clues_add (data, value);
}

/* "dmy", "mdy" or NULL. */
static const char *
known_order (const NewsTable *table, NewsSettings *settings)
{
  return table->layout->date_order ?: table->date_order ?: news_date_order_set (settings);
}

gboolean
news_table_settle_dates (NewsTable *table, NewsSettings *settings, GError **error)
{
  if (table->layout->date_format != NULL || table->layout->date_order != NULL
      || table->date_order != NULL || table->row.fault != NULL)
    return TRUE;
  g_auto (NewsDateClues) clues = { 0 };
  each_value (table, weigh_date, &clues);
  if (clues.ambiguous == NULL)
    return TRUE;

  g_autoptr (NewsTable) again = table->reopen (table, error);
  if (again == NULL)
    return FALSE;
  while (news_table_next (again, NULL))
    if (again->row.fault == NULL)
      each_value (again, weigh_date, &clues);
  table->date_order = news_date_clues_order (&clues, settings, table->row.line, error);
  return table->date_order != NULL;
}

typedef struct
{
  const NewsTable *table;
  NewsSettings *settings;
  NewsRecord *record;
} Statement;

/* How exports spell a missing date or number. */
static gboolean
says_nothing (const char *cell)
{
  return g_str_has_prefix (cell, "0000-00-00")
         || news_is_listed (cell, strlen (cell),
                            "|-|n/a|#n/a|na|nan|nat|0|none|null|undated|unknown|无|未知|不详");
}

/* A column of whole numbers that has a gap is saved by pandas, for one, as 1041.0. */
static char *
whole_number_in (const char *cell)
{
  gsize digits = strspn (cell, "0123456789");
  return digits > 0 && g_str_equal (cell + digits, ".0") ? g_strndup (cell, digits) : NULL;
}

static void
state_value (NewsField field, const char *key, const char *value, gpointer data)
{
  Statement *statement = data;
  g_autofree char *date = NULL, *id = field == NEWS_FIELD_ID ? whole_number_in (value) : NULL;
  g_autoptr (GError) error = NULL;
  if ((field == NEWS_FIELD_DATE || field == NEWS_FIELD_STARS) && says_nothing (value))
    return;
  if (field == NEWS_FIELD_DATE)
    value = date =
        news_date_cell_spell (value, statement->table->layout,
                              known_order (statement->table, statement->settings), &error);
  /* A number of comments is no comment. */
  if (field == NEWS_FIELD_COMMENTS && value[strspn (value, "0123456789")] == '\0')
    return;
  if (error != NULL)
    news_texts_add (&statement->record->notes, error->message);
  else
    news_fields_offer (statement->record, key, id ?: value, statement->settings);
}

/* A join of two tables gives two columns called "id", and only the user knows which is meant. */
static char *
find_rival_cells (const NewsTable *table)
{
  const GPtrArray *names = table->row.names;
  guint first[NEWS_FIELD_DATE + 1] = { 0 }; /* 1 + the column */
  for (guint i = 0; i < names->len; i++)
    {
      NewsField field = news_layout_field (table->layout, names->pdata[i]);
      if (field == NEWS_FIELD_NONE || field > NEWS_FIELD_DATE || cell_value (table, i) == NULL)
        continue;
      if (first[field] == 0)
        first[field] = i + 1;
      else if (is_same_name (names->pdata[first[field] - 1], names->pdata[i])
               && !g_str_equal (cell_value (table, first[field] - 1), cell_value (table, i)))
        return g_strdup_printf ("Two columns are called \"%s\", and they differ: rename one",
                                (char *) names->pdata[i]);
    }
  return NULL;
}

NewsRecord *
news_table_record (NewsTable *table, NewsSettings *settings)
{
  NewsRecord *record = news_record_new (NEWS_TYPE_TEXT);
  each_value (table, state_value, &(Statement){ table, settings, record });
  for (guint i = 0; i < table->row.names->len; i++)
    if (cell_value (table, i) != NULL
        && news_layout_field (table->layout, table->row.names->pdata[i]) == NEWS_FIELD_NONE)
      news_extra_add (record, table->row.names->pdata[i], cell_value (table, i));
  news_date_give_zone (&record->date, table->layout->zone);
  if (table->row.fault == NULL && table->header != NULL)
    table->row.fault = find_rival_cells (table);
  if (table->row.fault == NULL && record->title == NULL && record->body == NULL
      && record->abstract == NULL)
    table->row.fault = g_strdup ("The row has no title and no body");
  record->format = g_strdup (table->format);
  record->extension = g_strdup (table->format);
  return record;
}
