#include "ingest/upkeep/upgrade-stories.h"

#include "ingest/compare/comparer.h"

gboolean
news_upgrade_stories (NewsStore *store, gint64 first, gint64 end, gpointer data G_GNUC_UNUSED,
                      GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  NewsComparer *comparer = news_comparer_new (store);
  gboolean ok = news_comparer_begin (comparer, error);
  for (gint64 item = first; ok && item < end; item++)
    ok = news_comparer_chain (comparer, item, error);
  news_comparer_free (comparer);
  return news_store_finish (store, ok, error);
}
