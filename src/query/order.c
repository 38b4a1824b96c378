/* A few items are sorted by their rows. Many are first split by the sets of years, months and days,
 * so that the newest 20 of a million read a few sets and one day's rows. */
#include "query/order.h"

#include "query/conditions.h"
#include "query/days.h"

#define FEW_ITEMS 100

typedef struct
{
  gint64 day;
  gint64 moment;
  gint64 item;
} Dated;

static int
compare_dated (gconstpointer first, gconstpointer second)
{
  const Dated *a = first, *b = second;

  if (a->day != b->day)
    return a->day < b->day ? -1 : 1;
  if (a->moment != b->moment)
    return a->moment < b->moment ? -1 : 1;
  return a->item < b->item ? -1 : 1;
}

static void
walk_rows (NewsOrderedWalk *walk, const NewsSet *items, NewsOrder order)
{
  g_autoptr (GArray) sorted = g_array_new (FALSE, FALSE, sizeof (Dated));
  gint64 sign = order == NEWS_ORDER_OLDEST ? 1 : -1;

  NEWS_SET_EACH (each, items)
    {
      g_autoptr (NewsRows) row = news_db_query (
          walk->store, "SELECT day, moment FROM items WHERE item = ?1 AND day", each.current_value);
      Dated dated = { G_MAXINT, 0, sign * each.current_value };

      if (news_rows_next (row))
        {
          dated.day = sign * news_rows_number (row, 0);
          dated.moment = sign * news_rows_number (row, 1);
        }
      g_array_append_val (sorted, dated);
    }
  g_array_sort (sorted, compare_dated);
  for (guint i = 0; i < sorted->len && walk->wanted > 0; i++)
    walk->visit (walk, sign * g_array_index (sorted, Dated, i).item);
}

static void
walk_arrivals (NewsOrderedWalk *walk, const NewsSet *items, NewsOrder order)
{
  guint64 count = roaring_bitmap_get_cardinality (items);
  g_autofree guint32 *numbers = g_new (guint32, count);

  roaring_bitmap_to_uint32_array (items, numbers);
  for (guint64 i = 0; i < count && walk->wanted > 0; i++)
    walk->visit (walk, numbers[order == NEWS_ORDER_OLDEST ? i : count - 1 - i]);
}

static void
walk_period (NewsOrderedWalk *walk, const NewsSet *items, gint64 period, NewsOrder order)
{
  guint64 left = roaring_bitmap_get_cardinality (items);
  g_autoptr (GArray) parts = NULL;

  if (left <= FEW_ITEMS || left <= walk->wanted
      || (parts = news_date_tags (walk->store, period))->len == 0)
    {
      walk_rows (walk, items, order);
      return;
    }

  const NewsDateTag *tags = (const NewsDateTag *) parts->data;
  guint dated = parts->len - (tags[parts->len - 1].days.first == 0);
  for (guint i = 0; i < parts->len && left > 0 && walk->wanted > 0; i++)
    {
      gint64 tag = tags[order == NEWS_ORDER_OLDEST && i < dated ? dated - 1 - i : i].tag;
      g_autoptr (NewsSet) part = news_tagged_items (walk->store, tag);

      roaring_bitmap_and_inplace (part, items);
      left -= roaring_bitmap_get_cardinality (part);
      if (i < dated)
        walk_period (walk, part, tag, order);
      else
        walk_arrivals (walk, part, order);
    }
}

void
news_walk_by_date (NewsOrderedWalk *walk, const NewsSet *items, NewsOrder order)
{
  walk_period (walk, items, 0, order);
}
