#include "http/upload.h"

#include "base/files.h"
#include "ingest/inbox.h"
#include "ingest/inbox/receipts.h"
#include "ingest/pipeline/file-names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_NAME_BYTES 1024
#define MAX_NAMESAKES 1000

struct NewsHttpUpload
{
  const NewsAccount *account; /* the request's, as is the name */
  const char *name;
  char *path;
  int fd;
  gint64 size;
};

char *
news_upload_folder (const NewsAccount *account)
{
  return g_build_filename (NEWS_UPLOADS_FOLDER, account->folder, NULL);
}

static gboolean
check_name (const char *name, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", -1);
  gboolean is_valid = strlen (name) <= MAX_NAME_BYTES;
  for (char **part = parts; *part != NULL; part++)
    is_valid &= **part != '\0' && **part != '.' && strlen (*part) <= NAME_MAX;
  for (const char *at = name; *at != '\0'; at++)
    is_valid &= !g_ascii_iscntrl (*at);
  if (!is_valid)
    return news_fail (error, NEWS_ERROR_USAGE,
                      "name takes a file's name or a relative path, with no control character and "
                      "no part that starts with a dot or has more than %d bytes",
                      NAME_MAX);
  return !news_name_is_temporary (name)
         || news_fail (error, NEWS_ERROR_USAGE,
                       "\"%s\" is named like a file that is still being written", name);
}

NewsHttpUpload *
news_upload_begin (NewsWebRequest *request, guint64 declared_size, GError **error)
{
  const NewsAccount *account = request->login->account;
  const char *name = news_request_need (request, "name", error);
  if (name == NULL || !check_name (name, error))
    return NULL;
  const char *type = news_request_header (request, "Content-Type");
  if (type != NULL && g_str_has_prefix (type, "multipart/form-data"))
    {
      news_fail (error, NEWS_ERROR_UNSUPPORTED,
                 "Send the file itself as the body, as `curl --data-binary @FILE` does");
      return NULL;
    }
  if (declared_size > (guint64) news_account_room (account))
    {
      news_account_fail_quota (account, error);
      return NULL;
    }
  g_autofree char *scratch = news_blobs_scratch_dir (request->store, error);
  if (scratch == NULL)
    return NULL;
  g_autofree char *path = g_build_filename (scratch, "upload-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_WRONLY | O_CLOEXEC, 0600 | NEWS_INBOX_CAME_WHOLE);
  if (fd >= 0)
    return g_memdup2 (&(NewsHttpUpload){ account, name, g_steal_pointer (&path), fd },
                      sizeof (NewsHttpUpload));
  news_fail_errno (error, "Cannot keep the upload");
  return NULL;
}

void
news_upload_free (NewsHttpUpload *upload)
{
  if (upload->path != NULL)
    unlink (upload->path);
  close (upload->fd);
  g_free (upload->path);
  g_free (upload);
}

gboolean
news_upload_write (NewsHttpUpload *upload, const char *data, gsize size, GError **error)
{
  upload->size += size;
  if (upload->size > news_account_room (upload->account))
    return news_account_fail_quota (upload->account, error);
  return news_write_all (upload->fd, data, size)
         || news_fail_errno (error, "Cannot keep the upload");
}

/* Closes @above. Follows no link, as whoever may write in the inbox can leave one there. */
static int
enter_folder (int above, const char *name)
{
  gboolean exists = (mkdirat (above, name, 0700) == 0 || errno == EEXIST) && fsync (above) == 0;
  int fd = exists ? openat (above, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
  close (above);
  return fd;
}

/* Leaves the cause of a failure in errno. */
static gboolean
move_into_store (const char *source, const char *store_dir, const char *path)
{
  g_auto (GStrv) steps = g_strsplit (path, "/", -1);
  int folder = open (store_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  char **step = steps;
  for (; folder >= 0 && step[1] != NULL; step++)
    folder = enter_folder (folder, *step);
  if (folder < 0)
    return FALSE;
  gboolean is_moved = renameat2 (AT_FDCWD, source, folder, *step, RENAME_NOREPLACE) == 0;
  if (is_moved)
    fsync (folder);
  close (folder);
  return is_moved;
}

/* A file that would replace one that still waits goes into a numbered folder, and keeps its name.
 */
static char *
move_to_inbox (NewsHttpUpload *upload, const char *store_dir, GError **error)
{
  g_autofree char *inbox = news_inbox_dir (".");
  g_autofree char *own = news_upload_folder (upload->account);
  for (guint number = 1; number <= MAX_NAMESAKES; number++)
    {
      g_autofree char *file = number == 1 ? g_build_filename (own, upload->name, NULL)
                                          : g_strdup_printf ("%s/%u/%s", own, number, upload->name);
      g_autofree char *target = g_build_filename (inbox, file, NULL);
      if (move_into_store (upload->path, store_dir, target))
        {
          g_clear_pointer (&upload->path, g_free);
          return g_steal_pointer (&file);
        }
      if (errno != EEXIST && errno != ENOTDIR)
        break;
    }
  news_fail_errno (error, "Cannot put the upload into the inbox");
  return NULL;
}

json_t *
news_upload_finish (NewsHttpUpload *upload, NewsStore *store, GError **error)
{
  gint64 account = upload->account->account;
  struct stat status;
  if (!(upload->size > 0 || news_fail (error, NEWS_ERROR_INVALID, "The file is empty"))
      || !(fstat (upload->fd, &status) == 0 || news_fail_errno (error, "Cannot keep the upload"))
      || !news_sync_path (upload->path, error)
      || !news_account_charge (store, account, upload->size, error))
    return NULL;
  g_autofree char *file = move_to_inbox (upload, news_store_dir (store), error);
  if (file == NULL)
    {
      news_account_charge (store, account, -upload->size, NULL);
      return NULL;
    }
  g_autofree char *receipt = news_receipt_id (file, &status);
  return json_pack ("{ss sI ss}", "file", file, "size_bytes", (json_int_t) upload->size, "receipt",
                    receipt);
}
