#include "ingest/upkeep/upgrade.h"
#include "cli/command.h"
#include "cli/progress.h"

#include <unistd.h>

static void
begin_step (const char *name, guint number, guint total)
{
  news_progress_end ();
  news_warn ("Upgrading the store, step %u of %u: %s", number, total, name);
}

gboolean
news_command_upgrade (NewsCall *call, GError **error)
{
  if (!news_call_parse (call, NULL, "",
                        "Brings a store of an older newsfs to the present format, as any other "
                        "command does first.\nIt may be stopped at any time, and goes on where it "
                        "was. The older newsfs cannot open the store afterwards.",
                        0, 0, error))
    return FALSE;
  if (access (call->store_dir, W_OK) != 0)
    return news_call_store (call, error) != NULL;
  NewsUpgrade upgrade = news_upgrade_plan ();
  upgrade.begin_step = begin_step;
  upgrade.progress = news_progress_show;
  gboolean done = news_store_upgrade (call->store_dir, &upgrade, error);
  news_progress_end ();
  return done;
}
