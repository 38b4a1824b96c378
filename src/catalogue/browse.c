#include "catalogue/browse.h"

#include "catalogue/history.h"
#include "catalogue/tag-sets.h"
#include "db/db.h"
#include "db/memo.h"

/* A tag's facet and parent never change, so a fixed table of them needs no upkeep. */
#define KNOWN_TAGS 32768

typedef struct
{
  guint32 tag;
  guint32 parent;
  NewsFacet facet;
} KnownTag;

static const NewsModule known_tags = { .size = KNOWN_TAGS * sizeof (KnownTag), .free = g_free };

static NewsSet *
checked (NewsStore *store, NewsSet *set, GError **error)
{
  if (news_db_ok (store, error))
    return set;
  roaring_bitmap_free (set);
  return NULL;
}

NewsSet *
news_items_of_events_begun (NewsStore *store, int first_day, int last_day, GError **error)
{
  NewsSet *items = news_db_set (store,
                                "SELECT item FROM events CROSS JOIN items USING (event)"
                                " WHERE events.items > 0 AND began BETWEEN ?1 AND ?2 AND state = 0",
                                first_day, last_day);
  return checked (store, items, error);
}

/* Runs @sql for each of @numbers, and gathers what it selects. */
static NewsSet *
map_set (NewsStore *store, const char *sql, const NewsSet *numbers, GError **error)
{
  NewsSet *mapped = roaring_bitmap_create ();
  NEWS_SET_EACH (each, numbers)
    {
      g_autoptr (NewsRows) rows = news_db_query (store, sql, each.current_value);
      while (news_rows_next (rows))
        roaring_bitmap_add (mapped, news_rows_number (rows, 0));
    }
  return checked (store, mapped, error);
}

NewsSet *
news_event_months (NewsStore *store, const NewsSet *events, GError **error)
{
  if (events != NULL)
    return map_set (store, "SELECT began / 100 FROM events WHERE event = ?1", events, error);

  /* One step of the index for each month, however many events there are. */
  NewsSet *months = news_db_set (store, "WITH RECURSIVE months (month) AS (SELECT -1 UNION ALL"
                                        "  SELECT (SELECT min(began) / 100 FROM events"
                                        "          WHERE items > 0 AND began >= (month + 1) * 100)"
                                        "  FROM months WHERE month IS NOT NULL)"
                                        " SELECT month FROM months WHERE month >= 0");
  return checked (store, months, error);
}

NewsSet *
news_events_of_items (NewsStore *store, const NewsSet *items, GError **error)
{
  return map_set (store, "SELECT event FROM items WHERE item = ?1 AND state = 0", items, error);
}

NewsSet *
news_items_of_events (NewsStore *store, const NewsSet *events, GError **error)
{
  return map_set (store, "SELECT item FROM items WHERE event = ?1 AND state = 0", events, error);
}

static gpointer
find_latest_first (NewsStore *store)
{
  return GSIZE_TO_POINTER (news_db_number (
      store,
      "SELECT min(item) FROM (SELECT item FROM items WHERE state = 0 ORDER BY item DESC LIMIT ?1)",
      NEWS_LATEST_COUNT));
}

gint64
news_latest_first (NewsStore *store)
{
  static const NewsMemo memo = { find_latest_first };
  return GPOINTER_TO_SIZE (news_db_memo (store, &memo, 0));
}

static KnownTag
know_tag (NewsStore *store, KnownTag *cache, guint32 tag)
{
  KnownTag *known = &cache[tag % KNOWN_TAGS];
  if (known->tag == tag)
    return *known;
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT parent, facet FROM tags WHERE tag = ?1", tag);
  if (!news_rows_next (rows))
    return (KnownTag){ .facet = NEWS_FACET_NONE };
  *known = (KnownTag){ tag, news_rows_number (rows, 0), news_rows_number (rows, 1) };
  return *known;
}

