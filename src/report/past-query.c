/* A query against the catalogue as it stood. */
#include "db/ids.h"
#include "db/item-rows.h"
#include "query/conditions.h"
#include "query/days.h"
#include "query/evaluate.h"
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

/* For a condition that tags decide. */
static NewsSet *
items_tagged (NewsStore *store, const NewsPast *past, const NewsQueryNode *node)
{
  g_autoptr (NewsSet) tags = news_set_take_numbers (news_condition_tags (store, node));
  NewsSet *items = news_condition_items (store, node, past->visible);
  roaring_bitmap_andnot_inplace (items, past->changed);
  for (const NewsPastItem *then = past->items; then->item != 0; then++)
    if (had_any (past, then, tags))
      roaring_bitmap_add (items, then->item);
  return items;
}

static void
add_event (guint32 item G_GNUC_UNUSED, NewsRows *rows, gpointer events)
{
  roaring_bitmap_add (events, news_rows_number (rows, 1));
}

static NewsSet *
present_events (NewsStore *store, const NewsSet *items)
{
  NewsSet *events = roaring_bitmap_create ();
  news_item_rows_read (store, items, "SELECT item, event FROM items WHERE item BETWEEN ?1 AND ?2",
                       add_event, events);
  return events;
}

static NewsSet *
events_on (NewsStore *store, const NewsPast *past, NewsDays days)
{
  g_autoptr (NewsSet) items =
      items_tagged (store, past, &(NewsQueryNode){ NEWS_NODE_DATE, .days = days });
  g_autoptr (NewsSet) unchanged = roaring_bitmap_andnot (items, past->changed);
  NewsSet *events = present_events (store, unchanged);
  for (const NewsPastItem *then = past->items; then->item != 0; then++)
    if (roaring_bitmap_contains (items, then->item))
      roaring_bitmap_add (events, then->event);
  return events;
}

/* For a condition on events. One is undated if all its items are. */
static NewsSet *
events_meeting (NewsStore *store, const NewsPast *past, const NewsQueryNode *node)
{
  if (node->kind == NEWS_NODE_CONNECTOR)
    return roaring_bitmap_of (1, (guint32) news_event_from_connector (store, node->value));
  if (node->kind != NEWS_NODE_EVENT_DATE)
    {
      g_autoptr (NewsSet) members = news_condition_items (store, node, past->visible);
      return present_events (store, members);
    }

  NewsDays days = news_days_resolve (node->days);
  NewsSet *events = events_on (store, past, days);
  g_autoptr (NewsSet) earlier =
      events_on (store, past, (NewsDays){ 1, days.last == 0 ? LAST_DAY : days.first - 1 });
  roaring_bitmap_andnot_inplace (events, earlier);
  return events;
}

static NewsSet *
items_in_events (NewsStore *store, const NewsPast *past, const NewsQueryNode *node)
{
  g_autoptr (NewsSet) events = events_meeting (store, past, node);
  NewsSet *items = roaring_bitmap_create ();
  NEWS_SET_EACH (each, events)
    {
      g_autoptr (NewsRows) rows =
          news_db_query (store, "SELECT item FROM items WHERE event = ?1", each.current_value);
      while (news_rows_next (rows))
        roaring_bitmap_add (items, news_rows_number (rows, 0));
    }
  roaring_bitmap_andnot_inplace (items, past->changed);
  for (const NewsPastItem *then = past->items; then->item != 0; then++)
    if (roaring_bitmap_contains (events, then->event))
      roaring_bitmap_add (items, then->item);
  return items;
}

static NewsSet *
meet_condition (NewsStore *store, const NewsQueryNode *node, gconstpointer data)
{
  const NewsPast *past = data;
  NewsSet *items;
  if (node->kind <= NEWS_NODE_DATE)
    items = items_tagged (store, past, node);
  else if (node->kind >= NEWS_NODE_EVENT_DATE && node->kind <= NEWS_NODE_STORY)
    items = items_in_events (store, past, node);
  else
    items = news_condition_items (store, node, past->visible);
  if (node->kind >= NEWS_NODE_EVENT || news_facet_is (node->facet, NEWS_SUBJECT))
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
      g_auto (NewsItemTexts) texts = { store, item, news_past_records (store, past, item) };
      if (news_outcome_has_texts (outcome, &texts))
        roaring_bitmap_add (outcome->sure, item);
      else
        roaring_bitmap_remove (outcome->possible, item);
    }
  return news_outcome_items (outcome, store, error);
}
