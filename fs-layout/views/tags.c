/* The views of facets, such as by-date and by-person: a directory for each tag that has an
 * item. A directory's number is its tag, and 0 at the top of the view. */

#include "fs-layout/views/tags.h"
#include "base/fold.h"
#include "catalogue/browse.h"
#include "catalogue/name-rules.h"
#include "fs-layout/views.h"
#include "render/naming.h"

#define PAGE_OF_TAGS 128

static const NewsDirKind period_kind, day_kind, branch_kind, leaf_kind, initial_kind;

static const NewsDirKind *
kind_for (const NewsTag *tag)
{
  if (tag->facet == NEWS_FACET_DATE)
    return strlen (tag->key) > strlen ("2024/03") || !g_ascii_isdigit (*tag->key) ? &day_kind
                                                                                  : &period_kind;
  return news_facet_is (tag->facet, NEWS_LEVELS) ? &branch_kind : &leaf_kind;
}

static NewsDir *
tag_dir_new (NewsDir *parent, const NewsTag *tag, const char *name)
{
  return news_dir_new_scoped (parent, kind_for (tag), name,
                              (NewsScope){ NEWS_SCOPE_TAG, tag->tag });
}

/* Under tree.split a branch lists years beside its tags, so sports/2024 needs another name. */
static gboolean
looks_like_period (NewsStore *store, const NewsTag *tag)
{
  gboolean is_year = strlen (tag->name) == 4 && strspn (tag->name, "0123456789") == 4;
  return tag->facet != NEWS_FACET_DATE && tag->parent != 0
         && (is_year || g_str_equal (tag->name, "undated")) && news_tree_is_split (store);
}

static char *
name_of (NewsStore *store, const NewsTag *tag)
{
  if (looks_like_period (store, tag))
    return g_strdup_printf ("%s~%" G_GINT64_FORMAT, tag->name, tag->tag);
  return news_value_name (tag->name, tag->tag);
}

static NewsDir *
listed_dir_new (NewsStore *store, NewsDir *parent, const NewsTag *tag)
{
  g_autofree char *name = name_of (store, tag);
  return tag_dir_new (parent, tag, name);
}

static NewsSet *
select_tag (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_tag_items (store, dir->number, error);
}

static NewsSet *
hold_own (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_tag_own_items (store, dir->number, error);
}

static GPtrArray *
next_tags (NewsStore *store, NewsDir *dir, gint64 after, GError **error)
{
  const NewsSet *within;
  if (!news_dir_within (store, dir, &within, error))
    return NULL;
  return news_tags_list (store, dir->view->facet, dir->number, within, after, PAGE_OF_TAGS, error);
}

static gboolean
list_tags (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  while (!listing->is_full)
    {
      g_autoptr (GPtrArray) tags = next_tags (store, dir, (gint64) listing->after, error);
      if (tags == NULL)
        return FALSE;
      for (guint i = 0; i < tags->len && !listing->is_full; i++)
        news_listing_add_dir (listing, ((const NewsTag *) tags->pdata[i])->tag,
                              listed_dir_new (store, dir, tags->pdata[i]));
      if (tags->len < PAGE_OF_TAGS)
        break;
    }
  return TRUE;
}

static gboolean
offer_tag (NewsStore *store, NewsDir *dir, const NewsTag *tag, const char *name, NewsNode *node,
           GError **error)
{
  if (news_dir_is_narrowed (dir))
    return news_dir_offer_if_filled (store, tag_dir_new (dir, tag, name), node, error);
  if (tag->count > 0)
    *node = news_node_for_dir (tag_dir_new (dir, tag, name));
  return TRUE;
}

/* A name that carries its tag's number, as a cut one does. */
static gboolean
lookup_numbered (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  const char *tilde = strrchr (name, '~');
  gint64 number = tilde != NULL ? g_ascii_strtoll (tilde + 1, NULL, 10) : 0;
  g_autoptr (NewsTag) tag = number > 0 ? news_tag_load (store, number, NULL) : NULL;
  if (tag == NULL || tag->facet != dir->view->facet || tag->parent != dir->number)
    return TRUE;
  g_autofree char *own_name = name_of (store, tag);
  return !g_str_equal (own_name, name) || offer_tag (store, dir, tag, name, node, error);
}

static gboolean
lookup_spelled (NewsStore *store, NewsDir *dir, gint64 parent, const char *name, NewsNode *node,
                GError **error)
{
  g_autofree char *spelling = news_name_value (name);
  if (spelling == NULL || node->kind != NEWS_NODE_NONE)
    return TRUE;
  g_autoptr (GArray) tags = news_tags_spelled (store, dir->view->facet, parent, spelling, error);
  for (guint i = 0; tags != NULL && i < tags->len && node->kind == NEWS_NODE_NONE; i++)
    {
      g_autoptr (NewsTag) tag = news_tag_load (store, g_array_index (tags, gint64, i), error);
      if (tag == NULL || !offer_tag (store, dir, tag, name, node, error))
        return FALSE;
    }
  return tags != NULL;
}

