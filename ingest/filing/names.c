/* Merging, renaming and dropping names: from what a user typed to the rules of
 * catalogue/name-rules.h, and then to the items that those rules move. */
#include "base/fold.h"
#include "base/text.h"
#include "catalogue/name-rules.h"
#include "ingest/filing/filer-private.h"
#include "ingest/mending.h"

#define MAX_NAME_BYTES 1024

const char *const news_names_actions[] = { "merge", "rename", "drop", "undo", NULL };

typedef struct
{
  NewsFiler *filer;
  NewsStore *store;
  NewsFacet facet;
  NewsSet *items;   /* to be derived again */
  NewsSet *vacated; /* tags that may be left empty when a rule is taken back */
  gint64 way_back;  /* a rule that reverses an earlier one, and may turn out to be needless */
} Mending;

NewsFacet
news_names_kind (const char *word, GError **error)
{
  g_autoptr (GString) kinds = g_string_new (NULL);
  NEWS_EACH_FIELD (field, 0)
    {
      if (!news_field_takes_rules (field))
        continue;
      if (news_is_among (word, field->keys) || g_str_equal (word, field->name))
        return field->facet;
      g_string_append_printf (kinds, "%s%s", kinds->len > 0 ? ", " : "", field->noun);
    }
  news_fail (error, NEWS_ERROR_USAGE, "\"%s\" is no kind of name; the kinds are %s", word,
             kinds->str);
  return NEWS_FACET_NONE;
}

static gboolean
has_levels (const Mending *mending)
{
  return news_facet_is (mending->facet, NEWS_LEVELS);
}

static gboolean
is_literal_path (const Mending *mending, const char *name)
{
  return has_levels (mending) && *name == '/';
}

/* Nullable. */
static NewsTag *
tag_with_key (const Mending *mending, const char *key)
{
  gint64 tag = key != NULL ? news_tag_find (mending->store, mending->facet, key) : 0;
  return tag != 0 ? news_tag_load (mending->store, tag, NULL) : NULL;
}

/* A tag that is not may be left over from items that have changed or gone. */
static gboolean
is_in_use (const Mending *mending, const NewsTag *tag)
{
  return tag != NULL
         && (tag->count > 0 || news_name_rule_find (mending->store, mending->facet, tag->key) != 0);
}

/* Returns: (transfer full): the NewsTags under @parent that are listed as @name; or, failing that
 * and if @loosely, those that have it among their spellings, as a person has a surname. */
static GPtrArray *
tags_called (const Mending *mending, gint64 parent, const char *name, gboolean loosely)
{
  g_autoptr (GPtrArray) listed = g_ptr_array_new_with_free_func ((GDestroyNotify) news_tag_free);
  g_autoptr (GPtrArray) others = g_ptr_array_new_with_free_func ((GDestroyNotify) news_tag_free);
  g_autoptr (GArray) tags = news_tags_spelled (mending->store, mending->facet, parent, name, NULL);
  g_autofree char *wanted = news_fold (name);
  for (guint i = 0; tags != NULL && i < tags->len; i++)
    {
      g_autoptr (NewsTag) tag =
          news_tag_load (mending->store, g_array_index (tags, gint64, i), NULL);
      if (!is_in_use (mending, tag))
        continue;
      g_autofree char *own = news_fold (tag->name);
      g_ptr_array_add (g_str_equal (own, wanted) ? listed : others, g_steal_pointer (&tag));
    }
  return listed->len > 0 || !loosely ? g_steal_pointer (&listed) : g_steal_pointer (&others);
}

static NewsTag *
find_tag (const Mending *mending, const char *name, GError **error)
{
  gboolean is_literal = is_literal_path (mending, name);
  g_autoptr (NewsTag) tag = tag_with_key (mending, name + is_literal);
  if (is_in_use (mending, tag))
    return g_steal_pointer (&tag);
  g_autoptr (GPtrArray) called = tags_called (mending, NEWS_ANY_PARENT, name, TRUE);
  if (called->len == 1)
    return g_ptr_array_steal_index (called, 0);
  if (called->len > 1)
    {
      news_fail (error, NEWS_ERROR_USAGE, "\"%s\" may be %s, %s%s; give the whole name", name,
                 ((NewsTag *) called->pdata[0])->key, ((NewsTag *) called->pdata[1])->key,
                 called->len > 2 ? " or others" : "");
      return NULL;
    }
  g_autofree char *key =
      is_literal ? NULL : news_key_of_name (mending->filer, mending->facet, name);
  if (tag == NULL && (tag = tag_with_key (mending, key)) == NULL)
    news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no %s \"%s\"",
               news_facet (mending->facet)->noun, name);
  return g_steal_pointer (&tag);
}

