#include "fuse/inodes.h"

#include "base/lru.h"
#include "base/thread.h"
#include "fuse/known-items.h"
#include "fuse/known-paths.h"
#include "fuse/notifier.h"

/* A narrowed directory can become empty by any change, and there may be too many to look at again
 * after each. So its entry is short-lived, and only those in use are looked at. */
#define NARROWED_ENTRY_SECONDS 1

#define RECENT_CONTENTS 509
#define MAX_CACHED_NODES 128
#define MAX_CACHED_BYTES (16 << 20)

/* A directory with its sets, or a generated file. */
typedef struct
{
  gint64 expiry;
  NewsNode node;
} CachedNode;

typedef struct
{
  fuse_ino_t ino;
  GBytes *bytes;
} Content;

struct NewsInodes
{
  GMutex lock;
  guint generation; /* atomic; changed under lock */
  gint64 changed;   /* the rest under lock; of the last commit, in microseconds */
  NewsKnownItems *items;
  NewsKnownPaths *paths;
  NewsLru *cache;   /* CachedNodes, by inode */
  fuse_ino_t ended; /* the directory whose listing was completed last, and where */
  off_t end;
  Content recent[RECENT_CONTENTS];
};

static void
free_cached_node (gpointer cached)
{
  news_node_clear (&((CachedNode *) cached)->node);
  g_free (cached);
}

NewsInodes *
news_inodes_new (gint64 changed)
{
  NewsInodes *inodes = g_new0 (NewsInodes, 1);
  inodes->changed = changed != 0 ? changed * G_USEC_PER_SEC : g_get_real_time ();
  inodes->items = news_known_items_new ();
  inodes->paths = news_known_paths_new ();
  inodes->cache = news_lru_new (MAX_CACHED_NODES, MAX_CACHED_BYTES, free_cached_node);
  news_known_paths_find (inodes->paths, FUSE_ROOT_ID)->changed = inodes->changed;
  return inodes;
}

void
news_inodes_free (NewsInodes *inodes)
{
  news_known_items_free (inodes->items);
  news_known_paths_free (inodes->paths);
  news_lru_free (inodes->cache);
  for (guint i = 0; i < RECENT_CONTENTS; i++)
    g_bytes_unref (inodes->recent[i].bytes);
  g_free (inodes);
}

guint
news_inodes_generation (NewsInodes *inodes)
{
  return g_atomic_int_get (&inodes->generation);
}

static gboolean
is_current (const NewsVisit *visit)
{
  return visit->generation == news_inodes_generation (visit->mount->inodes);
}

/* Resolving. */

/* An older visit may not use the cache either: it would fill a new directory with old sets. */
static gboolean
recall (NewsVisit *visit, const NewsPath *path, NewsNode *node)
{
  NewsLru *cache = visit->mount->inodes->cache;
  if (path == NULL || !is_current (visit))
    return FALSE;
  /* What a directory has worked out stays while a walk is anywhere below it. */
  for (const NewsPath *above = path->parent; above != NULL; above = above->parent)
    news_lru_get (cache, above->ino);
  const CachedNode *cached = news_lru_get (cache, path->ino);
  if (cached == NULL || g_get_monotonic_time () >= cached->expiry)
    return FALSE;
  *node = news_node_copy (&cached->node);
  return TRUE;
}

/* For its lifetime, and at least for the burst of requests that one command makes. */
static void
remember (NewsVisit *visit, fuse_ino_t ino, const NewsDir *parent, const NewsNode *node)
{
  NewsInodes *inodes = visit->mount->inodes;
  NEWS_LOCKED (inodes);
  if (!is_current (visit))
    return;
  guint seconds = MAX ((node->dir ?: parent)->lifetime, 1);
  CachedNode cached = { g_get_monotonic_time () + seconds * G_TIME_SPAN_SECOND,
                        news_node_copy (node) };
  /* What is larger is a table in a temporary file, which takes little memory and long to make. */
  guint64 cost = node->bytes != NULL ? MIN (node->size, MAX_CACHED_BYTES / 2) : 0;
  news_lru_put (inodes->cache, ino, g_memdup2 (&cached, sizeof cached), cost);
}

