#include "catalogue/bulk-changes.h"

#include "db/db.h"

#include <xxhash.h>

static gint64
hash_of (const char *query)
{
  g_autofree char *bare = g_strstrip (g_strdup (query));
  return XXH3_64bits (bare, strlen (bare));
}

void
news_bulk_note (NewsStore *store, NewsBulkChange *change, gint64 item, const char *field,
                const char *was, const char *became)
{
  /* Between two batches, someone may have taken back all that the change had done. */
  if (!news_db_number (store, "SELECT 1 FROM bulk_changes WHERE change = ?1", change->number))
    change->number = news_db_insert (
        store, "INSERT INTO bulk_changes VALUES (NULL, unixepoch(), ?1, ?2, ?3, ?4)",
        change->command, hash_of (change->query), change->query, change->assignments);
  news_db_run (store, "INSERT INTO bulk_steps VALUES (?1, ?2, ?3, ?4, ?5)", change->number, item,
               field, was, became);
}

gint64
news_bulk_last (NewsStore *store)
{
  return news_db_number (store, "SELECT max(change) FROM bulk_changes");
}

NewsSet *
news_bulk_items (NewsStore *store, gint64 change)
{
  return news_db_set (store, "SELECT item FROM bulk_steps WHERE change = ?1", change);
}

NewsSet *
news_bulk_items_by_query (NewsStore *store, const char *command, const char *query)
{
  return news_db_set (store,
                      "SELECT item FROM bulk_changes CROSS JOIN bulk_steps USING (change)"
                      " WHERE command = ?1 AND query_hash = ?2",
                      command, hash_of (query));
}

static void
clear_step (gpointer data)
{
  NewsBulkStep *step = data;
  g_free (step->field);
  g_free (step->was);
  g_free (step->became);
}

GArray *
news_bulk_steps (NewsStore *store, gint64 change, gint64 item)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (NewsBulkStep));
  g_array_set_clear_func (steps, clear_step);
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT field, was, became FROM bulk_steps WHERE change = ?1 AND item = ?2", change,
      item);
  while (news_rows_next (rows))
    {
      NewsBulkStep step = { g_strdup (news_rows_text (rows, 0)),
                            g_strdup (news_rows_text (rows, 1)),
                            g_strdup (news_rows_text (rows, 2)) };
      g_array_append_val (steps, step);
    }
  return steps;
}

gboolean
news_bulk_step_is_covered (NewsStore *store, gint64 change, gint64 item, const char *field)
{
  return news_db_number (store,
                         "SELECT 1 FROM bulk_steps WHERE item = ?2 AND change > ?1 AND field = ?3",
                         change, item, field);
}

void
news_bulk_step_end (NewsStore *store, gint64 change, gint64 item, const char *field)
{
  news_db_run (store, "DELETE FROM bulk_steps WHERE change = ?1 AND item = ?2 AND field = ?3",
               change, item, field);
}

json_t *
news_bulk_changes_json (NewsStore *store, GError **error)
{
  g_autoptr (json_t) changes = json_array ();
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT change, at, command, query, assignments,"
                            " (SELECT count(DISTINCT item) FROM bulk_steps WHERE change = c.change)"
                            " FROM bulk_changes c ORDER BY change DESC");
  while (news_rows_next (rows))
    json_array_append_new (changes,
                           json_pack ("{sI so so so so sI}", "change",
                                      (json_int_t) news_rows_number (rows, 0), "time",
                                      news_json_time (news_rows_number (rows, 1)), "command",
                                      news_json_text (news_rows_text (rows, 2)), "query",
                                      news_json_text (news_rows_text (rows, 3)), "assignments",
                                      news_json_text (news_rows_text (rows, 4)), "items",
                                      (json_int_t) news_rows_number (rows, 5)));
  return news_db_ok (store, error) ? g_steal_pointer (&changes) : NULL;
}
