#include "catalogue/stories.h"
#include "cli/command.h"
#include "db/ids.h"
#include "ingest/corrections.h"
#include "render/timeline.h"

#include <stdio.h>

static gboolean
print_id (NewsCall *call, gint64 story)
{
  if (story != 0)
    puts (news_story_id (call->store, story).text);
  return story != 0;
}

static gboolean
show (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "STORY", "Print a story's timeline.", 1, 1, error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  NewsStore *store = call->store;
  gint64 number = news_story_find (store, call->args[0], error);
  g_autoptr (NewsStory) story = number != 0 ? news_story_load (store, number, error) : NULL;
  g_autoptr (GArray) events = story != NULL ? news_story_events (store, number, error) : NULL;
  g_autoptr (GBytes) page =
      events != NULL ? news_story_timeline (store, story, events, error) : NULL;
  if (page != NULL)
    news_print_bytes (page);
  return page != NULL;
}

static gboolean
merge (NewsCall *call, GError **error)
{
  return news_call_parse (
             call, NULL, "STORY STORY…",
             "Merge stories into the first, and print its id. The other ids lead to it\n"
             "from then on. An event that is in no story may stand in place of one.",
             2, G_MAXUINT, error)
         && news_call_store (call, error) != NULL
         && print_id (
             call, news_correct_story_merge (call->store, (const char *const *) call->args, error));
}

static gboolean
split (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "[STORY] EVENT…",
                        "Move events into one new story, and print its id.", 1, G_MAXUINT, error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  NewsStore *store = call->store;
  guint first = call->n_args > 1 && news_event_find (store, call->args[0], NULL) == 0
                && news_story_find (store, call->args[0], NULL) != 0;
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint i = first; i < call->n_args; i++)
    {
      gint64 event = news_event_find (store, call->args[i], error);
      if (event == 0)
        return FALSE;
      g_array_append_val (events, event);
    }
  return print_id (call, news_correct_story_split (store, events, error));
}

static gboolean
give_name (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "STORY NAME",
                        "Name a story. An empty name goes back to the automatic one.", 2, G_MAXUINT,
                        error)
      || news_call_store (call, error) == NULL)
    return FALSE;
  g_autofree char *name = g_strjoinv (" ", call->args + 1);
  gint64 story = news_story_find (call->store, call->args[0], error);
  return story != 0 && news_correct_story_name (call->store, story, name, error);
}

gboolean
news_command_story (NewsCall *call, GError **error)
{
  static const NewsAction actions[] = {
    { "show", show }, { "merge", merge }, { "split", split }, { "rename", give_name }, { NULL }
  };
  return news_call_action (
      call, actions, "show STORY | merge STORY STORY… | split EVENT… | rename STORY NAME",
      "Read or correct a running story. A STORY is its id, or a connector or an item's\n"
      "id from it. An EVENT is a connector, or the id of one of its items.",
      error);
}
