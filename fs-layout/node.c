#include "fs-layout/node.h"

#include "fs-layout/excerpt.h"
#include "fs-layout/views.h"

#include <xxhash.h>

void
news_node_clear (NewsNode *node)
{
  g_clear_pointer (&node->dir, news_dir_unref);
  g_clear_pointer (&node->bytes, g_bytes_unref);
  node->kind = NEWS_NODE_NONE;
}

NewsNode
news_node_copy (const NewsNode *node)
{
  if (node->dir != NULL)
    news_dir_ref (node->dir);
  if (node->bytes != NULL)
    g_bytes_ref (node->bytes);
  return *node;
}

NewsNode
news_node_for_dir (NewsDir *dir)
{
  return (NewsNode){ NEWS_NODE_DIR, .dir = dir };
}

NewsNode
news_node_for_bytes (GBytes *bytes, gint64 mtime)
{
  return (NewsNode){ NEWS_NODE_FILE, g_bytes_get_size (bytes), mtime, .bytes = bytes };
}

NewsNode
news_node_for_text (char *text, gint64 mtime)
{
  return news_node_for_bytes (g_bytes_new_take (text, strlen (text)), mtime);
}

NewsNode
news_node_for_link (char *target, gint64 mtime)
{
  NewsNode node = news_node_for_text (target, mtime);
  node.kind = NEWS_NODE_LINK;
  return node;
}

gboolean
news_node_for_part (NewsStore *store, gint64 version, const char *part, gint64 mtime,
                    NewsNode *node, GError **error)
{
  *node = (NewsNode){ NEWS_NODE_FILE, .mtime = mtime, .version = version, .part = part };
  return news_part_size (store, version, part, &node->size, error);
}

static const char *
part_of (NewsType type, NewsQuality quality)
{
  static const char *const lesser[NEWS_N_TYPES] = {
    [NEWS_TYPE_IMAGE] = "thumbnail.jpg",
    [NEWS_TYPE_AUDIO] = "normal.mp3",
    [NEWS_TYPE_VIDEO] = "normal.flv",
  };
  return quality == NEWS_QUALITY_BEST ? news_best_part (type) : lesser[type];
}

static char *
item_text (NewsStore *store, gint64 item, NewsQuality quality, GError **error)
{
  g_autoptr (NewsRecord) record = quality == NEWS_QUALITY_BEST
                                      ? news_item_load_whole_record (store, item, error)
                                      : news_item_load_record (store, item, error);
  if (record == NULL)
    return NULL;
  if (quality == NEWS_QUALITY_LESSER)
    news_text_replace (&record->body, g_strdup (record->found.abstract));
  return news_record_text (record);
}

/* An item's time moves with its content, but not with its @abstract, which may be NULL. */
static guint32
edition_of (const NewsEntry *entry, const char *abstract)
{
  const guint64 facts[] = { entry->version, entry->mtime, entry->size };
  return XXH3_64bits_withSeed (facts, sizeof facts,
                               abstract != NULL ? XXH3_64bits (abstract, strlen (abstract)) : 0);
}

gboolean
news_node_for_entry (NewsStore *store, const NewsEntry *entry, NewsQuality quality, NewsNode *node,
                     GError **error)
{
  *node = (NewsNode){ NEWS_NODE_ITEM,
                      entry->size,
                      entry->mtime,
                      .item = entry->item,
                      .quality = quality,
                      .edition = edition_of (entry, NULL),
                      .links = 1,
                      .version = entry->version,
                      .part = part_of (entry->type, quality) };
  if (quality == NEWS_QUALITY_BEST)
    {
      node->links = news_views_count_links (store, entry);
      return TRUE;
    }
  if (node->part != NULL)
    return news_part_size (store, entry->version, node->part, &node->size, error);
  g_autofree char *text = item_text (store, entry->item, quality, error);
  if (text == NULL)
    return FALSE;
  node->size = strlen (text);
  node->edition = edition_of (entry, text);
  return TRUE;
}

gboolean
news_node_for_item (NewsStore *store, gint64 item, NewsQuality quality, NewsNode *node,
                    GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  return news_entry_load (store, item, &entry, error)
         && news_node_for_entry (store, &entry, quality, node, error);
}

NewsBlob *
news_item_open (NewsStore *store, gint64 item, NewsQuality quality, guint32 *edition,
                GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  if (!news_entry_load (store, item, &entry, error))
    return NULL;
  *edition = edition_of (&entry, NULL);
  if (entry.type != NEWS_TYPE_TEXT)
    return news_part_open (store, entry.version, part_of (entry.type, quality), error);
  char *text = item_text (store, item, quality, error);
  if (text == NULL)
    return NULL;
  if (quality == NEWS_QUALITY_LESSER)
    *edition = edition_of (&entry, text);
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));
  return news_blob_new_from_bytes (bytes);
}

NewsBlob *
news_node_open (NewsStore *store, const NewsNode *node, GError **error)
{
  if (node->kind == NEWS_NODE_ITEM)
    return news_item_open (store, node->item, node->quality, &(guint32){ 0 }, error);
  if (node->bytes != NULL)
    return news_blob_new_from_bytes (node->bytes);
  NewsBlob *blob = news_part_open (store, node->version, node->part, error);
  return blob != NULL && node->second > 0 ? news_excerpt_open (blob, node->second, error) : blob;
}
