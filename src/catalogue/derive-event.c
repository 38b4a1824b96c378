/* An event's name, days and coverage, derived from its visible items once for each batch that
 * touches it.
 *
 * The event keeps a tally: how many of its visible items have each type, day and source. A batch
 * gathers what it adds to that and takes from it, so the cost follows the change and not the size
 * of the event. An event with no tally is counted afresh. */

#include "base/event-name.h"
#include "base/varint.h"
#include "catalogue/derive.h"
#include "catalogue/event-claims.h"
#include "catalogue/history.h"
#include "catalogue/stars.h"
#include "catalogue/tag-sets.h"
#include "db/db.h"

#define HEADLINES_COMPARED 32

typedef enum
{
  OF_TYPE,
  OF_DAY,
  OF_SOURCE,
  N_KINDS
} Kind;

typedef struct
{
  gint64 key; /* the type, day or source's tag, times N_KINDS, plus its Kind */
  gint64 items;
} Count;

typedef struct
{
  GHashTable *changes; /* for each event that is due, a GArray of Count */
  NewsSet *stories;    /* that are due */
  NewsSet *known_tags;
  NewsSet *source_tags; /* among those */
} Batch;

static gpointer
create (NewsStore *store G_GNUC_UNUSED)
{
  Batch batch = { g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref),
                  roaring_bitmap_create (), roaring_bitmap_create (), roaring_bitmap_create () };
  return g_memdup2 (&batch, sizeof batch);
}

static void
flush (NewsStore *store, gpointer state)
{
  Batch *batch = state;
  guint count;
  g_autofree gpointer *events = g_hash_table_get_keys_as_array (batch->changes, &count);
  for (guint i = 0; i < count; i++)
    news_derive_event_now (store, GPOINTER_TO_SIZE (events[i]));
  while (!roaring_bitmap_is_empty (batch->stories))
    news_derive_story_now (store, roaring_bitmap_minimum (batch->stories));
}

static void
outdate (gpointer state)
{
  Batch *batch = state;
  g_hash_table_remove_all (batch->changes);
  roaring_bitmap_clear (batch->stories);
  roaring_bitmap_clear (batch->known_tags);
  roaring_bitmap_clear (batch->source_tags);
}

static void
batch_free (gpointer state)
{
  Batch *batch = state;
  g_hash_table_unref (batch->changes);
  roaring_bitmap_free (batch->stories);
  roaring_bitmap_free (batch->known_tags);
  roaring_bitmap_free (batch->source_tags);
  g_free (batch);
}

static const NewsModule module = {
  .create = create, .flush = flush, .outdate = outdate, .free = batch_free, .flushes_first = TRUE
};

void
news_derive_story_later (NewsStore *store, gint64 story)
{
  roaring_bitmap_add (((Batch *) news_db_module (store, &module))->stories, story);
}

void
news_derive_story_now (NewsStore *store, gint64 story)
{
  if (roaring_bitmap_remove_checked (((Batch *) news_db_module (store, &module))->stories, story))
    news_derive_story (store, story);
}

static GArray *
changes_of (NewsStore *store, gint64 event)
{
  Batch *batch = news_db_module (store, &module);
  GArray *changes = g_hash_table_lookup (batch->changes, GSIZE_TO_POINTER (event));
  if (changes == NULL)
    {
      changes = g_array_new (FALSE, FALSE, sizeof (Count));
      g_hash_table_insert (batch->changes, GSIZE_TO_POINTER (event), changes);
    }
  return changes;
}

static gboolean
is_source (NewsStore *store, gint64 tag)
{
  Batch *batch = news_db_module (store, &module);
  if (roaring_bitmap_add_checked (batch->known_tags, tag)
      && news_db_number (store, "SELECT facet = ?2 FROM tags WHERE tag = ?1", tag,
                         NEWS_FACET_SOURCE))
    roaring_bitmap_add (batch->source_tags, tag);
  return roaring_bitmap_contains (batch->source_tags, tag);
}

static void
add_count (GArray *tally, Kind kind, gint64 value, gint64 items)
{
  g_array_append_vals (tally, &(Count){ value * N_KINDS + kind, items }, 1);
}

static void
count_item (NewsStore *store, GArray *tally, NewsType type, int day, const GArray *tags, int step)
{
  add_count (tally, OF_TYPE, type, step);
  if (day != 0)
    add_count (tally, OF_DAY, day, step);
  for (guint i = 0; i < tags->len; i++)
    if (is_source (store, g_array_index (tags, gint64, i)))
      add_count (tally, OF_SOURCE, g_array_index (tags, gint64, i), step);
}

