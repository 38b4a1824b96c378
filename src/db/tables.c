#include "db/tables.h"

#include "db/db.h"

#include <xxhash.h>

/* A change to what is summed needs a new format, whose upgrade sums every row again. */
static const struct
{
  const char *name;
  NewsTableKind kind;
  const char *unsummed; /* columns that `check` derives again or hashes, between spaces */
} exceptions[] = {
  { "blobs", NEWS_TABLE_PRIMARY, " data " },
  { "events", NEWS_TABLE_PRIMARY, " began ended items sources media stars leader tally " },
  { "items", NEWS_TABLE_PRIMARY,
    " type state day moment content size stars own_stars copies tone title tags tones " },
  { "stories", NEWS_TABLE_PRIMARY, " listed " },
  { "tags", NEWS_TABLE_PRIMARY, " items " },

  { "doomed_blobs", NEWS_TABLE_DERIVED },
  { "labels", NEWS_TABLE_DERIVED },
  { "prints", NEWS_TABLE_DERIVED },
  { "spellings", NEWS_TABLE_DERIVED },
  { "standings", NEWS_TABLE_DERIVED },

  { "checksums", NEWS_TABLE_UNSUMMED },
  { "corrected_records", NEWS_TABLE_UNSUMMED },
  { "index_blocks", NEWS_TABLE_UNSUMMED },
  { "index_segments", NEWS_TABLE_UNSUMMED },
  { "item_values", NEWS_TABLE_UNSUMMED },
  { "recent_files", NEWS_TABLE_UNSUMMED },
  { "records", NEWS_TABLE_UNSUMMED },
  { "tag_sets", NEWS_TABLE_UNSUMMED },
};

static void
clear_column (gpointer column)
{
  g_free (((NewsTableColumn *) column)->name);
}

static void
free_table (gpointer data)
{
  NewsDbTable *table = data;
  g_array_unref (table->columns);
  g_free (table->name);
  g_free (table);
}

static NewsDbTable *
describe (NewsStore *store, const char *name)
{
  NewsDbTable *table = g_new (NewsDbTable, 1);
  *table = (NewsDbTable){ g_strdup (name), (gint32) XXH3_64bits (name, strlen (name)),
                          .columns = g_array_new (FALSE, FALSE, sizeof (NewsTableColumn)) };
  g_array_set_clear_func (table->columns, clear_column);
  const char *unsummed = "";
  for (gsize i = 0; i < G_N_ELEMENTS (exceptions); i++)
    if (g_str_equal (exceptions[i].name, name))
      {
        table->kind = exceptions[i].kind;
        unsummed = exceptions[i].unsummed ?: "";
      }

  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT format('\"%w\"', name), pk > 0, NOT instr(?2, ' ' || name || ' '),"
                     " dflt_value NOT NULL FROM pragma_table_info(?1, 'main')",
                     name, unsummed);
  while (news_rows_next (rows))
    {
      NewsTableColumn column = { g_strdup (news_rows_text (rows, 0)), news_rows_number (rows, 1),
                                 news_rows_number (rows, 2), news_rows_number (rows, 3) };
      table->n_keys += column.is_key;
      g_array_append_val (table->columns, column);
    }
  return table;
}

GPtrArray *
news_db_tables (NewsStore *store)
{
  GPtrArray *tables = g_ptr_array_new_with_free_func (free_table);
  /* SQLite's own come last, since adding rows to the others changes sqlite_sequence. */
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT name FROM main.sqlite_schema WHERE type = 'table'"
                            " AND rootpage > 0 ORDER BY name GLOB 'sqlite_*', rowid");
  while (news_rows_next (rows))
    g_ptr_array_add (tables, describe (store, news_rows_text (rows, 0)));
  return tables;
}
