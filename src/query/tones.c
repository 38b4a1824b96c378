#include "query/tones.h"

#include "base/tones.h"
#include "db/item-rows.h"
#include "query/conditions.h"
#include "query/names.h"

static gboolean
is_subject (const NewsQueryNode *node)
{
  return node->kind == NEWS_NODE_NAME && news_facet_is (node->facet, NEWS_SUBJECT);
}

/* Returns whether @node has a name that is wanted. */
static gboolean
bind_below (NewsQueryNode *node, GPtrArray *unbound)
{
  guint first = unbound->len;
  gboolean has_subject = is_subject (node);
  if (node->kind == NEWS_NODE_TONE)
    g_ptr_array_add (unbound, node);
  for (guint i = 0; i < node->children->len; i++)
    has_subject |= bind_below (node->children->pdata[i], unbound);
  while (has_subject && unbound->len > first)
    ((NewsQueryNode *) g_ptr_array_steal_index (unbound, unbound->len - 1))->scope = node;
  return has_subject && node->kind != NEWS_NODE_NOT;
}

void
news_tones_bind (NewsQueryNode *root)
{
  g_autoptr (GPtrArray) unbound = g_ptr_array_new ();
  bind_below (root, unbound);
}

static void
add_subject_tags (NewsStore *store, const NewsQueryNode *node, NewsSet *tags)
{
  if (is_subject (node))
    {
      g_autoptr (NewsSet) own = news_set_take_numbers (news_name_tags (store, node));
      roaring_bitmap_or_inplace (tags, own);
    }
  for (guint i = 0; node->kind != NEWS_NODE_NOT && i < node->children->len; i++)
    add_subject_tags (store, node->children->pdata[i], tags);
}

static guint32
hash_of (NewsStore *store, gint64 tag)
{
  g_autofree char *key = news_db_text (store, "SELECT key FROM tags WHERE tag = ?1", tag);
  return news_tones_hash (key ?: "");
}

static gint32
tone_towards (NewsStore *store, guint32 item, guint32 hash)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT tones FROM items WHERE item = ?1", item);
  gsize size = 0;
  const void *packed = news_rows_next (rows) ? news_rows_blob (rows, 0, &size) : NULL;
  return news_tones_find (packed, size, hash);
}

void
news_tag_tones (NewsStore *store, gint64 tag, const guint32 *items, guint count, gint32 *tones)
{
  guint32 hash = hash_of (store, tag);
  for (guint i = 0; i < count; i++)
    tones[items[i]] = tone_towards (store, items[i], hash);
}

static void
read_subjects (NewsStore *store, const NewsQueryNode *scope, const NewsSet *items, gint32 *tones)
{
  g_autoptr (NewsSet) tags = roaring_bitmap_create ();
  add_subject_tags (store, scope, tags);
  if (roaring_bitmap_is_empty (tags))
    return;

  g_autofree guint32 *counts = g_new0 (guint32, roaring_bitmap_maximum (items) + 1);
  NEWS_SET_EACH (tag, tags)
    {
      g_autoptr (NewsSet) own = news_tagged_items (store, tag.current_value);
      guint32 hash = hash_of (store, tag.current_value);
      roaring_bitmap_and_inplace (own, items);
      NEWS_SET_EACH (each, own)
        {
          guint32 item = each.current_value;
          tones[item] = (counts[item]++ > 0 ? tones[item] : 0) + tone_towards (store, item, hash);
        }
    }
  NEWS_SET_EACH (each, items)
    if (counts[each.current_value] > 1)
      tones[each.current_value] /= (gint32) counts[each.current_value];
}

gint32 *
news_own_tones (NewsStore *store, const NewsSet *items, guint32 bound)
{
  return news_item_rows_numbers (
      store, items, "SELECT item, tone FROM items WHERE item BETWEEN ?1 AND ?2 AND tone != 0",
      g_new0 (gint32, bound));
}

void
news_query_tones (NewsStore *store, const NewsQuery *query, const NewsSet *items, gint32 *tones)
{
  read_subjects (store, query->root, items, tones);
}

NewsSet *
news_toned_items (NewsStore *store, const NewsQueryNode *node, const NewsSet *universe)
{
  g_autofree gint32 *tones =
      news_own_tones (store, universe, roaring_bitmap_maximum (universe) + 1);
  if (node->scope != NULL)
    read_subjects (store, node->scope, universe, tones);

  NewsSet *items = roaring_bitmap_create ();
  NEWS_SET_EACH (each, universe)
    if (news_tone_sign (tones[each.current_value]) == node->sign)
      roaring_bitmap_add (items, each.current_value);
  return items;
}
