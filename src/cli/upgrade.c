#include "ingest/upkeep/upgrade.h"
#include "cli/command.h"
#include "cli/progress.h"

#include <unistd.h>

static void
begin_step (const char *name, guint number, guint total)
{
  news_warn ("Upgrading the store, step %u of %u: %s", number, total, name);
}

static gboolean
run_upgrade (NewsCall *call, GError **error)
{
  if (access (call->store_dir, W_OK) != 0)
    return news_call_store (call, error) != NULL;
  NewsUpgrade upgrade = news_upgrade_plan ();
  upgrade.begin_step = begin_step;
  upgrade.progress = news_progress_show;
  gboolean done = news_store_upgrade (call->store_dir, &upgrade, error);
  news_progress_end ();
  return done;
}

NEWS_COMMAND (upgrade, run_upgrade, "", 0, 0,
              "Brings a store of an older newsfs to the present format, as any other "
              "command does first.\nIt may be stopped at any time, and goes on where it "
              "was. The older newsfs cannot open the store afterwards.",
              .flags = NEWS_LAZY_STORE);
