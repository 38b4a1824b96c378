#include "fuse/standby.h"

#include "fuse/folders.h"
#include "fuse/notifier.h"
#include "fuse/refresh.h"

#include <unistd.h>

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

void
news_standby_look (NewsMount *mount, struct timespec *seen)
{
  struct stat folder;
  if (stat (mount->store_dir, &folder) != 0)
    return;
  /* Someone else may be able to write, and makes the log in doing so. */
  gboolean is_touched = memcmp (&folder.st_mtim, seen, sizeof *seen) != 0;
  gboolean is_writable = access (mount->store_dir, W_OK) == 0;
  if ((is_touched || is_writable) && !close_all_stores (mount))
    return;
  *seen = folder.st_mtim;

  if (is_writable && (mount->is_read_only || news_folders_start (mount->folders, NULL))
      && news_refresher_start (mount->refresher, NULL))
    {
      g_atomic_int_set (&mount->is_standing_by, FALSE);
      /* Its listing may have lacked the two real folders. */
      news_notifier_drop_inode (mount->notifier, FUSE_ROOT_ID);
    }
  news_refresher_catch_up (mount->refresher);
}
