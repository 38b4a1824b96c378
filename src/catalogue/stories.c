#include "catalogue/stories.h"

#include "catalogue/derive.h"
#include "catalogue/events.h"
#include "catalogue/history.h"
#include "db/db.h"

#define EVENTS_COUNTED 256

void
news_story_free (NewsStory *story)
{
  if (story != NULL)
    g_free (story->name);
  g_free (story);
}

gint64
news_story_resolve (NewsStore *store, gint64 story)
{
  return news_follow_merges (
      store, "SELECT coalesce(merged_into, story) FROM stories WHERE story = ?1", story);
}

gint64
news_story_of_event (NewsStore *store, gint64 event)
{
  return news_db_number (store, "SELECT story FROM events WHERE event = ?1", event);
}

gint64
news_listed_story_of_event (NewsStore *store, gint64 event)
{
  return news_db_number (
      store,
      "SELECT story FROM events CROSS JOIN stories USING (story) WHERE event = ?1 AND listed",
      event);
}

static NewsStory *
load (NewsStore *store, gint64 story)
{
  news_derive_story_now (store, story);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT name, listed FROM stories WHERE story = ?1"
                     " AND EXISTS (SELECT 1 FROM events WHERE story = ?1 AND items > 0)",
                     story);
  if (!news_rows_next (rows))
    return NULL;
  NewsStory loaded = { story, g_strdup (news_rows_text (rows, 0)), news_rows_number (rows, 1) };
  return g_memdup2 (&loaded, sizeof loaded);
}

NewsStory *
news_story_load (NewsStore *store, gint64 story, GError **error)
{
  NewsStory *loaded = load (store, news_story_resolve (store, story));
  return loaded
             ?: news_db_missing (store, error, "There is no story %s",
                                 news_story_id (store, story).text);
}

NewsStory *
news_story_load_of_event (NewsStore *store, gint64 event)
{
  gint64 number = news_story_of_event (store, event);
  g_autoptr (NewsStory) story = number != 0 ? load (store, number) : NULL;
  return story != NULL && story->is_listed ? g_steal_pointer (&story) : NULL;
}

NewsStoryExtent
news_story_extent (NewsStore *store, gint64 story)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT min(nullif(began, 0)), max(ended), count(*), sum(items) FROM events"
                     " WHERE story = ?1 AND items > 0",
                     story);
  if (!news_rows_next (rows))
    return (NewsStoryExtent){ 0 };
  return (NewsStoryExtent){ news_rows_number (rows, 0), news_rows_number (rows, 1),
                            news_rows_number (rows, 2), news_rows_number (rows, 3) };
}

GArray *
news_story_events (NewsStore *store, gint64 story, GError **error)
{
  g_autoptr (GArray) events = news_db_numbers (
      store,
      "SELECT event FROM events e WHERE story = ?1 AND items > 0 ORDER BY began = 0,"
      " (SELECT min(moment) FROM items WHERE event = e.event AND state = 0 AND day), event",
      news_story_resolve (store, story));
  return news_db_ok (store, error) ? g_steal_pointer (&events) : NULL;
}

