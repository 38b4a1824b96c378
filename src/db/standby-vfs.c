#include "db/standby-vfs.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

/* From SQLite's file format. */
#define SHARED_LOCK_START 0x40000002
#define SHARED_LOCK_LENGTH 510
#define FORMAT_VERSIONS_OFFSET 18
#define CHANGE_COUNTER_OFFSET 24

typedef struct
{
  sqlite3_file base;
  const char *path;
  int fd; /* -1 between transactions */
  struct stat status;
  guint32 changes;
} File;

int
news_standby_copy_open (const char *path)
{
  struct flock lock = { .l_type = F_RDLCK,
                        .l_start = SHARED_LOCK_START,
                        .l_len = SHARED_LOCK_LENGTH };
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0 || fcntl (fd, F_OFD_SETLK, &lock) == 0)
    return fd;
  close (fd);
  errno = EAGAIN;
  return -1;
}

static int
unlock_file (sqlite3_file *base, int level)
{
  File *file = (File *) base;
  if (level == SQLITE_LOCK_NONE && file->fd >= 0)
    {
      close (file->fd);
      file->fd = -1;
    }
  return SQLITE_OK;
}

static int
lock_file (sqlite3_file *base, int level)
{
  File *file = (File *) base;
  if (level > SQLITE_LOCK_SHARED)
    return SQLITE_READONLY;
  while (file->fd < 0)
    {
      if ((file->fd = news_standby_copy_open (file->path)) < 0)
        return errno == EAGAIN ? SQLITE_BUSY : SQLITE_CANTOPEN;
      /* It may have been replaced, and written to, before the lock was taken. */
      struct stat held, current;
      if (fstat (file->fd, &held) != 0 || stat (file->path, &current) != 0
          || held.st_ino != current.st_ino)
        unlock_file (base, SQLITE_LOCK_NONE);
      else if (held.st_ino != file->status.st_ino
               || memcmp (&held.st_mtim, &file->status.st_mtim, sizeof held.st_mtim) != 0)
        {
          file->status = held;
          file->changes++;
        }
    }
  return SQLITE_OK;
}

static void
overlay (guint8 *buffer, int size, gint64 offset, gint64 place, const void *bytes, int count)
{
  if (offset <= place && place + count <= offset + size)
    memcpy (buffer + (place - offset), bytes, count);
}

/* The header is shown as that of a file without a log, whose counter tells SQLite when to drop its
 * cache. Litestream does the same only if a transaction has changed the first page. */
static int
read_file (sqlite3_file *base, void *buffer, int size, sqlite3_int64 offset)
{
  File *file = (File *) base;
  gssize got = file->fd >= 0 ? TEMP_FAILURE_RETRY (pread (file->fd, buffer, size, offset)) : 0;
  if (got < 0)
    return SQLITE_IOERR_READ;
  memset ((char *) buffer + got, 0, size - got);
  overlay (buffer, got, offset, FORMAT_VERSIONS_OFFSET, "\1\1", 2);
  overlay (buffer, got, offset, CHANGE_COUNTER_OFFSET, &file->changes, sizeof file->changes);
  return got == size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int
measure_file (sqlite3_file *base, sqlite3_int64 *size)
{
  *size = ((File *) base)->status.st_size;
  return SQLITE_OK;
}

static int
close_file (sqlite3_file *base)
{
  return unlock_file (base, SQLITE_LOCK_NONE);
}

static int
find_no_writer (sqlite3_file *base G_GNUC_UNUSED, int *is_reserved)
{
  *is_reserved = FALSE;
  return SQLITE_OK;
}

static int
know_no_control (sqlite3_file *base G_GNUC_UNUSED, int what G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  return SQLITE_NOTFOUND;
}

static int
have_no_traits (sqlite3_file *base G_GNUC_UNUSED)
{
  return 0;
}

/* Temporary files and attached databases are ordinary ones. */
static int
open_file (sqlite3_vfs *vfs G_GNUC_UNUSED, const char *path, sqlite3_file *base, int flags,
           int *out_flags)
{
  static const sqlite3_io_methods methods = {
    .iVersion = 1,
    .xClose = close_file,
    .xRead = read_file,
    .xFileSize = measure_file,
    .xLock = lock_file,
    .xUnlock = unlock_file,
    .xCheckReservedLock = find_no_writer,
    .xFileControl = know_no_control,
    .xSectorSize = have_no_traits,
    .xDeviceCharacteristics = have_no_traits,
  };
  sqlite3_vfs *usual = sqlite3_vfs_find (NULL);
  if (!(flags & SQLITE_OPEN_MAIN_DB) || !sqlite3_uri_boolean (path, "standby", FALSE))
    return usual->xOpen (usual, path, base, flags, out_flags);
  *(File *) base = (File){ { &methods }, path, .fd = -1 };
  if (out_flags != NULL)
    *out_flags = SQLITE_OPEN_READONLY;
  return SQLITE_OK;
}

const char *
news_standby_vfs (void)
{
  static sqlite3_vfs vfs;
  static gsize is_registered;
  if (g_once_init_enter (&is_registered))
    {
      vfs = *sqlite3_vfs_find (NULL);
      vfs.zName = "standby";
      vfs.szOsFile = MAX (vfs.szOsFile, (int) sizeof (File));
      vfs.xOpen = open_file;
      sqlite3_vfs_register (&vfs, FALSE);
      g_once_init_leave (&is_registered, 1);
    }
  return vfs.zName;
}
