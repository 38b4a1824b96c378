/* Stories: the events of one running matter. A merged story's number, and so its id, leads to the
 * one that took it in.
 *
 * A story is listed once its visible events began a week or more apart, or a user has shaped it.
 * Until then its items are said to have none. */
#pragma once

#include "db/set.h"
#include "db/store.h"

typedef struct
{
  gint64 story;
  char *name;
  gboolean is_listed;
} NewsStory;

void news_story_free (NewsStory *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsStory, news_story_free)

/* Follows merges. Gives 0 if there never was such a story. */
gint64 news_story_resolve (NewsStore *store, gint64 story);

/* The story that @event is in, or 0; and the same if it is listed. */
gint64 news_story_of_event (NewsStore *store, gint64 event);
gint64 news_listed_story_of_event (NewsStore *store, gint64 event);

/* Follows merges. A story with no visible item is NEWS_ERROR_NOT_FOUND. */
NewsStory *news_story_load (NewsStore *store, gint64 story, GError **error);

/* Returns: (transfer full) (nullable): the listed story that @event is in. */
NewsStory *news_story_load_of_event (NewsStore *store, gint64 event);

typedef struct
{
  int began; /* first and last day of its visible items, or 0 */
  int ended;
  guint events;
  guint items;
} NewsStoryExtent;

/* Reads the row of each of its events. */
NewsStoryExtent news_story_extent (NewsStore *store, gint64 story);

/* Returns: (transfer full): its events (gint64) that have a visible item, in order of their first
 * moments. Undated ones come last. */
GArray *news_story_events (NewsStore *store, gint64 story, GError **error);
NewsSet *news_story_items (NewsStore *store, gint64 story, GError **error);

/* The visible items of all listed stories. */
NewsSet *news_items_in_stories (NewsStore *store, GError **error);

/* The listed stories of @events, or all if that is NULL. */
NewsSet *news_stories_listed (NewsStore *store, const NewsSet *events, GError **error);

/* Puts two events, with their stories, into one story, unless a user has shaped both of those. */
void news_story_chain (NewsStore *store, gint64 event, gint64 other);

/* The rest is for a user's corrections. Each pins the stories that it touches, so that likeness
 * never joins two of them. */

gint64 news_story_create (NewsStore *store);
void news_story_merge (NewsStore *store, gint64 into, gint64 from);

/* A story that is left empty leads to @story from then on. */
void news_story_take_event (NewsStore *store, gint64 story, gint64 event);

/* NULL names it after its events again. */
void news_story_rename (NewsStore *store, gint64 story, const char *name);
