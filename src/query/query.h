/* The one query engine, behind the tree, the command and HTTP. */
#pragma once

#include "catalogue/items.h"

#define NEWS_QUERY_MAX_BYTES 4096

typedef struct NewsQuery NewsQuery;

/* An empty query is every item. An unknown key, a wrong value or a wrong operand of NEAR is
 * NEWS_ERROR_USAGE; punctuation never fails. */
NewsQuery *news_query_parse (const char *text, GError **error);
void news_query_free (NewsQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsQuery, news_query_free)

/* Returns: (transfer full): @text with a space after each unknown key, which makes it a word. */
char *news_query_without_unknown_keys (const char *text);

/* Whether an item can begin or cease to match with no change of its own: by the clock (`date:7d`),
 * through its event, or through what other items say. */
gboolean news_query_drifts (const NewsQuery *query);

/* Returns: (transfer full): as texts, the parts of @query that every hit meets. Joined by spaces,
 * any of them are a query again. */
GPtrArray *news_query_parts (const NewsQuery *query);

/* The tag that a part stands for, if it is a name that exactly one tag answers to; else 0. */
gint64 news_query_part_tag (NewsStore *store, const NewsQuery *query, guint part);

typedef enum
{
  NEWS_QUERY_ADD,     /* finds the hits of the query that meet the condition */
  NEWS_QUERY_REMOVE,  /* takes out the part that is the condition */
  NEWS_QUERY_CLEAR,   /* takes out the parts that want a value of the condition's key */
  NEWS_QUERY_REPLACE, /* clears, then adds */
} NewsQueryEdit;

/* Returns: (transfer full): the text of @query, changed by a @condition such as `source:"BBC"`. */
char *news_query_edit (const NewsQuery *query, NewsQueryEdit edit, const char *condition,
                       GError **error);

/* Exactly the visible items that match, among @within unless that is NULL. */
NewsSet *news_query_items (NewsStore *store, const NewsQuery *query, const NewsSet *within,
                           GError **error);

/* The same for a query that is still text. */
static inline NewsSet *
news_items_matching (NewsStore *store, const char *text, const NewsSet *within, GError **error)
{
  g_autoptr (NewsQuery) query = news_query_parse (text, error);
  return query != NULL ? news_query_items (store, query, within, error) : NULL;
}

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

/* For a query without hits. Sets *@suggestion to its text with misspelt words mended, if that has
 * hits, and else to NULL. */
gboolean news_query_suggest (NewsStore *store, const NewsQuery *query, char **suggestion,
                             GError **error);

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

/* Reads only @item's `record` and `copies`, which may be NULL. Without a @store, names are marked
 * only in the language in which they were typed. */
NewsSnippet *news_query_snippet (NewsStore *store, const NewsQuery *query, const NewsItem *item);
void news_snippet_free (NewsSnippet *snippet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (NewsSnippet, news_snippet_free)

/* How often the words, phrases and names that @query wants stand in @item's title and body. Those
 * that overlap count once. */
guint news_query_mentions (NewsStore *store, const NewsQuery *query, const NewsItem *item);
