/* One document formed from a set of items, for the tree, the command, HTTP and subscriptions.
 * The same items always give the same bytes, so a size stays true until the store changes. */
#pragma once

#include "report/named-query.h"

#define NEWS_DIGEST_LIMIT 1000
#define NEWS_BRIEFING_EVENTS 50

typedef enum
{
  NEWS_DIGEST_TEXT,
  NEWS_DIGEST_HTML,
  NEWS_DIGEST_PLAYLIST,
  NEWS_DIGEST_FEED,
  NEWS_DIGEST_BRIEFING_TEXT,
  NEWS_DIGEST_BRIEFING_HTML,
  NEWS_DIGEST_TABLE,
  NEWS_N_DIGESTS
} NewsDigestKind;

/* Returns: (transfer full): where the reader finds a part of an item. @part is a file's name in
 * item/<id>/ ("thumbnail.jpg", "hd.flv"), or NULL for the item as a view lists it. */
typedef char *(*NewsLinkFunc) (const NewsItem *item, const char *part, gpointer data);

typedef struct
{
  NewsDigestKind kind;
  const char *title; /* the directory's path, the query or the subscription's name */
  NewsLinkFunc link;
  gpointer link_data;
  gboolean links_are_urls;  /* else they are paths, and are escaped where a URL is needed */
  gboolean embeds_pictures; /* so that a web page shows them wherever it is saved */
  gboolean full_text;       /* bodies in place of abstracts */

  /* Nullable; gives a feed's entry its text (transfer full), in place of abstract and body. */
  char *(*describe) (const NewsItem *item, gpointer data);
  gpointer describe_data;

  /* Nullable: the NewsNamedQuerys that found the items. Each item shows the passage that matched.
   */
  const GPtrArray *queries;
  gboolean quotes_only_speech; /* only recordings and clips with cues show theirs */
  guint max_events;            /* of a briefing; 0 for NEWS_BRIEFING_EVENTS */

  /* Nullable: the file names of all the pages of which this web page is one, and its index. */
  const GPtrArray *pages;
  guint page;
} NewsDigestOptions;

/* A kind's file name, such as "digest.txt", and its media type. */
const char *news_digest_name (NewsDigestKind kind);
const char *news_digest_media_type (NewsDigestKind kind);

/* The kind with that file name, or NEWS_N_DIGESTS. */
NewsDigestKind news_digest_named (const char *name);

/* Whether it is a web page, and whether a briefing. */
gboolean news_digest_is_html (NewsDigestKind kind);
gboolean news_digest_is_briefing (NewsDigestKind kind);

/* Covers the newest NEWS_DIGEST_LIMIT visible items of @items (NULL: all), and says so if there
 * are more. A feed also has the latest to arrive. A playlist counts only recordings and clips. A
 * briefing weighs all the items, and a table has them all. */
GBytes *news_digest (NewsStore *store, const NewsSet *items, const NewsDigestOptions *options,
                     GError **error);
