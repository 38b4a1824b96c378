/* A file goes from the inbox to rejected/ or into the catalogue, so copying them in that order
 * misses none. What has left the inbox leaves its copy only once the catalogue is copied. */
#include "ingest/upkeep/backup-files.h"

#include "base/files.h"
#include "ingest/inbox.h"
#include "ingest/inbox/journal.h"
#include "ingest/pipeline/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define CHUNK_SIZE (64 * 1024 * 1024)

typedef struct
{
  NewsBackup *backup;
  const char *from;
  const char *to;
  GPtrArray *gone; /* copies whose files are no longer there */
  GError *error;
} Mirror;

static gboolean
copy_content (int from, int to, const struct stat *status)
{
  ssize_t sent;
  while ((sent = TEMP_FAILURE_RETRY (sendfile (to, from, NULL, CHUNK_SIZE))) > 0)
    continue;
  return sent == 0 && futimens (to, (struct timespec[]){ status->st_atim, status->st_mtim }) == 0;
}

/* A file that has gone meanwhile is no error. */
static gboolean
copy_file (NewsBackup *backup, const char *source, const char *target, GError **error)
{
  int from = open (source, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (from < 0)
    return errno == ENOENT || errno == ENOTDIR || news_fail_errno (error, "Cannot read %s", source);
  g_autofree char *spare = g_build_filename (backup->dir, "file.new", NULL);
  int to = open (spare, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  struct stat status = { 0 };
  gboolean copied = (to >= 0 && fstat (from, &status) == 0 && copy_content (from, to, &status))
                    || news_fail_errno (error, "Cannot copy %s to %s", source, backup->dir);
  close (from);
  if (to >= 0)
    close (to);
  backup->bytes += status.st_size;
  copied = copied && news_move_durably (spare, target, error);
  unlink (spare);
  return copied;
}

/* A folder may have taken the name of a file that was copied earlier, or a file that of a folder.
 */
static gboolean
make_way (const Mirror *mirror, const char *target, GError **error)
{
  struct stat status;
  if (lstat (target, &status) == 0)
    return !S_ISDIR (status.st_mode) || news_remove_tree (target, error);
  if (errno != ENOTDIR)
    return TRUE;
  g_autofree char *above = g_path_get_dirname (target);
  return strlen (above) <= strlen (mirror->to) || unlink (above) == 0
         || make_way (mirror, above, error);
}

static void
copy_if_changed (const char *path, const struct stat *status, const GError *fault, gpointer data)
{
  Mirror *mirror = data;
  g_autofree char *source = g_build_filename (mirror->from, path, NULL);
  g_autofree char *target = g_build_filename (mirror->to, path, NULL);
  if (mirror->error == NULL && fault != NULL && access (source, F_OK) == 0)
    news_fail (&mirror->error, fault->code, "%s: %s", source, fault->message);
  if (mirror->error != NULL || fault != NULL || !S_ISREG (status->st_mode))
    return;
  struct stat copy;
  gboolean is_current = lstat (target, &copy) == 0 && copy.st_size == status->st_size
                        && memcmp (&copy.st_mtim, &status->st_mtim, sizeof copy.st_mtim) == 0;
  if (!is_current && make_way (mirror, target, &mirror->error))
    copy_file (mirror->backup, source, target, &mirror->error);
}

static void
note_if_gone (const char *path, const struct stat *status G_GNUC_UNUSED, const GError *fault,
              gpointer data)
{
  Mirror *mirror = data;
  g_autofree char *source = g_build_filename (mirror->from, path, NULL);
  struct stat unused;
  if (fault == NULL && lstat (source, &unused) != 0 && (errno == ENOENT || errno == ENOTDIR))
    g_ptr_array_add (mirror->gone, g_build_filename (mirror->to, path, NULL));
}

typedef char *(*FolderFunc) (const char *store_dir);

/* Walks the store's @folder if @gone is NULL, and else its copy. */
static gboolean
mirror_folder (NewsBackup *backup, NewsStore *store, FolderFunc folder, GPtrArray *gone,
               GError **error)
{
  g_autofree char *from = folder (news_store_dir (store)), *to = folder (backup->dir);
  Mirror mirror = { backup, from, to, gone };
  NewsWalk walk = { .top = gone == NULL ? from : to,
                    .func = gone == NULL ? copy_if_changed : note_if_gone,
                    .data = &mirror };
  news_walk (&walk, "");
  if (mirror.error != NULL)
    g_propagate_error (error, mirror.error);
  return mirror.error == NULL;
}

/* It tells which of the inbox's files were still being written. */
static gboolean
copy_journal (NewsBackup *backup, NewsStore *store, GError **error)
{
  NewsJournal source, target;
  news_journal_init (&source, news_store_dir (store));
  news_journal_init (&target, backup->dir);
  gboolean copied = copy_file (backup, source.path, target.path, error);
  news_journal_clear (&source);
  news_journal_clear (&target);
  return copied;
}

/* A file that is missing keeps its last copy. */
static gboolean
copy_named_files (NewsBackup *backup, NewsStore *store, GError **error)
{
  g_autofree char *to = news_named_files_dir (backup->dir);
  for (const char *const *key = news_file_settings; *key != NULL; key++)
    {
      const char *path = news_settings_text (news_store_settings (store), *key);
      g_autofree char *stated = news_store_stated_setting (store, *key);
      g_autofree char *real = realpath (path, NULL);
      g_autofree char *target = g_build_filename (to, stated, NULL);
      if (real != NULL && !copy_file (backup, real, target, error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

gboolean
news_backup_all (NewsBackup *backup, NewsStore *store, GError **error)
{
  g_autoptr (GPtrArray) gone = g_ptr_array_new_with_free_func (g_free);
  if (!mirror_folder (backup, store, news_inbox_dir, NULL, error)
      || !copy_journal (backup, store, error)
      || !mirror_folder (backup, store, news_inbox_dir, gone, error)
      || !mirror_folder (backup, store, news_rejected_dir, NULL, error)
      || !mirror_folder (backup, store, news_rejected_dir, gone, error)
      || !copy_named_files (backup, store, error) || !news_backup_write (backup, store, error))
    return FALSE;
  for (guint i = 0; i < gone->len; i++)
    if (!news_remove_tree (gone->pdata[i], error))
      return FALSE;
  return TRUE;
}