static gboolean
lookup_tag (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  return lookup_numbered (store, dir, name, node, error)
         && lookup_spelled (store, dir, dir->number, name, node, error);
}

/* A date is its own key, which is found at less cost than a spelling. */
static gboolean
lookup_date (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  g_autoptr (GString) key = g_string_new (name);
  for (const NewsDir *above = dir; above->kind == &period_kind; above = above->parent)
    g_string_prepend (g_string_prepend_c (key, '/'), above->name);
  NewsTag tag = { news_tag_find (store, NEWS_FACET_DATE, key->str), NEWS_FACET_DATE,
                  .key = key->str };
  return tag.tag == 0
         || news_dir_offer_if_filled (store, tag_dir_new (dir, &tag, name), node, error);
}

/* by-place/Chongqing/ is found without its country. */
static gboolean
lookup_place (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  return lookup_tag (store, dir, name, node, error)
         && lookup_spelled (store, dir, NEWS_ANY_PARENT, name, node, error);
}

static NewsDir *
make_tag_dir (NewsStore *store, NewsDir *parent, gint64 number, GError **error)
{
  g_autoptr (NewsTag) tag = news_tag_load (store, number, error);
  return tag != NULL ? listed_dir_new (store, parent, tag) : NULL;
}

/* The tags of a NEWS_MANY facet are too many to try each against the items that narrow them. */
static gpointer
find_names_within (NewsStore *store, NewsDir *top, GError **error)
{
  const NewsSet *items = news_dir_items (store, top, error);
  return items != NULL ? news_tags_of_items (store, items, top->view->facet, error) : NULL;
}

/* tree.split: people and sources under their first letter, which is such a directory's number. */

static gunichar
initial_of (const char *name)
{
  for (const char *next = name; *next != '\0'; next = g_utf8_next_char (next))
    {
      gunichar character = g_utf8_get_char (next);
      if (g_unichar_isalnum (character))
        return news_is_han (character) ? character : g_unichar_toupper (news_fold_char (character));
    }
  return '_';
}

static int
compare_initials (gconstpointer one, gconstpointer other, gpointer data G_GNUC_UNUSED)
{
  return GPOINTER_TO_INT (one) - GPOINTER_TO_INT (other);
}

/* Returns: initials to the sets of their tags. */
static gpointer
group_by_initial (NewsStore *store, NewsDir *dir, GError **error)
{
  g_autoptr (GTree) groups =
      g_tree_new_full (compare_initials, NULL, NULL, (GDestroyNotify) roaring_bitmap_free);
  for (gint64 after = 0;;)
    {
      g_autoptr (GPtrArray) tags = next_tags (store, dir, after, error);
      if (tags == NULL)
        return NULL;
      for (guint i = 0; i < tags->len; i++)
        {
          const NewsTag *tag = tags->pdata[i];
          gpointer initial = GUINT_TO_POINTER (initial_of (tag->name));
          if (g_tree_lookup (groups, initial) == NULL)
            g_tree_insert (groups, initial, roaring_bitmap_create ());
          roaring_bitmap_add (g_tree_lookup (groups, initial), tag->tag);
          after = tag->tag;
        }
      if (tags->len < PAGE_OF_TAGS)
        return g_steal_pointer (&groups);
    }
}

static GTree *
groups_of (NewsStore *store, NewsDir *top, GError **error)
{
  return news_dir_memo (store, top, group_by_initial, (GDestroyNotify) g_tree_unref, error);
}

static NewsDir *
initial_dir_new (NewsDir *top, gunichar initial)
{
  char name[8] = "";
  g_unichar_to_utf8 (initial, name);
  return news_dir_new_numbered (top, &initial_kind, name, initial);
}

static gboolean
list_names (NewsStore *store, NewsDir *top, NewsListing *listing, GError **error)
{
  if (!news_tree_is_split (store) && news_dir_is_narrowed (top))
    return news_listing_add_dirs (listing, store, top,
                                  news_dir_memo_set (store, top, find_names_within, error),
                                  make_tag_dir, error);
  if (!news_tree_is_split (store))
    return list_tags (store, top, listing, error);
  GTree *groups = groups_of (store, top, error);
  if (groups == NULL)
    return FALSE;
  for (GTreeNode *group = g_tree_upper_bound (groups, GUINT_TO_POINTER (listing->after));
       group != NULL && !listing->is_full; group = g_tree_node_next (group))
    {
      gunichar initial = GPOINTER_TO_UINT (g_tree_node_key (group));
      news_listing_add_dir (listing, initial, initial_dir_new (top, initial));
    }
  return TRUE;
}