static gboolean
resolve_path (NewsVisit *visit, fuse_ino_t ino, NewsNode *node)
{
  NewsInodes *inodes = visit->mount->inodes;
  g_mutex_lock (&inodes->lock);
  const NewsPath *path = news_known_paths_find (inodes->paths, ino);
  gboolean is_recalled = recall (visit, path, node);
  NewsNodeKind kind = path != NULL ? path->kind : NEWS_NODE_NONE;
  fuse_ino_t moved_to = path != NULL ? path->moved_to : 0;
  g_mutex_unlock (&inodes->lock);
  if (is_recalled)
    return TRUE;
  if (ino == FUSE_ROOT_ID)
    {
      *node = news_node_for_dir (news_root_new ());
      remember (visit, ino, node->dir, node);
      return TRUE;
    }

  g_autofree char *name = NULL;
  fuse_ino_t parent = news_inodes_parent (inodes, ino, &name);
  g_auto (NewsNode) above = { NEWS_NODE_NONE };
  if (name != NULL
      && !(resolve_path (visit, parent, &above)
           && news_dir_lookup (visit->store, above.dir, name, node, &visit->error)))
    {
      if (moved_to == 0 || !g_error_matches (visit->error, NEWS_ERROR, NEWS_ERROR_NOT_FOUND))
        return FALSE;
      g_clear_error (&visit->error);
      return resolve_path (visit, moved_to, node);
    }
  if (name == NULL || node->kind != kind)
    return news_fail (&visit->error, NEWS_ERROR_NOT_FOUND, "It is no longer there");
  remember (visit, ino, above.dir, node);
  return TRUE;
}

gboolean
news_inodes_resolve (NewsVisit *visit, fuse_ino_t ino, NewsNode *node)
{
  if (visit->store == NULL)
    return FALSE;
  if (!news_ino_is_item (ino))
    return resolve_path (visit, ino, node);
  return news_node_for_item (visit->store, news_ino_item (ino), news_ino_quality (ino), node,
                             &visit->error);
}

/* A digest is costly to form, and the kernel looks a generated file up for each use. */
gboolean
news_inodes_lookup (NewsVisit *visit, fuse_ino_t parent, NewsDir *dir, const char *name,
                    NewsNode *node)
{
  NewsInodes *inodes = visit->mount->inodes;
  g_mutex_lock (&inodes->lock);
  fuse_ino_t ino = news_known_paths_number (inodes->paths, parent, name, NEWS_NODE_FILE);
  gboolean is_recalled = recall (visit, news_known_paths_find (inodes->paths, ino), node);
  g_mutex_unlock (&inodes->lock);
  if (is_recalled)
    return TRUE;
  if (!news_dir_lookup (visit->store, dir, name, node, &visit->error))
    return FALSE;
  if (node->kind == NEWS_NODE_FILE)
    remember (visit, ino, dir, node);
  return TRUE;
}

/* Whether resolving @path can lead through @other. */
static gboolean
leads_through (NewsInodes *inodes, const NewsPath *path, const NewsPath *other)
{
  return path != NULL
         && (path == other || leads_through (inodes, path->parent, other)
             || leads_through (inodes, news_known_paths_find (inodes->paths, path->moved_to),
                               other));
}

void
news_inodes_note_moved (NewsInodes *inodes, fuse_ino_t parent, const char *name,
                        fuse_ino_t new_parent, const char *new_name)
{
  NEWS_LOCKED (inodes);
  NewsPath *path = news_known_paths_find (
      inodes->paths, news_known_paths_number (inodes->paths, parent, name, NEWS_NODE_DIR));
  /* This reference is never given back, which costs one path for each new name. */
  NewsPath *target = news_known_paths_enter (inodes->paths, new_parent, new_name, NEWS_NODE_DIR);
  target->moved_to = 0;
  if (path != NULL && !leads_through (inodes, target, path))
    path->moved_to = target->ino;
}

