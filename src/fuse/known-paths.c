#include "fuse/known-paths.h"

#include <xxhash.h>

/* At about 150 bytes each. */
#define MAX_EVENT_PATHS (768 * 1024)

struct NewsKnownPaths
{
  GHashTable *paths;
  GHashTable *scopes[NEWS_SCOPE_EVENT + 1]; /* numbers to the first path of each */
  fuse_ino_t *ring; /* of events' directories, in the order in which they came */
  guint64 next_in_ring;
};

static NewsPath *
add_path (NewsKnownPaths *known, fuse_ino_t ino, NewsPath *parent, const char *name,
          NewsNodeKind kind)
{
  gsize size = strlen (name) + 1;
  NewsPath *path = g_malloc0 (sizeof *path + size);
  path->ino = ino;
  path->parent = parent;
  path->kind = kind;
  memcpy (path->name, name, size);
  g_hash_table_add (known->paths, path);
  return path;
}

NewsKnownPaths *
news_known_paths_new (void)
{
  NewsKnownPaths *known = g_new0 (NewsKnownPaths, 1);
  known->ring = g_new0 (fuse_ino_t, MAX_EVENT_PATHS);
  known->paths = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (known->scopes); i++)
    known->scopes[i] = g_hash_table_new (NULL, NULL);
  add_path (known, FUSE_ROOT_ID, NULL, "", NEWS_NODE_DIR);
  return known;
}

void
news_known_paths_free (NewsKnownPaths *known)
{
  g_hash_table_unref (known->paths);
  for (gsize i = 0; i < G_N_ELEMENTS (known->scopes); i++)
    g_hash_table_unref (known->scopes[i]);
  g_free (known->ring);
  g_free (known);
}

NewsPath *
news_known_paths_find (NewsKnownPaths *known, fuse_ino_t ino)
{
  return g_hash_table_lookup (known->paths, &ino);
}

/* An inode cannot change its kind, so that counts too. */
fuse_ino_t
news_known_paths_number (NewsKnownPaths *known, fuse_ino_t parent, const char *name,
                         NewsNodeKind kind)
{
  for (guint64 hash = XXH64 (name, strlen (name), parent << 3 | kind);; hash++)
    {
      fuse_ino_t ino = NEWS_INO_PATH | (hash & (NEWS_INO_PATH - 1));
      const NewsPath *path = news_known_paths_find (known, ino);
      if (path == NULL
          || (path->parent->ino == parent && path->kind == kind && g_str_equal (path->name, name)))
        return ino;
    }
}

NewsPath *
news_known_paths_enter (NewsKnownPaths *known, fuse_ino_t parent, const char *name,
                        NewsNodeKind kind)
{
  fuse_ino_t ino = news_known_paths_number (known, parent, name, kind);
  NewsPath *path = news_known_paths_find (known, ino);
  if (path == NULL)
    {
      path = add_path (known, ino, news_known_paths_find (known, parent), name, kind);
      path->parent->references++;
    }
  path->references++;
  return path;
}

void
news_known_paths_forget (NewsKnownPaths *known, fuse_ino_t ino, guint64 count)
{
  NewsPath *path = news_known_paths_find (known, ino);
  while (path != NULL && path->parent != NULL)
    {
      path->references -= MIN (count, path->references);
      if (path->references > 0)
        return;
      NewsPath *parent = path->parent;
      news_known_paths_leave_scope (known, path);
      g_hash_table_remove (known->paths, path);
      path = parent;
      count = 1;
    }
}

const NewsPath *
news_known_paths_make_room (NewsKnownPaths *known, const NewsPath *path)
{
  fuse_ino_t *slot = &known->ring[known->next_in_ring++ % MAX_EVENT_PATHS];
  const NewsPath *oldest = news_known_paths_find (known, *slot);
  *slot = path->ino;
  return oldest != path ? oldest : NULL;
}

NewsPath *
news_known_paths_first_in_scope (NewsKnownPaths *known, NewsScope scope)
{
  return g_hash_table_lookup (known->scopes[scope.kind], GUINT_TO_POINTER (scope.number));
}

static void
set_first_in_scope (NewsKnownPaths *known, NewsScope scope, NewsPath *path)
{
  if (path != NULL)
    g_hash_table_insert (known->scopes[scope.kind], GUINT_TO_POINTER (scope.number), path);
  else
    g_hash_table_remove (known->scopes[scope.kind], GUINT_TO_POINTER (scope.number));
}

void
news_known_paths_leave_scope (NewsKnownPaths *known, NewsPath *path)
{
  if (!path->is_in_scope)
    return;
  path->is_in_scope = FALSE;
  if (path->next_in_scope != NULL)
    path->next_in_scope->previous_in_scope = path->previous_in_scope;
  if (path->previous_in_scope != NULL)
    path->previous_in_scope->next_in_scope = path->next_in_scope;
  else
    set_first_in_scope (known, path->scope, path->next_in_scope);
}

void
news_known_paths_join_scope (NewsKnownPaths *known, NewsPath *path, NewsScope scope)
{
  if (path->is_in_scope && path->scope.kind == scope.kind && path->scope.number == scope.number)
    return;
  news_known_paths_leave_scope (known, path);
  path->scope = scope;
  path->is_in_scope = TRUE;
  path->previous_in_scope = NULL;
  path->next_in_scope = news_known_paths_first_in_scope (known, scope);
  if (path->next_in_scope != NULL)
    path->next_in_scope->previous_in_scope = path;
  set_first_in_scope (known, scope, path);
}

GList *
news_known_paths_all (NewsKnownPaths *known)
{
  return g_hash_table_get_keys (known->paths);
}
