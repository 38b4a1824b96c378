#include "fs-layout/dir.h"

#include "fs-layout/views.h"
#include "render/naming.h"

typedef struct
{
  NewsMemoFunc make;
  gpointer value;
  GDestroyNotify free;
} Memo;

#define LOCK(dir)                                                                                  \
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new (&(dir)->lock)

NewsDir *
news_dir_new (NewsDir *parent, const NewsDirKind *kind, const char *name)
{
  NewsDir *dir = g_atomic_rc_box_new0 (NewsDir);
  dir->kind = kind;
  dir->name = g_strdup (name);
  dir->lifetime = NEWS_UNTIL_CHANGED;
  g_rec_mutex_init (&dir->lock);
  if (parent != NULL)
    {
      dir->parent = news_dir_ref (parent);
      dir->view = parent->view;
      dir->scope = parent->scope;
      dir->lifetime = parent->lifetime;
      dir->quality = parent->quality;
      dir->number = parent->number;
      dir->base = parent->base;
    }
  return dir;
}

NewsDir *
news_dir_new_numbered (NewsDir *parent, const NewsDirKind *kind, const char *name, gint64 number)
{
  NewsDir *dir = news_dir_new (parent, kind, name);
  dir->number = number;
  return dir;
}

NewsDir *
news_dir_new_scoped (NewsDir *parent, const NewsDirKind *kind, const char *name, NewsScope scope)
{
  NewsDir *dir = news_dir_new_numbered (parent, kind, name, scope.number);
  if (!news_dir_is_narrowed (dir))
    dir->scope = scope;
  return dir;
}

NewsDir *
news_dir_ref (NewsDir *dir)
{
  return g_atomic_rc_box_acquire (dir);
}

static void
free_memo (gpointer data)
{
  Memo *memo = data;
  memo->free (memo->value);
  g_free (memo);
}

static void
clear_dir (gpointer data)
{
  NewsDir *dir = data;
  g_slist_free_full (dir->memos, free_memo);
  g_rec_mutex_clear (&dir->lock);
  g_free (dir->name);
  g_clear_pointer (&dir->parent, news_dir_unref);
}

void
news_dir_unref (NewsDir *dir)
{
  g_atomic_rc_box_release_full (dir, clear_dir);
}

gboolean
news_dir_is_narrowed (const NewsDir *dir)
{
  return dir->base != NULL;
}

char *
news_dir_path (const NewsDir *dir)
{
  GString *path = g_string_new (dir->name);
  for (dir = dir->parent; dir != NULL && dir->parent != NULL; dir = dir->parent)
    g_string_prepend (g_string_prepend_c (path, '/'), dir->name);
  return g_string_free (path, FALSE);
}

char *
news_dir_way_up (const NewsDir *dir)
{
  GString *way = g_string_new (NULL);
  for (; dir->parent != NULL; dir = dir->parent)
    g_string_append (way, "../");
  return g_string_free (way, FALSE);
}

static gpointer
find_memo (const NewsDir *dir, NewsMemoFunc make)
{
  for (const GSList *link = dir->memos; link != NULL; link = link->next)
    if (((const Memo *) link->data)->make == make)
      return ((const Memo *) link->data)->value;
  return NULL;
}

static void
add_memo (NewsDir *dir, Memo memo)
{
  dir->memos = g_slist_prepend (dir->memos, g_memdup2 (&memo, sizeof memo));
}

/* A memo draws only on its own directory and those above, so locks are taken upwards. */
gpointer
news_dir_memo (NewsStore *store, NewsDir *dir, NewsMemoFunc make, GDestroyNotify free,
               GError **error)
{
  LOCK (dir);
  gpointer value = find_memo (dir, make);
  if (value == NULL && (value = make (store, dir, error)) != NULL)
    add_memo (dir, (Memo){ make, value, free });
  return value;
}

const NewsSet *
news_dir_memo_set (NewsStore *store, NewsDir *dir, NewsMemoFunc make, GError **error)
{
  return news_dir_memo (store, dir, make, (GDestroyNotify) roaring_bitmap_free, error);
}

gboolean
news_dir_within (NewsStore *store, NewsDir *dir, const NewsSet **within, GError **error)
{
  *within = dir->base != NULL ? news_dir_items (store, dir->base, error) : NULL;
  return dir->base == NULL || *within != NULL;
}

/* Takes @selected, which is NULL after an error. */
static NewsSet *
narrow (NewsStore *store, NewsDir *dir, NewsSet *selected, GError **error)
{
  g_autoptr (NewsSet) items = selected;
  const NewsSet *within;
  if (items == NULL || !news_dir_within (store, dir, &within, error))
    return NULL;
  if (within != NULL)
    roaring_bitmap_and_inplace (items, within);
  return g_steal_pointer (&items);
}

static gpointer
make_items (NewsStore *store, NewsDir *dir, GError **error)
{
  return narrow (store, dir, dir->kind->select (store, dir, error), error);
}

