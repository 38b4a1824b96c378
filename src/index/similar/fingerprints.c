#include "index/similar/fingerprints.h"

#include "db/db.h"

#define SELECT_PRINTS                                                                              \
  "SELECT item, label, by_user, keys, topic, chinese, source, timeless, type, state, day, event"   \
  " FROM items CROSS JOIN prints USING (item) "

#define SELECT_MEMBERS "SELECT item FROM items WHERE event = ?1 AND state = 0 "
#define CACHE_SLOTS 16384

G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN); /* of the stored hashes */

/* An item has one slot. The fingerprints take memory only as they are written. */
typedef struct
{
  sqlite3 *connection;
  gint64 items[CACHE_SLOTS]; /* 0 in a free slot */
  NewsFingerprint prints[CACHE_SLOTS];
} Cache;

static void
forget_row (void *state, int operation G_GNUC_UNUSED, const char *schema G_GNUC_UNUSED,
            const char *table, sqlite3_int64 row)
{
  gint64 *slot = &((Cache *) state)->items[(guint64) row % CACHE_SLOTS];
  if (*slot == row && (g_str_equal (table, "items") || g_str_equal (table, "prints")))
    *slot = 0;
}

static gpointer
create (NewsStore *store)
{
  Cache *cache = g_new0 (Cache, 1);
  cache->connection = news_db_connection (store);
  sqlite3_update_hook (cache->connection, forget_row, cache);
  return cache;
}

static void
outdate (gpointer state)
{
  Cache *cache = state;
  memset (cache->items, 0, sizeof cache->items);
}

static void
cache_free (gpointer state)
{
  sqlite3_update_hook (((Cache *) state)->connection, NULL, NULL);
  g_free (state);
}

static const NewsModule module = { .create = create, .outdate = outdate, .free = cache_free };

void
news_fingerprint_save (NewsStore *store, const NewsFingerprint *print)
{
  news_db_run (store, "DELETE FROM prints WHERE item = ?1", print->item);
  news_db_run (store, "INSERT OR FAIL INTO prints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", print->item,
               print->label, print->by_user,
               news_arg_blob (print->keys, print->n_keys * sizeof (guint32)),
               news_arg_blob (print->topic.terms, print->topic.count * sizeof (guint32)),
               print->topic.is_chinese, print->source, print->is_timeless);
}

static guint
read_hashes (NewsRows *rows, int column, guint32 *hashes, guint capacity)
{
  gsize size;
  const void *data = news_rows_blob (rows, column, &size);
  guint count = MIN (size / sizeof *hashes, capacity);
  if (count > 0)
    memcpy (hashes, data, count * sizeof *hashes);
  return count;
}

/* Takes @query. */
static guint
read_prints (NewsRows *query, NewsFingerprint *prints, guint limit)
{
  g_autoptr (NewsRows) rows = query;
  guint count = 0;
  while (count < limit && news_rows_next (rows))
    {
      NewsFingerprint *print = &prints[count++];
      print->item = news_rows_number (rows, 0);
      print->label = news_rows_number (rows, 1);
      print->by_user = news_rows_number (rows, 2);
      print->n_keys = read_hashes (rows, 3, print->keys, NEWS_FINGERPRINT_KEYS);
      print->topic.count = read_hashes (rows, 4, print->topic.terms, NEWS_TOPIC_TERMS);
      print->topic.is_chinese = news_rows_number (rows, 5);
      print->source = news_rows_number (rows, 6);
      print->is_timeless = news_rows_number (rows, 7);
      print->type = news_rows_number (rows, 8);
      print->state = news_rows_number (rows, 9);
      print->day = news_rows_number (rows, 10);
      print->event = news_rows_number (rows, 11);
    }
  return count;
}

gboolean
news_fingerprint_load (NewsStore *store, gint64 item, NewsFingerprint *print)
{
  Cache *cache = news_db_module (store, &module);
  guint slot = (guint64) item % CACHE_SLOTS;
  if (cache->items[slot] != item || item == 0)
    {
      if (!read_prints (news_db_query (store, SELECT_PRINTS "WHERE item = ?1", item),
                        &cache->prints[slot], 1))
        return FALSE;
      cache->items[slot] = item;
    }
  *print = cache->prints[slot];
  return TRUE;
}

