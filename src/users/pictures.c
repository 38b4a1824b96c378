#include "users/pictures.h"

#include "users/leading.h"
#include "users/shared.h"

#include <math.h>

#define DAYS_KEPT 14
#define HALF_LIFE_DAYS 3.0

static gint64
today (void)
{
  return g_get_real_time () / G_TIME_SPAN_DAY;
}

gboolean
news_is_picture (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT type = ?2 FROM items WHERE item = ?1", item,
                         NEWS_TYPE_IMAGE)
         != 0;
}

void
news_pictures_count (NewsStore *store, const gint64 *items, guint n_items, int points)
{
  news_db_run (store, "DELETE FROM picture_interest WHERE day <= ?1", today () - DAYS_KEPT);
  for (guint i = 0; i < n_items; i++)
    if (news_is_picture (store, items[i]))
      news_db_run (store,
                   "INSERT INTO picture_interest VALUES (?1, ?2, ?3)"
                   " ON CONFLICT DO UPDATE SET points = points + ?3",
                   items[i], today (), points);
}

GArray *
news_hot_pictures (NewsStore *store, const NewsSet *within, guint limit, GError **error)
{
  g_autoptr (GArray) scored = g_array_new (FALSE, FALSE, sizeof (NewsScored));
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT item, ?1 - interest.day, points FROM picture_interest AS interest"
      " CROSS JOIN items USING (item) WHERE state = 0 AND ?1 - interest.day < ?2 ORDER BY item",
      today (), DAYS_KEPT);
  while (news_rows_next (rows))
    {
      NewsScored picture = { news_rows_number (rows, 0) };
      if (within != NULL && !roaring_bitmap_contains (within, picture.item))
        continue;
      if (scored->len == 0
          || g_array_index (scored, NewsScored, scored->len - 1).item != picture.item)
        g_array_append_val (scored, picture);
      g_array_index (scored, NewsScored, scored->len - 1).score +=
          news_rows_real (rows, 2) * exp2 (-news_rows_real (rows, 1) / HALF_LIFE_DAYS);
    }
  return news_db_ok (store, error) ? news_scored_best (scored, limit) : NULL;
}
