/* Writing the sets of tags, and the packed list of an item's tags. Inside the store only. */
#pragma once

#include "catalogue/tags.h"
#include "db/db.h"

/* The tag whose set is every visible item. */
#define NEWS_TAG_ALL 0

/* Gathered until the commit, so that a batch rewrites each bitmap once. */
void news_tag_set_change (NewsStore *store, gint64 tag, gint64 item, gboolean is_member);

/* Both read every item's row. The first must precede any change in its transaction. The second
 * gives the number of tags whose set or count is not what the rows say. */
void news_tag_sets_rebuild (NewsStore *store);
guint64 news_tag_sets_count_wrong (NewsStore *store);

/* Appends the tag with this key, and those above it, to @tags (gint64); makes what is missing. */
void news_tags_ensure (NewsStore *store, NewsFacet facet, const char *key, GArray *tags);

/* Returns: (transfer full): what all the keys of one tag have in common. For a NEWS_FOLDED facet it
 * is folded, and for a source it also lacks "The", spaces and punctuation. */
char *news_tag_form (NewsFacet facet, const char *key);

/* Gives a tag another key of the same form. */
void news_tag_respell (NewsStore *store, gint64 tag, const char *key);

/* Lets every source be found by its form, before items are filed again. */
void news_tags_spell_sources (NewsStore *store);

/* Removes a tag that holds nothing. Its spellings are left to the caller. */
void news_tag_delete (NewsStore *store, gint64 tag);

/* Sorts @tags and drops repeats. Returns: (transfer full): them as `items.tags` keeps them. */
GString *news_tags_pack (GArray *tags);
GArray *news_tags_unpack (const void *data, gsize size);
GArray *news_rows_tags (NewsRows *rows, int column);

/* Adds to @items those that have any of @tags, in any state. It reads the row of each hidden item.
 */
void news_tags_add_bearers (NewsStore *store, const NewsSet *tags, NewsSet *items);
