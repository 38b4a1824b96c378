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

/* Takes @items, or else @error, which sticks. */
static NewsSet *
or_fault (NewsStore *store, NewsSet *items, GError **error)
{
  if (items == NULL)
    news_db_fault (store, *error);
  return items ?: roaring_bitmap_create ();
}

NewsSet *
news_tagged_items (NewsStore *store, gint64 tag)
{
  GError *error = NULL;

  return or_fault (store, news_tag_items (store, tag, &error), &error);
}

/* Takes whole years and months where it can. */
static GArray *
add_days (NewsStore *store, gint64 parent, NewsDays days, GArray *tags)
{
  g_autoptr (GArray) parts = news_date_tags (store, parent);

  for (guint i = 0; i < parts->len; i++)
    {
      NewsDateTag part = g_array_index (parts, NewsDateTag, i);

      if (part.days.first >= days.first && part.days.last <= days.last)
        g_array_append_val (tags, part.tag);
      else if (part.days.last >= days.first && part.days.first <= days.last)
        add_days (store, part.tag, days, tags);
    }
  return tags;
}

GArray *
news_condition_tags (NewsStore *store, const NewsQueryNode *node)
{
  switch (node->kind)
    {
    case NEWS_NODE_TAG:
      return news_db_numbers (store, "SELECT tag FROM tags WHERE facet = ?1 AND key = ?2",
                              node->facet, node->value);
    case NEWS_NODE_NAME:
      return news_name_tags (store, node);
    case NEWS_NODE_DATE:
      return add_days (store, 0, news_days_resolve (node->days),
                       g_array_new (FALSE, FALSE, sizeof (gint64)));
    default:
      return NULL;
    }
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
story_items (NewsStore *store, const NewsQueryNode *node)
{
  const char *underscore = strrchr (node->value, '_');
  gint64 by_id = news_story_from_id (store, underscore != NULL ? underscore + 1 : node->value);
  GError *error = NULL;
  NewsSet *items = or_fault (store, news_story_items (store, by_id, &error), &error);
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT story, name FROM stories WHERE listed");

  while (news_rows_next (rows))
    if (news_pattern_is_in (node->pattern, news_rows_text (rows, 1)))
      add_rows (
          items,
          news_db_query (store,
                         "SELECT item FROM events CROSS JOIN items USING (event) WHERE story = ?1",
                         news_rows_number (rows, 0)));
  return items;
}

static NewsSet *
valued_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe)
{
  g_autoptr (GArray) terms = news_value_terms (node->field, node->value);
  g_autoptr (NewsPattern) pattern = news_pattern_of_terms (terms);
  g_auto (NewsLookupSource) source = news_lookup_source (store, universe);
  g_autoptr (NewsLookup) lookup = news_lookup_new (&source, pattern, NEWS_TEXT_BODY);
  g_autoptr (NewsSet) candidates =
      terms->len > 0 && source.allowance >= 0 ? news_lookup_candidates (lookup, universe) : NULL;

  return news_values_find (store, node->field, node->value, candidates ?: universe);
}

NewsSet *
news_condition_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe)
{
  g_autoptr (NewsSet) items = roaring_bitmap_create ();
  g_autoptr (GArray) tags = news_condition_tags (store, node);
  GError *error = NULL;

  switch (node->kind)
    {
    case NEWS_NODE_DROP:
      return or_fault (store, news_drop_items (store, node->value, &error), &error);
    case NEWS_NODE_STORY:
      return story_items (store, node);
    case NEWS_NODE_TONE:
      return news_toned_items (store, node, universe);
    case NEWS_NODE_VALUE:
      return valued_items (store, node, universe);
    case NEWS_NODE_CONNECTOR:
      add_event (store, items,
                 news_event_resolve (store, news_event_from_connector (store, node->value)));
      break;
    case NEWS_NODE_EVENT_DATE:
      add_events_begun (store, items, news_days_resolve (node->days), universe);
      break;
    case NEWS_NODE_EVENT:
      add_events_matching (store, items, node->pattern, universe);
      break;
    default:
      for (guint i = 0; i < tags->len; i++)
        {
          g_autoptr (NewsSet) own = news_tagged_items (store, g_array_index (tags, gint64, i));
          roaring_bitmap_or_inplace (items, own);
        }
    }
  return g_steal_pointer (&items);
}
