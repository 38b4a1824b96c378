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

/* The older connector lives on. Two events that were both shaped on purpose stay apart. */
static gboolean
join (NewsStore *store, gint64 a, gint64 b, GError **error)
{
  a = news_event_resolve (store, a);
  b = news_event_resolve (store, b);
  if (a == b || a == 0 || b == 0
      || (news_event_is_pinned (store, a) && news_event_is_pinned (store, b)))
    return TRUE;
  return news_event_merge (store, MIN (a, b), MAX (a, b), error);
}

/* Joins two events that the files themselves put together. @other may be 0. */
static gboolean
tie (NewsStore *store, gint64 event, gint64 other, GError **error)
{
  if (other != 0)
    news_event_tie (store, other);
  return join (store, event, other, error);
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
      g_auto (NewsEntry) entry = { 0 };
      g_autoptr (NewsEvent) event =
          news_entry_load (store, g_array_index (items, gint64, i), &entry, NULL)
              ? news_event_load (store, entry.event, NULL)
              : NULL;
      g_autofree char *its_key = event != NULL ? news_event_key_of_name (event->name) : NULL;
      if (g_strcmp0 (its_key, key) == 0)
        return event->event;
    }
  return 0;
}

gint64
news_group_choose (NewsFiler *filer, const NewsRecord *record, gint64 tied_to,
                   const NewsMatch *match, GError **error)
{
  NewsStore *store = filer->store;
  g_autoptr (GPtrArray) keys = keys_of (record);
  gint64 event = 0;
  for (guint i = 0; event == 0 && i < (record->event != NULL ? 1 : keys->len); i++)
    event = news_event_of_key (store, keys->pdata[i]);
  if (event == 0 && record->event != NULL)
    event = event_headed (store, record->event);
  if (event != 0)
    return event;
  if (record->event != NULL)
    return match->event != 0
                   && !news_event_is_pinned (store, news_event_resolve (store, match->event))
               ? news_event_resolve (store, match->event)
               : news_event_create (store, error);
  if (tied_to != 0)
    return news_event_resolve (store, tied_to);
  if (match->event == 0)
    return news_event_create (store, error);

  event = news_event_resolve (store, match->event);
  gint64 other = match->also_event != 0 ? news_event_resolve (store, match->also_event) : 0;
  if (other == 0 || news_event_is_pinned (store, event) || news_event_is_pinned (store, other))
    return event;
  return join (store, event, other, error) ? MIN (event, other) : 0;
}

gboolean
news_group_tie (NewsFiler *filer, const NewsRecord *record, gint64 item, gint64 tied_to,
                GError **error)
{
  if (record->event == NULL && record->groups == NULL && tied_to == 0)
    return TRUE;
  NewsStore *store = filer->store;
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load_any (store, item, &entry, error))
    return FALSE;

  g_autoptr (GPtrArray) keys = keys_of (record);
  for (guint i = 0; i < keys->len; i++)
    {
      gint64 event = news_event_resolve (store, entry.event);
      gint64 tied = news_event_of_key (store, keys->pdata[i]);
      gboolean is_name = i == 0 && record->event != NULL;
      if (tied == 0 && is_name && news_event_is_pinned (store, event))
        continue;
      if (tied == 0 && !is_name)
        news_event_set_key (store, keys->pdata[i], event);
      if (!tie (store, event, tied, error))
        return FALSE;
      if (is_name
          && (tied == 0 || news_event_resolve (store, tied) == news_event_resolve (store, event)))
        news_event_claim (store, item, record->event);
    }
  return tie (store, entry.event, tied_to, error);
}
