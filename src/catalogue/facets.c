#include "catalogue/facets.h"

#include "base/json.h"
#include "catalogue/browse.h"
#include "catalogue/items.h"
#include "db/db.h"

/* Up to here, asking each item for its tags is quicker than asking each tag for its items. */
#define FEW_ITEMS 2000

#define MAX_YEARS_AS_MONTHS 12
#define MAX_MONTHS_AS_DAYS 3

static guint64
count_at (const GPtrArray *tags, guint index)
{
  return ((const NewsTag *) tags->pdata[index])->count;
}

static gboolean
offer (NewsStore *store, GPtrArray *top, guint limit, gint64 number, const NewsSet *within,
       GError **error)
{
  guint64 count = news_tag_count_within (store, number, within);
  guint place = top->len;
  while (place > 0 && count_at (top, place - 1) < count)
    place--;
  if (count == 0 || place == limit)
    return TRUE;
  NewsTag *tag = news_tag_load (store, number, error);
  if (tag == NULL)
    return FALSE;
  tag->count = count;
  g_ptr_array_insert (top, place, tag);
  g_ptr_array_set_size (top, MIN (top->len, limit));
  return TRUE;
}

/* Returns: (transfer full) (nullable): the tags that any of @items has, as a JSON array. */
static char *
list_tags_of (NewsStore *store, const NewsSet *items, GError **error)
{
  g_autoptr (NewsSet) tags = news_all_tags_of_items (store, items, error);
  if (tags == NULL)
    return NULL;
  g_autoptr (json_t) list = json_array ();
  NEWS_SET_EACH (each, tags)
    json_array_append_new (list, json_integer (each.current_value));
  return news_json_line (list);
}

#define LARGEST_FIRST                                                                              \
  " WHERE facet = ?1 AND tags.parent = ?2 AND items > 0 ORDER BY items DESC, tag"

/* Among @candidates, unless that is NULL. */
static GPtrArray *
top_of_facet (NewsStore *store, NewsFacet facet, gint64 parent, const char *candidates,
              const NewsSet *within, guint limit, GError **error)
{

  g_autoptr (GPtrArray) top = g_ptr_array_new_with_free_func ((GDestroyNotify) news_tag_free);
  g_autoptr (NewsRows) rows =
      candidates != NULL
          ? news_db_query (
              store,
              "SELECT tag, items FROM json_each(?3) CROSS JOIN tags ON tag = value" LARGEST_FIRST,
              facet, parent, candidates)
          : news_db_query (store, "SELECT tag, items FROM tags" LARGEST_FIRST, facet, parent);
  while (news_rows_next (rows)
         && (top->len < limit || count_at (top, limit - 1) < (guint64) news_rows_number (rows, 1)))
    if (!offer (store, top, limit, news_rows_number (rows, 0), within, error))
      return NULL;
  return news_db_ok (store, error) ? g_steal_pointer (&top) : NULL;
}

GPtrArray *
news_facets_top (NewsStore *store, NewsFacet first, NewsFacet last, gint64 parent,
                 const NewsSet *within, guint limit, GError **error)
{
  g_autoptr (GPtrArray) tags = g_ptr_array_new_with_free_func ((GDestroyNotify) news_tag_free);
  g_autofree char *candidates = NULL;
  for (NewsFacet facet = first; facet <= last; facet++)
    {
      gboolean asks_items =
          news_facet_is (facet, NEWS_MANY) && roaring_bitmap_get_cardinality (within) <= FEW_ITEMS;
      if (asks_items && candidates == NULL
          && (candidates = list_tags_of (store, within, error)) == NULL)
        return NULL;
      GPtrArray *top =
          top_of_facet (store, facet, parent, asks_items ? candidates : NULL, within, limit, error);
      if (top == NULL)
        return NULL;
      g_ptr_array_extend_and_steal (tags, top);
    }
  return g_steal_pointer (&tags);
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(NewsTag *const *) a)->key, (*(NewsTag *const *) b)->key);
}

/* The periods under @parents, or the years for NULL. */
static GPtrArray *
periods_below (NewsStore *store, const GPtrArray *parents, const NewsSet *within, GError **error)
{
  g_autoptr (GPtrArray) periods = g_ptr_array_new_with_free_func ((GDestroyNotify) news_tag_free);
  for (guint i = 0; i < (parents != NULL ? parents->len : 1); i++)
    {
      gint64 parent = parents != NULL ? ((const NewsTag *) parents->pdata[i])->tag : 0;
      GPtrArray *more = news_tags_list (store, NEWS_FACET_DATE, parent, within, 0, 0, error);
      if (more == NULL)
        return NULL;
      g_ptr_array_extend_and_steal (periods, more);
    }
  g_ptr_array_sort (periods, compare_keys);
  if (periods->len > 0
      && !g_ascii_isdigit (*((const NewsTag *) periods->pdata[periods->len - 1])->key))
    g_ptr_array_set_size (periods, periods->len - 1);
  return g_steal_pointer (&periods);
}

/* A count of years or of months. */
static gint64
position_of (const NewsTag *period)
{
  char *rest;
  gint64 year = g_ascii_strtoll (period->key, &rest, 10);
  return *rest == '/' ? year * 12 + g_ascii_strtoll (rest + 1, NULL, 10) : year;
}

GPtrArray *
news_facet_periods (NewsStore *store, const NewsSet *within, GError **error)
{
  static const int widest[] = { MAX_YEARS_AS_MONTHS, MAX_MONTHS_AS_DAYS };
  GPtrArray *periods = periods_below (store, NULL, within, error);
  for (gsize level = 0; level < G_N_ELEMENTS (widest) && periods != NULL && periods->len > 0;
       level++)
    {
      if (position_of (periods->pdata[periods->len - 1]) - position_of (periods->pdata[0])
          >= widest[level])
        break;
      g_autoptr (GPtrArray) parents = periods;
      periods = periods_below (store, parents, within, error);
    }
  return periods;
}