/* A name that has given way already is refused, as the user may not know what it now stands for. */
static NewsTag *
find_current_tag (const Mending *mending, const char *name, GError **error)
{
  g_autoptr (NewsTag) tag = find_tag (mending, name, error);
  if (tag == NULL || news_tag_find_ruled (mending->store, mending->facet, tag->key) == tag->tag)
    return g_steal_pointer (&tag);
  g_autofree char *ruled = news_name_ruled (mending->store, mending->facet, tag->key, 0);
  news_fail (error, NEWS_ERROR_EXISTS, "%s has %s%s already; see `newsfs names list`", tag->key,
             ruled != NULL ? "become " : "been dropped", ruled ?: "");
  return NULL;
}

/* The key for a new name of @tag (nullable): that of another tag which has the name already, or
 * else the name as it was typed. A place stays where it is, unless the name is a path. */
static char *
key_for (const Mending *mending, const NewsTag *tag, const char *name)
{
  if (is_literal_path (mending, name))
    return g_strdup (name + 1);
  gboolean is_path = has_levels (mending) && strchr (name, '/') != NULL;
  gint64 own = tag != NULL ? tag->tag : 0, parent = tag != NULL ? tag->parent : 0;
  g_autoptr (GPtrArray) called = tags_called (mending, parent, name, has_levels (mending));
  if (called->len > 0 && ((NewsTag *) called->pdata[0])->tag != own)
    return g_strdup (((NewsTag *) called->pdata[0])->key);
  if (!is_path && parent != 0)
    return g_strdup_printf ("%.*s/%s", (int) (strrchr (tag->key, '/') - tag->key), tag->key, name);

  g_autofree char *key = news_key_of_name (mending->filer, mending->facet, name);
  g_autoptr (NewsTag) known = tag_with_key (mending, key);
  if (is_in_use (mending, known) && known->tag != own)
    return g_strdup (known->key);
  gboolean is_unknown = key == NULL || (known != NULL && known->tag == own);
  return g_strdup (is_path && !is_unknown ? key : name);
}

static gboolean
is_whole_path (const char *key)
{
  return *key != '\0' && *key != '/' && !g_str_has_suffix (key, "/") && strstr (key, "//") == NULL;
}

static gboolean
redirect (Mending *mending, const NewsTag *tag, const char *key, GError **error)
{
  NewsStore *store = mending->store;
  if (has_levels (mending) && !is_whole_path (key))
    return news_fail (error, NEWS_ERROR_USAGE, "The path \"%s\" has an empty level", key);
  gboolean respells = news_tag_find (store, tag->facet, key) == tag->tag;
  gint64 reversed = !respells && news_tag_find_ruled (store, tag->facet, key) == tag->tag
                        ? news_name_rule_find (store, tag->facet, key)
                        : 0;
  if (reversed != 0)
    news_name_rule_delete (store, reversed, mending->items);
  g_autofree char *target = respells ? g_strdup (key) : news_name_ruled (store, tag->facet, key, 0);
  if (target == NULL)
    return news_fail (error, NEWS_ERROR_EXISTS, "%s has been dropped; see `newsfs names list`",
                      key);
  if (respells && g_str_equal (target, tag->key))
    return TRUE;
  g_autofree char *inside = g_strconcat (tag->key, "/", NULL);
  if (has_levels (mending) && (g_str_has_prefix (target, inside) || g_str_equal (target, tag->key)))
    return news_fail (error, NEWS_ERROR_USAGE, "%s cannot become %s, which lies in it", tag->key,
                      key);
  news_name_rule_put (store, tag, target, mending->items);
  if (reversed != 0)
    {
      mending->way_back = news_name_rule_find (store, tag->facet, tag->key);
      roaring_bitmap_add (mending->vacated, tag->tag);
    }
  news_spell_moved (mending->filer, tag, target);
  return TRUE;
}