NewsSet *
news_story_items (NewsStore *store, gint64 story, GError **error)
{
  g_autoptr (NewsSet) items = news_db_set (
      store,
      "SELECT item FROM events CROSS JOIN items USING (event) WHERE story = ?1 AND state = 0",
      news_story_resolve (store, story));
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

NewsSet *
news_items_in_stories (NewsStore *store, GError **error)
{
  g_autoptr (NewsSet) items = news_db_set (
      store,
      "SELECT item FROM stories CROSS JOIN events USING (story) CROSS JOIN items USING (event)"
      " WHERE listed AND state = 0");
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

NewsSet *
news_stories_listed (NewsStore *store, const NewsSet *events, GError **error)
{
  g_autoptr (NewsSet) stories = news_db_set (store, "SELECT story FROM stories WHERE listed");
  if (events != NULL)
    {
      g_autoptr (NewsSet) own = roaring_bitmap_create ();
      NEWS_SET_EACH (each, events)
        roaring_bitmap_add (own, news_story_of_event (store, each.current_value));
      roaring_bitmap_and_inplace (stories, own);
    }
  return news_db_ok (store, error) ? g_steal_pointer (&stories) : NULL;
}

static gboolean
is_pinned (NewsStore *store, gint64 story)
{
  return news_db_number (store, "SELECT pinned FROM stories WHERE story = ?1", story);
}

static void
pin (NewsStore *store, gint64 story)
{
  news_db_run (store, "UPDATE stories SET pinned = 1 WHERE story = ?1", story);
  news_derive_story_later (store, story);
}

static gint64
count_events (NewsStore *store, gint64 story)
{
  return news_db_number (store,
                         "SELECT count(*) FROM (SELECT 1 FROM events WHERE story = ?1 LIMIT ?2)",
                         story, EVENTS_COUNTED);
}

static void
move_event (NewsStore *store, gint64 event, gint64 story)
{
  news_db_run (store, "UPDATE events SET story = ?2 WHERE event = ?1", event, story);
  news_history_note_event (store, event);
  news_derive_story_later (store, story);
}

static void
redirect (NewsStore *store, gint64 from, gint64 into)
{
  news_db_run (store,
               "UPDATE stories SET merged_into = ?2, name = '', named = 0, listed = 0"
               " WHERE story = ?1",
               from, into);
}

static void
absorb (NewsStore *store, gint64 into, gint64 from)
{
  g_autoptr (GArray) events =
      news_db_numbers (store, "SELECT event FROM events WHERE story = ?1", from);
  for (guint i = 0; i < events->len; i++)
    move_event (store, g_array_index (events, gint64, i), into);
  redirect (store, from, into);
}

gint64
news_story_create (NewsStore *store)
{
  return news_db_insert (store, "INSERT INTO stories DEFAULT VALUES");
}

/* Whether @a keeps its id: a user's story does, else the larger, else the older. */
static gboolean
outlives (NewsStore *store, gint64 a, gint64 b)
{
  if (is_pinned (store, a) || is_pinned (store, b))
    return is_pinned (store, a);
  gint64 lead = count_events (store, a) - count_events (store, b);
  return lead != 0 ? lead > 0 : a < b;
}

void
news_story_chain (NewsStore *store, gint64 event, gint64 other)
{
  gint64 a = news_story_of_event (store, event), b = news_story_of_event (store, other);
  if (a == 0 && b == 0)
    move_event (store, event, a = news_story_create (store));
  if (a == 0)
    move_event (store, event, b);
  else if (b == 0)
    move_event (store, other, a);
  else if (a == b || (is_pinned (store, a) && is_pinned (store, b)))
    return;
  else if (outlives (store, a, b))
    absorb (store, a, b);
  else
    absorb (store, b, a);
}

void
news_story_merge (NewsStore *store, gint64 into, gint64 from)
{
  into = news_story_resolve (store, into);
  from = news_story_resolve (store, from);
  pin (store, into);
  if (into == from)
    return;
  g_autofree char *given_name =
      news_db_text (store,
                    "SELECT name FROM stories WHERE story = ?2 AND named"
                    " AND NOT (SELECT named FROM stories WHERE story = ?1)",
                    into, from);
  if (given_name != NULL)
    news_story_rename (store, into, given_name);
  absorb (store, into, from);
}

void
news_story_take_event (NewsStore *store, gint64 story, gint64 event)
{
  gint64 left = news_story_of_event (store, event);
  pin (store, story);
  move_event (store, event, story);
  if (left == 0 || left == story)
    return;
  pin (store, left);
  if (count_events (store, left) == 0)
    redirect (store, left, story);
}

void
news_story_rename (NewsStore *store, gint64 story, const char *name)
{
  story = news_story_resolve (store, story);
  news_db_run (store,
               "UPDATE stories SET name = coalesce(?2, ''), named = ?2 NOT NULL WHERE story = ?1",
               story, name);
  news_history_note_story (store, story);
  pin (store, story);
}
