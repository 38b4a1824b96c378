/* latest: the newest arrivals, of the store or of the view that it is appended to. */

#include "catalogue/browse.h"
#include "fs-layout/views.h"

static NewsSet *
select_latest (NewsStore *store, NewsDir *dir, GError **error)
{
  NewsSet *items = news_dir_holds_all (store, dir->parent, error);
  guint64 count = items != NULL ? roaring_bitmap_get_cardinality (items) : 0;
  guint32 first;
  if (count > NEWS_LATEST_COUNT && roaring_bitmap_select (items, count - NEWS_LATEST_COUNT, &first))
    roaring_bitmap_remove_range (items, 0, first);
  return items;
}

static guint
count_links (NewsStore *store, const NewsEntry *entry)
{
  return entry->item >= news_latest_first (store);
}

static const NewsDirKind kind = { .select = select_latest, .hold = news_dir_holds_all };

/* An item leaves without any change of its own. */
const NewsView news_view_latest = { "latest", &kind, .lifetime = NEWS_NEVER_KEPT, .narrows = TRUE,
                                    .count_links = count_links };
