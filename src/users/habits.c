#include "users/habits.h"

#include "users/marks.h"
#include "users/pictures.h"
#include "users/shared.h"

/* Whoever asks for every hit has not looked at them all. */
#define HITS_SEEN 20
#define SEARCH_PATIENCE_MILLISECONDS 20

gboolean
news_habits_are_on (NewsStore *store, const char *user)
{
  return news_db_number (store, "SELECT off FROM habits WHERE reader = ?1", user) == 0;
}

static void
remember (NewsStore *store, const char *user, gint64 item)
{
  news_db_run (store,
               "REPLACE INTO readings (reader, item, at)"
               " SELECT ?1, item, unixepoch() FROM items WHERE item = ?2",
               user, item);
  news_db_run (store,
               "DELETE FROM readings WHERE reading IN (SELECT reading FROM readings"
               " WHERE reader = ?1 ORDER BY reading DESC LIMIT -1 OFFSET ?2)",
               user, NEWS_READINGS_KEPT);
  news_pictures_count (store, &item, 1, NEWS_POINTS_FOR_OPEN);
}

gboolean
news_note_openings (NewsStore *store, const char *user, const GArray *openings, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  gboolean are_on = news_habits_are_on (store, user);
  gint64 since = news_db_number (store, "SELECT since FROM habits WHERE reader = ?1", user);
  /* Or a clock that was set back would stop all remembering. */
  since = since <= g_get_real_time () ? since : 0;
  g_autoptr (NewsSet) read = roaring_bitmap_create ();
  for (guint i = 0; i < openings->len; i++)
    {
      NewsItemOpening opening = g_array_index (openings, NewsItemOpening, i);
      roaring_bitmap_add (read, opening.item);
      if (are_on && opening.microsecond >= since)
        remember (store, user, opening.item);
    }
  return news_store_finish (store, news_mark_read_everywhere (store, user, read, error), error);
}

gboolean
news_note_reading (NewsStore *store, const char *user, const gint64 *items, guint n_items,
                   GError **error)
{
  g_autoptr (GArray) openings = g_array_new (FALSE, FALSE, sizeof (NewsItemOpening));
  for (guint i = 0; i < n_items; i++)
    g_array_append_vals (openings, &(NewsItemOpening){ items[i], g_get_real_time () }, 1);
  return news_note_openings (store, user, openings, error);
}

/* A load can keep the write lock for minutes, and a search must not wait for that. */
static gboolean
could_write_soon (NewsStore *store)
{
  sqlite3 *connection = news_db_connection (store);
  int patience = news_db_number (store, "PRAGMA busy_timeout");
  if (!sqlite3_get_autocommit (connection))
    return TRUE;
  sqlite3_busy_timeout (connection, SEARCH_PATIENCE_MILLISECONDS);
  int result = sqlite3_exec (connection, "BEGIN IMMEDIATE; ROLLBACK", NULL, NULL, NULL);
  sqlite3_busy_timeout (connection, patience);
  return result == SQLITE_OK;
}

gboolean
news_note_search (NewsStore *store, const char *user, const GArray *hits, GError **error)
{
  const gint64 *items = (const gint64 *) hits->data;
  guint n_items = MIN (hits->len, HITS_SEEN);
  gboolean has_picture = FALSE;
  news_store_begin_reading (store);
  for (guint i = 0; i < n_items && !has_picture; i++)
    has_picture = news_is_picture (store, items[i]);
  news_store_end_reading (store);
  if (!has_picture || !news_habits_are_on (store, user) || !could_write_soon (store))
    return news_db_ok (store, error);

  if (!news_store_begin (store, error))
    return FALSE;
  news_pictures_count (store, items, n_items, NEWS_POINTS_FOR_HIT);
  return news_store_commit (store, error);
}

static void
start_afresh (NewsStore *store, const char *user, gboolean on)
{
  news_db_run (store, "REPLACE INTO habits VALUES (?1, ?2, ?3)", user, !on, g_get_real_time ());
}

gboolean
news_habits_switch (NewsStore *store, const char *user, gboolean on, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  if (!on != !news_habits_are_on (store, user))
    start_afresh (store, user, on);
  return news_store_commit (store, error);
}

gboolean
news_habits_clear (NewsStore *store, const char *user, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  news_db_run (store, "DELETE FROM readings WHERE reader = ?1", user);
  start_afresh (store, user, news_habits_are_on (store, user));
  return news_store_commit (store, error);
}

GArray *
news_readings (NewsStore *store, const char *user, GError **error)
{
  g_autoptr (GArray) readings = g_array_new (FALSE, FALSE, sizeof (NewsReading));
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT item, at FROM readings CROSS JOIN items USING (item)"
                     " WHERE reader = ?1 AND state = 0 ORDER BY reading DESC",
                     user);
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
                    news_json_time (reading.at));
}

json_t *
news_habits_json (NewsStore *store, const char *user, GError **error)
{
  g_autoptr (GArray) readings = news_readings (store, user, error);
  g_autoptr (GPtrArray) preferences =
      readings != NULL ? news_preferences (store, user, error) : NULL;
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
  return json_pack ("{sb so so}", "on", news_habits_are_on (store, user), "preferences", liked,
                    "read", read);
}
