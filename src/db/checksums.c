#define SQLITE_ENABLE_PREUPDATE_HOOK
#include "db/checksums.h"

#include "db/db.h"

#include <xxhash.h>

typedef struct
{
  int operation; /* SQLITE_INSERT, SQLITE_DELETE, or SQLITE_UPDATE, whose @sum is a difference */
  gint64 table;
  gint64 key;
  gint64 sum;
} Change;

typedef struct
{
  GPtrArray *tables;   /* from the first transaction on */
  GHashTable *by_name; /* those that are summed */
  GArray *changes;
} Tracker;

typedef int (*ValueFunc) (sqlite3 *connection, int column, sqlite3_value **value);

/* SQLite may give a whole REAL as an INTEGER, so the two hash alike. */
static guint64
hash_value (sqlite3_value *value, guint64 seed)
{
  int type = sqlite3_value_type (value);
  if (type == SQLITE_TEXT || type == SQLITE_BLOB)
    {
      const void *data = sqlite3_value_blob (value);
      return XXH3_64bits_withSeed (data, sqlite3_value_bytes (value), seed * 8 + type);
    }
  gint64 bits = sqlite3_value_int64 (value);
  double real = sqlite3_value_double (value);
  if (type == SQLITE_FLOAT && real == (double) bits)
    type = SQLITE_INTEGER;
  else if (type == SQLITE_FLOAT)
    memcpy (&bits, &real, sizeof bits);
  return XXH3_64bits_withSeed (&(gint64){ GINT64_TO_LE (bits) }, sizeof bits, seed * 8 + type);
}

/* A lone number is its own key, so that new rows' checksums lie together as the rows do. */
static guint64
add_to_key (guint64 key, sqlite3_value *value, guint n_keys)
{
  return n_keys == 1 && sqlite3_value_type (value) == SQLITE_INTEGER
             ? (guint64) sqlite3_value_int64 (value)
             : hash_value (value, key) ^ key;
}

/* A row with no primary key is known by its content, since VACUUM may change its rowid. */
static Change
read_row (sqlite3 *connection, const NewsDbTable *table, ValueFunc get, int operation)
{
  Change change = { operation, table->id };
  for (guint i = 0; i < table->columns->len; i++)
    {
      const NewsTableColumn *column = news_db_table_column (table, i);
      sqlite3_value *value;
      if (!column->is_summed || get (connection, i, &value) != SQLITE_OK)
        continue;
      change.sum ^= hash_value (value, i);
      if (column->is_key)
        change.key = add_to_key (change.key, value, table->n_keys);
    }
  if (table->n_keys == 0)
    change.key = change.sum;
  return change;
}

static void
note_change (GArray *changes, Change change)
{
  /* A REPLACE that leaves every summed column as it was. */
  const Change *last = changes->len > 0 ? &g_array_index (changes, Change, changes->len - 1) : NULL;
  if (last != NULL && last->operation == SQLITE_DELETE && change.operation == SQLITE_INSERT
      && last->table == change.table && last->key == change.key && last->sum == change.sum)
    changes->len--;
  else
    g_array_append_val (changes, change);
}

static void
before_change (void *data, sqlite3 *connection, int operation, const char *schema, const char *name,
               sqlite3_int64 old_rowid G_GNUC_UNUSED, sqlite3_int64 new_rowid G_GNUC_UNUSED)
{
  Tracker *tracker = data;
  const NewsDbTable *table = g_hash_table_lookup (tracker->by_name, name);
  if (table == NULL || !g_str_equal (schema, "main"))
    return;
  Change old = { 0 }, new = { 0 };
  if (operation != SQLITE_INSERT)
    old = read_row (connection, table, sqlite3_preupdate_old, SQLITE_DELETE);
  if (operation != SQLITE_DELETE)
    new = read_row (connection, table, sqlite3_preupdate_new, SQLITE_INSERT);
  if (operation == SQLITE_UPDATE && old.key == new.key)
    {
      if (old.sum != new.sum)
        note_change (tracker->changes,
                     (Change){ operation, new.table, new.key, old.sum ^ new.sum });
      return;
    }
  if (operation != SQLITE_INSERT)
    note_change (tracker->changes, old);
  if (operation != SQLITE_DELETE)
    note_change (tracker->changes, new);
}

static void
sql_row_key (sqlite3_context *context, int count, sqlite3_value **values)
{
  guint64 key = 0;
  for (int i = 0; i < count; i++)
    key = add_to_key (key, values[i], count);
  sqlite3_result_int64 (context, key);
}

/* Takes pairs of a column's index and its value. */
static void
sql_column_sum (sqlite3_context *context, int count, sqlite3_value **values)
{
  guint64 sum = 0;
  for (int i = 0; i + 1 < count; i += 2)
    sum ^= hash_value (values[i + 1], sqlite3_value_int (values[i]));
  sqlite3_result_int64 (context, sum);
}

static void
sql_xor (sqlite3_context *context, int count G_GNUC_UNUSED, sqlite3_value **values)
{
  sqlite3_result_int64 (context, sqlite3_value_int64 (values[0]) ^ sqlite3_value_int64 (values[1]));
}

static gpointer
create (NewsStore *store)
{
  sqlite3 *connection = news_db_connection (store);
  int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY;
  sqlite3_create_function (connection, "row_key", -1, flags, NULL, sql_row_key, NULL, NULL);
  sqlite3_create_function (connection, "column_sum", -1, flags, NULL, sql_column_sum, NULL, NULL);
  sqlite3_create_function (connection, "xor", 2, flags, NULL, sql_xor, NULL, NULL);
  Tracker *tracker = g_new (Tracker, 1);
  *tracker = (Tracker){ NULL, g_hash_table_new (g_str_hash, g_str_equal),
                        g_array_new (FALSE, FALSE, sizeof (Change)) };
  return tracker;
}