static gboolean
merge_names (Mending *mending, const char *const *names, GError **error)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (NewsTag) first = find_tag (mending, names[0], &fault);
  if (first == NULL && fault->code != NEWS_ERROR_NOT_FOUND)
    return news_fail (error, fault->code, "%s", fault->message);
  g_autofree char *key = first != NULL ? g_strdup (first->key) : key_for (mending, NULL, names[0]);
  for (names++; *names != NULL; names++)
    {
      g_autoptr (NewsTag) tag = find_tag (mending, *names, error);
      if (tag == NULL)
        return FALSE;
      g_autofree char *now = news_name_ruled (mending->store, mending->facet, tag->key, 0);
      if (g_strcmp0 (now, key) == 0)
        continue;
      g_autoptr (NewsTag) current = find_current_tag (mending, *names, error);
      if (current == NULL || !redirect (mending, current, key, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
rename_name (Mending *mending, const char *const *names, GError **error)
{
  g_autoptr (NewsTag) tag = find_current_tag (mending, names[0], error);
  g_autofree char *key = tag != NULL ? key_for (mending, tag, names[1]) : NULL;
  return tag != NULL && redirect (mending, tag, key, error);
}

static gboolean
drop_names (Mending *mending, const char *const *names, GError **error)
{
  for (; *names != NULL; names++)
    {
      g_autoptr (NewsTag) tag = find_current_tag (mending, *names, error);
      if (tag == NULL)
        return FALSE;
      news_name_rule_put (mending->store, tag, NULL, mending->items);
    }
  return TRUE;
}

static gboolean
undo_rules (Mending *mending, const char *const *names, GError **error)
{
  for (; *names != NULL; names++)
    {
      g_autoptr (NewsTag) tag = find_tag (mending, *names, error);
      if (tag == NULL)
        return FALSE;
      gint64 rule = news_name_rule_find (mending->store, mending->facet, tag->key);
      if (rule == 0)
        return news_fail (error, NEWS_ERROR_NOT_FOUND,
                          "There is no rule for %s; see `newsfs names list`", tag->key);
      roaring_bitmap_add (mending->vacated,
                          news_tag_find_ruled (mending->store, tag->facet, tag->key));
      news_name_rule_delete (mending->store, rule, mending->items);
    }
  return TRUE;
}

/* A correction that takes a name away must also take those that have just become it. */
static gboolean
file_again (Mending *mending, GError **error)
{
  NewsStore *store = mending->store;
  NEWS_SET_EACH (each, mending->items)
    {
      gint64 item = each.current_value;
      if (!news_item_has_corrections (store, item))
        news_item_refresh (store, item);
      else if (!news_item_unindex (store, item, error)
               || !news_item_rebuild (mending->filer, item, error))
        return FALSE;
    }
  if (mending->way_back != 0 && !news_name_rule_is_used (store, mending->way_back))
    news_name_rule_delete (store, mending->way_back, mending->items);
  return TRUE;
}

/* Apart, as a tag's items are counted only at the commit. */
static gboolean
forget_unused (NewsStore *store, const NewsSet *tags, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  NEWS_SET_EACH (each, tags)
    news_name_forget_if_unused (store, each.current_value);
  return news_store_commit (store, error);
}

static GPtrArray *
tidy_names (const char *const *names, GError **error)
{
  g_autoptr (GPtrArray) tidy = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  for (; *names != NULL; names++)
    {
      gboolean is_text = strlen (*names) <= MAX_NAME_BYTES && g_utf8_validate (*names, -1, NULL);
      char *name = is_text ? news_text_tidy_line (*names) : NULL;
      if (name == NULL)
        {
          news_fail (error, NEWS_ERROR_USAGE, "A name must be UTF-8 text of 1 to %d bytes",
                     MAX_NAME_BYTES);
          return NULL;
        }
      g_ptr_array_add (tidy, name);
    }
  return g_steal_pointer (&tidy);
}

gboolean
news_names_mend (NewsStore *store, NewsNamesAction action, NewsFacet facet,
                 const char *const *names, guint *n_items, GError **error)
{
  static const struct
  {
    gboolean (*run) (Mending *mending, const char *const *names, GError **error);
    guint fewest, most;
    const char *wanted;
  } actions[] = {
    [NEWS_NAMES_MERGE] = { merge_names, 2, G_MAXUINT, "the name to keep, and then the others" },
    [NEWS_NAMES_RENAME] = { rename_name, 2, 2, "the old name and the new one" },
    [NEWS_NAMES_DROP] = { drop_names, 1, G_MAXUINT, "a name" },
    [NEWS_NAMES_UNDO] = { undo_rules, 1, G_MAXUINT, "the name that gave way" },
  };
  g_autoptr (GPtrArray) tidy = tidy_names (names, error);
  if (tidy == NULL)
    return FALSE;
  if (tidy->len < actions[action].fewest || tidy->len > actions[action].most)
    return news_fail (error, NEWS_ERROR_USAGE, "Give %s", actions[action].wanted);

  g_autoptr (NewsFiler) filer = news_filer_new (store);
  g_autoptr (NewsSet) items = roaring_bitmap_create ();
  g_autoptr (NewsSet) vacated = roaring_bitmap_create ();
  Mending mending = { filer, store, facet, items, vacated };
  if (!news_filer_begin (filer, error))
    return FALSE;
  gboolean ok = actions[action].run (&mending, (const char *const *) tidy->pdata, error)
                && file_again (&mending, error);
  if (n_items != NULL)
    *n_items = roaring_bitmap_get_cardinality (items);
  return news_filer_finish (filer, ok, error)
         && (roaring_bitmap_is_empty (vacated) || forget_unused (store, vacated, error));
}