void
news_item_count_filings (NewsStore *store, const GArray *tags, guint counts[NEWS_N_FACETS])
{
  memset (counts, 0, NEWS_N_FACETS * sizeof *counts);
  KnownTag *cache = news_db_module (store, &known_tags);
  g_autofree KnownTag *known = g_new (KnownTag, tags->len);
  for (guint i = 0; i < tags->len; i++)
    known[i] = know_tag (store, cache, g_array_index (tags, gint64, i));
  for (guint i = 0; i < tags->len; i++)
    {
      guint child = 0;
      while (child < tags->len && known[child].parent != known[i].tag)
        child++;
      if (child == tags->len && known[i].facet < NEWS_N_FACETS)
        counts[known[i].facet]++;
    }
}

NewsSet *
news_all_tags_of_items (NewsStore *store, const NewsSet *items, GError **error)
{
  g_autoptr (NewsSet) all = roaring_bitmap_create ();
  NEWS_SET_EACH (each, items)
    {
      g_autoptr (GArray) tags = news_item_tags (store, each.current_value, error);
      if (tags == NULL)
        return NULL;
      for (guint i = 0; i < tags->len; i++)
        roaring_bitmap_add (all, g_array_index (tags, gint64, i));
    }
  return g_steal_pointer (&all);
}

NewsSet *
news_tags_of_items (NewsStore *store, const NewsSet *items, NewsFacet facet, GError **error)
{
  g_autoptr (NewsSet) all = news_all_tags_of_items (store, items, error);
  if (all == NULL)
    return NULL;
  KnownTag *cache = news_db_module (store, &known_tags);
  NewsSet *found = roaring_bitmap_create ();
  NEWS_SET_EACH (each, all)
    {
      KnownTag known = know_tag (store, cache, each.current_value);
      if (known.facet == facet && known.parent == 0)
        roaring_bitmap_add (found, known.tag);
    }
  return checked (store, found, error);
}

/* Takes @query, which gives an event and packed tags in each row. */
static void
add_filings (NewsRows *query, NewsSet *events, NewsSet *tags)
{
  g_autoptr (NewsRows) rows = query;
  while (news_rows_next (rows))
    {
      g_autoptr (GArray) own = news_rows_tags (rows, 1);
      roaring_bitmap_add (events, news_rows_number (rows, 0));
      for (guint i = 0; i < own->len; i++)
        roaring_bitmap_add (tags, g_array_index (own, gint64, i));
    }
}

NewsTouched *
news_touched_since (NewsStore *store, gint64 change, GError **error)
{
  news_store_begin_reading (store);
  g_autoptr (NewsTouched) touched = g_new (NewsTouched, 1);
  *touched = (NewsTouched){
    .last_change = MAX (change, news_history_last (store)),
    .items = news_db_set (store, "SELECT item FROM history WHERE change > ?1", change),
    .former_tags = roaring_bitmap_create (),
    .former_events = roaring_bitmap_create (),
  };
  /* Every state that the items had from @change on, but their last. */
  add_filings (
      news_db_query (
          store,
          "SELECT former.event, former.tags FROM history later CROSS JOIN history former"
          " WHERE later.change > ?1 AND former.change"
          " = (SELECT max(change) FROM history WHERE item = later.item AND change < later.change)",
          change),
      touched->former_events, touched->former_tags);
  touched->tags = roaring_bitmap_copy (touched->former_tags);
  touched->events = roaring_bitmap_copy (touched->former_events);
  add_filings (news_db_query (store, "SELECT event, tags FROM history WHERE change > ?1", change),
               touched->events, touched->tags);
  news_store_end_reading (store);
  return news_db_ok (store, error) ? g_steal_pointer (&touched) : NULL;
}

void
news_touched_free (NewsTouched *touched)
{
  roaring_bitmap_free (touched->items);
  roaring_bitmap_free (touched->tags);
  roaring_bitmap_free (touched->events);
  roaring_bitmap_free (touched->former_tags);
  roaring_bitmap_free (touched->former_events);
  g_free (touched);
}

gint64
news_last_change_time (NewsStore *store)
{
  return news_db_number (store, "SELECT at FROM history ORDER BY change DESC LIMIT 1");
}
