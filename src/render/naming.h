/* Names in the tree. Each is valid UTF-8 of at most 255 bytes, is safe on a Windows share, and
 * depends on nothing but its arguments, so it is the same after a remount. */
#pragma once

#include "catalogue/events.h"
#include "catalogue/items.h"
#include "catalogue/stories.h"

#define NEWS_NAME_MAX 255

/* Returns: (transfer full): "2024-03-02_Quake-hits-Chongqing_k3f9a2.txt", which needs no quoting.
 */
char *news_item_file_name (NewsStore *store, const NewsEntry *entry);

/* The same, for a rendition with another @extension. */
char *news_item_file_name_as (NewsStore *store, const NewsEntry *entry, const char *extension);

/* Returns: (transfer full): the item's path from the top of the tree, under by-date/. */
char *news_item_path (NewsStore *store, const NewsEntry *entry);

/* The item whose id ends @name, whatever date and headline stand before it, or 0. The item need not
 * exist. @extension is set to what follows the dot. */
gint64 news_item_from_file_name (NewsStore *store, const char *name, const char **extension);

/* Return: (transfer full): "Quake hits Chongqing_3fa91c02", and its path under by-event/. */
char *news_event_dir_name (NewsStore *store, const NewsEvent *event);
char *news_story_dir_name (NewsStore *store, const NewsStory *story);
char *news_event_path (NewsStore *store, const NewsEvent *event);

/* Appends the letters and digits of @text, in at most @max_bytes, with a dash for each gap. */
void news_append_slug (GString *name, const char *text, gsize max_bytes);

/* Returns: (transfer full): @value as a directory's name, with %XX for what is unsafe, cut so that
 * @suffix (nullable, and safe as it is) fits after it. @cut (nullable) says whether it was. */
char *news_name_escape (const char *value, const char *suffix, gboolean *cut);

/* Returns: (transfer full) (nullable): what @name stands for, or NULL if that is not text. A
 * percent sign without two hex digits is itself. */
char *news_name_unescape (const char *name);

/* Gives the number of the item, event or the like that a user's @name stands for, or 0. */
typedef gint64 (*NewsFinder) (NewsStore *store, const char *name, GError **error);

/* Returns: (transfer full): what @find gives (gint64) for each of @names, which it strips. */
GArray *news_find_each (NewsStore *store, char **names, NewsFinder find, GError **error);
