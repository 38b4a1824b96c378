#include "fuse/standby.h"

#include "db/replication.h"
#include "fuse/folders.h"
#include "fuse/notifier.h"
#include "fuse/refresh.h"

/* A handle that was opened read-only stays so, and may take the catalogue for unchanging. All must
 * go at one moment, since a process's handles share the log's index and its mode. */
static gboolean
close_all_stores (NewsMount *mount)
{
  g_mutex_lock (&mount->lock);
  gboolean is_quiet = mount->visits == 0;
  if (is_quiet)
    {
      g_queue_clear_full (&mount->idle_stores, (GDestroyNotify) news_store_close);
      news_refresher_close_store (mount->refresher);
    }
  g_mutex_unlock (&mount->lock);
  return is_quiet;
}

static gboolean
take_up_work (NewsMount *mount)
{
  if (!close_all_stores (mount)
      || !(mount->is_read_only || news_folders_start (mount->folders, NULL))
      || !news_refresher_start (mount->refresher, NULL))
    return FALSE;
  g_atomic_int_set (&mount->is_standing_by, FALSE);
  /* Its listing may have lacked the two real folders. */
  news_notifier_drop_inode (mount->notifier, FUSE_ROOT_ID);
  return TRUE;
}

void
news_standby_look (NewsMount *mount, const NewsCompany *company, struct timespec *seen)
{
  struct stat folder;
  if (stat (mount->store_dir, &folder) != 0)
    return;
  if (!news_store_is_read_only (mount->store_dir))
    {
      company->pause (company->data);
      company->resume (company->data, take_up_work (mount));
    }
  /* Someone else may be able to write, and makes the log in doing so. */
  else if (memcmp (&folder.st_mtim, seen, sizeof *seen) != 0 && close_all_stores (mount))
    *seen = folder.st_mtim;
  news_refresher_catch_up (mount->refresher);
}