static void
free_tracker (gpointer state)
{
  Tracker *tracker = state;
  g_clear_pointer (&tracker->tables, g_ptr_array_unref);
  g_hash_table_unref (tracker->by_name);
  g_array_unref (tracker->changes);
  g_free (tracker);
}

static const NewsModule module = { .create = create, .free = free_tracker };

void
news_checksums_begin (NewsStore *store)
{
  Tracker *tracker = news_db_module (store, &module);
  if (tracker->tables == NULL)
    {
      g_autoptr (GPtrArray) tables = news_db_tables (store);
      if (news_db_has_fault (store))
        return;
      for (guint i = 0; i < tables->len; i++)
        {
          NewsDbTable *table = tables->pdata[i];
          if (table->kind != NEWS_TABLE_UNSUMMED)
            g_hash_table_insert (tracker->by_name, table->name, table);
        }
      tracker->tables = g_steal_pointer (&tables);
    }
  sqlite3_preupdate_hook (news_db_connection (store), before_change, tracker);
}

void
news_checksums_flush (NewsStore *store)
{
  GArray *changes = ((Tracker *) news_db_module (store, &module))->changes;
  for (guint i = 0; i < changes->len; i++)
    {
      const Change *change = &g_array_index (changes, Change, i);
      if (change->operation == SQLITE_DELETE)
        news_db_run (store, "DELETE FROM checksums WHERE tbl = ?1 AND key = ?2", change->table,
                     change->key);
      else
        news_db_run (store,
                     change->operation == SQLITE_INSERT
                         ? "REPLACE INTO checksums VALUES (?1, ?2, ?3)"
                         : "UPDATE checksums SET sum = xor(sum, ?3) WHERE tbl = ?1 AND key = ?2",
                     change->table, change->key, change->sum);
    }
  g_array_set_size (changes, 0);
}

void
news_checksums_end (NewsStore *store)
{
  sqlite3_preupdate_hook (news_db_connection (store), NULL, NULL);
  g_array_set_size (((Tracker *) news_db_module (store, &module))->changes, 0);
}

static char *
row_expression (const NewsDbTable *table, char alias, gboolean is_key)
{
  GString *sql = g_string_new (is_key ? "row_key(" : "column_sum(");
  for (guint i = 0; i < table->columns->len; i++)
    {
      const NewsTableColumn *column = news_db_table_column (table, i);
      if (is_key && column->is_key)
        g_string_append_printf (sql, "%c.%s,", alias, column->name);
      else if (!is_key && column->is_summed)
        g_string_append_printf (sql, "%u,%c.%s,", i, alias, column->name);
    }
  sql->str[sql->len - 1] = ')';
  return g_string_free (sql, FALSE);
}

char *
news_checksums_sql (NewsStore *store, const NewsDbTable *table, const char *template)
{
  news_db_module (store, &module);
  GString *sql = g_string_new (template);
  for (const char *alias = "tb"; *alias != '\0'; alias++)
    {
      g_autofree char *sum = row_expression (table, *alias, FALSE);
      g_autofree char *key = row_expression (table, *alias, table->n_keys > 0);
      g_autofree char *stored =
          g_strdup_printf ("(SELECT sum FROM main.checksums WHERE tbl = $ID AND key = %s)", key);
      const char *const pairs[][2] = { { "SUM", sum }, { "KEY", key }, { "STORED", stored } };
      for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
        {
          g_autofree char *word = g_strdup_printf ("$%s(%c)", pairs[i][0], *alias);
          g_string_replace (sql, word, pairs[i][1], 0);
        }
    }
  g_autofree char *id = g_strdup_printf ("(%" G_GINT64_FORMAT ")", table->id);
  g_autofree char *name = g_strdup_printf ("\"%s\"", table->name);
  g_string_replace (sql, "$ID", id, 0);
  g_string_replace (sql, "$TABLE", name, 0);
  return g_string_free (sql, FALSE);
}

gint64
news_checksums_run (NewsStore *store, const NewsDbTable *table, const char *template)
{
  g_autofree char *sql = news_checksums_sql (store, table, template);
  news_db_script (store, sql);
  return news_db_has_fault (store) ? 0 : sqlite3_changes64 (news_db_connection (store));
}

void
news_checksums_renew (NewsStore *store, const NewsDbTable *table)
{
  if (table->kind != NEWS_TABLE_UNSUMMED)
    news_checksums_run (store, table,
                        "DELETE FROM main.checksums WHERE tbl = $ID;"
                        "REPLACE INTO main.checksums SELECT $ID, $KEY(t), $SUM(t)"
                        " FROM main.$TABLE t NOT INDEXED");
}

/* A row whose key is damaged is both one with no checksum and one that is missing. */
gint64
news_checksums_count_wrong (NewsStore *store, const NewsDbTable *table)
{
  if (table->kind == NEWS_TABLE_UNSUMMED)
    return 0;
  g_autofree char *sql = news_checksums_sql (
      store, table,
      "SELECT max(count(*), (SELECT count(*) FROM main.checksums WHERE tbl = $ID))"
      " - count(*) FILTER (WHERE $STORED(t) = $SUM(t)) FROM main.$TABLE t NOT INDEXED");
  return news_db_number (store, g_intern_string (sql));
}
