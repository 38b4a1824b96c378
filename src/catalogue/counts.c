#include "catalogue/counts.h"

#include "db/db.h"

gboolean
news_store_count (NewsStore *store, NewsCounts *counts, GError **error)
{
  *counts = (NewsCounts){ 0 };
  news_store_begin_reading (store);
  for (NewsType type = 0; type < NEWS_N_TYPES; type++)
    {
      counts->of_type[type] =
          news_db_number (store, "SELECT items FROM tags WHERE facet = ?1 AND key = ?2",
                          NEWS_FACET_TYPE, news_type_name (type));
      counts->items += counts->of_type[type];
    }
  for (NewsState state = NEWS_STATE_TRASHED; state < NEWS_STATE_PURGED; state++)
    counts->hidden[state] =
        news_db_number (store, "SELECT count(*) FROM items WHERE state != 0 AND state = ?1", state);
  counts->copies = news_db_number (store, "SELECT (SELECT count(*) FROM versions) - (SELECT "
                                          "total(copies + 1) FROM items WHERE state != 0)")
                   - counts->items;
  counts->events = news_db_number (store, "SELECT count(*) FROM events WHERE items > 0");
  news_store_end_reading (store);
  return news_db_ok (store, error);
}
