#include "catalogue/stories.h"
#include "cli/command.h"
#include "db/ids.h"
#include "ingest/corrections.h"
#include "render/naming.h"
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
  NewsStore *store = call->store;
  gint64 number = news_story_find (store, call->args[0], error);
  g_autoptr (NewsStory) story = number != 0 ? news_story_load (store, number, error) : NULL;
  g_autoptr (GArray) events = story != NULL ? news_story_events (store, number, error) : NULL;
  return events != NULL && news_print_bytes (news_story_timeline (store, story, events, error));
}

static gboolean
merge (NewsCall *call, GError **error)
{
  return print_id (call,
                   news_correct_story_merge (call->store, (const char *const *) call->args, error));
}

static gboolean
split (NewsCall *call, GError **error)
{
  NewsStore *store = call->store;
  guint first = call->n_args > 1 && news_event_find (store, call->args[0], NULL) == 0
                && news_story_find (store, call->args[0], NULL) != 0;
  g_autoptr (GArray) events = news_find_each (store, call->args + first, news_event_find, error);
  return events != NULL && print_id (call, news_correct_story_split (store, events, error));
}

static gboolean
give_name (NewsCall *call, GError **error)
{
  g_autofree char *name = g_strjoinv (" ", call->args + 1);
  gint64 story = news_story_find (call->store, call->args[0], error);
  return story != 0 && news_correct_story_name (call->store, story, name, error);
}

static const NewsCommand actions[] = {
  { "show", show, "STORY", 1, 1, "Print a story's timeline." },
  { "merge", merge, "STORY STORY…", 2, NEWS_ANY,
    "Merge stories into the first, and print its id. The other ids lead to it\n"
    "from then on. An event that is in no story may stand in place of one." },
  { "split", split, "[STORY] EVENT…", 1, NEWS_ANY,
    "Move events into one new story, and print its id." },
  { "rename", give_name, "STORY NAME", 2, NEWS_ANY,
    "Name a story. An empty name goes back to the automatic one." },
  { NULL },
};

NEWS_COMMAND (
    story, .usage = "show STORY | merge STORY STORY… | split EVENT… | rename STORY NAME",
    .description =
        "Read or correct a running story. A STORY is its id, or a connector or an item's\n"
        "id from it. An EVENT is a connector, or the id of one of its items.",
    .actions = actions);
