/* Tags: the values under which items are filed, each with the set of its visible items.
 *
 * A tag of a facet with levels has a path as its key, and holds the items of the tags below it.
 * Hidden items are in no set. Reads see the sets as last committed. */
#pragma once

#include "base/fields.h"
#include "base/spellings.h"
#include "db/set.h"
#include "db/store.h"

typedef struct
{
  gint64 tag;
  NewsFacet facet;
  gint64 parent; /* 0 at the top level */
  char *key;
  char *name;    /* of the last level, in the store's language */
  guint64 count; /* visible items, within the set if one was given */
} NewsTag;

void news_tag_free (NewsTag *tag);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsTag, news_tag_free)

NewsTag *news_tag_load (NewsStore *store, gint64 tag, GError **error);

/* The tag with this key, or 0. For a NEWS_FOLDED facet, folding makes no difference. */
gint64 news_tag_find (NewsStore *store, NewsFacet facet, const char *key);

#define NEWS_ANY_PARENT (-1)

/* Returns: (transfer full): the tags (gint64) that @spelling names, however it is folded. Those
 * that are listed under that name come first, then the largest. */
GArray *news_tags_spelled (NewsStore *store, NewsFacet facet, gint64 parent, const char *spelling,
                           GError **error);

/* Returns: (transfer full): up to @limit (0: all) of the NewsTags directly under @parent that have
 * an item in @within (NULL: any), by number, starting after the tag @after. */
GPtrArray *news_tags_list (NewsStore *store, NewsFacet facet, gint64 parent, const NewsSet *within,
                           gint64 after, guint limit, GError **error);

/* The visible items at or below a tag; only those at no tag below it; and all visible items. */
NewsSet *news_tag_items (NewsStore *store, gint64 tag, GError **error);
NewsSet *news_tag_own_items (NewsStore *store, gint64 tag, GError **error);
NewsSet *news_all_items (NewsStore *store, GError **error);

/* The same as the first, but it may lack items below the lowest of @span and above the highest. */
NewsSet *news_tag_items_in_span (NewsStore *store, gint64 tag, const NewsSet *span, GError **error);

/* How many of @within have the tag. A fault sticks. */
guint64 news_tag_count_within (NewsStore *store, gint64 tag, const NewsSet *within);

/* Makes a person's or place's tag if need be, and records how it is written. */
void news_tag_spell (NewsStore *store, NewsFacet facet, const char *key,
                     const NewsSpellings *spellings);

/* Leaves each tag only the spelling of its key. */
void news_tags_reset_spellings (NewsStore *store);