static gboolean
lookup_name (NewsStore *store, NewsDir *top, const char *name, NewsNode *node, GError **error)
{
  if (*g_utf8_next_char (name) == '\0' && news_tree_is_split (store))
    {
      GTree *groups = groups_of (store, top, error);
      if (groups == NULL)
        return FALSE;
      if (g_tree_lookup (groups, GUINT_TO_POINTER (g_utf8_get_char (name))) != NULL)
        {
          *node = news_node_for_dir (initial_dir_new (top, g_utf8_get_char (name)));
          return TRUE;
        }
    }
  return lookup_tag (store, top, name, node, error);
}

static const NewsSet *
tags_under_initial (NewsStore *store, NewsDir *dir, GError **error)
{
  GTree *groups = groups_of (store, dir->parent, error);
  return groups != NULL ? g_tree_lookup (groups, GUINT_TO_POINTER (dir->number)) : NULL;
}

static NewsSet *
select_initial (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSet *tags = tags_under_initial (store, dir, error);
  if (tags == NULL)
    return NULL;
  g_autoptr (NewsSet) all = roaring_bitmap_create ();
  NEWS_SET_EACH (each, tags)
    {
      g_autoptr (NewsSet) items = news_tag_items (store, each.current_value, error);
      if (items == NULL)
        return NULL;
      roaring_bitmap_or_inplace (all, items);
    }
  return g_steal_pointer (&all);
}

static gboolean
list_initial (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  const NewsSet *tags = tags_under_initial (store, dir, error);
  return news_listing_add_dirs (listing, store, dir, tags, make_tag_dir, error);
}

static gboolean
lookup_under_initial (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                      GError **error)
{
  g_auto (NewsNode) flat = { NEWS_NODE_NONE };
  if (!lookup_tag (store, dir->parent, name, &flat, error))
    return FALSE;
  if (flat.dir != NULL)
    {
      NewsScope scope = { NEWS_SCOPE_TAG, flat.dir->number };
      *node = news_node_for_dir (news_dir_new_scoped (dir, &leaf_kind, name, scope));
      return TRUE;
    }
  /* The flat path of a source called "X" leads here too, and its items must still resolve. */
  if (!lookup_tag (store, dir->parent, dir->name, &flat, error))
    return FALSE;
  return flat.dir == NULL || news_dir_lookup (store, flat.dir, name, node, error);
}

static const NewsDirKind top_kind = { .lookup = lookup_tag, .list = list_tags };
static const NewsDirKind dates_kind = { .lookup = lookup_date, .list = list_tags };
static const NewsDirKind places_kind = { .lookup = lookup_place, .list = list_tags };
static const NewsDirKind names_kind = { .lookup = lookup_name, .list = list_names };
static const NewsDirKind initial_kind = { .select = select_initial,
                                          .lookup = lookup_under_initial,
                                          .list = list_initial };
static const NewsDirKind period_kind = { .select = select_tag,
                                         .lookup = lookup_date,
                                         .list = list_tags };
static const NewsDirKind day_kind = { .select = select_tag, .hold = news_dir_holds_all };
static const NewsDirKind leaf_kind = { .select = select_tag,
                                       .hold = news_dir_holds_all,
                                       .splits = TRUE };
static const NewsDirKind branch_kind = {
  .select = select_tag,
  .hold = hold_own,
  .lookup = lookup_tag,
  .list = list_tags,
  .splits = TRUE,
};

static gboolean
is_among_names (const NewsDir *dir)
{
  return dir != NULL && dir->view != NULL && !news_dir_is_narrowed (dir)
         && news_field_takes_rules (news_facet (dir->view->facet));
}

gint64
news_dir_name_tag (const NewsDir *dir)
{
  return is_among_names (dir) && (dir->kind == &leaf_kind || dir->kind == &branch_kind)
             ? dir->number
             : 0;
}

gboolean
news_dir_lists_top_names (const NewsDir *dir)
{
  return is_among_names (dir)
         && (dir->kind == &names_kind || dir->kind == &places_kind || dir->kind == &initial_kind);
}

NewsView
news_view_of_facet (NewsFacet facet)
{
  const char *names = news_facet (facet)->views;
  const NewsDirKind *kind = facet == NEWS_FACET_DATE           ? &dates_kind
                            : facet == NEWS_FACET_PLACE        ? &places_kind
                            : news_facet_is (facet, NEWS_MANY) ? &names_kind
                                                               : &top_kind;
  return (NewsView){ g_strndup (names, strcspn (names, " ")), kind, NEWS_UNTIL_CHANGED,
                     .narrows = TRUE, .facet = facet };
}
