/* favourites: bookmarks, made by ln, ln -s or cp, and saved keywords, made by mkdir.
 *
 * Nothing here has content of its own, so a file that is not an item of the store is refused. */

#include "users/favourites.h"
#include "fs-layout/views/saved-names.h"
#include "query/query.h"
#include "render/naming.h"
#include "users/users.h"

static gboolean
refuse (GError **error)
{
  return news_fail (error, NEWS_ERROR_DENIED, "Only the store's items can be favourites");
}

/* Listing. */

static gpointer
load_favourites (NewsStore *store, NewsDir *dir G_GNUC_UNUSED, GError **error)
{
  return news_favourites_list (store, news_local_user (store), error);
}

static const GPtrArray *
favourites_of (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_dir_memo (store, dir, load_favourites, (GDestroyNotify) g_ptr_array_unref, error);
}

static NewsSet *
select_all (NewsStore *store, NewsDir *dir G_GNUC_UNUSED, GError **error)
{
  return news_set_take_numbers (news_favourite_items (store, news_local_user (store), error));
}

static NewsSet *
hold_unnamed (NewsStore *store, NewsDir *dir, GError **error)
{
  const GPtrArray *favourites = favourites_of (store, dir, error);
  NewsSet *items = favourites != NULL ? roaring_bitmap_create () : NULL;
  for (guint i = 0; favourites != NULL && i < favourites->len; i++)
    {
      const NewsFavourite *favourite = favourites->pdata[i];
      if (favourite->name == NULL)
        roaring_bitmap_add (items, favourite->item);
    }
  return items;
}

/* Whether some end of an absolute @target, or all of a relative one, is a path in the tree. */
static gboolean
still_leads_there (NewsStore *store, const char *target)
{
  g_autofree char *path = g_canonicalize_filename (target, "/favourites");
  for (const char *end = path; end != NULL; end = *target == '/' ? strchr (end + 1, '/') : NULL)
    {
      g_auto (NewsNode) node = { NEWS_NODE_NONE };
      /* A link to a favourite would have this directory list itself without end. */
      if (strstr (end, "/favourites/") == NULL && news_tree_lookup (store, end, &node, NULL))
        return TRUE;
    }
  return FALSE;
}

/* A link stays as it was made while that works; items leave latest/, and dates are corrected. */
static gboolean
add_named (NewsStore *store, NewsDir *dir, const NewsFavourite *favourite, GArray *entries,
           GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  NewsNode node;
  if (!news_entry_load (store, favourite->item, &entry, error))
    return FALSE;
  if (favourite->target == NULL)
    {
      if (!news_node_for_entry (store, &entry, dir->quality, &node, error))
        return FALSE;
    }
  else if (!news_dir_is_narrowed (dir) && still_leads_there (store, favourite->target))
    node = news_node_for_link (g_strdup (favourite->target), favourite->at);
  else
    {
      g_autofree char *way_up = news_dir_way_up (dir);
      g_autofree char *path = news_item_path (store, &entry);
      node = news_node_for_link (g_strconcat (way_up, path, NULL), favourite->at);
    }
  news_entries_add_keyed (entries, favourite->favourite, favourite->name, node);
  return TRUE;
}

static gboolean
fill_named (NewsStore *store, NewsDir *dir, GArray *entries, GError **error)
{
  const GPtrArray *favourites = favourites_of (store, dir, error);
  const NewsSet *items = favourites != NULL ? news_dir_items (store, dir, error) : NULL;
  for (guint i = items != NULL ? favourites->len : 0; i-- > 0;)
    {
      const NewsFavourite *favourite = favourites->pdata[i];
      GError *failure = NULL;
      if (favourite->name != NULL && roaring_bitmap_contains (items, favourite->item)
          && !add_named (store, dir, favourite, entries, &failure)
          && !news_is_only_missing (failure, error))
        return FALSE;
    }
  return items != NULL;
}

/* Keywords. */

/* Listed after the named bookmarks. */
#define KEY_KEYWORDS (NEWS_KEY_PERIODS / 2)

static GPtrArray *
keywords_in (NewsStore *store, const NewsDir *dir, GError **error)
{
  return news_dir_is_narrowed (dir) ? g_ptr_array_new ()
                                    : news_keywords_list (store, news_local_user (store), error);
}

/* Sets @query to that of the keyword which has this directory, if there is one. */
static gboolean
find_keyword (NewsStore *store, const NewsDir *top, const char *name, char **query, GError **error)
{
  g_autoptr (GPtrArray) keywords = keywords_in (store, top, error);
  for (guint i = 0; keywords != NULL && *query == NULL && i < keywords->len; i++)
    {
      const NewsKeyword *keyword = keywords->pdata[i];
      if (news_name_is_for (name, keyword->query, keyword->keyword))
        *query = g_strdup (keyword->query);
    }
  return keywords != NULL;
}

static NewsSet *
select_matches (NewsStore *store, NewsDir *dir, GError **error)
{
  g_autofree char *text = NULL;
  if (!find_keyword (store, dir->parent, dir->name, &text, error))
    return NULL;
  return text != NULL ? news_items_matching (store, text, NULL, error) : roaring_bitmap_create ();
}

