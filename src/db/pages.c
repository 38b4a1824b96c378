/* The VFS is SQLite's own with two methods replaced, at the cost of one XXH3 for each page.
 *
 * A page in the log cannot be sealed, since SQLite has summed it before the VFS sees it. It gets
 * its seal when a checkpoint moves it. SQLite is given pages with a seal of zero, so that a
 * checkpoint by another program, such as a reader that is the last to close, leaves no wrong one.
 *
 * All reading is through SQLite's descriptor: closing another would drop this process's locks. */
#include "db/pages.h"

#include "db/log.h"

#include <errno.h>
#include <unistd.h>

#define VFS_NAME "newsfs"
#define LOCK_PAGE ((1 << 30) / NEWS_PAGE_SIZE + 1) /* SQLite leaves a hole for it */

/* In the file's header. */
#define HEADER_SIZE 100
#define PAGE_SIZE_OFFSET 16
#define RESERVED_BYTES_OFFSET 20

/* Follows the plain VFS's own part of an open file. */
typedef struct
{
  sqlite3_io_methods methods;
  const sqlite3_io_methods *plain;
  gboolean has_room; /* for seals; FALSE until it is known */
  gboolean tolerates;
  sqlite3_file *source; /* of an export, like the rest */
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

static gint64
offset_of (guint32 number)
{
  return (gint64) (number - 1) * NEWS_PAGE_SIZE;
}

static int
read_page (sqlite3_file *file, guint32 number, guint8 *page)
{
  return sealer_of (file)->plain->xRead (file, page, NEWS_PAGE_SIZE, offset_of (number));
}

static guint32
count_pages (sqlite3_file *file)
{
  sqlite3_int64 size = 0;
  file->pMethods->xFileSize (file, &size);
  return size / NEWS_PAGE_SIZE;
}

static gboolean
has_room_for_seals (sqlite3_file *file)
{
  Sealer *sealer = sealer_of (file);
  guint8 reserved = 0;
  if (!sealer->has_room)
    sealer->plain->xRead (file, &reserved, 1, RESERVED_BYTES_OFFSET);
  return sealer->has_room |= reserved == NEWS_SEAL_SIZE;
}

/* `check` may be sealing or mending the page at this moment, so it is read a second time. */
static gboolean
make_sound (sqlite3_file *file, guint32 number, guint8 *page)
{
  return news_page_state (page, number) != NEWS_PAGE_DAMAGED
         || (read_page (file, number, page) == SQLITE_OK
             && (news_page_state (page, number) != NEWS_PAGE_DAMAGED
                 || news_page_mend_bit (page, number)));
}

/* SQLite learns the size of pages from this, and the flipped bit may be in that. */
static void
mend_header (sqlite3_file *file, guint8 *header)
{
  guint8 page[NEWS_PAGE_SIZE];
  if ((header[RESERVED_BYTES_OFFSET] == NEWS_SEAL_SIZE
       || header[PAGE_SIZE_OFFSET] == NEWS_PAGE_SIZE >> 8)
      && read_page (file, 1, page) == SQLITE_OK && make_sound (file, 1, page))
    memcpy (header, page, HEADER_SIZE);
  sealer_of (file)->has_room = header[RESERVED_BYTES_OFFSET] == NEWS_SEAL_SIZE;
}

/* The first page is never refused: it holds no rows, and nothing could be opened without it. */
static int
read_verified (sqlite3_file *file, void *data, int size, sqlite3_int64 offset)
{
  Sealer *sealer = sealer_of (file);
  int result = sealer->plain->xRead (file, data, size, offset);
  if (result == SQLITE_OK && offset == 0 && size == HEADER_SIZE)
    mend_header (file, data);
  if (result != SQLITE_OK || size != NEWS_PAGE_SIZE || !has_room_for_seals (file))
    return result;
  if (!make_sound (file, offset / NEWS_PAGE_SIZE + 1, data) && offset > 0 && !sealer->tolerates)
    return SQLITE_IOERR_DATA;
  memset ((guint8 *) data + NEWS_SEAL_OFFSET, 0, NEWS_SEAL_SIZE);
  return SQLITE_OK;
}

static int
write_sealed (sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
  Sealer *sealer = sealer_of (file);
  if (size != NEWS_PAGE_SIZE)
    return sealer->plain->xWrite (file, data, size, offset);
  if (offset == 0)
    sealer->has_room = ((const guint8 *) data)[RESERVED_BYTES_OFFSET] == NEWS_SEAL_SIZE;

  guint32 number = offset / NEWS_PAGE_SIZE + 1;
  guint8 page[NEWS_PAGE_SIZE];
  memcpy (page, data, sizeof page);
  if (has_room_for_seals (file))
    {
      news_page_scrub (page, number, count_pages (sealer->source ?: file));
      news_page_seal (page, number);
    }
  if (sealer->divert == NULL)
    return sealer->plain->xWrite (file, page, size, offset);
  if (sealer->divert (number, page, sealer->data))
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
      sealer->methods.xRead = read_verified;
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

void
news_pages_tolerate (NewsStore *store, gboolean tolerates)
{
  sqlite3 *connection = news_db_connection (store);
  sealer_of (file_of (connection))->tolerates = tolerates;
  sqlite3_db_release_memory (connection);
}

void
news_pages_clear (NewsPages *pages)
{
  g_clear_pointer (&pages->damaged, roaring_bitmap_free);
  g_clear_pointer (&pages->unsealed, roaring_bitmap_free);
}

/* A page that is missing has been cut off by a checkpoint since the file was measured. */
static NewsPageState
state_on_disk (sqlite3_file *file, guint32 number, guint8 *page)
{
  int result = read_page (file, number, page);
  if (result == SQLITE_IOERR_SHORT_READ || number == LOCK_PAGE)
    return NEWS_PAGE_SEALED;
  return result == SQLITE_OK ? news_page_state (page, number) : NEWS_PAGE_DAMAGED;
}

gboolean
news_pages_verify (NewsStore *store, NewsPages *pages, GError **error)
{
  sqlite3_file *file = file_of (news_db_connection (store));
  guint32 n_pages = count_pages (file);
  if (n_pages == 0)
    return news_fail_errno (error, "Cannot read the catalogue of %s", news_store_dir (store));
  guint8 page[NEWS_PAGE_SIZE];
  g_autoptr (NewsSet) suspects = roaring_bitmap_create ();
  for (guint32 number = 1; number <= n_pages; number++)
    if (state_on_disk (file, number, page) != NEWS_PAGE_SEALED)
      roaring_bitmap_add (suspects, number);

  /* A checkpoint may have been writing the page, or a power cut have torn one that is in the log.
   */
  gboolean has_turn = !roaring_bitmap_is_empty (suspects) && news_store_lock (store, NULL);
  if (has_turn)
    news_log_move (store);
  else if (!roaring_bitmap_is_empty (suspects))
    news_log_discount (store, suspects);
  *pages = (NewsPages){ roaring_bitmap_create (), roaring_bitmap_create () };
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator (suspects, &each); each.has_value;
       roaring_advance_uint32_iterator (&each))
    {
      NewsPageState state = state_on_disk (file, each.current_value, page);
      if (state != NEWS_PAGE_SEALED)
        roaring_bitmap_add (state == NEWS_PAGE_DAMAGED ? pages->damaged : pages->unsealed,
                            each.current_value);
    }
  if (has_turn)
    news_store_unlock (store);
  return TRUE;
}

static gboolean
take_from_backup (NewsStore *backup, guint32 number, guint8 *page)
{
  guint8 copy[NEWS_PAGE_SIZE];
  if (backup == NULL || read_page (file_of (news_db_connection (backup)), number, copy) != SQLITE_OK
      || memcmp (copy + NEWS_SEAL_OFFSET, page + NEWS_SEAL_OFFSET, NEWS_SEAL_SIZE) != 0
      || news_page_state (copy, number) != NEWS_PAGE_SEALED)
    return FALSE;
  memcpy (page, copy, sizeof copy);
  return TRUE;
}

/* Writes past SQLite. The turn keeps checkpoints away, and a torn write makes nothing worse. */
static gboolean
put_right (NewsStore *store, const NewsSet *numbers, NewsPageState state, NewsStore *backup,
           GError **error)
{
  if (roaring_bitmap_is_empty (numbers))
    return TRUE;
  if (!news_store_lock (store, error))
    return FALSE;
  sqlite3_file *file = file_of (news_db_connection (store));
  int result = SQLITE_OK;
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator (numbers, &each); each.has_value && result == SQLITE_OK;
       roaring_advance_uint32_iterator (&each))
    {
      guint32 number = each.current_value;
      guint8 page[NEWS_PAGE_SIZE] = { 0 };
      if (state_on_disk (file, number, page) != state
          || (state == NEWS_PAGE_DAMAGED && !take_from_backup (backup, number, page)
              && !news_page_mend_bit (page, number) && !news_page_mend_byte (page, number)))
        continue;
      news_page_seal (page, number);
      result = sealer_of (file)->plain->xWrite (file, page, sizeof page, offset_of (number));
    }
  gboolean is_done =
      (result == SQLITE_OK && file->pMethods->xSync (file, SQLITE_SYNC_NORMAL) == SQLITE_OK)
      || news_fail_errno (error, "Cannot write the catalogue of %s", news_store_dir (store));
  news_store_unlock (store);
  return is_done;
}

gboolean
news_pages_seal (NewsStore *store, const NewsSet *unsealed, GError **error)
{
  return put_right (store, unsealed, NEWS_PAGE_UNSEALED, NULL, error);
}

gboolean
news_pages_mend (NewsStore *store, const NewsSet *damaged, NewsStore *backup, GError **error)
{
  return put_right (store, damaged, NEWS_PAGE_DAMAGED, backup, error);
}

int
news_pages_copy (sqlite3 *source, sqlite3 *sink)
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
      sealer->source = file_of (source);
      sealer->has_room = has_room_for_seals (sealer->source);
      sealer->divert = func;
      sealer->data = data;
      result = news_pages_copy (source, sink);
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
