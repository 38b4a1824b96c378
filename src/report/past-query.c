/* A query against the catalogue as it stood. */
#include "catalogue/drops.h"
#include "db/db.h"
#include "query/conditions.h"
#include "query/days.h"
#include "query/evaluate.h"
#include "query/names.h"
#include "report/past.h"

#define LAST_DAY 99999999

static gboolean
had_any (const NewsPast *past, const NewsPastItem *item, const NewsSet *tags)
{
  for (guint i = 0; i < item->n_tags; i++)
    if (roaring_bitmap_contains (tags, g_array_index (past->tags, guint32, item->first_tag + i)))
      return TRUE;
  return FALSE;
}

/* Takes @numbers, which may be NULL after a fault. */
static NewsSet *
items_tagged (const NewsPast *past, GArray *numbers)
{
  g_autoptr (NewsSet) tags = news_set_take_numbers (numbers);
  NewsSet *items = tags != NULL ? roaring_bitmap_create () : NULL;
  for (guint32 item = 0; tags != NULL && item < past->items->len; item++)
    if (had_any (past, news_past_item (past, item), tags))
      roaring_bitmap_add (items, item);
  return items;
}

static NewsSet *
items_dated (NewsStore *store, const NewsPast *past, NewsDays days)
{
  return items_tagged (
      past, news_db_numbers (store,
                             "SELECT tag FROM tags WHERE facet = ?1 AND length(key) > 4"
                             " AND key NOT LIKE '____/__'"
                             " AND CAST(replace(key, '/', '') AS INTEGER) BETWEEN ?2 AND ?3",
                             NEWS_FACET_DATE, days.first, days.last));
}

static NewsSet *
events_on (NewsStore *store, const NewsPast *past, NewsDays days)
{
  g_autoptr (NewsSet) items = items_dated (store, past, days);
  roaring_bitmap_and_inplace (items, past->visible);
  NewsSet *events = roaring_bitmap_create ();
  NEWS_SET_EACH (each, items)
    roaring_bitmap_add (events, news_past_item (past, each.current_value)->event);
  return events;
}

/* An event is undated if all its items are. */
static NewsSet *
events_begun (NewsStore *store, const NewsPast *past, NewsDays days)
{
  NewsSet *events = events_on (store, past, days);
  g_autoptr (NewsSet) earlier =
      events_on (store, past, (NewsDays){ 1, days.last == 0 ? LAST_DAY : days.first - 1 });
  roaring_bitmap_andnot_inplace (events, earlier);
  return events;
}

static NewsSet *
events_named (NewsStore *store, const NewsPast *past, const NewsQueryNode *node, GError **error)
{
  g_autoptr (NewsSet) members = news_condition_items (store, node, past->visible, error);
  if (members == NULL)
    return NULL;
  NewsSet *events = roaring_bitmap_create ();
  NEWS_SET_EACH (each, members)
    roaring_bitmap_add (events, news_db_number (store, "SELECT event FROM items WHERE item = ?1",
                                                each.current_value));
  return events;
}

/* Takes @taken, which may be NULL after a fault. */
static NewsSet *
items_in_events (const NewsPast *past, NewsSet *taken)
{
  g_autoptr (NewsSet) events = taken;
  NewsSet *items = events != NULL ? roaring_bitmap_create () : NULL;
  for (guint32 item = 0; events != NULL && item < past->items->len; item++)
    if (roaring_bitmap_contains (events, news_past_item (past, item)->event))
      roaring_bitmap_add (items, item);
  return items;
}

static NewsSet *
items_meeting (NewsStore *store, const NewsPast *past, const NewsQueryNode *node, GError **error)
{
  switch (node->kind)
    {
    case NEWS_NODE_NAME:
      return items_tagged (past, news_name_tags (store, node, error));
    case NEWS_NODE_TAG:
      return items_tagged (
          past, news_db_numbers (store, "SELECT tag FROM tags WHERE facet = ?1 AND key = ?2",
                                 node->facet, node->value));
    case NEWS_NODE_DROP:
      return news_drop_items (store, node->value, error);
    case NEWS_NODE_DATE:
      return items_dated (store, past, news_days_resolve (node->days));
    case NEWS_NODE_TONE:
    case NEWS_NODE_VALUE:
      return news_condition_items (store, node, past->visible, error);
    case NEWS_NODE_EVENT_DATE:
      return items_in_events (past, events_begun (store, past, news_days_resolve (node->days)));
    case NEWS_NODE_EVENT:
    case NEWS_NODE_STORY:
      return items_in_events (past, events_named (store, past, node, error));
    default:
      return items_in_events (
          past, roaring_bitmap_of (1, (guint32) news_event_from_connector (store, node->value)));
    }
}

static NewsSet *
meet_condition (NewsStore *store, const NewsQueryNode *node, gconstpointer data, GError **error)
{
  const NewsPast *past = data;
  NewsSet *items = items_meeting (store, past, node, error);
  if (items != NULL && (node->kind >= NEWS_NODE_EVENT || news_facet_is (node->facet, NEWS_SUBJECT)))
    roaring_bitmap_andnot_inplace (items, past->withheld);
  return items;
}

static gboolean
has_words (const NewsQueryNode *node)
{
  for (guint i = 0; i < node->children->len; i++)
    if (has_words (node->children->pdata[i]))
      return TRUE;
  return news_node_is_text (node);
}

NewsSet *
news_past_query (NewsStore *store, const NewsPast *past, const NewsQuery *query, GError **error)
{
  g_autoptr (NewsSet) universe = roaring_bitmap_copy (past->visible);
  if (has_words (query->root))
    roaring_bitmap_andnot_inplace (universe, past->withheld);

  NewsQueryFiling filing = { meet_condition, past, past->reworded };
  g_autoptr (NewsOutcome) outcome = news_evaluate_as_filed (store, query, universe, &filing, error);
  if (outcome == NULL)
    return NULL;

  g_autoptr (NewsSet) unsure = roaring_bitmap_andnot (outcome->possible, outcome->sure);
  roaring_bitmap_and_inplace (unsure, past->reworded);
  NEWS_SET_EACH (each, unsure)
    {
      guint32 item = each.current_value;
      /* With no list of copies left to load, these stories are all. */
      g_auto (NewsItemTexts) texts = { store, item, news_past_records (store, past, item),
                                       g_array_new (FALSE, FALSE, sizeof (gint64)) };
      if (news_outcome_has_texts (outcome, &texts))
        roaring_bitmap_add (outcome->sure, item);
      else
        roaring_bitmap_remove (outcome->possible, item);
    }
  return news_outcome_items (outcome, store, error);
}
