#include "ingest/upkeep/upgrade.h"

#include "ingest/upkeep/reindex.h"

/* An item whose text is damaged is left for `check` to report. */
static gboolean
reindex (NewsStore *store, NewsProgressFunc progress, GError **error)
{
  NewsReindexed totals;
  return news_reindex (store, progress, &totals, error);
}

/* In the order in which they run. Users see the names. */
static const NewsUpgradePass passes[] = {
  /* What is stored */

  /* What each item shows */

  /* What is derived */
  { "indexes", reindex },
};

NewsUpgrade
news_upgrade_plan (void)
{
  return (NewsUpgrade){ passes, G_N_ELEMENTS (passes) };
}
