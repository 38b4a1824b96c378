#include "store/report/past.h"

#include "store/db.h"
#include "store/history.h"
#include "store/search/conditions.h"
#include "store/search/days.h"
#include "store/search/evaluate.h"
#include "store/search/names.h"

#include <time.h>

#define LAST_SECOND (24 * 3600 - 1)

static gboolean
parse_moment (const char *text, gint64 *moment, GError **error)
{
  NewsDays days;
  NewsDate date = { 0 };
  if (!news_date_parse (text, "ask", &date, NULL) && news_days_parse (text, &days))
    {
      days = news_days_resolve (days);
      date = (NewsDate){ .day = days.first == days.last ? days.first : 0 };
    }
  if (date.day == 0)
    return news_fail (error, NEWS_ERROR_USAGE,
                      "--as-of takes a day (2024-03-02, yesterday) or a time "
                      "(2024-03-02T08:15:00+08:00), not \"%s\"",
                      text);

  struct tm local = { .tm_year = date.day / 10000 - 1900,
                      .tm_mon = date.day / 100 % 100 - 1,
                      .tm_mday = date.day % 100,
                      .tm_isdst = -1 };
  int second = date.has_time ? date.second : LAST_SECOND;
  local.tm_hour = second / 3600;
  local.tm_min = second / 60 % 60;
  local.tm_sec = second % 60;
  *moment = date.has_time && date.has_zone ? news_date_to_unix (&date) : mktime (&local);
  return TRUE;
}

static void
mark (NewsSet *set, guint32 item, gboolean is_member)
{
  if (is_member)
    roaring_bitmap_add (set, item);
  else
    roaring_bitmap_remove (set, item);
}

static gboolean
replay (const NewsChange *change, gpointer data)
{
  NewsPast *past = data;
  mark (past->withheld, change->item, change->state > NEWS_STATE_TRASHED);
  if (change->at > past->moment)
    return TRUE;

  mark (past->visible, change->item, change->state == NEWS_STATE_VISIBLE);
  if (past->items->len <= change->item)
    g_array_set_size (past->items, change->item + 1);
  NewsPastItem *item = &g_array_index (past->items, NewsPastItem, change->item);
  if (change->tag_count > item->n_tags)
    {
      item->first_tag = past->tags->len;
      g_array_set_size (past->tags, past->tags->len + change->tag_count);
    }
  *item = (NewsPastItem){ change->event, change->copies, item->first_tag, change->tag_count };
  for (guint i = 0; i < change->tag_count; i++)
    g_array_index (past->tags, guint32, item->first_tag + i) = change->tags[i];
  return TRUE;
}

NewsPast *
news_past_load (NewsStore *store, const char *when, GError **error)
{
  gint64 moment = 0;
  if (!parse_moment (when, &moment, error))
    return NULL;

  g_autoptr (NewsPast) past = g_new (NewsPast, 1);
  *past = (NewsPast){ moment, roaring_bitmap_create (), roaring_bitmap_create (),
                      g_array_new (FALSE, TRUE, sizeof (NewsPastItem)),
                      g_array_new (FALSE, FALSE, sizeof (guint32)) };
  if (!news_history_each (store, 0, replay, past, error))
    return NULL;
  roaring_bitmap_and_inplace (past->withheld, past->visible);
  return g_steal_pointer (&past);
}

void
news_past_free (NewsPast *past)
{
  roaring_bitmap_free (past->visible);
  roaring_bitmap_free (past->withheld);
  g_array_unref (past->items);
  g_array_unref (past->tags);
  g_free (past);
}

static GArray *
tags_of_condition (NewsStore *store, const NewsNode *node, GError **error)
{
  if (node->kind == NEWS_NODE_NAME)
    return news_name_tags (store, node, error);
  if (node->kind == NEWS_NODE_TAG)
    return news_db_numbers (store, "SELECT tag FROM tags WHERE facet = ?1 AND key = ?2",
                            node->facet, node->value);

  NewsDays days = news_days_resolve (node->days);
  return news_db_numbers (store,
                          "SELECT tag FROM tags WHERE facet = ?1 AND length(key) > 4"
                          " AND key NOT LIKE '____/__'"
                          " AND CAST(replace(key, '/', '') AS INTEGER) BETWEEN ?2 AND ?3",
                          NEWS_FACET_DATE, days.first, days.last);
}

static gboolean
had_any (const NewsPast *past, const NewsPastItem *item, const NewsSet *tags)
{
  for (guint i = 0; i < item->n_tags; i++)
    if (roaring_bitmap_contains (tags, g_array_index (past->tags, guint32, item->first_tag + i)))
      return TRUE;
  return FALSE;
}

static NewsSet *
meet_condition (NewsStore *store, const NewsNode *node, gconstpointer data, GError **error)
{
  const NewsPast *past = data;
  if (node->kind == NEWS_NODE_EVENT || node->kind == NEWS_NODE_EVENT_DATE)
    return news_condition_items (store, node, past->visible, error);

  gboolean by_event = node->kind == NEWS_NODE_CONNECTOR;
  gint64 event = by_event ? news_event_from_connector (store, node->value) : 0;
  g_autoptr (NewsSet) tags =
      by_event ? NULL : news_set_take_numbers (tags_of_condition (store, node, error));
  if (!by_event && tags == NULL)
    return NULL;

  NewsSet *items = roaring_bitmap_create ();
  for (guint32 item = 0; item < past->items->len; item++)
    if (by_event ? news_past_item (past, item)->event == event
                 : had_any (past, news_past_item (past, item), tags))
      roaring_bitmap_add (items, item);
  if (by_event || node->facet == NEWS_FACET_PERSON)
    roaring_bitmap_andnot_inplace (items, past->withheld);
  return items;
}

static gboolean
has_words (const NewsNode *node)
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

  NewsFiling filing = { meet_condition, past };
  g_autoptr (NewsOutcome) outcome =
      news_evaluate_as_filed (store, query, universe, &filing, NULL, error);
  return outcome != NULL ? news_outcome_items (outcome, store, error) : NULL;
}
