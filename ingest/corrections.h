/* A user's corrections, as `edit`, extended attributes, `mv` and the API make them. */
#pragma once

#include "db/store.h"

/* Applies "KEY=VALUE" strings to an item, all or none, in a transaction of its own. The keys are
 * the NEWS_CORRECTABLE fields and `connector`. Lists are separated by commas or semicolons, and
 * also take KEY+=VALUE and KEY-=VALUE. An empty value takes a field's corrections back. A wrong
 * key, operator or value is NEWS_ERROR_USAGE. */
gboolean news_correct (NewsStore *store, gint64 item, const char *const *assignments,
                       GError **error);

/* Makes items of an item's @copies, each with its revisions, and appends their numbers (gint64) to
 * @new_items. A copy is named by its ref, its source or its file in copies/. With none named, every
 * article in the item is separated. The id stays with the one that came first. */
gboolean news_unmerge (NewsStore *store, gint64 item, const char *const *copies, GArray *new_items,
                       GError **error);

/* The event that a connector, an event's directory name or an item's id stands for, or 0. */
gint64 news_event_find (NewsStore *store, const char *text, GError **error);

/* Each of these is a transaction of its own, and keeps likeness from undoing what it does.
 * @others are events and @items items (gint64). A split gives the new event. */
gboolean news_correct_event_merge (NewsStore *store, gint64 into, const GArray *others,
                                   GError **error);
gint64 news_correct_event_split (NewsStore *store, const GArray *items, GError **error);
gboolean news_correct_event_name (NewsStore *store, gint64 event, const char *name, GError **error);

/* The story that its id, its directory's name, or one of its events or items stands for, or 0. */
gint64 news_story_find (NewsStore *store, const char *text, GError **error);

/* Each of @operands names a story, or an event that is in none. Gives the first one's story, or 0.
 */
gint64 news_correct_story_merge (NewsStore *store, const char *const *operands, GError **error);

/* Gives the new story of @events (gint64), or 0. */
gint64 news_correct_story_split (NewsStore *store, const GArray *events, GError **error);
gboolean news_correct_story_name (NewsStore *store, gint64 story, const char *name, GError **error);
