#include "store/habits.h"

#include "store/follow/marks.h"
#include "store/follow/pictures.h"
#include "store/follow/shared.h"

/* Whoever asks for every hit has not looked at them all. */
#define HITS_SEEN 20

gboolean
news_habits_are_on (NewsStore *store, const char *reader)
{
  return news_db_number (store, "SELECT 1 FROM habits_off WHERE reader = ?1", reader) == 0;
}

static void
remember (NewsStore *store, const char *reader, const gint64 *items, guint n_items)
{
  for (guint i = 0; i < n_items; i++)
    news_db_run (store,
                 "REPLACE INTO readings (reader, item, at)"
                 " SELECT ?1, item, unixepoch() FROM items WHERE item = ?2",
                 reader, items[i]);
  news_db_run (store,
               "DELETE FROM readings WHERE reading IN (SELECT reading FROM readings"
               " WHERE reader = ?1 ORDER BY reading DESC LIMIT -1 OFFSET ?2)",
               reader, NEWS_READINGS_KEPT);
  news_pictures_count (store, items, n_items, NEWS_POINTS_FOR_OPEN);
}

gboolean
news_note_reading (NewsStore *store, const char *reader, const gint64 *items, guint n_items,
                   GError **error)
{
  g_autoptr (NewsSet) read = roaring_bitmap_create ();
  for (guint i = 0; i < n_items; i++)
    roaring_bitmap_add (read, items[i]);
  if (!news_store_begin (store, error))
    return FALSE;
  if (news_habits_are_on (store, reader))
    remember (store, reader, items, n_items);
  return news_store_finish (store, news_mark_read_everywhere (store, reader, read, error), error);
}

gboolean
news_note_search (NewsStore *store, const char *reader, const GArray *hits, GError **error)
{
  const gint64 *items = (const gint64 *) hits->data;
  guint n_items = MIN (hits->len, HITS_SEEN);
  gboolean has_picture = FALSE;
  for (guint i = 0; i < n_items && !has_picture; i++)
    has_picture = news_is_picture (store, items[i]);
  if (!has_picture || !news_habits_are_on (store, reader))
    return news_db_ok (store, error);

  if (!news_store_begin (store, error))
    return FALSE;
  news_pictures_count (store, items, n_items, NEWS_POINTS_FOR_HIT);
  return news_store_commit (store, error);
}

static gboolean
change (NewsStore *store, const char *sql, const char *reader, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_run (store, sql, reader);
  return news_store_commit (store, error);
}

gboolean
news_habits_switch (NewsStore *store, const char *reader, gboolean on, GError **error)
{
  return change (store,
                 on ? "DELETE FROM habits_off WHERE reader = ?1"
                    : "REPLACE INTO habits_off VALUES (?1)",
                 reader, error);
}

gboolean
news_habits_clear (NewsStore *store, const char *reader, GError **error)
{
  return change (store, "DELETE FROM readings WHERE reader = ?1", reader, error);
}

GArray *
news_readings (NewsStore *store, const char *reader, GError **error)
{
  g_autoptr (GArray) readings = g_array_new (FALSE, FALSE, sizeof (NewsReading));
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT item, at FROM readings CROSS JOIN items USING (item)"
                     " WHERE reader = ?1 AND state = 0 ORDER BY reading DESC",
                     reader);
  while (news_rows_next (rows))
    {
      NewsReading reading = { news_rows_number (rows, 0), news_rows_number (rows, 1) };
      g_array_append_val (readings, reading);
    }
  return news_db_ok (store, error) ? g_steal_pointer (&readings) : NULL;
}

static json_t *
reading_json (NewsStore *store, NewsReading reading)
{
  g_autofree char *title =
      news_db_text (store, "SELECT title FROM items WHERE item = ?1", reading.item);
  NewsId id = news_item_id (store, reading.item);
  return json_pack ("{ss so so}", "id", id.text, "title", news_json_text (title), "at",
                    news_json_moment (reading.at));
}

json_t *
news_habits_json (NewsStore *store, const char *reader, GError **error)
{
  g_autoptr (GArray) readings = news_readings (store, reader, error);
  g_autoptr (GPtrArray) preferences =
      readings != NULL ? news_preferences (store, reader, error) : NULL;
  if (preferences == NULL)
    return NULL;
  json_t *liked = json_array ();
  for (guint i = 0; i < preferences->len; i++)
    {
      const NewsPreference *preference = preferences->pdata[i];
      json_array_append_new (liked, json_pack ("{ss so si sf}", "kind", preference->kind, "name",
                                               news_json_text (preference->name), "readings",
                                               preference->readings, "weight", preference->weight));
    }
  json_t *read = json_array ();
  for (guint i = 0; i < readings->len; i++)
    json_array_append_new (read, reading_json (store, g_array_index (readings, NewsReading, i)));
  return json_pack ("{sb so so}", "on", news_habits_are_on (store, reader), "preferences", liked,
                    "read", read);
}