fuse_ino_t
news_inodes_parent (NewsInodes *inodes, fuse_ino_t ino, char **name)
{
  NEWS_LOCKED (inodes);
  const NewsPath *path = news_known_paths_find (inodes->paths, ino);
  if (path == NULL || path->parent == NULL)
    return FUSE_ROOT_ID;
  if (name != NULL)
    *name = g_strdup (path->name);
  return path->parent->ino;
}

gboolean
news_inodes_is_draft (NewsInodes *inodes, fuse_ino_t ino)
{
  NEWS_LOCKED (inodes);
  const NewsPath *path = news_known_paths_find (inodes->paths, ino);
  return path != NULL && path->kind == NEWS_NODE_NONE;
}

/* Describing. */

static guint32
now_in_seconds (void)
{
  return g_get_monotonic_time () / G_USEC_PER_SEC + 1;
}

static gboolean
is_private (const NewsMount *mount, const NewsDir *dir)
{
  return mount->is_shared && dir != NULL && dir->view != NULL && dir->view->is_private;
}

static mode_t
mode_of (const NewsMount *mount, const NewsNode *node)
{
  if (node->kind == NEWS_NODE_DIR)
    return S_IFDIR | (is_private (mount, node->dir) ? 0700 : 0755);
  if (node->kind == NEWS_NODE_LINK)
    return S_IFLNK | 0777;
  /* Where the kernel checks permissions, setting an attribute needs the right to write. */
  gboolean looks_writable = node->kind == NEWS_NODE_NONE || (mount->is_shared && mount->uid != 0);
  return S_IFREG | (looks_writable ? 0644 : 0444);
}

static struct fuse_entry_param
describe (const NewsVisit *visit, fuse_ino_t ino, const NewsNode *node, gint64 changed)
{
  struct timespec time = { node->mtime };
  if (node->mtime == 0 && node->kind != NEWS_NODE_ITEM)
    time = (struct timespec){ changed / G_USEC_PER_SEC, changed % G_USEC_PER_SEC * 1000 };
  struct fuse_entry_param entry = { ino };
  entry.attr = (struct stat){
    .st_ino = news_ino_is_item (ino) ? news_ino_file (ino) : ino,
    .st_mode = mode_of (visit->mount, node),
    .st_nlink = MAX (node->links, 1), /* for a directory, 1 tells find that it is not counted */
    .st_uid = visit->mount->uid,
    .st_gid = visit->mount->gid,
    .st_size = (off_t) node->size,
    .st_blocks = (blkcnt_t) (node->size + 511) / 512,
    .st_atim = time,
    .st_mtim = time,
    .st_ctim = time,
  };
  if (is_current (visit) && node->kind == NEWS_NODE_ITEM)
    entry.attr_timeout = NEWS_UNTIL_CHANGED;
  else if (is_current (visit) && node->dir != NULL)
    entry.attr_timeout = node->dir->lifetime;
  return entry;
}

/* Unlocks. The kernel asks for a directory's attributes before it uses a listing that it has kept,
 * so this is the moment to drop one that has outlived its lifetime. */
static struct fuse_entry_param
describe_path_and_unlock (NewsVisit *visit, NewsPath *path, const NewsNode *node)
{
  NewsInodes *inodes = visit->mount->inodes;
  gboolean has_expired = FALSE;
  if (node->dir != NULL)
    {
      if (path->listed_at == 0)
        news_known_paths_join_scope (inodes->paths, path, node->dir->scope);
      has_expired =
          path->listed_at != 0 && now_in_seconds () - path->listed_at >= node->dir->lifetime;
      if (has_expired)
        path->listed_at = 0;
    }
  struct fuse_entry_param entry =
      describe (visit, path->ino, node, node->dir != NULL ? path->changed : inodes->changed);
  g_mutex_unlock (&inodes->lock);
  if (has_expired)
    news_notifier_drop_inode (visit->mount->notifier, entry.ino);
  return entry;
}

