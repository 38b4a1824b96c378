#include "query/evaluate.h"
#include "query/order.h"

/* A page is first looked for among this many times as many items, and then among this many times
 * more; but not in more than a small share of them, where putting them in order costs too much. */
#define LEAD_GROWTH 8
#define ITEMS_PER_LEAD 100

const char *const news_order_names[] = {
  [NEWS_ORDER_RANK] = "rank", [NEWS_ORDER_NEWEST] = "date", [NEWS_ORDER_OLDEST] = "oldest", NULL
};

NewsSet *
news_query_items (NewsStore *store, const NewsQuery *query, const NewsSet *within, GError **error)
{
  news_store_begin_reading (store);
  g_autoptr (NewsOutcome) outcome = news_evaluate (store, query, within, NULL, 0, error);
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

/* Gathers the items that are @close to a wanted topic, and in @uncut those that have a wanted run
 * of Chinese whole. */
static void
gather_wanted (const NewsOutcome *outcome, GArray *close, NewsSet **uncut)
{
  if (outcome->close_items != NULL)
    g_array_append_vals (close, outcome->close_items->data, outcome->close_items->len);
  if (outcome->uncut != NULL && *uncut == NULL)
    *uncut = roaring_bitmap_create ();
  if (outcome->uncut != NULL)
    roaring_bitmap_or_inplace (*uncut, outcome->uncut);
  for (guint i = 0; outcome->node->kind != NEWS_NODE_NOT && i < outcome->children->len; i++)
    gather_wanted (outcome->children->pdata[i], close, uncut);
}

/* Whatever their stars and dates, what is close to a wanted topic comes first, and then what has a
 * run whole that others have only in pieces. */
static void
walk_best_first (Page *page, NewsScores *scores)
{
  g_autoptr (GArray) close = g_array_new (FALSE, FALSE, sizeof (NewsCloseItem));
  g_autoptr (NewsSet) rest = roaring_bitmap_copy (page->outcome->possible);
  g_autoptr (NewsSet) uncut = NULL;

  gather_wanted (page->outcome, close, &uncut);
  news_walk_by_closeness (&page->walk, rest, close);
  if (uncut != NULL)
    {
      roaring_bitmap_and_inplace (uncut, rest);
      roaring_bitmap_andnot_inplace (rest, uncut);
      news_walk_by_rank (&page->walk, uncut, scores);
    }
  if (page->walk.wanted > 0)
    news_walk_by_rank (&page->walk, rest, scores);
}

/* A common word's best hits have it in the title, and those are a list of their own. So with a
 * @page_size it may read only titles, and tries again without if they do not fill the page. */
static GArray *
page_among (NewsStore *store, const NewsQuery *query, const NewsSet *within, NewsOrder order,
            guint limit, guint page_size, GError **error)
{
  g_auto (NewsScores) scores = { 0 };
  g_autoptr (NewsOutcome) outcome = news_evaluate (
      store, query, within, order == NEWS_ORDER_RANK ? &scores : NULL, page_size, error);

  if (outcome == NULL)
    return NULL;

  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (gint64));
  Page page = { { store, limit ?: G_MAXUINT, add_to_page }, outcome, items };
  if (order != NEWS_ORDER_RANK)
    news_walk_by_date (&page.walk, outcome->possible, order);
  else if (scores.unread == 0 || roaring_bitmap_get_cardinality (outcome->possible) >= limit)
    walk_best_first (&page, &scores);
  if (scores.unread > 0 && page.walk.wanted > 0)
    return page_among (store, query, within, order, limit, 0, error);
  return news_db_ok (store, error) ? g_steal_pointer (&items) : NULL;
}

/* A tone is read from each item's row. With no words to rank by, the order is known without it, so
 * only the first rows are read. Gives NULL with no error if that does not fill the page. */
static GArray *
page_of_tones (NewsStore *store, const NewsQuery *query, const NewsSet *within, NewsOrder order,
               guint limit, GError **error)
{
  const GPtrArray *all = query->root->children;
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    if (((const NewsQueryNode *) all->pdata[i])->kind != NEWS_NODE_TONE)
      g_ptr_array_add (others, all->pdata[i]);
  if (limit == 0 || others->len == all->len || !news_node_is_condition (query->root))
    return NULL;

  NewsQueryNode root = { .kind = NEWS_NODE_AND, .children = others };
  g_autoptr (NewsSet) items =
      news_query_items (store, &(NewsQuery){ .root = &root }, within, error);
  guint64 most = items != NULL ? roaring_bitmap_get_cardinality (items) / ITEMS_PER_LEAD : 0;

  for (guint64 count = (guint64) LEAD_GROWTH * limit; count <= most; count *= LEAD_GROWTH)
    {
      g_autoptr (NewsSet) lead =
          news_set_take_numbers (news_items_page (store, items, order, count, error));
      g_autoptr (GArray) page =
          lead != NULL ? page_among (store, query, lead, order, limit, limit, error) : NULL;

      if (page == NULL || page->len == limit)
        return g_steal_pointer (&page);
    }
  return NULL;
}

GArray *
news_query_page (NewsStore *store, const NewsQuery *query, const NewsSet *within, NewsOrder order,
                 guint limit, GError **error)
{
  GError *failure = NULL;

  news_store_begin_reading (store);
  GArray *page = page_of_tones (store, query, within, order, limit, &failure);
  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (page == NULL)
    page = page_among (store, query, within, order, limit, limit, error);
  news_store_end_reading (store);
  return page;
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
