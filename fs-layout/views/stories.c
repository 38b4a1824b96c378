/* by-story. A story's directory, like that of an event in it, is found by its last eight digits
 * alone, so one that was renamed or merged still resolves. */

#include "catalogue/stories.h"
#include "catalogue/browse.h"
#include "fs-layout/views.h"
#include "fs-layout/views/events.h"
#include "render/naming.h"
#include "render/timeline.h"

static NewsSet *
select_story (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_story_items (store, dir->number, error);
}

/* Returns: (transfer full): the story's events, without those that narrowing leaves empty. */
static GArray *
events_within (NewsStore *store, NewsDir *dir, GError **error)
{
  g_autoptr (GArray) events = news_story_events (store, dir->number, error);
  if (events == NULL || !news_dir_is_narrowed (dir))
    return g_steal_pointer (&events);
  const NewsSet *items = news_dir_items (store, dir, error);
  g_autoptr (NewsSet) left = items != NULL ? news_events_of_items (store, items, error) : NULL;
  if (left == NULL)
    return NULL;
  guint kept = 0;
  for (guint i = 0; i < events->len; i++)
    if (roaring_bitmap_contains (left, g_array_index (events, gint64, i)))
      g_array_index (events, gint64, kept++) = g_array_index (events, gint64, i);
  return g_array_set_size (g_steal_pointer (&events), kept);
}

/* An event's name follows its first day, so that `ls` gives time order. */
static gboolean
fill_story (NewsStore *store, NewsDir *dir, GArray *entries, GError **error)
{
  g_autoptr (NewsStory) story = news_story_load (store, dir->number, error);
  g_autoptr (GArray) events = story != NULL ? events_within (store, dir, error) : NULL;
  GBytes *timeline = events != NULL ? news_story_timeline (store, story, events, error) : NULL;
  if (timeline == NULL)
    return FALSE;
  news_entries_add (entries, "timeline.txt", news_node_for_bytes (timeline, 0));
  for (guint i = 0; i < events->len; i++)
    {
      g_autoptr (NewsEvent) event =
          news_event_load (store, g_array_index (events, gint64, i), NULL);
      if (event == NULL)
        continue;
      g_autofree char *day = news_day_format (event->began);
      g_autofree char *own_name = news_event_dir_name (store, event);
      g_autofree char *name = g_strconcat (day != NULL ? day : "undated", "_", own_name, NULL);
      news_entries_add (entries, name,
                        news_node_for_dir (news_event_dir_new (dir, name, event->event)));
    }
  return TRUE;
}

static const NewsDirKind story_kind = { .select = select_story,
                                        .fill = fill_story,
                                        .lookup = news_event_dir_lookup };

static gpointer
find_stories (NewsStore *store, NewsDir *top, GError **error)
{
  const NewsSet *within;
  if (!news_dir_within (store, top, &within, error))
    return NULL;
  g_autoptr (NewsSet) events = within != NULL ? news_events_of_items (store, within, error) : NULL;
  return within == NULL || events != NULL ? news_stories_listed (store, events, error) : NULL;
}

static NewsDir *
make_story_dir (NewsStore *store, NewsDir *top, gint64 number, GError **error)
{
  g_autoptr (NewsStory) story = news_story_load (store, number, error);
  if (story == NULL || story->story != number)
    return NULL;
  g_autofree char *name = news_story_dir_name (store, story);
  return news_dir_new_numbered (top, &story_kind, name, number);
}

static gboolean
list_stories (NewsStore *store, NewsDir *top, NewsListing *listing, GError **error)
{
  const NewsSet *stories = news_dir_memo_set (store, top, find_stories, error);
  return news_listing_add_dirs (listing, store, top, stories, make_story_dir, error);
}

static gboolean
lookup_story (NewsStore *store, NewsDir *top, const char *name, NewsNode *node, GError **error)
{
  const char *underscore = strrchr (name, '_');
  gint64 story = news_story_resolve (
      store, news_story_from_id (store, underscore != NULL ? underscore + 1 : name));
  return story == 0 || name[0] == '.'
         || news_dir_offer_if_filled (store, news_dir_new_numbered (top, &story_kind, name, story),
                                      node, error);
}

static NewsSet *
select_all_stories (NewsStore *store, NewsDir *top G_GNUC_UNUSED, GError **error)
{
  return news_items_in_stories (store, error);
}

static guint
count_links (NewsStore *store, const NewsEntry *entry)
{
  return news_listed_story_of_event (store, entry->event) != 0;
}

static const NewsDirKind stories_kind = { .select = select_all_stories,
                                          .lookup = lookup_story,
                                          .list = list_stories };

const NewsView news_view_by_story = { "by-story", &stories_kind, NEWS_UNTIL_CHANGED,
                                      .narrows = TRUE, .count_links = count_links };
