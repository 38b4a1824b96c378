/* Stories: those of a query's matches, one with its events, and a user's corrections. */
#include "catalogue/stories.h"
#include "catalogue/events.h"
#include "http/api/items.h"
#include "http/api/selection.h"
#include "http/routes.h"
#include "ingest/corrections.h"
#include "render/item-json.h"

#define MAX_MERGED 1000

static json_t *
story_json (NewsStore *store, const NewsStory *story)
{
  NewsStoryExtent extent = news_story_extent (store, story->story);
  g_autofree char *began = news_day_format (extent.began), *ended = news_day_format (extent.ended);
  return json_pack ("{ss so ss? ss? si si}", "story", news_story_id (store, story->story).text,
                    "name", news_json_text (story->name), "began", began, "ended", ended, "count",
                    extent.items, "event_count", extent.events);
}

/* The subject is 0 if a caller failed to make it. */
gboolean
news_get_story (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  gint64 number = request->subject;
  g_autoptr (NewsStory) story = number != 0 ? news_story_load (store, number, error) : NULL;
  g_autoptr (GArray) numbers = story != NULL ? news_story_events (store, number, error) : NULL;
  if (numbers == NULL)
    return FALSE;
  g_autoptr (json_t) answer = story_json (store, story);
  json_t *events = json_array ();
  json_object_set_new (answer, "events", events);
  for (guint i = 0; i < numbers->len; i++)
    if (json_array_append_new (events,
                               news_event_json (store, g_array_index (numbers, gint64, i), error))
        != 0)
      return FALSE;
  return news_reply_json (request, g_steal_pointer (&answer));
}

gboolean
news_get_stories (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  g_autoptr (GArray) page = news_selection_page (request, NEWS_ORDER_RANK, error);
  if (page == NULL)
    return FALSE;
  g_autoptr (json_t) stories = json_array ();
  g_autoptr (NewsSet) seen = roaring_bitmap_create ();
  for (guint i = 0; i < page->len; i++)
    {
      g_auto (NewsEntry) entry = { 0 };
      if (!news_entry_load (store, g_array_index (page, gint64, i), &entry, error))
        return FALSE;
      g_autoptr (NewsStory) story = news_story_load_of_event (store, entry.event);
      if (story != NULL && roaring_bitmap_add_checked (seen, story->story))
        json_array_append_new (stories, story_json (store, story));
    }
  return news_reply_json (
      request, json_pack ("{sO sO}", "stories", stories, "next", request->selection.next));
}

gboolean
news_patch_story (NewsWebRequest *request, GError **error)
{
  const char *name = news_request_text (request, "name") ?: "";
  return news_correct_story_name (request->store, request->subject, name, error)
         && news_get_story (request, error);
}

gboolean
news_post_story_merge (NewsWebRequest *request, GError **error)
{
  const char *others = news_request_need (request, "stories", error);
  if (others == NULL)
    return FALSE;
  g_autofree char *all = g_strjoin (";", request->values[0], others, NULL);
  g_auto (GStrv) operands = g_strsplit_set (all, ";,", MAX_MERGED);
  for (char **operand = operands; *operand != NULL; operand++)
    g_strstrip (*operand);
  request->subject =
      news_correct_story_merge (request->store, (const char *const *) operands, error);
  return news_get_story (request, error);
}

gboolean
news_post_story_split (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) events = news_request_numbers (request, "events", news_event_find, error);
  request->status = MHD_HTTP_CREATED;
  request->subject = events != NULL ? news_correct_story_split (request->store, events, error) : 0;
  return news_get_story (request, error);
}
