#include "catalogue/name-rules.h"

#include "base/tones.h"
#include "catalogue/tag-sets.h"
#include "db/db.h"

/* Rules are made without loops, but a damaged table must not hang a reader. */
#define LONGEST_CHAIN 64

/* Which facets have rules, so that the others cost nothing. */
typedef struct
{
  gboolean is_read;
  gboolean has_rules[NEWS_N_FACETS];
} RuledFacets;

static void
forget (gpointer state)
{
  ((RuledFacets *) state)->is_read = FALSE;
}

static const NewsModule module = { .size = sizeof (RuledFacets),
                                   .outdate = forget,
                                   .free = g_free };

static const gboolean *
ruled_facets (NewsStore *store)
{
  news_store_outside_changes (store);
  RuledFacets *facets = news_db_module (store, &module);
  for (NewsFacet facet = 1; !facets->is_read && facet < NEWS_N_FACETS; facet++)
    facets->has_rules[facet] =
        news_field_takes_rules (news_facet (facet))
        && news_db_number (store, "SELECT 1 FROM name_rules WHERE facet = ?1 LIMIT 1", facet);
  facets->is_read = !news_db_has_fault (store);
  return facets->has_rules;
}

gint64
news_name_rule_find (NewsStore *store, NewsFacet facet, const char *key)
{
  g_autofree char *form = news_tag_form (facet, key);
  return news_db_number (store, "SELECT rule FROM name_rules WHERE facet = ?1 AND form = ?2", facet,
                         form);
}

/* The rule for @key or else for the nearest level above it. Sets @rest to the levels below that. */
static gint64
find_nearest (NewsStore *store, NewsFacet facet, const char *key, const char **rest)
{
  g_autofree char *upper = g_strdup (key);
  gint64 rule;
  while ((rule = news_name_rule_find (store, facet, upper)) == 0
         && news_facet_is (facet, NEWS_LEVELS) && strchr (upper, '/') != NULL)
    *strrchr (upper, '/') = '\0';
  *rest = key + strlen (upper);
  return rule;
}

char *
news_name_ruled (NewsStore *store, NewsFacet facet, const char *key, gint64 item)
{
  char *ruled = g_strdup (key);
  gint64 last = 0;
  for (guint i = 0; ruled != NULL && i < LONGEST_CHAIN && ruled_facets (store)[facet]; i++)
    {
      const char *rest;
      gint64 rule = find_nearest (store, facet, ruled, &rest);
      /* A rule that changes only the spelling is its target's rule too. */
      if (rule == 0 || rule == last)
        break;
      if (item != 0)
        news_db_run (store, "INSERT OR IGNORE INTO ruled_items VALUES (?1, ?2)", rule, item);
      news_text_replace (
          &ruled,
          news_db_text (store, "SELECT target || ?2 FROM name_rules WHERE rule = ?1", rule, rest));
      last = rule;
    }
  return ruled;
}

gint64
news_tag_find_ruled (NewsStore *store, NewsFacet facet, const char *key)
{
  g_autofree char *ruled = news_name_ruled (store, facet, key, 0);
  return ruled != NULL ? news_tag_find (store, facet, ruled) : 0;
}

void
news_tags_follow_rules (NewsStore *store, NewsFacet facet, GArray *tags)
{
  for (guint i = ruled_facets (store)[facet] ? tags->len : 0; i-- > 0;)
    {
      g_autoptr (NewsTag) tag = news_tag_load (store, g_array_index (tags, gint64, i), NULL);
      gint64 target = tag != NULL ? news_tag_find_ruled (store, facet, tag->key) : 0;
      if (target != 0 && target != tag->tag)
        g_array_append_val (tags, target);
    }
}

/* A target that the text also names keeps the tone that it has there. */
static void
carry_tone (NewsRecord *record, const char *key, const char *target)
{
  int tone = news_tone_towards (record->found.tones, key);
  if (tone == 0 || news_tone_towards (record->found.tones, target) != 0)
    return;
  GByteArray *tones = g_bytes_unref_to_array (record->found.tones);
  news_tones_append (tones, news_tones_hash (target), tone);
  record->found.tones = g_byte_array_free_to_bytes (tones);
}

static gboolean
holds_tag (NewsFacet facet, const GPtrArray *keys, const char *key)
{
  g_autofree char *form = news_tag_form (facet, key);
  for (guint i = 0; keys != NULL && i < keys->len; i++)
    {
      g_autofree char *other = news_tag_form (facet, keys->pdata[i]);
      if (g_str_equal (form, other))
        return TRUE;
    }
  return FALSE;
}

static void
apply_to_list (NewsStore *store, NewsRecord *record, const NewsFieldInfo *field, gint64 item)
{
  GPtrArray **list = &NEWS_LIST_AT (record, field->found);
  g_autoptr (GPtrArray) keys = g_steal_pointer (list);
  for (guint i = 0; keys != NULL && i < keys->len; i++)
    {
      g_autofree char *ruled = news_name_ruled (store, field->facet, keys->pdata[i], item);
      if (ruled == NULL)
        continue;
      carry_tone (record, keys->pdata[i], ruled);
      if (!holds_tag (field->facet, *list, ruled))
        news_texts_add (list, ruled);
    }
}

static void
apply_to_source (NewsStore *store, NewsRecord *record, gint64 item)
{
  char *ruled = news_name_ruled (store, NEWS_FACET_SOURCE, record->source, item);
  /* Its id still counts within the source as stated. */
  if (record->issuer == NULL && g_strcmp0 (ruled, record->source) != 0)
    record->issuer = g_steal_pointer (&record->source);
  news_text_replace (&record->source, ruled);
}

