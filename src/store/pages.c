/* The VFS is SQLite's own with one method replaced. Pages in the log have SQLite's checksums, and
 * are sealed when a checkpoint moves them, at the cost of one XXH3 each. */
#include "store/pages.h"

#include <errno.h>
#include <unistd.h>
#include <xxhash.h>

#define VFS_NAME "newsfs"
#define RESERVED_BYTES_OFFSET 20 /* in the file's header */
#define SEALED_SIZE (NEWS_PAGE_SIZE - NEWS_SEAL_SIZE)
#define READINGS 4
#define READING_PAUSE (20 * G_TIME_SPAN_MILLISECOND)

/* Follows the plain VFS's own part of an open file. */
typedef struct
{
  sqlite3_io_methods methods;
  const sqlite3_io_methods *plain;
  gboolean has_room; /* for seals; known once a page has been written */
  NewsPageFunc divert;
  gpointer data;
  int cause; /* of a failure in @divert */
} Sealer;

static sqlite3_vfs *plain_vfs;

static Sealer *
sealer_of (sqlite3_file *file)
{
  return (Sealer *) ((char *) file + plain_vfs->szOsFile);
}

static sqlite3_file *
file_of (sqlite3 *connection)
{
  sqlite3_file *file = NULL;
  sqlite3_file_control (connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  return file;
}

static gboolean
has_room_for_seals (sqlite3_file *file)
{
  guint8 reserved = 0;
  file->pMethods->xRead (file, &reserved, 1, RESERVED_BYTES_OFFSET);
  return reserved == NEWS_SEAL_SIZE;
}

/* The offset is part of it, so that a page written to the wrong place shows too. */
static guint64
seal_for (const guint8 *page, gint64 offset)
{
  return GUINT64_TO_LE (XXH3_64bits (page, SEALED_SIZE) + offset);
}

static int
write_sealed (sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
  Sealer *sealer = sealer_of (file);
  if (size != NEWS_PAGE_SIZE)
    return sealer->plain->xWrite (file, data, size, offset);
  if (offset == 0)
    sealer->has_room = ((const guint8 *) data)[RESERVED_BYTES_OFFSET] == NEWS_SEAL_SIZE;
  else if (!sealer->has_room)
    sealer->has_room = has_room_for_seals (file);

  guint8 page[NEWS_PAGE_SIZE];
  memcpy (page, data, sizeof page);
  if (sealer->has_room)
    memcpy (page + SEALED_SIZE, &(guint64){ seal_for (page, offset) }, NEWS_SEAL_SIZE);
  if (sealer->divert == NULL)
    return sealer->plain->xWrite (file, page, size, offset);
  if (sealer->divert (offset / NEWS_PAGE_SIZE + 1, page, sealer->data))
    return SQLITE_OK;
  sealer->cause = errno;
  return SQLITE_IOERR_WRITE;
}

static int
open_file (sqlite3_vfs *vfs G_GNUC_UNUSED, const char *name, sqlite3_file *file, int flags,
           int *out_flags)
{
  int result = plain_vfs->xOpen (plain_vfs, name, file, flags, out_flags);
  if (result == SQLITE_OK && (flags & SQLITE_OPEN_MAIN_DB))
    {
      Sealer *sealer = sealer_of (file);
      *sealer = (Sealer){ *file->pMethods, file->pMethods };
      sealer->methods.xWrite = write_sealed;
      file->pMethods = &sealer->methods;
    }
  return result;
}

const char *
news_pages_vfs (void)
{
  static sqlite3_vfs vfs;
  static gsize registered;
  if (g_once_init_enter (&registered))
    {
      plain_vfs = sqlite3_vfs_find (NULL);
      vfs = *plain_vfs;
      vfs.zName = VFS_NAME;
      vfs.szOsFile += sizeof (Sealer);
      vfs.xOpen = open_file;
      sqlite3_vfs_register (&vfs, FALSE);
      g_once_init_leave (&registered, 1);
    }
  return VFS_NAME;
}

/* SQLite leaves a hole for the page that holds its lock bytes. */
static gboolean
is_intact (const guint8 *page, gint64 offset)
{
  return memcmp (page + SEALED_SIZE, &(guint64){ seal_for (page, offset) }, NEWS_SEAL_SIZE) == 0
         || (page[0] == 0 && memcmp (page, page + 1, NEWS_PAGE_SIZE - 1) == 0);
}

/* A checkpoint may be writing the page, or cutting the file short, at this moment. */
static gboolean
verify_page (sqlite3_file *file, gint64 offset, gboolean is_patient)
{
  guint8 page[NEWS_PAGE_SIZE];
  for (guint readings = 1;; readings++)
    {
      int result = file->pMethods->xRead (file, page, sizeof page, offset);
      if (result == SQLITE_IOERR_SHORT_READ || (result == SQLITE_OK && is_intact (page, offset)))
        return TRUE;
      if (readings == READINGS)
        return FALSE;
      g_usleep (is_patient ? READING_PAUSE : 0);
    }
}

/* It reads through SQLite's descriptor: closing another would drop this process's locks. */
NewsSet *
news_pages_verify (NewsStore *store, GError **error)
{
  sqlite3 *connection = news_db_connection (store);
  /* Mends the pages that a power cut tore, whose true content is still in the log. */
  sqlite3_wal_checkpoint_v2 (connection, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);

  sqlite3_file *file = file_of (connection);
  sqlite3_int64 size = 0;
  if (file->pMethods->xFileSize (file, &size) != SQLITE_OK)
    {
      news_fail_errno (error, "Cannot read the catalogue of %s", news_store_dir (store));
      return NULL;
    }
  NewsSet *damaged = roaring_bitmap_create ();
  for (gint64 offset = 0; offset < size; offset += NEWS_PAGE_SIZE)
    if (!verify_page (file, offset, roaring_bitmap_is_empty (damaged)))
      roaring_bitmap_add (damaged, offset / NEWS_PAGE_SIZE + 1);
  return damaged;
}

static int
copy_database (sqlite3 *source, sqlite3 *sink)
{
  sqlite3_backup *backup = sqlite3_backup_init (sink, "main", source, "main");
  if (backup == NULL)
    return sqlite3_errcode (sink);
  int result = sqlite3_backup_step (backup, -1);
  sqlite3_backup_finish (backup);
  return result == SQLITE_DONE ? SQLITE_OK : result;
}

/* SQLite's backup is the one way to the pages of a snapshot. Its writes never reach the sink. */
gboolean
news_pages_export (NewsStore *store, const char *spare_path, NewsPageFunc func, gpointer data,
                   GError **error)
{
  sqlite3 *source = news_db_connection (store), *sink = NULL;
  int cause = 0;
  unlink (spare_path);
  int result = sqlite3_open_v2 (spare_path, &sink, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                                news_pages_vfs ());
  if (result == SQLITE_OK)
    result = sqlite3_exec (sink, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", NULL, NULL,
                           NULL);
  if (result == SQLITE_OK)
    {
      Sealer *sealer = sealer_of (file_of (sink));
      sealer->has_room = has_room_for_seals (file_of (source));
      sealer->divert = func;
      sealer->data = data;
      result = copy_database (source, sink);
      cause = sealer->cause;
    }
  sqlite3_close (sink);
  unlink (spare_path);
  errno = cause;
  if (cause != 0)
    return news_fail_errno (error, "Cannot copy the catalogue");
  return result == SQLITE_OK
         || news_fail (error, NEWS_ERROR_STORAGE, "Cannot copy the catalogue: %s",
                       sqlite3_errstr (result));
}