static gpointer
make_held (NewsStore *store, NewsDir *dir, GError **error)
{
  return narrow (store, dir, dir->kind->hold (store, dir, error), error);
}

const NewsSet *
news_dir_items (NewsStore *store, NewsDir *dir, GError **error)
{
  while (dir->kind->select == NULL)
    dir = dir->parent;
  return news_dir_memo_set (store, dir, make_items, error);
}

const NewsSet *
news_dir_held_items (NewsStore *store, NewsDir *dir, GError **error)
{
  return news_dir_memo_set (store, dir, make_held, error);
}

NewsSet *
news_dir_holds_all (NewsStore *store, NewsDir *dir, GError **error)
{
  const NewsSet *items = news_dir_items (store, dir, error);
  return items != NULL ? roaring_bitmap_copy (items) : NULL;
}

gboolean
news_dir_offer_if_filled (NewsStore *store, NewsDir *found, NewsNode *node, GError **error)
{
  g_autoptr (NewsDir) dir = found;
  const NewsSet *items = news_dir_items (store, dir, error);
  if (items != NULL && !roaring_bitmap_is_empty (items))
    *node = news_node_for_dir (g_steal_pointer (&dir));
  return items != NULL;
}

/* Short lists. */

typedef struct
{
  guint64 key;
  char *name;
  NewsNode node;
} Entry;

static void
clear_entry (gpointer data)
{
  g_free (((Entry *) data)->name);
  news_node_clear (&((Entry *) data)->node);
}

void
news_entries_add_keyed (GArray *entries, guint64 key, const char *name, NewsNode node)
{
  Entry entry = { key, g_strdup (name), node };
  g_array_append_val (entries, entry);
}

void
news_entries_add (GArray *entries, const char *name, NewsNode node)
{
  news_entries_add_keyed (entries, entries->len + 1, name, node);
}

void
news_entries_count_as_reading (GArray *entries, guint first, gint64 item)
{
  for (guint i = first; i < entries->len; i++)
    g_array_index (entries, Entry, i).node.item = item;
}

static gpointer
make_entries (NewsStore *store, NewsDir *dir, GError **error)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (entries, clear_entry);
  return dir->kind->fill (store, dir, entries, error) ? g_steal_pointer (&entries) : NULL;
}

/* A subdirectory refers to its parent, so a list that has one cannot be kept there. */
static GArray *
entries_of (NewsStore *store, NewsDir *dir, GError **error)
{
  LOCK (dir);
  GArray *entries = find_memo (dir, make_entries);
  if (entries != NULL)
    return g_array_ref (entries);
  entries = make_entries (store, dir, error);
  if (entries == NULL)
    return NULL;
  for (guint i = 0; i < entries->len; i++)
    if (g_array_index (entries, Entry, i).node.dir != NULL)
      return entries;
  add_memo (dir, (Memo){ make_entries, g_array_ref (entries), (GDestroyNotify) g_array_unref });
  return entries;
}

static gboolean
lookup_entry (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  if (dir->kind->fill == NULL)
    return TRUE;
  g_autoptr (GArray) entries = entries_of (store, dir, error);
  for (guint i = 0; entries != NULL && i < entries->len; i++)
    if (g_str_equal (g_array_index (entries, Entry, i).name, name))
      {
        *node = news_node_copy (&g_array_index (entries, Entry, i).node);
        break;
      }
  return entries != NULL;
}

static gboolean
list_entries (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  g_autoptr (GArray) entries = entries_of (store, dir, error);
  for (guint i = 0; entries != NULL && i < entries->len && !listing->is_full; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);
      if (entry->key > listing->after)
        news_listing_add (listing, entry->key, entry->name, news_node_copy (&entry->node));
    }
  return entries != NULL;
}

/* Items as files. */

gboolean
news_is_only_missing (GError *failure, GError **error)
{
  if (!g_error_matches (failure, NEWS_ERROR, NEWS_ERROR_NOT_FOUND))
    {
      g_propagate_error (error, failure);
      return FALSE;
    }
  g_error_free (failure);
  return TRUE;
}

/* Returns the item's name, and sets @node; or NULL. */
static char *
load_item (NewsStore *store, NewsDir *dir, gint64 item, NewsNode *node, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load (store, item, &entry, error)
      || !news_node_for_entry (store, &entry, dir->quality, node, error))
    return NULL;
  return news_item_file_name (store, &entry);
}

static gboolean
lookup_item (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  const char *extension;
  gint64 item = dir->kind->hold != NULL ? news_item_from_file_name (store, name, &extension) : 0;
  if (item == 0)
    return TRUE;
  const NewsSet *held = news_dir_held_items (store, dir, error);
  if (held == NULL || !roaring_bitmap_contains (held, item))
    return held != NULL;

  NewsNode found;
  g_autofree char *own_name = load_item (store, dir, item, &found, error);
  if (own_name == NULL)
    return FALSE;
  /* A player looks for NAME.srt beside a clip, and must not be given the clip. */
  if (g_str_equal (strrchr (own_name, '.') + 1, extension))
    {
      *node = found;
      node->misnamed = !g_str_equal (own_name, name);
    }
  return TRUE;
}