void
news_derive_event_member (NewsStore *store, gint64 item, gint64 event, NewsType type, int day,
                          const GArray *tags, gboolean is_member)
{
  count_item (store, changes_of (store, event), type, day, tags, is_member ? 1 : -1);
  news_event_claims_follow (store, item, is_member ? event : 0);
}

void
news_derive_event_later (NewsStore *store, gint64 event)
{
  changes_of (store, event);
}

void
news_derive_event_afresh (NewsStore *store, gint64 event)
{
  news_db_run (store, "UPDATE events SET tally = NULL WHERE event = ?1", event);
  news_derive_event_later (store, event);
}

/* The tally. */

static void
count_afresh (NewsStore *store, gint64 event, GArray *tally)
{
  g_array_set_size (tally, 0);
  g_autoptr (NewsRows) rows = news_db_query (
      store, "SELECT type, day, tags FROM items WHERE event = ?1 AND state = 0", event);
  while (news_rows_next (rows))
    {
      g_autoptr (GArray) tags = news_rows_tags (rows, 2);
      count_item (store, tally, news_rows_number (rows, 0), news_rows_number (rows, 1), tags, 1);
    }
}

static void
unpack_onto (GArray *tally, const void *packed, gsize size)
{
  NewsCursor cursor = news_cursor (packed, size);
  for (Count count = { 0 }; news_cursor_left (&cursor) > 0 && !cursor.damaged;)
    {
      count.key += news_cursor_number (&cursor);
      count.items = news_cursor_number (&cursor);
      g_array_append_val (tally, count);
    }
}

static int
compare_keys (gconstpointer first, gconstpointer second)
{
  const Count *a = first, *b = second;
  return (a->key > b->key) - (a->key < b->key);
}

/* Adds up the counts of each key, and fills in @event from them. Returns the packed tally. */
static GString *
add_up (GArray *tally, NewsEvent *event)
{
  GString *packed = g_string_new (NULL);
  g_array_sort (tally, compare_keys);
  gint64 last_key = 0;
  for (guint i = 0; i < tally->len;)
    {
      Count total = { g_array_index (tally, Count, i).key };
      for (; i < tally->len && g_array_index (tally, Count, i).key == total.key; i++)
        total.items += g_array_index (tally, Count, i).items;
      if (total.items <= 0)
        continue;
      news_put_number (packed, total.key - last_key);
      news_put_number (packed, total.items);
      last_key = total.key;

      Kind kind = total.key % N_KINDS;
      event->items += kind == OF_TYPE ? total.items : 0;
      event->media += kind == OF_TYPE;
      event->sources += kind == OF_SOURCE;
      event->ended = kind == OF_DAY ? total.key / N_KINDS : event->ended;
      event->began = event->began != 0 ? event->began : event->ended;
    }
  event->stars = news_stars_for_coverage (event);
  return packed;
}

/* The name. */

/* The item whose headline is most like the others', among the event's first and last. Of equals, a
 * dated one wins, then the earliest. Media count only where there is no text. */
static gint64
choose_leader (NewsStore *store, gint64 event)
{
  g_autoptr (GPtrArray) headlines = g_ptr_array_new_with_free_func (g_free);
  gint64 items[HEADLINES_COMPARED] = { 0 };
  gboolean has_text = FALSE;
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT item, title, type = 0 FROM items WHERE item IN ("
      " SELECT * FROM"
      " (SELECT item FROM items WHERE event = ?1 AND state = 0 ORDER BY item LIMIT ?2)"
      " UNION ALL SELECT * FROM"
      " (SELECT item FROM items WHERE event = ?1 AND state = 0 ORDER BY item DESC LIMIT ?2))"
      " ORDER BY type != 0, day = 0, moment, item",
      event, HEADLINES_COMPARED / 2);
  while (news_rows_next (rows) && (news_rows_number (rows, 2) || !has_text))
    {
      has_text = news_rows_number (rows, 2);
      items[headlines->len] = news_rows_number (rows, 0);
      g_ptr_array_add (headlines, g_strdup (news_rows_text (rows, 1)));
    }
  return items[news_headlines_most_typical (headlines)];
}

static char *
headline_in (NewsStore *store, gint64 event, gint64 item)
{
  return news_db_text (
      store, "SELECT title FROM items WHERE item = ?1 AND +event = ?2 AND +state = 0", item, event);
}

/* An event's row. */
typedef struct
{
  NewsEvent event;
  NewsNaming naming;
  gint64 leader;
  gint64 story;
} Row;

