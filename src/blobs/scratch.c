/* Each process has one folder in scratch/, and holds a lock on it for as long as it lives. */

#include "base/files.h"
#include "blobs/blob-rows.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static GMutex mutex;
static GHashTable *folders; /* store's folder -> this process's scratch folder; under the mutex */

/* Returns a descriptor that holds the lock, or -1. */
static int
lock_folder (const char *path, int flags)
{
  int fd = open (path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0 || flock (fd, LOCK_EX | flags) == 0)
    return fd;
  close (fd);
  return -1;
}

/* A staged file may have been linked into blobs/ for a commit that never came. */
static gboolean
doom_staged_files (NewsStore *store, const char *folder, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  gboolean began = FALSE;
  guint8 hash[NEWS_HASH_SIZE];
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      if (!news_hash_parse (name, hash))
        continue;
      if (!began && !news_store_begin (store, error))
        return FALSE;
      began = TRUE;
      news_blob_doom (store, hash);
    }
  return !began || news_store_commit (store, error);
}

/* Failures are left for the next process: on a full disk, this one may still have work to do. */
static void
clear_dead_folders (NewsStore *store, const char *top)
{
  g_autoptr (GDir) dir = g_dir_open (top, 0, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *folder = g_build_filename (top, name, NULL);
      int fd = lock_folder (folder, LOCK_NB);
      if (fd < 0)
        continue;
      news_upload_batches_close_all (store, folder);
      if (doom_staged_files (store, folder, NULL))
        news_remove_tree (folder, NULL);
      close (fd);
    }
  news_blobs_remove_doomed (store, NULL);
}

static char *
make_folder (NewsStore *store, GError **error)
{
  g_autofree char *top = g_build_filename (news_store_dir (store), "scratch", NULL);
  g_autofree char *folder = g_build_filename (top, "XXXXXX", NULL);

  /* The lock on scratch/ keeps others from taking the new folder for dead before it is locked. */
  int top_fd = g_mkdir_with_parents (top, 0700) == 0 ? lock_folder (top, 0) : -1;
  if (top_fd >= 0)
    clear_dead_folders (store, top);
  if (top_fd < 0 || g_mkdtemp (folder) == NULL || lock_folder (folder, 0) < 0)
    {
      news_fail_errno (error, "Cannot write to the store %s", news_store_dir (store));
      g_clear_pointer (&folder, g_free);
    }
  if (top_fd >= 0)
    close (top_fd);
  return g_steal_pointer (&folder);
}

char *
news_blobs_scratch_dir (NewsStore *store, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  if (folders == NULL)
    folders = g_hash_table_new (g_str_hash, g_str_equal);
  char *folder = g_hash_table_lookup (folders, news_store_dir (store));
  if (folder == NULL && (folder = make_folder (store, error)) != NULL)
    g_hash_table_insert (folders, g_strdup (news_store_dir (store)), folder);
  return g_strdup (folder);
}
