/* The digests that every directory of a view answers to. */

#include "fs-layout/views.h"
#include "render/digest.h"
#include "render/naming.h"

typedef struct
{
  NewsStore *store;
  const char *way_up;
  const NewsSet *listed; /* in the directory itself, or NULL */
} Links;

/* An item that lies beside the digest is linked there, so that a copied folder still plays. */
static char *
link_to (const NewsItem *item, const char *part, gpointer data)
{
  const Links *links = data;
  if (part != NULL)
    return g_strconcat (links->way_up, "item/", item->id.text, "/", part, NULL);
  if (links->listed != NULL && roaring_bitmap_contains (links->listed, item->entry.item))
    return news_item_file_name (links->store, &item->entry);
  g_autofree char *path = news_item_path (links->store, &item->entry);
  return g_strconcat (links->way_up, path, NULL);
}

static GBytes *
form_digest (NewsStore *store, NewsDir *dir, NewsDigestKind kind, GError **error)
{
  g_autofree char *way_up = news_dir_way_up (dir);
  Links links = { store, way_up };
  if (dir->kind->hold != NULL && !news_dir_is_split (store, dir))
    {
      links.listed = news_dir_held_items (store, dir, error);
      if (links.listed == NULL)
        return NULL;
    }
  const NewsSet *items = news_dir_items (store, dir, error);
  if (items == NULL)
    return NULL;
  g_autofree char *path = news_dir_path (dir);
  g_autofree char *title = news_name_unescape (*path != '\0' ? path : "newsfs");
  NewsDigestOptions options = { kind, title != NULL ? title : path, link_to, &links };
  if (dir->kind->digest != NULL)
    return dir->kind->digest (store, dir, items, &options, error);
  return news_digest (store, items, &options, error);
}

gboolean
news_digests_lookup (NewsStore *store, NewsDir *dir, const char *name, NewsNode *node,
                     GError **error)
{
  NewsDigestKind kind = news_digest_named (name);
  if (dir->kind->is_plain || kind == NEWS_N_DIGESTS)
    return TRUE;
  GBytes *digest = form_digest (store, dir, kind, error);
  if (digest != NULL)
    *node = news_node_for_bytes (digest, 0);
  return digest != NULL;
}
