/* A user's rules for names: a person, organisation, place or source gives way to another, or to
 * none. A rule for a place also moves the places in it.
 *
 * Stored records keep what their files and analysis said. Rules are laid over a record whenever its
 * item is read or derived, so they hold for later items and through `reindex`, and to delete a rule
 * is to take it back. A rule's target may have a rule of its own. */
#pragma once

#include "base/json.h"
#include "catalogue/tags.h"

static inline gboolean
news_field_takes_rules (const NewsFieldInfo *field)
{
  return (field->flags & (NEWS_MANY | NEWS_TRANSLATED)) != 0;
}

/* Returns: (transfer full) (nullable): the key that stands in the place of @key. The rules that
 * apply are noted for @item, unless that is 0. */
char *news_name_ruled (NewsStore *store, NewsFacet facet, const char *key, gint64 item);

/* The tag of that key, or 0. */
gint64 news_tag_find_ruled (NewsStore *store, NewsFacet facet, const char *key);

/* Appends to @tags (gint64) those that rules have put in the place of any. */
void news_tags_follow_rules (NewsStore *store, NewsFacet facet, GArray *tags);

/* Changes the names in @record, which keep their tones. @item is as above. */
void news_name_rules_apply (NewsStore *store, NewsRecord *record, gint64 item);

/* Whether that would change anything. */
gboolean news_name_rules_concern (NewsStore *store, const NewsRecord *record);

/* The rule for this very key, or 0. */
gint64 news_name_rule_find (NewsStore *store, NewsFacet facet, const char *key);

/* Both add the items that must be derived again to @items. @target is NULL to drop the name. */
void news_name_rule_put (NewsStore *store, const NewsTag *tag, const char *target, NewsSet *items);
void news_name_rule_delete (NewsStore *store, gint64 rule, NewsSet *items);

/* Deletes a tag that has no items, no rule and no tags below it. Left over from a renaming, it
 * would hide longer names from a query. It reads the sets as last committed. */
void news_name_forget_if_unused (NewsStore *store, gint64 number);

gboolean news_name_rule_is_used (NewsStore *store, gint64 rule);

/* Takes the tags that rules name out of @unused: their spellings lead queries to the targets. */
void news_name_rules_spare (NewsStore *store, NewsSet *unused);

/* Returns: (transfer full): the rules of @facet, or all for NEWS_FACET_NONE, oldest first. */
json_t *news_name_rules_json (NewsStore *store, NewsFacet facet, GError **error);