/* Starts @each at the first of @numbers that is still to be listed, under the key @base + number.
 */
static void
resume (const NewsListing *listing, guint64 base, const NewsSet *numbers,
        roaring_uint32_iterator_t *each)
{
  roaring_init_iterator (numbers, each);
  if (listing->after >= base + G_MAXUINT32)
    each->has_value = FALSE;
  else if (listing->after > base && each->has_value)
    roaring_move_uint32_iterator_equalorlarger (each, listing->after - base + 1);
}

static gboolean
list_items (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  const NewsSet *held = news_dir_held_items (store, dir, error);
  if (held == NULL)
    return FALSE;
  roaring_uint32_iterator_t each;
  for (resume (listing, NEWS_KEY_ITEMS, held, &each); each.has_value && !listing->is_full;
       roaring_advance_uint32_iterator (&each))
    {
      NewsNode node;
      GError *failure = NULL;
      g_autofree char *name = load_item (store, dir, each.current_value, &node, &failure);
      if (name != NULL)
        news_listing_add (listing, NEWS_KEY_ITEMS + each.current_value, name, node);
      else if (!news_is_only_missing (failure, error))
        return FALSE;
    }
  return TRUE;
}

/* Looking up and listing. */

void
news_listing_add (NewsListing *listing, guint64 key, const char *name, NewsNode node)
{
  if (!listing->is_full && key > listing->after)
    {
      listing->is_full = !listing->take (listing, key, name, &node);
      if (!listing->is_full)
        listing->after = key;
    }
  news_node_clear (&node);
}

void
news_listing_add_dir (NewsListing *listing, guint64 key, NewsDir *dir)
{
  news_listing_add (listing, key, dir->name, news_node_for_dir (dir));
}

gboolean
news_listing_add_dirs (NewsListing *listing, NewsStore *store, NewsDir *parent,
                       const NewsSet *numbers, NewsDirMaker make, GError **error)
{
  if (numbers == NULL)
    return FALSE;
  roaring_uint32_iterator_t each;
  for (resume (listing, 0, numbers, &each); each.has_value && !listing->is_full;
       roaring_advance_uint32_iterator (&each))
    {
      GError *failure = NULL;
      NewsDir *dir = make (store, parent, each.current_value, &failure);
      if (dir != NULL)
        news_listing_add_dir (listing, each.current_value, dir);
      else if (failure != NULL && !news_is_only_missing (failure, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
lookup_own (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  return dir->kind->lookup == NULL || dir->kind->lookup (store, dir, name, node, error);
}

gboolean
news_dir_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node, GError **error)
{
  static gboolean (*const sources[]) (NewsStore *, NewsDir *, const char *, NewsNode *,
                                      GError **) = { lookup_item,         news_views_lookup,
                                                     news_digests_lookup, news_periods_lookup,
                                                     lookup_entry,        lookup_own };

  *node = (NewsNode){ NEWS_NODE_NONE };
  gboolean is_name = *name != '\0' && g_utf8_validate (name, -1, NULL);
  for (gsize i = 0; is_name && i < G_N_ELEMENTS (sources); i++)
    {
      if (!sources[i](store, dir, name, node, error))
        return FALSE;
      if (node->kind != NEWS_NODE_NONE)
        return TRUE;
    }
  return news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no such file or directory");
}

gboolean
news_dir_list (NewsStore *store, NewsDir *dir, NewsListing *listing, GError **error)
{
  const NewsDirKind *kind = dir->kind;
  if (listing->after < NEWS_KEY_PERIODS)
    {
      if (kind->fill != NULL && !list_entries (store, dir, listing, error))
        return FALSE;
      if (kind->list != NULL && !kind->list (store, dir, listing, error))
        return FALSE;
    }
  if (kind->hold == NULL || listing->is_full)
    return TRUE;
  return news_dir_is_split (store, dir) ? news_periods_list (store, dir, listing, error)
                                        : list_items (store, dir, listing, error);
}

gboolean
news_tree_lookup (NewsStore *store, const char *path, NewsNode *node, GError **error)
{
  g_auto (GStrv) names = g_strsplit (path, "/", -1);
  g_auto (NewsNode) reached = news_node_for_dir (news_root_new ());
  for (char **name = names; *name != NULL; name++)
    {
      if (**name == '\0')
        continue;
      if (reached.dir == NULL)
        return news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no such directory");
      NewsNode next;
      if (!news_dir_lookup (store, reached.dir, *name, &next, error))
        return FALSE;
      news_node_clear (&reached);
      reached = next;
    }
  *node = news_node_copy (&reached);
  return TRUE;
}
