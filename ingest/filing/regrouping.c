/* A user's corrections to events. */

#include "base/text.h"
#include "catalogue/event-claims.h"
#include "catalogue/events.h"
#include "ingest/corrections.h"
#include "ingest/filing/filer-private.h"

gint64
news_event_find (NewsStore *store, const char *text, GError **error)
{
  const char *last = strrchr (text, '_') != NULL ? strrchr (text, '_') + 1 : text;
  g_autofree char *name = g_strndup (last, strcspn (last, "/."));
  g_auto (NewsEntry) entry = { 0 };
  if (news_entry_load (store, news_item_from_id (store, name), &entry, NULL))
    return entry.event;
  g_autoptr (NewsEvent) event =
      news_event_load (store, news_event_from_connector (store, name), NULL);
  if (event == NULL)
    news_fail (error, NEWS_ERROR_NOT_FOUND,
               "There is no event %s; give a connector or an item's id", text);
  return event != NULL ? event->event : 0;
}

gboolean
news_regroup_to_event (NewsStore *store, gint64 item, gint64 event, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load (store, item, &entry, error))
    return FALSE;
  news_event_pin (store, entry.event);
  news_event_pin (store, event);
  if (news_event_resolve (store, event) != entry.event)
    news_event_claims_void (store, item);
  news_event_move_item (store, item, event);
  return TRUE;
}

static void
give_name (NewsStore *store, gint64 event, const char *name)
{
  g_autofree char *tidy = news_text_tidy_line (name);
  g_autofree char *key = tidy != NULL ? news_event_key_of_name (tidy) : NULL;
  if (key != NULL)
    news_event_set_key (store, key, event);
  news_event_rename (store, event, tidy);
}

gboolean
news_regroup_to_connector (NewsStore *store, gint64 item, const char *connector, GError **error)
{
  if (*connector == '\0')
    return news_regroup_to_event (store, item, news_event_create (store), error);
  gint64 event = news_event_find (store, connector, error);
  return event != 0 && news_regroup_to_event (store, item, event, error);
}

gboolean
news_regroup_to_name (NewsStore *store, gint64 item, const char *name, GError **error)
{
  g_autoptr (NewsItem) loaded = news_item_load (store, item, error);
  if (loaded == NULL || g_str_equal (loaded->event_name, name))
    return loaded != NULL;
  g_autofree char *key = news_event_key_of_name (name);
  gint64 event = news_event_of_key (store, key);
  if (event == 0)
    event = news_event_named (store, name);
  if (event == 0)
    event = news_event_resolve (store, news_event_from_connector (store, name));
  if (event == 0)
    give_name (store, event = news_event_create (store), name);
  return news_regroup_to_event (store, item, event, error);
}

gboolean
news_correct_event_merge (NewsStore *store, gint64 into, const GArray *others, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  for (guint i = 0; i < others->len; i++)
    news_event_merge (store, into, g_array_index (others, gint64, i));
  news_event_tie (store, into);
  return news_store_commit (store, error);
}

gint64
news_correct_event_split (NewsStore *store, const GArray *items, GError **error)
{
  gboolean ok = news_store_begin (store, error);
  gint64 event = ok ? news_event_create (store) : 0;
  for (guint i = 0; ok && i < items->len; i++)
    ok = news_regroup_to_event (store, g_array_index (items, gint64, i), event, error);
  return news_store_finish (store, ok, error) ? event : 0;
}

gboolean
news_correct_event_name (NewsStore *store, gint64 event, const char *name, GError **error)
{
  if (!g_utf8_validate (name, -1, NULL))
    return news_fail (error, NEWS_ERROR_USAGE, "A name must be UTF-8 text");
  if (!news_store_begin (store, error))
    return FALSE;
  give_name (store, event, name);
  return news_store_commit (store, error);
}