struct fuse_entry_param
news_inodes_describe (NewsVisit *visit, fuse_ino_t ino, const NewsNode *node)
{
  NewsInodes *inodes = visit->mount->inodes;
  g_mutex_lock (&inodes->lock);
  if (!news_ino_is_item (ino))
    return describe_path_and_unlock (visit, news_known_paths_find (inodes->paths, ino), node);
  NewsNode edition = *node;
  news_known_items_recall (inodes->items, ino, &edition);
  g_mutex_unlock (&inodes->lock);
  return describe (visit, ino, &edition, 0);
}

gboolean
news_inodes_describe_unchanged (NewsMount *mount, fuse_ino_t ino, struct fuse_entry_param *entry)
{
  NEWS_LOCKED (mount->inodes);
  const NewsPath *path = news_known_paths_find (mount->inodes->paths, ino);
  if (path == NULL || path->listed_at == 0 || !path->is_plain)
    return FALSE;
  *entry = describe (&(NewsVisit){ mount }, ino, &(NewsNode){ NEWS_NODE_DIR }, path->changed);
  entry->attr_timeout = NEWS_UNTIL_CHANGED;
  return TRUE;
}

static struct fuse_entry_param
enter_item (NewsVisit *visit, fuse_ino_t parent, const NewsDir *dir, const char *name,
            const NewsNode *node)
{
  NewsInodes *inodes = visit->mount->inodes;
  NEWS_LOCKED (inodes);
  struct fuse_entry_param entry = describe (
      visit, news_file_ino (news_item_file (node->item, node->quality), node->edition), node, 0);
  gboolean may_last = is_current (visit) && !node->misnamed && dir->lifetime > 0;
  if (news_known_items_enter (inodes->items, visit->mount->notifier, entry.ino, parent,
                              may_last ? name : NULL, node))
    entry.entry_timeout = dir->lifetime;
  return entry;
}

static void
welcome (NewsMount *mount, NewsPath *path, const NewsNode *node)
{
  path->changed = mount->inodes->changed;
  if (node->dir == NULL || node->dir->scope.kind != NEWS_SCOPE_EVENT)
    return;
  const NewsPath *oldest = news_known_paths_make_room (mount->inodes->paths, path);
  if (oldest != NULL)
    news_notifier_queue_entry (mount->notifier, oldest->parent->ino, oldest->name);
}

struct fuse_entry_param
news_inodes_enter (NewsVisit *visit, fuse_ino_t parent, const NewsDir *dir, const char *name,
                   const NewsNode *node)
{
  if (node->kind == NEWS_NODE_ITEM)
    return enter_item (visit, parent, dir, name, node);

  NewsInodes *inodes = visit->mount->inodes;
  g_mutex_lock (&inodes->lock);
  NewsPath *path = news_known_paths_enter (inodes->paths, parent, name, node->kind);
  if (path->changed == 0)
    welcome (visit->mount, path, node);
  gboolean may_last = is_current (visit) && node->dir != NULL;
  if (may_last && news_dir_is_narrowed (dir) && dir->lifetime > 0)
    path->doubtful_until = now_in_seconds () + NARROWED_ENTRY_SECONDS + 1;
  struct fuse_entry_param entry = describe_path_and_unlock (visit, path, node);
  if (may_last)
    entry.entry_timeout =
        news_dir_is_narrowed (dir) ? MIN (dir->lifetime, NARROWED_ENTRY_SECONDS) : dir->lifetime;
  return entry;
}

