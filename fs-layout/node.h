/* What a name in the tree stands for. A node is a value; it owns its directory or bytes. */
#pragma once

#include "blobs/blobs.h"
#include "catalogue/items.h"

typedef struct NewsDir NewsDir;

typedef enum
{
  NEWS_NODE_NONE,
  NEWS_NODE_DIR,
  NEWS_NODE_ITEM, /* an item's file: one and the same in every directory that holds it */
  NEWS_NODE_FILE, /* any other file */
  NEWS_NODE_LINK,
  NEWS_NODE_INBOX, /* real folders, which a front passes through */
  NEWS_NODE_REJECTED,
} NewsNodeKind;

typedef enum
{
  NEWS_QUALITY_BEST,
  NEWS_QUALITY_LESSER, /* the abstract, the thumbnail, or normal sound or video */
  NEWS_N_QUALITIES
} NewsQuality;

typedef struct
{
  NewsNodeKind kind;
  guint64 size;
  gint64 mtime; /* Unix time; 0 for that of its directory */

  NewsDir *dir; /* of a DIR */

  gint64 item; /* of an ITEM, and of a FILE whose opening is a reading of it */
  NewsQuality quality;
  guint32 edition;   /* of an ITEM: a hash that changes with its content, size or time */
  guint links;       /* how many directories list it */
  gboolean misnamed; /* it was asked for by a name that is not, or no longer, its own */

  GBytes *bytes;    /* a FILE's content or a LINK's target; */
  gint64 version;   /* or else the stored part of a FILE or ITEM, */
  const char *part; /* which is NULL for an ITEM's text */
  guint second;     /* of a FILE that is an excerpt of its part */
} NewsNode;

void news_node_clear (NewsNode *node);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (NewsNode, news_node_clear)

NewsNode news_node_copy (const NewsNode *node);

/* These take their first argument. */
NewsNode news_node_for_dir (NewsDir *dir);
NewsNode news_node_for_bytes (GBytes *bytes, gint64 mtime);
NewsNode news_node_for_text (char *text, gint64 mtime);
NewsNode news_node_for_link (char *target, gint64 mtime);

/* A version's rendition or "original"; @part is static. */
gboolean news_node_for_part (NewsStore *store, gint64 version, const char *part, gint64 mtime,
                             NewsNode *node, GError **error);

gboolean news_node_for_entry (NewsStore *store, const NewsEntry *entry, NewsQuality quality,
                              NewsNode *node, GError **error);

/* NEWS_ERROR_NOT_FOUND for a hidden item. */
gboolean news_node_for_item (NewsStore *store, gint64 item, NewsQuality quality, NewsNode *node,
                             GError **error);

/* The content of an ITEM or FILE. */
NewsBlob *news_node_open (NewsStore *store, const NewsNode *node, GError **error);

/* The same for an item as it is now, at less cost than making its node first. Sets @edition. */
NewsBlob *news_item_open (NewsStore *store, gint64 item, NewsQuality quality, guint32 *edition,
                          GError **error);
