#include "fuse/folder-names.h"

#define N_TOPS 2

struct NewsNameTree
{
  GHashTable *by_number;
  GHashTable *by_name;
  fuse_ino_t next_ino;
};

static guint
hash_name (gconstpointer data)
{
  const NewsName *name = data;
  return g_str_hash (name->name) ^ g_direct_hash (name->parent);
}

static gboolean
is_same_name (gconstpointer one, gconstpointer other)
{
  const NewsName *first = one;
  const NewsName *second = other;
  return first->parent == second->parent && g_str_equal (first->name, second->name);
}

static void
free_name (gpointer data)
{
  NewsName *name = data;
  g_slist_free_full (name->handles, g_free);
  g_free (name->name);
  g_free (name);
}

static NewsName *
name_new (NewsNameTree *names, NewsNodeKind top)
{
  NewsName *name = g_new0 (NewsName, 1);
  name->ino = names->next_ino++;
  name->top = top;
  g_hash_table_insert (names->by_number, &name->ino, name);
  return name;
}

NewsNameTree *
news_name_tree_new (void)
{
  NewsNameTree *names = g_new (NewsNameTree, 1);
  *names = (NewsNameTree){ g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_name),
                           g_hash_table_new (hash_name, is_same_name), NEWS_INO_FOLDER };
  name_new (names, NEWS_NODE_INBOX);
  name_new (names, NEWS_NODE_REJECTED);
  return names;
}

void
news_name_tree_free (NewsNameTree *names)
{
  g_hash_table_unref (names->by_name);
  g_hash_table_unref (names->by_number);
  g_free (names);
}

void
news_name_tree_each (NewsNameTree *names, void (*func) (NewsName *, gpointer), gpointer data)
{
  GHashTableIter each;
  g_hash_table_iter_init (&each, names->by_number);
  for (gpointer name; g_hash_table_iter_next (&each, NULL, &name);)
    func (name, data);
}

static gboolean
is_top (const NewsName *name)
{
  return name->ino < NEWS_INO_FOLDER + N_TOPS;
}

NewsName *
news_name_top (NewsNameTree *names, NewsNodeKind top)
{
  return news_name_find (names, NEWS_INO_FOLDER + (top == NEWS_NODE_REJECTED));
}

NewsName *
news_name_find (NewsNameTree *names, fuse_ino_t ino)
{
  return g_hash_table_lookup (names->by_number, &ino);
}

NewsName *
news_name_find_child (NewsNameTree *names, NewsName *parent, const char *name)
{
  return g_hash_table_lookup (names->by_name,
                              &(NewsName){ .parent = parent, .name = (char *) name });
}

static void
attach (NewsNameTree *names, NewsName *attached, NewsName *parent, const char *name)
{
  attached->parent = parent;
  attached->top = parent->top;
  news_text_replace (&attached->name, g_strdup (name));
  parent->children++;
  g_hash_table_add (names->by_name, attached);
}

/* Returns its former parent, which may now be ripe for collecting. */
static NewsName *
detach (NewsNameTree *names, NewsName *detached)
{
  if (detached->parent == NULL)
    return NULL;
  g_hash_table_remove (names->by_name, detached);
  detached->parent->children--;
  return g_steal_pointer (&detached->parent);
}

NewsName *
news_name_add (NewsNameTree *names, NewsName *parent, const char *name, ino_t real_ino)
{
  NewsName *added = name_new (names, parent->top);
  added->real_ino = real_ino;
  attach (names, added, parent, name);
  return added;
}

void
news_name_move (NewsNameTree *names, NewsName *moved, NewsName *parent, const char *name)
{
  NewsName *former_parent = detach (names, moved);
  attach (names, moved, parent, name);
  news_name_collect (names, former_parent);
}

void
news_name_remove (NewsNameTree *names, NewsName *removed)
{
  NewsName *former_parent = detach (names, removed);
  news_name_collect (names, removed);
  news_name_collect (names, former_parent);
}

/* The kernel may keep the entry of a file that has left for as long as it has memory to spare. */
void
news_name_collect (NewsNameTree *names, NewsName *name)
{
  while (name != NULL && !is_top (name) && name->handles == NULL && name->children == 0
         && (name->references == 0 || name->parent == NULL))
    {
      NewsName *parent = detach (names, name);
      g_hash_table_remove (names->by_number, &name->ino);
      name = parent;
    }
}

char *
news_name_path (const NewsName *name, const char *child)
{
  g_autoptr (GString) path = g_string_new (child);
  for (; name != NULL && !is_top (name); name = name->parent)
    {
      if (path->len > 0)
        g_string_prepend_c (path, '/');
      g_string_prepend (path, name->name);
    }
  if (name == NULL)
    return NULL;
  return path->len > 0 ? g_string_free (g_steal_pointer (&path), FALSE) : g_strdup (".");
}