void
news_name_rules_apply (NewsStore *store, NewsRecord *record, gint64 item)
{
  const gboolean *has_rules = ruled_facets (store);
  NEWS_EACH_FIELD (field, 0)
    {
      if (!has_rules[field->facet])
        continue;
      if (field->kind == NEWS_KIND_LIST)
        apply_to_list (store, record, field, item);
      else
        apply_to_source (store, record, item);
    }
}

gboolean
news_name_rules_concern (NewsStore *store, const NewsRecord *record)
{
  const gboolean *has_rules = ruled_facets (store);
  NEWS_EACH_FIELD (field, 0)
    {
      g_autoptr (GPtrArray) keys =
          has_rules[field->facet] ? news_field_values (field, record) : NULL;
      const char *rest;
      for (guint i = 0; keys != NULL && i < keys->len; i++)
        if (find_nearest (store, field->facet, keys->pdata[i], &rest) != 0)
          return TRUE;
    }
  return FALSE;
}

void
news_name_rule_put (NewsStore *store, const NewsTag *tag, const char *target, NewsSet *items)
{
  g_autoptr (NewsSet) tags = roaring_bitmap_of (1, (guint32) tag->tag);
  news_tags_add_bearers (store, tags, items);
  g_autofree char *form = news_tag_form (tag->facet, tag->key);
  /* A place that was once moved out of the target would now go round in a circle. */
  if (news_facet_is (tag->facet, NEWS_LEVELS))
    news_db_run (store,
                 "DELETE FROM name_rules WHERE facet = ?1 AND instr(name, ?3 || '/') = 1"
                 " AND instr(target, ?2 || '/') = 1",
                 tag->facet, tag->key, target);
  news_db_run (store,
               "INSERT INTO name_rules (facet, form, name, target, at)"
               " VALUES (?1, ?2, ?3, ?4, unixepoch())"
               " ON CONFLICT (facet, form) DO UPDATE SET target = ?4, at = unixepoch()",
               tag->facet, form, tag->key, target);
  if (target != NULL && news_tag_find (store, tag->facet, target) == tag->tag)
    news_tag_respell (store, tag->tag, target);
  forget (news_db_module (store, &module));
}

void
news_name_rule_delete (NewsStore *store, gint64 rule, NewsSet *items)
{
  g_autoptr (NewsSet) ruled =
      news_db_set (store, "SELECT item FROM ruled_items WHERE rule = ?1", rule);
  roaring_bitmap_or_inplace (items, ruled);
  NewsFacet facet = news_db_number (store, "SELECT facet FROM name_rules WHERE rule = ?1", rule);
  g_autofree char *name = news_db_text (store, "SELECT name FROM name_rules WHERE rule = ?1", rule);
  if (name != NULL)
    news_tag_respell (store, news_tag_find (store, facet, name), name);
  news_db_run (store, "DELETE FROM name_rules WHERE rule = ?1", rule);
  forget (news_db_module (store, &module));
}

void
news_name_forget_if_unused (NewsStore *store, gint64 number)
{
  g_autoptr (NewsTag) tag = news_tag_load (store, number, NULL);
  if (tag == NULL || tag->count > 0 || news_name_rule_find (store, tag->facet, tag->key) != 0
      || news_db_number (store, "SELECT 1 FROM tags WHERE facet = ?1 AND parent = ?2", tag->facet,
                         number))
    return;
  g_autoptr (NewsSet) tags = roaring_bitmap_of (1, (guint32) number),
                      hidden = roaring_bitmap_create ();
  news_tags_add_bearers (store, tags, hidden);
  if (!roaring_bitmap_is_empty (hidden))
    return;
  news_tag_delete (store, number);
  news_db_run (store, "DELETE FROM spellings WHERE tag = ?1", number);
}

gboolean
news_name_rule_is_used (NewsStore *store, gint64 rule)
{
  return news_db_number (store, "SELECT 1 FROM ruled_items WHERE rule = ?1 LIMIT 1", rule);
}

void
news_name_rules_spare (NewsStore *store, NewsSet *unused)
{
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT facet, name FROM name_rules");
  while (news_rows_next (rows))
    for (gint64 tag = news_tag_find (store, news_rows_number (rows, 0), news_rows_text (rows, 1));
         tag != 0; tag = news_db_number (store, "SELECT parent FROM tags WHERE tag = ?1", tag))
      roaring_bitmap_remove (unused, tag);
}

json_t *
news_name_rules_json (NewsStore *store, NewsFacet facet, GError **error)
{
  g_autoptr (json_t) rules = json_array ();
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT facet, name, target, at, (SELECT count(*) FROM ruled_items WHERE rule = r.rule)"
      " FROM name_rules r WHERE ?1 IN (facet, 0) ORDER BY rule",
      facet);
  while (news_rows_next (rows))
    json_array_append_new (
        rules, json_pack ("{so so so so sI}", "kind",
                          news_json_text (news_facet (news_rows_number (rows, 0))->noun), "name",
                          news_json_text (news_rows_text (rows, 1)), "becomes",
                          news_json_text (news_rows_text (rows, 2)), "time",
                          news_json_time (news_rows_number (rows, 3)), "items",
                          (json_int_t) news_rows_number (rows, 4)));
  return news_db_ok (store, error) ? g_steal_pointer (&rules) : NULL;
}
