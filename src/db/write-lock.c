#include "db/write-lock.h"

#include "db/handle.h"
#include "db/replication.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Two bytes of one file. A writer holds the gate while it waits to write. So one that comes back
 * for its next batch queues behind it, where SQLite's sleep-and-retry would let a load starve an
 * edit. */
enum
{
  LOCK_GATE,
  LOCK_WRITING
};

static gboolean
set_lock (NewsStore *store, int which, short type)
{
  struct flock lock = { .l_type = type, .l_whence = SEEK_SET, .l_start = which, .l_len = 1 };
  return TEMP_FAILURE_RETRY (fcntl (store->lock_fd, F_OFD_SETLKW, &lock)) == 0;
}

gboolean
news_store_lock (NewsStore *store, GError **error)
{
  if (!news_store_check_is_primary (store->dir, error))
    return FALSE;
  if (store->lock_fd < 0)
    {
      g_autofree char *path = g_build_filename (store->dir, "write.lock", NULL);
      store->lock_fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
      if (store->lock_fd < 0)
        return news_fail_errno (error, "Cannot write to the store %s", store->dir);
      /* A batch's dirty pages should fit, or SQLite writes them to the log more than once. */
      news_db_script (store, "PRAGMA cache_size = -49152");
    }
  gboolean locked = set_lock (store, LOCK_GATE, F_WRLCK) && set_lock (store, LOCK_WRITING, F_WRLCK);
  if (!locked)
    news_fail_errno (error, "Cannot lock the store %s", store->dir);
  set_lock (store, LOCK_GATE, F_UNLCK);
  return locked;
}

void
news_store_unlock (NewsStore *store)
{
  set_lock (store, LOCK_WRITING, F_UNLCK);
}