/* A new name must be told of each item, so a large event looks for one only when it has doubled or
 * has lost its leader. */
static char *
name_after_leader (NewsStore *store, const Row *old, Row *row)
{
  gint64 event = row->event.event;
  gboolean is_settled = row->event.items > HEADLINES_COMPARED
                        && g_bit_storage (row->event.items) <= g_bit_storage (old->event.items);
  g_autofree char *headline = is_settled ? headline_in (store, event, old->leader) : NULL;
  row->leader = old->leader;
  if (headline == NULL)
    {
      row->leader = row->event.items == 1 ? news_db_number (
                        store, "SELECT item FROM items WHERE event = ?1 AND state = 0", event)
                                          : choose_leader (store, event);
      headline = headline_in (store, event, row->leader);
    }
  return headline != NULL ? news_event_name_from_title (headline) : g_strdup ("");
}

static void
give_name (NewsStore *store, const Row *old, Row *row)
{
  gint64 event = row->event.event;
  if (old->naming == NEWS_NAMED_BY_USER
      || (old->naming == NEWS_NAMED_IN_FORMAT_1
          && !news_event_claims_recover (store, event, old->event.name)))
    {
      row->naming = NEWS_NAMED_BY_USER;
      row->event.name = g_strdup (old->event.name);
    }
  else if ((row->event.name = news_event_claimed_name (store, event, old->event.name)) != NULL)
    row->naming = NEWS_NAMED_BY_FILE;
  else
    row->event.name = name_after_leader (store, old, row);
}

/* Adds the stored tally to @tally. Returns FALSE if there is none. */
static gboolean
load (NewsStore *store, Row *row, GArray *tally)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT name, began, items, stars, named, leader, tally, tally NOT NULL, story FROM events"
      " WHERE event = ?1",
      row->event.event);
  if (!news_rows_next (rows))
    return FALSE;
  row->event.name = g_strdup (news_rows_text (rows, 0));
  row->event.began = news_rows_number (rows, 1);
  row->event.items = news_rows_number (rows, 2);
  row->event.stars = news_rows_number (rows, 3);
  row->naming = news_rows_number (rows, 4);
  row->leader = news_rows_number (rows, 5);
  row->story = news_rows_number (rows, 8);
  gsize size;
  const void *packed = news_rows_blob (rows, 6, &size);
  unpack_onto (tally, packed, size);
  return news_rows_number (rows, 7);
}

static void
save (NewsStore *store, const Row *row, const GString *tally)
{
  const NewsEvent *event = &row->event;
  news_db_run (store,
               "UPDATE events SET name = ?2, named = ?3, leader = ?4, began = ?5, ended = ?6,"
               " items = ?7, sources = ?8, media = ?9, stars = ?10, tally = ?11 WHERE event = ?1",
               event->event, event->name, row->naming, row->leader, event->began, event->ended,
               event->items, event->sources, event->media, event->stars,
               news_arg_blob (tally->str, tally->len));
}

static void
pass_on_stars (NewsStore *store, const NewsEvent *event)
{
  g_autoptr (GArray) changed = news_db_numbers (
      store,
      "SELECT item FROM items WHERE event = ?1 AND state = 0 AND own_stars = 0 AND stars != ?2",
      event->event, event->stars);
  for (guint i = 0; i < changed->len; i++)
    news_derive_state (store, g_array_index (changed, gint64, i), 0);
}

void
news_derive_event_now (NewsStore *store, gint64 number)
{
  Batch *batch = news_db_module (store, &module);
  GArray *tally = g_hash_table_lookup (batch->changes, GSIZE_TO_POINTER (number));
  if (tally == NULL)
    return;
  Row old = { { number } }, row = old;
  gboolean was_counted = load (store, &old, tally);
  if (!was_counted)
    count_afresh (store, number, tally);
  g_autoptr (GString) packed = add_up (tally, &row.event);
  give_name (store, &old, &row);
  save (store, &row, packed);

  gboolean has_moved =
      old.event.began != row.event.began || g_strcmp0 (old.event.name, row.event.name) != 0;
  if (has_moved && old.event.items > 0)
    news_history_note_event (store, number);
  if (old.event.stars != row.event.stars || !was_counted)
    pass_on_stars (store, &row.event);
  if (old.story != 0 && (has_moved || old.event.items != row.event.items || !was_counted))
    news_derive_story_later (store, old.story);
  g_free (old.event.name);
  g_free (row.event.name);
  g_hash_table_remove (batch->changes, GSIZE_TO_POINTER (number));
}
