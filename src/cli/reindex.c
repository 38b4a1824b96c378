#include "ingest/reindex.h"
#include "cli/command.h"
#include "cli/progress.h"

static gboolean
reindex (NewsCall *call, GError **error)
{
  NewsReindexed totals;
  gboolean done = news_reindex (call->store, news_progress_show, &totals, error);
  news_progress_end ();
  if (!done)
    return FALSE;
  news_print ("Reindexed %" G_GUINT64_FORMAT " item%s; %" G_GUINT64_FORMAT " changed\n",
              totals.items, totals.items == 1 ? "" : "s", totals.changed);
  return totals.damaged == 0
         || news_fail (error, NEWS_ERROR_STORAGE,
                       "Items with a damaged text were left out: %" G_GUINT64_FORMAT
                       "; run `newsfs check --repair`",
                       totals.damaged);
}

NEWS_COMMAND (reindex, reindex, "", 0, 0,
              "Analyses every item again, with the present aliases and settings, and "
              "rebuilds the index.\nIds, events, corrections and favourites stay. It may "
              "run beside a mount, and be stopped at any time.");
