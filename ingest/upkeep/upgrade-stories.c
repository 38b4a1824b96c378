#include "ingest/upkeep/upgrade-stories.h"

#include "ingest/compare/comparer.h"

gboolean
news_upgrade_stories (NewsStore *store, NewsProgressFunc progress G_GNUC_UNUSED, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  NewsComparer *comparer = news_comparer_new (store);
  gboolean ok = news_comparer_find_stories (comparer, error);
  news_comparer_free (comparer);
  return news_store_finish (store, ok, error);
}
