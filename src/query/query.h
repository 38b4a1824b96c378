/* The one query engine, behind the tree, the command and HTTP. */
#pragma once

#include "catalogue/items.h"

#define NEWS_QUERY_MAX_BYTES 4096

typedef struct NewsQuery NewsQuery;

/* An empty query is every item. A wrong key value is NEWS_ERROR_USAGE; punctuation never fails. */
NewsQuery *news_query_parse (const char *text, GError **error);
void news_query_free (NewsQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsQuery, news_query_free)

/* Whether an item can begin or cease to match with no change of its own: by the clock (`date:7d`),
 * or through its event. */
gboolean news_query_drifts (const NewsQuery *query);

/* Exactly the visible items that match, among @within unless that is NULL. */
NewsSet *news_query_items (NewsStore *store, const NewsQuery *query, const NewsSet *within,
                           GError **error);

typedef enum
{
  NEWS_ORDER_RANK,
  NEWS_ORDER_NEWEST,
  NEWS_ORDER_OLDEST
} NewsOrder;

/* As `--sort` names them. Ends at NULL. */
extern const char *const news_order_names[];

/* Returns: (transfer full): up to @limit (0: all) matching items (gint64). */
GArray *news_query_page (NewsStore *store, const NewsQuery *query, const NewsSet *within,
                         NewsOrder order, guint limit, GError **error);

/* For a process that will show one short page and exit. It reads few of the catalogue's pages
 * twice, and reusing a small cache costs less than having a large one mapped in. */
void news_query_expect_one_page (NewsStore *store);

/* As news_query_page(), for the visible items of a set (NULL: all), with no query. */
GArray *news_items_page (NewsStore *store, const NewsSet *items, NewsOrder order, guint limit,
                         GError **error);

/* In bytes; @end is the first byte after it. */
typedef struct
{
  guint start;
  guint end;
} NewsRange;

typedef struct
{
  char *text;         /* one plain line around the hits, or else the start of the abstract */
  GArray *hits;       /* NewsRanges in @text, ascending and apart */
  GArray *title_hits; /* likewise, in the item's story->found.title */
  gint64 millisecond; /* when the subtitle with the hit is shown, or -1 */
  gboolean in_copy;   /* only a copy has the words, and @text is from it */
} NewsSnippet;

/* Reads only @item's `story` and `copies`, which may be NULL. */
NewsSnippet *news_query_snippet (const NewsQuery *query, const NewsItem *item);
void news_snippet_free (NewsSnippet *snippet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSnippet, news_snippet_free)
