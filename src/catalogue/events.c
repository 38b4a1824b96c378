#include "catalogue/events.h"

#include "catalogue/derive.h"
#include "catalogue/history.h"
#include "catalogue/stories.h"
#include "db/db.h"

void
news_event_free (NewsEvent *event)
{
  if (event != NULL)
    g_free (event->name);
  g_free (event);
}

gint64
news_follow_merges (NewsStore *store, const char *sql, gint64 number)
{
  for (gint64 last = 0; number != last && number != 0;)
    {
      last = number;
      number = news_db_number (store, sql, last);
    }
  return number;
}

gint64
news_event_resolve (NewsStore *store, gint64 event)
{
  return news_follow_merges (
      store, "SELECT coalesce(merged_into, event) FROM events WHERE event = ?1", event);
}

NewsEvent *
news_event_load (NewsStore *store, gint64 event, GError **error)
{
  gint64 resolved = news_event_resolve (store, event);
  news_derive_event_now (store, resolved);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT name, began, ended, items, sources, media, stars, pinned"
                     " FROM events WHERE event = ?1 AND items > 0",
                     resolved);
  if (!news_rows_next (rows))
    return news_db_missing (store, error, "There is no event %s",
                            news_event_connector (store, event).text);
  NewsEvent loaded = { resolved,
                       g_strdup (news_rows_text (rows, 0)),
                       news_rows_number (rows, 1),
                       news_rows_number (rows, 2),
                       news_rows_number (rows, 3),
                       news_rows_number (rows, 4),
                       news_rows_number (rows, 5),
                       news_rows_number (rows, 6),
                       news_rows_number (rows, 7) };
  return g_memdup2 (&loaded, sizeof loaded);
}

NewsSet *
news_event_items (NewsStore *store, gint64 event, GError **error)
{
  g_autoptr (NewsSet) items =
      news_db_set (store, "SELECT item FROM items WHERE event = ?1 AND state = 0",
                   news_event_resolve (store, event));
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

GArray *
news_event_timeline (NewsStore *store, gint64 event, guint limit, GError **error)
{
  g_autoptr (GArray) items =
      news_db_numbers (store,
                       "SELECT item FROM items WHERE event = ?1 AND state = 0"
                       " ORDER BY day = 0, moment, item LIMIT ?2",
                       news_event_resolve (store, event), limit);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

gint64
news_event_leader (NewsStore *store, gint64 event)
{
  return news_db_number (store,
                         "SELECT coalesce(nullif(leader, 0),"
                         " (SELECT min(item) FROM items WHERE event = ?1 AND state = 0))"
                         " FROM events WHERE event = ?1",
                         event);
}

GArray *
news_events_begun (NewsStore *store, int first_day, int last_day, GError **error)
{
  g_autoptr (GArray) events = news_db_numbers (
      store, "SELECT event FROM events WHERE items > 0 AND began BETWEEN ?1 AND ?2 ORDER BY began",
      first_day, last_day);
  return news_db_ok (store, error) ? g_steal_pointer (&events) : NULL;
}

gint64
news_event_create (NewsStore *store)
{
  return news_db_insert (store, "INSERT INTO events (tally) VALUES (x'')");
}

static void
redirect (NewsStore *store, gint64 from, gint64 into)
{
  gint64 story = news_story_of_event (store, from);
  news_db_run (
      store,
      "UPDATE events SET merged_into = ?2, name = '', named = 0, story = NULL WHERE event = ?1",
      from, into);
  if (story == 0)
    return;
  news_derive_story_later (store, story);
  /* The id of a story that this empties must still lead somewhere. */
  if (!news_db_number (store, "SELECT 1 FROM events WHERE story = ?1", story))
    {
      gint64 other = news_story_of_event (store, into);
      if (other != 0)
        news_story_merge (store, other, story);
      else
        news_story_take_event (store, story, into);
    }
}

char *
news_event_given_name (NewsStore *store, gint64 event)
{
  return news_db_text (store, "SELECT name FROM events WHERE event = ?1 AND named = ?2", event,
                       NEWS_NAMED_BY_USER);
}

void
news_event_merge (NewsStore *store, gint64 into, gint64 from)
{
  into = news_event_resolve (store, into);
  from = news_event_resolve (store, from);
  if (into == from || into == 0 || from == 0)
    return;

  g_autofree char *its_name = news_event_given_name (store, from);
  g_autofree char *own_name = its_name != NULL ? news_event_given_name (store, into) : NULL;
  if (its_name != NULL && own_name == NULL)
    news_event_rename (store, into, its_name);
  if (news_event_is_pinned (store, from))
    news_event_pin (store, into);
  if (!news_event_may_be_split (store, from))
    news_event_tie (store, into);
  if (news_story_of_event (store, from) != 0)
    news_story_chain (store, into, from);
  g_autoptr (GArray) items =
      news_db_numbers (store, "SELECT item FROM items WHERE event = ?1", from);
  for (guint i = 0; i < items->len; i++)
    news_derive_state (store, g_array_index (items, gint64, i), into);
  redirect (store, from, into);
}

void
news_event_rename (NewsStore *store, gint64 event, const char *name)
{
  event = news_event_resolve (store, event);
  news_db_run (store,
               "UPDATE events SET name = coalesce(?2, ''), named = ?3, pinned = 1"
               " WHERE event = ?1",
               event, name, name != NULL ? NEWS_NAMED_BY_USER : NEWS_NAMED_BY_HEADLINE);
  news_history_note_event (store, event);
  news_derive_event_later (store, event);
  if (news_story_of_event (store, event) != 0)
    news_derive_story_later (store, news_story_of_event (store, event));
}

void
news_event_move_item (NewsStore *store, gint64 item, gint64 event)
{
  event = news_event_resolve (store, event);
  gint64 left = news_item_event (store, item);
  if (event == 0 || event == left)
    return;
  news_derive_state (store, item, event);
  if (!news_db_number (store, "SELECT 1 FROM items WHERE event = ?1", left))
    redirect (store, left, event);
}

void
news_event_pin (NewsStore *store, gint64 event)
{
  news_db_run (store, "UPDATE events SET pinned = 1 WHERE event = ?1", event);
}

gboolean
news_event_is_pinned (NewsStore *store, gint64 event)
{
  return news_db_number (store, "SELECT pinned FROM events WHERE event = ?1", event);
}

void
news_event_tie (NewsStore *store, gint64 event)
{
  news_db_run (store, "UPDATE events SET tied = 1 WHERE event = ?1",
               news_event_resolve (store, event));
}

gboolean
news_event_may_be_split (NewsStore *store, gint64 event)
{
  return news_db_number (store, "SELECT NOT (pinned OR tied) FROM events WHERE event = ?1", event);
}

gint64
news_event_named (NewsStore *store, const char *name)
{
  return news_db_number (
      store, "SELECT max(event) FROM events WHERE +items > 0 AND name = ?1 COLLATE NOCASE", name);
}

gint64
news_event_of_key (NewsStore *store, const char *key)
{
  return news_event_resolve (
      store, news_db_number (store, "SELECT event FROM event_keys WHERE key = ?1", key));
}

void
news_event_set_key (NewsStore *store, const char *key, gint64 event)
{
  news_db_run (store, "REPLACE INTO event_keys VALUES (?1, ?2, 0)", key, event);
}