static const NewsDirKind keyword_kind = { .select = select_matches, .hold = news_dir_holds_all };

static gboolean
lookup_keyword (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  g_autofree char *query = NULL;
  if (!find_keyword (store, dir, name, &query, error))
    return FALSE;
  if (query != NULL)
    *node = news_node_for_dir (news_dir_new (dir, &keyword_kind, name));
  return TRUE;
}

static gboolean
list_keywords (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  g_autoptr (GPtrArray) keywords = keywords_in (store, dir, error);
  for (guint i = 0; keywords != NULL && i < keywords->len; i++)
    {
      const NewsKeyword *keyword = keywords->pdata[i];
      g_autofree char *name = news_value_name (keyword->query, keyword->keyword);
      news_listing_add_dir (listing, KEY_KEYWORDS + keyword->keyword,
                            news_dir_new (dir, &keyword_kind, name));
    }
  return keywords != NULL;
}

/* Changes. */

static gboolean
add_link (NewsStore *store, NewsDir *dir G_GNUC_UNUSED, const char *name, gint64 item,
          GError **error)
{
  const char *extension;
  gboolean is_own_name = news_item_from_file_name (store, name, &extension) == item;
  return news_favourite_add_named (store, news_local_user (store), item, is_own_name ? NULL : name,
                                   NULL, error);
}

/* An item's file in any view, or anything in item/<id>/. */
static gint64
item_at (NewsStore *store, const char *target)
{
  const char *extension;
  g_autofree char *name = g_path_get_basename (target);
  g_auto (GStrv) names = g_strsplit (target, "/", -1);
  gint64 item = news_item_from_file_name (store, name, &extension);
  for (guint i = g_strv_length (names); item == 0 && i-- > 1;)
    if (g_str_equal (names[i - 1], "item"))
      item = news_item_from_id (store, names[i]);
  return item;
}

static gboolean
add_symlink (NewsStore *store, NewsDir *dir G_GNUC_UNUSED, const char *name, const char *target,
             GError **error)
{
  gint64 item = item_at (store, target);
  return item != 0
             ? news_favourite_add_named (store, news_local_user (store), item, name, target, error)
             : refuse (error);
}

static gboolean
begins_item (NewsStore *store, gint64 item, NewsQuality quality, GBytes *content)
{
  gsize size = g_bytes_get_size (content);
  g_autoptr (NewsBlob) blob = news_item_open (store, item, quality, &(guint32){ 0 }, NULL);
  g_autofree char *start = g_malloc (size);
  return blob != NULL && news_blob_read (blob, start, size, 0, NULL) == (gssize) size
         && memcmp (start, g_bytes_get_data (content, NULL), size) == 0;
}

/* The copy's bytes are let go, so one that was edited must fail, or `mv` would lose the edits. */
static gboolean
add_copy (NewsStore *store, NewsDir *dir, const char *name, GBytes *content, GError **error)
{
  const char *extension;
  gint64 item = news_item_from_file_name (store, name, &extension);
  if (item == 0)
    return refuse (error);
  if (g_bytes_get_size (content) == 0)
    return add_link (store, dir, name, item, error);
  return begins_item (store, item, NEWS_QUALITY_BEST, content)
         || begins_item (store, item, NEWS_QUALITY_LESSER, content) || refuse (error);
}

static gboolean
add_keyword (NewsStore *store, NewsDir *dir, const char *name, GError **error)
{
  g_autofree char *query = news_name_query (name, error);
  if (query == NULL)
    return FALSE;
  return news_dir_is_narrowed (dir)
             ? refuse (error)
             : news_keyword_add (store, news_local_user (store), query, error);
}

static gboolean
take_out (NewsStore *store, NewsDir *dir, const char *name, GError **error)
{
  const char *user = news_local_user (store);
  const char *extension;
  g_autofree char *query = NULL;
  const GPtrArray *favourites = favourites_of (store, dir, error);
  if (favourites == NULL || !find_keyword (store, dir, name, &query, error))
    return FALSE;
  for (guint i = 0; i < favourites->len; i++)
    {
      const NewsFavourite *favourite = favourites->pdata[i];
      if (g_strcmp0 (favourite->name, name) == 0)
        return news_favourite_remove_named (store, user, favourite->item, name, error);
    }
  if (query != NULL)
    return news_keyword_remove (store, user, query, error);
  return news_favourite_remove_named (
      store, user, news_item_from_file_name (store, name, &extension), NULL, error);
}

static const NewsDirKind kind = {
  .select = select_all,
  .hold = hold_unnamed,
  .fill = fill_named,
  .lookup = lookup_keyword,
  .list = list_keywords,
  .link = add_link,
  .symlink = add_symlink,
  .write = add_copy,
  .make_dir = add_keyword,
  .remove = take_out,
};

const NewsView news_view_favourites = { "favourites", &kind, NEWS_NEVER_KEPT, .narrows = TRUE,
                                        .is_private = TRUE };
