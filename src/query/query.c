#include "query/evaluate.h"
#include "query/order.h"

const char *const news_order_names[] = {
  [NEWS_ORDER_RANK] = "rank", [NEWS_ORDER_NEWEST] = "date", [NEWS_ORDER_OLDEST] = "oldest", NULL
};

NewsSet *
news_query_items (NewsStore *store, const NewsQuery *query, const NewsSet *within, GError **error)
{
  news_store_begin_reading (store);
  g_autoptr (NewsOutcome) outcome = news_evaluate (store, query, within, NULL, error);
  NewsSet *items = outcome != NULL ? news_outcome_items (outcome, store, error) : NULL;
  news_store_end_reading (store);
  return items;
}

typedef struct
{
  NewsOrderedWalk walk;
  const NewsOutcome *outcome;
  GArray *items;
} Page;

static void
add_to_page (NewsOrderedWalk *walk, guint32 item)
{
  Page *page = (Page *) walk;

  if (!news_outcome_has (page->outcome, walk->store, item))
    return;

  walk->wanted--;
  g_array_append_vals (page->items, &(gint64){ item }, 1);
}

static void
gather_topics (const NewsOutcome *outcome, GPtrArray *topics)
{
  if (outcome->closeness != NULL)
    g_ptr_array_add (topics, outcome->closeness);
  for (guint i = 0; outcome->node->kind != NEWS_NODE_NOT && i < outcome->children->len; i++)
    gather_topics (outcome->children->pdata[i], topics);
}

/* What is close to a wanted topic comes first, whatever its stars and its date. */
static void
walk_best_first (Page *page, const NewsScores *scores)
{
  g_autoptr (GPtrArray) topics = g_ptr_array_new ();
  g_autoptr (NewsSet) rest = roaring_bitmap_copy (page->outcome->possible);

  gather_topics (page->outcome, topics);
  news_walk_by_closeness (&page->walk, rest, topics);
  if (page->walk.wanted > 0)
    news_walk_by_rank (&page->walk, rest, scores);
}

GArray *
news_query_page (NewsStore *store, const NewsQuery *query, const NewsSet *within, NewsOrder order,
                 guint limit, GError **error)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (gint64));
  NewsScores scores = { 0 };

  news_store_begin_reading (store);
  g_autoptr (NewsOutcome) outcome =
      news_evaluate (store, query, within, order == NEWS_ORDER_RANK ? &scores : NULL, error);
  Page page = { { store, limit ?: G_MAXUINT, add_to_page }, outcome, items };
  if (outcome != NULL && order == NEWS_ORDER_RANK)
    walk_best_first (&page, &scores);
  else if (outcome != NULL)
    news_walk_by_date (&page.walk, outcome->possible, order);
  news_store_end_reading (store);
  g_free (scores.items);
  return outcome != NULL && news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

GArray *
news_items_page (NewsStore *store, const NewsSet *items, NewsOrder order, guint limit,
                 GError **error)
{
  g_autoptr (NewsQuery) everything = news_query_parse ("", NULL);

  return news_query_page (store, everything, items, order, limit, error);
}

void
news_query_expect_one_page (NewsStore *store)
{
  news_db_script (store, "PRAGMA cache_size = 32");
}
