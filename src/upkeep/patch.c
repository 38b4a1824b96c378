/* The pages that differ are written as one transaction in SQLite's write-ahead log format
 * (sqlite.org/fileformat2.html, section 4), under another name until they are all on disk.
 * Whoever opens the copy next moves them into it. A first copy is written as a plain file. */
#include "upkeep/patch.h"

#include "base/files.h"
#include "db/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define LOG_MAGIC 0x377f0683 /* its checksums read words as big-endian */
#define LOG_VERSION 3007000

typedef struct
{
  int old_fd; /* -1 for a first copy */
  int fd;
  guint32 salts[2];
  guint32 sums[2];
  guint32 n_pages;
  guint8 first_page[NEWS_PAGE_SIZE]; /* kept for the frame that commits */
  guint64 bytes;
} Patch;

static void
add_to_sums (Patch *patch, const void *data, gsize size)
{
  for (gsize at = 0; at < size; at += 2 * sizeof (guint32))
    {
      guint32 words[2];
      memcpy (words, (const char *) data + at, sizeof words);
      patch->sums[0] += GUINT32_FROM_BE (words[0]) + patch->sums[1];
      patch->sums[1] += GUINT32_FROM_BE (words[1]) + patch->sums[0];
    }
}

static gboolean
write_header (Patch *patch)
{
  patch->salts[0] = g_random_int ();
  patch->salts[1] = g_random_int ();
  guint32 header[8] = { GUINT32_TO_BE (LOG_MAGIC),
                        GUINT32_TO_BE (LOG_VERSION),
                        GUINT32_TO_BE (NEWS_PAGE_SIZE),
                        0,
                        patch->salts[0],
                        patch->salts[1] };
  add_to_sums (patch, header, 6 * sizeof *header);
  header[6] = GUINT32_TO_BE (patch->sums[0]);
  header[7] = GUINT32_TO_BE (patch->sums[1]);
  return news_write_all (patch->fd, header, sizeof header);
}

/* @n_pages is the size of the database in the frame that commits, and 0 in the others. */
static gboolean
write_frame (Patch *patch, guint32 number, const guint8 *page, guint32 n_pages)
{
  guint32 header[6] = { GUINT32_TO_BE (number), GUINT32_TO_BE (n_pages), patch->salts[0],
                        patch->salts[1] };
  add_to_sums (patch, header, 2 * sizeof *header);
  add_to_sums (patch, page, NEWS_PAGE_SIZE);
  header[4] = GUINT32_TO_BE (patch->sums[0]);
  header[5] = GUINT32_TO_BE (patch->sums[1]);
  patch->bytes += NEWS_PAGE_SIZE;
  return news_write_all (patch->fd, header, sizeof header)
         && news_write_all (patch->fd, page, NEWS_PAGE_SIZE);
}

static gboolean
take_page (guint32 number, const guint8 *page, gpointer data)
{
  Patch *patch = data;
  off_t offset = (off_t) (number - 1) * NEWS_PAGE_SIZE;
  patch->n_pages = MAX (patch->n_pages, number);
  if (patch->old_fd < 0)
    {
      patch->bytes += NEWS_PAGE_SIZE;
      return lseek (patch->fd, offset, SEEK_SET) >= 0
             && news_write_all (patch->fd, page, NEWS_PAGE_SIZE);
    }
  if (number == 1)
    {
      memcpy (patch->first_page, page, NEWS_PAGE_SIZE);
      return TRUE;
    }
  guint8 old[NEWS_PAGE_SIZE];
  return (pread (patch->old_fd, old, sizeof old, offset) == sizeof old
          && memcmp (old, page, sizeof old) == 0)
         || write_frame (patch, number, page, 0);
}

static gboolean
write_patch (Patch *patch, NewsStore *store, const char *path, GError **error)
{
  g_autofree char *spare = g_strconcat (path, ".spare", NULL);
  gboolean is_log = patch->old_fd >= 0;
  if (patch->fd < 0 || (is_log && !write_header (patch)))
    return news_fail_errno (error, "Cannot write %s", path);
  if (!news_pages_export (store, spare, take_page, patch, error))
    return FALSE;
  return !is_log || write_frame (patch, 1, patch->first_page, patch->n_pages)
         || news_fail_errno (error, "Cannot write %s", path);
}

/* The caller has just closed it in a way that removes the log, unless another has it open. */
static gboolean
is_unused (const char *dir, const char *log, GError **error)
{
  return access (log, F_OK) != 0
         || news_fail (error, NEWS_ERROR_UNAVAILABLE,
                       "The backup %s is in use; unmount it, and try again", dir);
}

gboolean
news_catalogue_patch (NewsStore *store, const char *dir, guint64 *bytes, GError **error)
{
  g_autofree char *catalogue = g_build_filename (dir, "catalogue.db", NULL);
  g_autofree char *log = g_strconcat (catalogue, "-wal", NULL);
  g_autofree char *path = g_strconcat (catalogue, ".new", NULL);
  if (!is_unused (dir, log, error))
    return FALSE;
  Patch patch = { open (catalogue, O_RDONLY | O_CLOEXEC) };
  if (patch.old_fd < 0 && errno != ENOENT)
    return news_fail_errno (error, "Cannot read %s", catalogue);
  patch.fd = open (path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

  gboolean written = write_patch (&patch, store, path, error) && is_unused (dir, log, error)
                     && news_move_durably (path, patch.old_fd >= 0 ? log : catalogue, error);
  if (patch.old_fd >= 0)
    close (patch.old_fd);
  if (patch.fd >= 0)
    close (patch.fd);
  unlink (path);
  *bytes += patch.bytes;
  return written;
}