void
news_inodes_forget (NewsInodes *inodes, fuse_ino_t ino, guint64 count)
{
  NEWS_LOCKED (inodes);
  if (news_ino_is_item (ino))
    news_known_items_forget (inodes->items, ino, count);
  else
    news_known_paths_forget (inodes->paths, ino, count);
}

gboolean
news_inodes_note_opened (NewsInodes *inodes, fuse_ino_t ino)
{
  NEWS_LOCKED (inodes);
  return news_known_items_set_opened (inodes->items, ino, TRUE);
}

void
news_inodes_note_unopened (NewsInodes *inodes, fuse_ino_t ino)
{
  NEWS_LOCKED (inodes);
  news_known_items_set_opened (inodes->items, ino, FALSE);
}

void
news_inodes_keep_content (NewsInodes *inodes, fuse_ino_t ino, GBytes *bytes)
{
  NEWS_LOCKED (inodes);
  Content *slot = &inodes->recent[news_ino_file (ino) % RECENT_CONTENTS];
  g_bytes_unref (slot->bytes);
  *slot = (Content){ ino, g_bytes_ref (bytes) };
}

NewsBlob *
news_inodes_recent_content (NewsInodes *inodes, fuse_ino_t ino)
{
  NEWS_LOCKED (inodes);
  const Content *slot = &inodes->recent[news_ino_file (ino) % RECENT_CONTENTS];
  return slot->ino == ino ? news_blob_new_from_bytes (slot->bytes) : NULL;
}

/* Outdating. */

/* The kernel notes a directory's mtime when it starts to keep a listing, and drops the listing if
 * that changes. So even one that is still on its way to the kernel is never used again. */
static void
advance_mtime (NewsInodes *inodes, NewsPath *path)
{
  path->changed = MAX (inodes->changed, path->changed + 1);
  path->listed_at = 0;
}

void
news_inodes_note_listed (NewsVisit *visit, fuse_ino_t ino, const NewsDir *dir, off_t end)
{
  NewsInodes *inodes = visit->mount->inodes;
  g_mutex_lock (&inodes->lock);
  NewsPath *path = news_known_paths_find (inodes->paths, ino);
  news_known_paths_join_scope (inodes->paths, path, dir->scope);
  path->is_plain = dir->lifetime == NEWS_UNTIL_CHANGED && !is_private (visit->mount, dir);
  gboolean is_outdated = !is_current (visit);
  inodes->ended = is_outdated || end == 0 ? 0 : ino;
  inodes->end = end;
  if (is_outdated)
    advance_mtime (inodes, path);
  else if (path->listed_at == 0)
    path->listed_at = now_in_seconds ();
  g_mutex_unlock (&inodes->lock);
  if (is_outdated)
    news_notifier_drop_attributes (visit->mount->notifier, ino);
}

gboolean
news_inodes_take_end (NewsInodes *inodes, fuse_ino_t ino, off_t offset)
{
  NEWS_LOCKED (inodes);
  gboolean is_end = inodes->ended == ino && inodes->end == offset;
  if (is_end)
    inodes->ended = 0;
  return is_end;
}

typedef struct
{
  NewsInodes *inodes;
  GArray *changed;  /* inodes, as are the other two */
  GArray *relinked; /* these keep their content */
  GArray *doubtful;
} Outdating;

static void
outdate_path (Outdating *outdating, NewsPath *path)
{
  advance_mtime (outdating->inodes, path);
  g_array_append_val (outdating->changed, path->ino);
}

static void
outdate_scopes (Outdating *outdating, NewsScope scope, const NewsSet *touched,
                const NewsSet *former)
{
  NEWS_SET_EACH (each, touched)
    {
      scope.number = each.current_value;
      for (NewsPath *path = news_known_paths_first_in_scope (outdating->inodes->paths, scope);
           path != NULL; path = path->next_in_scope)
        {
          outdate_path (outdating, path);
          if (roaring_bitmap_contains (former, scope.number))
            g_array_append_val (outdating->doubtful, path->ino);
        }
    }
}

