#include "query/conditions.h"

#include "catalogue/drops.h"
#include "catalogue/events.h"
#include "catalogue/stories.h"
#include "db/ids.h"
#include "index/values.h"
#include "query/days.h"
#include "query/lookup.h"
#include "query/names.h"
#include "query/tones.h"

/* Up to this many items are asked about their events one by one. */
#define FEW_ITEMS 2000

static NewsSet *
tagged_items (NewsStore *store, const gint64 *tags, guint n_tags, GError **error)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();

  for (guint i = 0; i < n_tags; i++)
    {
      g_autoptr (NewsSet) own = news_tag_items (store, tags[i], error);
      if (own == NULL)
        return NULL;
      roaring_bitmap_or_inplace (items, own);
    }
  return g_steal_pointer (&items);
}

static NewsSet *
keyed_items (NewsStore *store, const NewsQueryNode *node, GError **error)
{
  gint64 tag = news_tag_find (store, node->facet, node->value);

  return tagged_items (store, &tag, tag != 0, error);
}

static NewsSet *
named_items (NewsStore *store, const NewsQueryNode *node, GError **error)
{
  g_autoptr (GArray) tags = news_name_tags (store, node, error);

  return tags != NULL ? tagged_items (store, (gint64 *) tags->data, tags->len, error) : NULL;
}

/* Takes @rows, whose first column is an item. */
static void
add_rows (NewsSet *items, NewsRows *rows)
{
  while (news_rows_next (rows))
    roaring_bitmap_add (items, news_rows_number (rows, 0));
  news_rows_done (rows);
}

static void
add_event (NewsStore *store, NewsSet *items, gint64 event)
{
  add_rows (items, news_db_query (store, "SELECT item FROM items WHERE event = ?1", event));
}

static gboolean
is_few (const NewsSet *items)
{
  return roaring_bitmap_get_cardinality (items) <= FEW_ITEMS;
}

static void
add_events_begun (NewsStore *store, NewsSet *items, NewsDays days, const NewsSet *universe)
{
  if (!is_few (universe))
    {
      add_rows (items, news_db_query (store,
                                      "SELECT item FROM events CROSS JOIN items USING (event)"
                                      " WHERE began BETWEEN ?1 AND ?2 AND events.items > 0",
                                      days.first, days.last));
      return;
    }
  NEWS_SET_EACH (each, universe)
    add_rows (items, news_db_query (store,
                                    "SELECT item FROM items CROSS JOIN events USING (event)"
                                    " WHERE item = ?1 AND began BETWEEN ?2 AND ?3",
                                    each.current_value, days.first, days.last));
}

/* Takes @rows of events and their names. */
static void
add_events_named (NewsStore *store, NewsSet *items, const NewsPattern *pattern, NewsRows *rows)
{
  while (news_rows_next (rows))
    if (news_pattern_is_in (pattern, news_rows_text (rows, 1)))
      add_event (store, items, news_rows_number (rows, 0));
  news_rows_done (rows);
}

/* An event that nobody named is called after the headline of one of its items, so the word index
 * leads to it. */
static void
add_events_matching (NewsStore *store, NewsSet *items, const NewsPattern *pattern,
                     const NewsSet *universe)
{
  g_autoptr (NewsSet) headlined = NULL;

  if (!is_few (universe))
    {
      g_auto (NewsLookupSource) source = news_lookup_source (store, NULL);
      g_autoptr (NewsLookup) lookup = news_lookup_new (&source, pattern, NEWS_TEXT_TITLE);

      headlined = news_lookup_candidates (lookup, NULL);
      add_events_named (store, items, pattern,
                        news_db_query (store, "SELECT event, name FROM events WHERE named"));
    }
  NEWS_SET_EACH (each, headlined != NULL ? headlined : universe)
    if (!roaring_bitmap_contains (items, each.current_value))
      add_events_named (store, items, pattern,
                        news_db_query (store,
                                       "SELECT event, name FROM items CROSS JOIN events"
                                       " USING (event) WHERE item = ?1",
                                       each.current_value));
}

static NewsSet *
event_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe, GError **error)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();

  if (node->kind == NEWS_NODE_CONNECTOR)
    add_event (store, items,
               news_event_resolve (store, news_event_from_connector (store, node->value)));
  else if (node->kind == NEWS_NODE_EVENT_DATE)
    add_events_begun (store, items, news_days_resolve (node->days), universe);
  else
    add_events_matching (store, items, node->pattern, universe);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

static NewsSet *
story_items (NewsStore *store, const NewsQueryNode *node, GError **error)
{
  const char *underscore = strrchr (node->value, '_');
  gint64 by_id = news_story_from_id (store, underscore != NULL ? underscore + 1 : node->value);
  g_autoptr (NewsSet) items = news_story_items (store, by_id, error);
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT story, name FROM stories WHERE listed");

  while (items != NULL && news_rows_next (rows))
    if (news_pattern_is_in (node->pattern, news_rows_text (rows, 1)))
      add_rows (
          items,
          news_db_query (store,
                         "SELECT item FROM events CROSS JOIN items USING (event) WHERE story = ?1",
                         news_rows_number (rows, 0)));
  return items != NULL && news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

static NewsSet *
valued_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe, GError **error)
{
  g_autoptr (GArray) terms = news_value_terms (node->field, node->value);
  g_autoptr (NewsPattern) pattern = news_pattern_of_terms (terms);
  g_auto (NewsLookupSource) source = news_lookup_source (store, universe);
  g_autoptr (NewsLookup) lookup = news_lookup_new (&source, pattern, NEWS_TEXT_BODY);
  g_autoptr (NewsSet) candidates =
      terms->len > 0 && source.allowance >= 0 ? news_lookup_candidates (lookup, universe) : NULL;

  return news_values_find (store, node->field, node->value, candidates ?: universe, error);
}

NewsSet *
news_condition_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe,
                      GError **error)
{
  switch (node->kind)
    {
    case NEWS_NODE_TAG:
      return keyed_items (store, node, error);
    case NEWS_NODE_NAME:
      return named_items (store, node, error);
    case NEWS_NODE_DROP:
      return news_drop_items (store, node->value, error);
    case NEWS_NODE_DATE:
      return news_days_items (store, node->days, error);
    case NEWS_NODE_STORY:
      return story_items (store, node, error);
    case NEWS_NODE_TONE:
      return news_toned_items (store, node, universe, error);
    case NEWS_NODE_VALUE:
      return valued_items (store, node, universe, error);
    default:
      return event_items (store, node, universe, error);
    }
}
