#include "catalogue/drops.h"

#include "db/db.h"

#define DROP_OF_ITEM                                                                               \
  "(SELECT number FROM dropped_versions"                                                           \
  " WHERE version = (SELECT min(version) FROM versions WHERE item = ?1))"

#define VERSIONS_OF_DROP                                                                           \
  " FROM dropped_versions CROSS JOIN versions v USING (version) CROSS JOIN items i USING (item)"   \
  " WHERE number = ?1"

#define IS_FIRST                                                                                   \
  "(copies = 0 OR v.version = (SELECT min(version) FROM versions WHERE item = v.item))"

char *
news_item_drop (NewsStore *store, gint64 item)
{
  return news_db_text (store, "SELECT " DROP_OF_ITEM, item);
}

gint64
news_item_drop_began (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT began FROM drops WHERE number = " DROP_OF_ITEM, item);
}

void
news_drop_note (NewsStore *store, gint64 began, const char *way, gint64 version)
{
  if (began == 0)
    return;
  gint64 number = news_db_number (store, "SELECT number FROM drops WHERE began = ?1", began);
  if (number == 0 && way != NULL)
    number = news_db_insert (store, "INSERT INTO drops (began, way) VALUES (?1, ?2)", began, way);
  if (number != 0)
    news_db_run (store, "INSERT INTO dropped_versions VALUES (?1, ?2)", version, number);
}

NewsSet *
news_drop_items (NewsStore *store, const char *id, GError **error)
{
  g_autoptr (NewsSet) items = news_db_set (store, "SELECT item" VERSIONS_OF_DROP " AND " IS_FIRST,
                                           g_ascii_strtoll (id, NULL, 10));
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

static void
put_counts (NewsStore *store, gint64 number, json_t *drop)
{
  g_autoptr (NewsRows) row = news_db_query (
      store,
      "SELECT count(*) FILTER (WHERE state = 0 AND " IS_FIRST "),"
      " count(*) FILTER (WHERE state = 1 AND " IS_FIRST "),"
      " count(*) FILTER (WHERE state > 1 AND " IS_FIRST "), count(*)" VERSIONS_OF_DROP,
      number);
  if (!news_rows_next (row))
    return;
  json_int_t items = news_rows_number (row, 0), trashed = news_rows_number (row, 1),
             held = news_rows_number (row, 2);
  json_object_update_new (
      drop, json_pack ("{sI sI sI sI}", "items", items, "trashed", trashed, "held", held, "copies",
                       (json_int_t) news_rows_number (row, 3) - items - trashed - held));
}

json_t *
news_drops_json (NewsStore *store, guint limit, GError **error)
{
  g_autoptr (json_t) drops = json_array ();
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT number, began, way FROM drops ORDER BY number DESC LIMIT ?1",
                     limit != 0 ? (gint64) limit : -1);
  while (news_rows_next (rows))
    {
      gint64 number = news_rows_number (rows, 0);
      /* The name of a file may tell what a quarantine or an embargo hides. */
      g_autofree char *first = news_db_text (
          store, "SELECT dropped_as" VERSIONS_OF_DROP " AND state = 0 LIMIT 1", number);
      json_t *drop = json_pack ("{ss so ss so}", "id", news_rows_text (rows, 0), "time",
                                news_json_time (news_rows_number (rows, 1) / G_USEC_PER_SEC), "way",
                                news_rows_text (rows, 2), "first_file", news_json_text (first));
      put_counts (store, number, drop);
      json_array_append_new (drops, drop);
    }
  return news_db_ok (store, error) ? g_steal_pointer (&drops) : NULL;
}