static void
outdate_paths (Outdating *outdating, const NewsTouched *touched, gboolean reshaped)
{
  NewsKnownPaths *paths = outdating->inodes->paths;
  outdate_scopes (outdating, (NewsScope){ NEWS_SCOPE_TAG }, touched->tags, touched->former_tags);
  outdate_scopes (outdating, (NewsScope){ NEWS_SCOPE_EVENT }, touched->events,
                  touched->former_events);

  /* These leave their scope until the kernel asks again, so old searches cost later commits
   * nothing. */
  guint32 now = now_in_seconds ();
  for (NewsPath *path = news_known_paths_first_in_scope (paths, (NewsScope){ NEWS_SCOPE_ANY }),
                *next;
       path != NULL; path = next)
    {
      next = path->next_in_scope;
      outdate_path (outdating, path);
      if (path->doubtful_until < now)
        news_known_paths_leave_scope (paths, path);
      else if (!roaring_bitmap_is_empty (touched->former_tags))
        g_array_append_val (outdating->doubtful, path->ino);
    }

  g_autoptr (GList) all = reshaped ? news_known_paths_all (paths) : NULL;
  for (GList *link = all; link != NULL; link = link->next)
    if (((NewsPath *) link->data)->listed_at != 0)
      outdate_path (outdating, link->data);
}

/* An edition's pages stay right, and those who have it open need them, until it is hidden. */
static void
outdate_items (Outdating *outdating, NewsNotifier *notifier, const NewsSet *changed,
               const NewsSet *visible, const NewsSet *relinked)
{
  NewsKnownItems *items = outdating->inodes->items;
  NEWS_SET_EACH (each, changed)
    for (NewsQuality quality = 0; quality < NEWS_N_QUALITIES; quality++)
      {
        guint64 file = news_item_file (each.current_value, quality);
        gboolean is_hidden = !roaring_bitmap_contains (visible, each.current_value);
        GArray *inodes = is_hidden ? outdating->changed : outdating->relinked;
        guint first = inodes->len;
        news_known_items_take_back (items, notifier, file);
        news_known_items_list (items, file, inodes);
        /* Again after its entries, in case a reply that makes the inode was still on its way. */
        for (guint i = first; i < inodes->len; i++)
          news_notifier_queue_inode (notifier, g_array_index (inodes, fuse_ino_t, i), is_hidden);
      }

  NEWS_SET_EACH (each, relinked)
    news_known_items_list (items, news_item_file (each.current_value, NEWS_QUALITY_BEST),
                           outdating->relinked);
}

GArray *
news_inodes_outdate (NewsMount *mount, const NewsTouched *touched, const NewsSet *visible,
                     const NewsSet *relinked_items, gboolean reshaped)
{
  NewsInodes *inodes = mount->inodes;
  g_autoptr (GArray) changed = g_array_new (FALSE, FALSE, sizeof (fuse_ino_t));
  g_autoptr (GArray) relinked = g_array_new (FALSE, FALSE, sizeof (fuse_ino_t));
  Outdating outdating = { inodes, changed, relinked,
                          g_array_new (FALSE, FALSE, sizeof (fuse_ino_t)) };

  g_mutex_lock (&inodes->lock);
  g_atomic_int_inc (&inodes->generation);
  inodes->changed = g_get_real_time ();
  news_lru_clear (inodes->cache);
  inodes->ended = 0;
  outdate_items (&outdating, mount->notifier, touched->items, visible, relinked_items);
  outdate_paths (&outdating, touched, reshaped);
  g_mutex_unlock (&inodes->lock);

  for (guint i = 0; i < changed->len; i++)
    news_notifier_drop_inode (mount->notifier, g_array_index (changed, fuse_ino_t, i));
  for (guint i = 0; i < relinked->len; i++)
    news_notifier_drop_attributes (mount->notifier, g_array_index (relinked, fuse_ino_t, i));
  return outdating.doubtful;
}
