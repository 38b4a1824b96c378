#include "blobs/block-cache.h"

#include "base/files.h"
#include "blobs/hash.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each trim leaves this share of the limit free, so the folder is walked once for so much new. */
#define SLACK_SHARE 8

static GMutex mutex;
static guint64 room; /* what this process may add before the next trim; under the mutex */
static guint64 limit_of_room;

static char *
folder_of (const char *store_dir, const guint8 *hash)
{
  g_autofree char *text = news_hash_text (hash);
  return g_build_filename (store_dir, "cache", text, NULL);
}

static char *
path_of (const char *store_dir, const NewsUpload *object, guint64 block)
{
  g_autofree char *folder = folder_of (store_dir, object->hash);
  return g_strdup_printf ("%s/%" G_GUINT64_FORMAT, folder, block);
}

GBytes *
news_block_cache_get (const char *store_dir, const NewsUpload *object, guint64 block)
{
  g_autofree char *path = path_of (store_dir, object, block);
  g_autofree char *data = NULL;
  gsize size;
  if (!g_file_get_contents (path, &data, &size, NULL)
      || !news_upload_has_block (object, block, data, size))
    return NULL;
  utimensat (AT_FDCWD, path, NULL, 0);
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

typedef struct
{
  char *path;
  gint64 used;
  guint64 size;
} Block;

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 left = ((const Block *) a)->used, right = ((const Block *) b)->used;
  return (left < right) - (left > right);
}

static GArray *
list_blocks (const char *store_dir)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  g_autofree char *top = g_build_filename (store_dir, "cache", NULL);
  FTS *walk = fts_open ((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  if (walk == NULL)
    return blocks;
  for (FTSENT *entry; (entry = fts_read (walk)) != NULL;)
    if (entry->fts_info == FTS_F)
      {
        struct timespec used = entry->fts_statp->st_mtim;
        Block block = { g_strdup (entry->fts_path),
                        used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000,
                        entry->fts_statp->st_size };
        g_array_append_val (blocks, block);
      }
  fts_close (walk);
  return blocks;
}

static void
trim (const char *store_dir, guint64 most)
{
  g_autoptr (GArray) blocks = list_blocks (store_dir);
  g_array_sort (blocks, compare_newest_first);
  guint64 total = 0;
  for (guint i = 0; i < blocks->len; i++)
    {
      Block *block = &g_array_index (blocks, Block, i);
      total += block->size;
      if (total > most && unlink (block->path) == 0)
        {
          *strrchr (block->path, '/') = '\0';
          rmdir (block->path);
        }
      g_free (block->path);
    }
}

void
news_block_cache_put (const char *store_dir, guint64 limit, const NewsUpload *object, guint64 block,
                      GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  if (size > limit)
    return;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  if (size > room || limit != limit_of_room)
    {
      room = MAX (limit / SLACK_SHARE, size);
      limit_of_room = limit;
      trim (store_dir, limit - room);
    }
  room -= size;

  g_autofree char *folder = folder_of (store_dir, object->hash);
  g_autofree char *path = path_of (store_dir, object, block);
  if (g_mkdir_with_parents (folder, 0700) == 0)
    g_file_set_contents_full (path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

void
news_block_cache_forget (const char *store_dir, const guint8 *hash)
{
  g_autofree char *folder = folder_of (store_dir, hash);
  news_remove_tree (folder, NULL);
}