void
news_fingerprint_prefetch (NewsStore *store, gint64 item)
{
  Cache *cache = news_db_module (store, &module);
  guint slot = (guint64) item % CACHE_SLOTS;
  __builtin_prefetch (&cache->items[slot]);
  for (gsize at = 0; at < sizeof (NewsFingerprint); at += 64)
    __builtin_prefetch ((char *) &cache->prints[slot] + at);
}

/* Takes @query, whose rows are items. */
static guint
load_each (NewsStore *store, NewsRows *query, NewsFingerprint *prints, guint limit)
{
  g_autoptr (NewsRows) rows = query;
  guint count = 0;
  while (count < limit && news_rows_next (rows))
    count += news_fingerprint_load (store, news_rows_number (rows, 0), &prints[count]);
  return count;
}

guint
news_fingerprints_after (NewsStore *store, gint64 item, NewsFingerprint *prints, guint limit)
{
  return read_prints (news_db_query (store, SELECT_PRINTS "WHERE item > ?1 ORDER BY item", item),
                      prints, limit);
}

static guint
load_first_of_event (NewsStore *store, gint64 event, NewsFingerprint *prints, guint limit)
{
  return load_each (store, news_db_query (store, SELECT_MEMBERS "ORDER BY item", event), prints,
                    limit);
}

guint
news_fingerprints_of_event (NewsStore *store, gint64 event, NewsFingerprint *prints, guint limit)
{
  guint first = load_first_of_event (store, event, prints, limit / 2);
  if (first < limit / 2)
    return first;
  NewsRows *last = news_db_query (store, SELECT_MEMBERS "AND item > ?2 ORDER BY item DESC", event,
                                  prints[first - 1].item);
  return first + load_each (store, last, prints + first, limit - first);
}

guint
news_fingerprints_of_story (NewsStore *store, gint64 story, NewsFingerprint *prints, guint limit)
{
  g_autoptr (GArray) events = news_db_numbers (
      store,
      "SELECT * FROM (SELECT event FROM events WHERE story = ?1 ORDER BY event LIMIT ?2)"
      " UNION SELECT * FROM (SELECT event FROM events WHERE story = ?1 ORDER BY event DESC LIMIT "
      "?3)",
      story, limit - limit / 3, limit / 3);
  guint count = 0;
  for (guint i = 0; i < events->len; i++)
    count += load_first_of_event (store, g_array_index (events, gint64, i), prints + count,
                                  (limit - count) / (events->len - i));
  return count;
}

GArray *
news_fingerprint_dated_versions (NewsStore *store, gint64 item, guint limit)
{
  return news_db_numbers (store, "SELECT version FROM versions WHERE item = ?1 AND day LIMIT ?2",
                          item, limit);
}

guint
news_fingerprints_count_of_event (NewsStore *store, gint64 event, guint limit)
{
  return news_db_number (
      store, "SELECT count(*) FROM (SELECT 1 FROM items WHERE event = ?1 LIMIT ?2)", event, limit);
}

gint64
news_fingerprints_last (NewsStore *store)
{
  return news_db_number (store, "SELECT max(item) FROM prints");
}

void
news_fingerprints_event_days (NewsStore *store, gint64 event, int *began, int *ended)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT began, ended FROM events WHERE event = ?1", event);
  gboolean found = news_rows_next (rows);
  *began = found ? news_rows_number (rows, 0) : 0;
  *ended = found ? news_rows_number (rows, 1) : 0;
}

gint64
news_label_for (NewsStore *store, const char *category)
{
  gint64 label = news_db_number (store, "SELECT label FROM labels WHERE category = ?1", category);
  if (label != 0)
    return label;
  return news_db_insert (store, "INSERT INTO labels (category) VALUES (?1)", category);
}

/* Only a visible item teaches its category. */
char *
news_label_category (NewsStore *store, gint64 label)
{
  return news_db_text (store,
                       "SELECT category FROM labels WHERE label = ?1 AND typeof(category) = 'text'"
                       " AND EXISTS (SELECT 1 FROM prints p CROSS JOIN items USING (item)"
                       "  WHERE p.label = ?1 AND p.label != 0 AND +state = 0)",
                       label);
}

gboolean
news_fingerprints_ok (NewsStore *store, GError **error)
{
  return news_db_ok (store, error);
}
