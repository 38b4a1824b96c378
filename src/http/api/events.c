/* Events: those of a query's matches, and one with its timeline. */
#include "catalogue/events.h"
#include "http/api/items.h"
#include "http/api/selection.h"
#include "http/routes.h"
#include "render/item-json.h"

#define MAX_TIMELINE 1000

json_t *
news_event_json (NewsStore *store, gint64 number, GError **error)
{
  g_autoptr (NewsEvent) event = news_event_load (store, number, error);
  if (event == NULL)
    return NULL;
  g_autofree char *began = news_day_format (event->began), *ended = news_day_format (event->ended);
  return json_pack ("{ss so ss? ss? si si si}", "connector",
                    news_event_connector (store, event->event).text, "name",
                    news_json_text (event->name), "began", began, "ended", ended, "count",
                    event->items, "sources", event->sources, "stars", event->stars);
}

gboolean
news_get_event (NewsWebRequest *request, GError **error)
{
  gint64 event = request->subject;
  NewsStore *store = request->store;
  g_autoptr (json_t) answer = news_event_json (store, event, error);
  g_autoptr (GArray) first =
      answer != NULL ? news_event_timeline (store, event, MAX_TIMELINE, error) : NULL;
  if (first == NULL)
    return FALSE;
  json_t *items = json_array ();
  json_object_set_new (answer, "items", items);
  for (guint i = 0; i < first->len; i++)
    {
      g_autoptr (NewsItem) item = news_item_load (store, g_array_index (first, gint64, i), error);
      if (item == NULL)
        return FALSE;
      json_array_append_new (items, news_versioned_json (store, item));
    }
  return news_reply_json (request, g_steal_pointer (&answer));
}

/* The id of a picture or a clip that can stand for the event, or null. */
static json_t *
picture_json (NewsStore *store, gint64 event, const NewsSet *pictures)
{
  g_autoptr (NewsSet) items = news_event_items (store, event, NULL);
  if (items != NULL)
    roaring_bitmap_and_inplace (items, pictures);
  return items != NULL && !roaring_bitmap_is_empty (items)
             ? json_string (news_item_id (store, roaring_bitmap_minimum (items)).text)
             : json_null ();
}

static gboolean
add_event (NewsStore *store, json_t *events, const NewsItem *lead, const NewsSet *pictures,
           GError **error)
{
  json_t *object = news_event_json (store, lead->entry.event, error);
  if (object == NULL)
    return FALSE;
  json_object_set_new (object, "lead", news_item_json (store, lead));
  json_object_set_new (object, "picture", picture_json (store, lead->entry.event, pictures));
  json_array_append_new (events, object);
  return TRUE;
}

gboolean
news_get_events (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  g_autoptr (GArray) page = news_selection_page (request, NEWS_ORDER_RANK, error);
  g_autoptr (NewsSet) pictures =
      page != NULL ? news_items_matching (store, "type:image,video", NULL, error) : NULL;
  if (pictures == NULL)
    return FALSE;
  g_autoptr (json_t) events = json_array ();
  g_autoptr (NewsSet) seen = roaring_bitmap_create ();
  for (guint i = 0; i < page->len; i++)
    {
      g_autoptr (NewsItem) item = news_item_load (store, g_array_index (page, gint64, i), error);
      if (item == NULL
          || (roaring_bitmap_add_checked (seen, item->entry.event)
              && !add_event (store, events, item, pictures, error)))
        return FALSE;
    }
  return news_reply_json (request,
                          json_pack ("{sO sO}", "events", events, "next", request->selection.next));
}
