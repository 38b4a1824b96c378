#include "cli/command.h"
#include "cli/progress.h"
#include "ingest/upkeep/backup-files.h"

static gboolean
back_up (NewsCall *call, GError **error)
{
  g_autoptr (NewsBackup) backup = news_backup_open (call->store, call->args[0], error);
  if (backup == NULL)
    return FALSE;
  backup->progress = news_progress_show;
  gboolean written = news_backup_all (backup, call->store, error);
  news_progress_end ();
  g_autofree char *size = g_format_size (backup->bytes);
  if (written)
    news_print ("%s is up to date; wrote %s\n", backup->dir, size);
  return written;
}

NEWS_COMMAND (backup, back_up, "DEST", 1, 1,
              "Copies the store, with its inbox and what was rejected, to the folder "
              "DEST, while it runs.\nA later run writes only what has changed. DEST "
              "opens as a store: `newsfs --store DEST search`.");
