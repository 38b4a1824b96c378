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

/* @number is 0 after an error. */
static gboolean
reply_story (NewsWebRequest *request, gint64 number, GError **error)
{
  NewsStore *store = request->store;
  g_autoptr (NewsStory) story = number != 0 ? news_story_load (store, number, error) : NULL;
  g_autoptr (GArray) numbers = story != NULL ? news_story_events (store, number, error) : NULL;
  if (numbers == NULL)
    return FALSE;
  g_autoptr (json_t) answer = story_json (store, story);
  json_t *events = json_array ();
  json_object_set_new (answer, "events", events);
  for (guint i = 0; i < numbers->len; i++)
    {
      json_t *event = news_event_json (store, g_array_index (numbers, gint64, i), error);
      if (event == NULL)
        return FALSE;
      json_array_append_new (events, event);
    }
  return news_reply_json (request, g_steal_pointer (&answer));
}

gboolean
news_get_story (NewsWebRequest *request, GError **error)
{
  return reply_story (request, news_story_find (request->store, request->values[0], error), error);
}

gboolean
news_get_stories (NewsWebRequest *request, GError **error)
{
  NewsStore *store = request->store;
  g_auto (NewsSelection) selection = { 0 };
  g_autoptr (json_t) next = NULL;
  g_autoptr (GArray) page = news_selection_read_page (&selection, request, &next, error);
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
  return news_reply_json (request, json_pack ("{sO sO}", "stories", stories, "next", next));
}

gboolean
news_patch_story (NewsWebRequest *request, GError **error)
{
  gint64 story = news_story_find (request->store, request->values[0], error);
  return story != 0
         && news_correct_story_name (request->store, story,
                                     news_request_text (request, "name") ?: "", error)
         && reply_story (request, story, error);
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
  return reply_story (
      request, news_correct_story_merge (request->store, (const char *const *) operands, error),
      error);
}

gboolean
news_post_story_split (NewsWebRequest *request, GError **error)
{
  g_autoptr (GArray) events = news_request_numbers (request, "events", news_event_find, error);
  request->status = MHD_HTTP_CREATED;
  return events != NULL
         && reply_story (request, news_correct_story_split (request->store, events, error), error);
}
