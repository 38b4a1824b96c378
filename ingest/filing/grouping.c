/* Which event an item is in. What a file states ties it to one; likeness decides the rest. */

#include "catalogue/event-claims.h"
#include "catalogue/events.h"
#include "ingest/filing/filer-private.h"
#include "query/query.h"

#define HEADLINES_TRIED 16

/* The stated event's key, if any, comes first. */
static GPtrArray *
keys_of (const NewsRecord *record)
{
  GPtrArray *keys = g_ptr_array_new_with_free_func (g_free);
  if (record->event != NULL)
    g_ptr_array_add (keys, news_event_key_of_name (record->event));
  for (guint i = 0; record->groups != NULL && i < record->groups->len; i++)
    g_ptr_array_add (keys, g_strconcat ("group:", record->groups->pdata[i], NULL));
  return keys;
}

void
news_group_keep_keys (NewsStore *store, const NewsRecord *record, gint64 item, gint64 event)
{
  g_autoptr (GPtrArray) keys = keys_of (record);
  for (guint i = 0; i < keys->len; i++)
    {
      gint64 tied = news_event_of_key (store, keys->pdata[i]);
      gboolean is_name = i == 0 && record->event != NULL;
      if (is_name && (tied == 0 || tied == event))
        news_event_claim (store, item, record->event);
      else if (tied == 0)
        news_event_set_key (store, keys->pdata[i], event);
    }
}

/* The older connector lives on. */
static gint64
join (NewsStore *store, gint64 a, gint64 b)
{
  news_event_merge (store, MIN (a, b), MAX (a, b));
  return MIN (a, b);
}

/* Joins two events that the files themselves put together. @other may be 0. Two that were
 * both shaped on purpose stay apart. */
static void
tie (NewsStore *store, gint64 event, gint64 other)
{
  if (other == 0)
    return;
  news_event_tie (store, other);
  event = news_event_resolve (store, event);
  other = news_event_resolve (store, other);
  if (!news_event_is_pinned (store, event) || !news_event_is_pinned (store, other))
    join (store, event, other);
}

/* The latest event that took @name from a headline, or 0. Events have no index by name, but
 * headlines have one by their words. */
static gint64
event_headed (NewsStore *store, const char *name)
{
  g_autofree char *key = news_event_key_of_name (name);
  g_autofree char *phrase = g_strdelimit (g_strdup (name), "\"", ' ');
  g_autofree char *text = g_strdup_printf ("title:\"%s\"", phrase);
  g_autoptr (NewsQuery) query = news_query_parse (text, NULL);
  g_autoptr (GArray) items =
      query != NULL ? news_query_page (store, query, NULL, NEWS_ORDER_NEWEST, HEADLINES_TRIED, NULL)
                    : NULL;
  for (guint i = 0; items != NULL && i < items->len; i++)
    {
      g_autoptr (NewsEvent) event =
          news_event_load (store, news_item_event (store, g_array_index (items, gint64, i)), NULL);
      g_autofree char *its_key = event != NULL ? news_event_key_of_name (event->name) : NULL;
      if (g_strcmp0 (its_key, key) == 0)
        return event->event;
    }
  return 0;
}

gint64
news_group_choose (NewsStore *store, const NewsRecord *record, gint64 tied_to,
                   const NewsMatch *match)
{
  g_autoptr (GPtrArray) keys = keys_of (record);
  gint64 event = 0;
  for (guint i = 0; event == 0 && i < (record->event != NULL ? 1 : keys->len); i++)
    event = news_event_of_key (store, keys->pdata[i]);
  if (event == 0 && record->event != NULL)
    event = event_headed (store, record->event);
  if (event != 0)
    return event;
  if (record->event == NULL && tied_to != 0)
    return news_event_resolve (store, tied_to);

  event = news_event_resolve (store, match->event);
  if (event == 0 || (record->event != NULL && news_event_is_pinned (store, event)))
    return news_event_create (store);
  gint64 other = record->event == NULL ? news_event_resolve (store, match->also_event) : 0;
  if (other == 0 || news_event_is_pinned (store, event) || news_event_is_pinned (store, other))
    return event;
  return join (store, event, other);
}

void
news_group_tie (NewsStore *store, const NewsRecord *record, gint64 item, gint64 tied_to)
{
  if (record->event == NULL && record->groups == NULL && tied_to == 0)
    return;
  g_autoptr (GPtrArray) keys = keys_of (record);
  for (guint i = 0; i < keys->len; i++)
    {
      gint64 event = news_item_event (store, item);
      gint64 tied = news_event_of_key (store, keys->pdata[i]);
      gboolean is_name = i == 0 && record->event != NULL;
      if (tied == 0 && is_name && news_event_is_pinned (store, event))
        continue;
      if (tied == 0 && !is_name)
        news_event_set_key (store, keys->pdata[i], event);
      tie (store, event, tied);
      if (is_name
          && (tied == 0 || news_event_resolve (store, tied) == news_event_resolve (store, event)))
        news_event_claim (store, item, record->event);
    }
  tie (store, news_item_event (store, item), tied_to);
}
