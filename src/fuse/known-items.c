#include "fuse/known-items.h"

#include "fuse/notifier.h"

/* At about 250 bytes each. */
#define MAX_ITEMS (512 * 1024)

typedef struct Item
{
  fuse_ino_t ino;
  struct Item *other; /* the next edition of the same file */
  guint64 size;
  gint64 mtime;
  guint64 references;
  char *name; /* of all its entries; NULL if it has none */
  fuse_ino_t *parents;
  guint n_parents;
  gboolean is_opened;
} Item;

struct NewsKnownItems
{
  GHashTable *items; /* by file */
  guint32 *ring;     /* files in the order of their first entry */
  guint next_in_ring;
};

static void
drop_entries (Item *item)
{
  g_clear_pointer (&item->name, g_free);
  g_clear_pointer (&item->parents, g_free);
  item->n_parents = 0;
}

static void
free_editions (gpointer first)
{
  for (Item *item = first, *next; item != NULL; item = next)
    {
      next = item->other;
      drop_entries (item);
      g_free (item);
    }
}

NewsKnownItems *
news_known_items_new (void)
{
  NewsKnownItems *known = g_new0 (NewsKnownItems, 1);
  known->items = g_hash_table_new_full (NULL, NULL, NULL, free_editions);
  known->ring = g_new0 (guint32, MAX_ITEMS);
  return known;
}

void
news_known_items_free (NewsKnownItems *known)
{
  g_hash_table_unref (known->items);
  g_free (known->ring);
  g_free (known);
}

static Item *
first_edition (NewsKnownItems *known, guint64 file)
{
  return g_hash_table_lookup (known->items, GSIZE_TO_POINTER (file));
}

/* Frees nothing. @item may be NULL. */
static void
set_first_edition (NewsKnownItems *known, guint64 file, Item *item)
{
  g_hash_table_steal (known->items, GSIZE_TO_POINTER (file));
  if (item != NULL)
    g_hash_table_insert (known->items, GSIZE_TO_POINTER (file), item);
}

static Item *
find (NewsKnownItems *known, fuse_ino_t ino)
{
  Item *item = first_edition (known, news_ino_file (ino));
  while (item != NULL && item->ino != ino)
    item = item->other;
  return item;
}

void
news_known_items_list (NewsKnownItems *known, guint64 file, GArray *inodes)
{
  for (const Item *item = first_edition (known, file); item != NULL; item = item->other)
    g_array_append_val (inodes, item->ino);
}

void
news_known_items_recall (NewsKnownItems *known, fuse_ino_t ino, NewsNode *node)
{
  const Item *item = find (known, ino);
  if (item == NULL)
    return;
  node->size = item->size;
  node->mtime = item->mtime;
}

void
news_known_items_take_back (NewsKnownItems *known, NewsNotifier *notifier, guint64 file)
{
  for (Item *item = first_edition (known, file); item != NULL; item = item->other)
    {
      for (guint i = 0; i < item->n_parents; i++)
        news_notifier_queue_entry (notifier, item->parents[i], item->name);
      drop_entries (item);
      item->is_opened = FALSE;
    }
}

/* The kernel forgets an inode once its last entry is gone and nobody has it open. */
static void
make_room (NewsKnownItems *known, NewsNotifier *notifier, guint64 file)
{
  guint32 *slot = &known->ring[known->next_in_ring++ % MAX_ITEMS];
  if (*slot != 0)
    news_known_items_take_back (known, notifier, *slot);
  *slot = file;
}

gboolean
news_known_items_enter (NewsKnownItems *known, NewsNotifier *notifier, fuse_ino_t ino,
                        fuse_ino_t parent, const char *name, const NewsNode *node)
{
  Item *item = find (known, ino);
  if (item == NULL)
    {
      item = g_new (Item, 1);
      *item = (Item){ ino, first_edition (known, news_ino_file (ino)), node->size, node->mtime };
      set_first_edition (known, news_ino_file (ino), item);
    }
  item->references++;
  /* Another name comes from a commit whose outdating is still to come. */
  if (name == NULL || (item->name != NULL && !g_str_equal (item->name, name)))
    return FALSE;
  if (item->name == NULL)
    {
      make_room (known, notifier, news_ino_file (ino));
      item->name = g_strdup (name);
    }
  for (guint i = 0; i < item->n_parents; i++)
    if (item->parents[i] == parent)
      return TRUE;
  item->parents = g_renew (fuse_ino_t, item->parents, item->n_parents + 1);
  item->parents[item->n_parents++] = parent;
  return TRUE;
}

void
news_known_items_forget (NewsKnownItems *known, fuse_ino_t ino, guint64 count)
{
  Item *item = find (known, ino);
  if (item == NULL)
    return;
  item->references -= MIN (count, item->references);
  if (item->references > 0)
    return;
  Item *first = first_edition (known, news_ino_file (ino)), **link = &first;
  while (*link != item)
    link = &(*link)->other;
  *link = g_steal_pointer (&item->other);
  set_first_edition (known, news_ino_file (ino), first);
  free_editions (item);
}

gboolean
news_known_items_set_opened (NewsKnownItems *known, fuse_ino_t ino, gboolean is_opened)
{
  Item *item = find (known, ino);
  if (item == NULL)
    return FALSE;
  gboolean was_opened = item->is_opened;
  item->is_opened = is_opened;
  return was_opened;
}
