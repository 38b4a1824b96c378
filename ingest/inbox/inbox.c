/* What a front tells the inbox, and what other processes ask of it. */
#include "ingest/inbox/state.h"
#include "ingest/pipeline/file-names.h"
#include "ingest/pipeline/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

char *
news_inbox_dir (const char *store_dir)
{
  return g_build_filename (store_dir, "inbox", NULL);
}

char *
news_rejected_dir (const char *store_dir)
{
  return g_build_filename (store_dir, "rejected", NULL);
}

/* Returns the descriptor that holds the lock, or -1. */
static int
claim (const char *store_dir, GError **error)
{
  g_autofree char *inbox = news_inbox_dir (store_dir), *rejected = news_rejected_dir (store_dir);
  gboolean exist =
      g_mkdir_with_parents (inbox, 0700) == 0 && g_mkdir_with_parents (rejected, 0700) == 0;
  /* The store's own folder is there to be locked even where nothing can be made. */
  int fd = exist || errno == EROFS || errno == EACCES || errno == ENOSPC
               ? open (exist ? inbox : store_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
               : -1;
  if (fd < 0)
    news_fail_errno (error, "Cannot open %s", inbox);
  else if (flock (fd, LOCK_EX | LOCK_NB) != 0)
    {
      news_fail (error, NEWS_ERROR_UNAVAILABLE,
                 "Another newsfs is serving the inbox of %s; is it mounted already?", store_dir);
      close (g_steal_fd (&fd));
    }
  return fd;
}

NewsInbox *
news_inbox_start (const char *store_dir, NewsInboxLeft left, gpointer data, GError **error)
{
  int lock_fd = claim (store_dir, error);
  if (lock_fd < 0)
    return NULL;
  NewsInbox *inbox = g_new (NewsInbox, 1);
  *inbox = (NewsInbox){ g_strdup (store_dir), news_rejected_dir (store_dir), lock_fd, left, data };
  news_ledger_init (&inbox->ledger, store_dir);
  /* If these two fail, the inbox thread keeps trying them. */
  news_ledger_save (&inbox->ledger, FALSE, NULL);
  inbox->control = news_control_start (store_dir, news_inbox_answer, inbox);
  inbox->thread = g_thread_new ("inbox", news_inbox_run_thread, inbox);
  return inbox;
}

void
news_inbox_stop (NewsInbox *inbox)
{
  g_mutex_lock (&inbox->lock);
  inbox->is_stopping = TRUE;
  g_cond_signal (&inbox->wake);
  g_mutex_unlock (&inbox->lock);
  g_thread_join (inbox->thread);

  news_ledger_save (&inbox->ledger, TRUE, NULL);
  news_ledger_clear (&inbox->ledger);
  close (inbox->lock_fd);
  g_free (inbox->store_dir);
  g_free (inbox->rejected_dir);
  g_free (inbox);
}

/* A thread with files to settle looks often enough by itself. */
static void
wake_if_idle (NewsInbox *inbox)
{
  if (inbox->is_idle)
    g_cond_signal (&inbox->wake);
}

static void
record_size (NewsInbox *inbox, NewsFile *file, gint64 size)
{
  if (file->record.closed_size == size && file->record.reason == NULL)
    return;
  file->record.closed_size = size;
  g_clear_pointer (&file->record.reason, g_free);
  news_ledger_note (&inbox->ledger, file);
}

static void
record_as_whole (NewsInbox *inbox, NewsFile *file)
{
  struct stat status;
  record_size (inbox, file,
               news_ledger_stat (&inbox->ledger, file->path, &status) ? status.st_size
                                                                      : NEWS_SIZE_GONE);
}

void
news_inbox_writer_opened (NewsInbox *inbox, const char *path)
{
  NEWS_LOCKED (inbox);
  NewsFile *file = news_ledger_find_or_add (&inbox->ledger, path);
  file->is_accepted = FALSE;
  file->whole_size = 0;
  if (file->writers++ == 0)
    {
      /* Opening a half file mends nothing; writing to it may. */
      struct stat status = { 0 };
      file->was_cut_off = file->record.closed_size == NEWS_SIZE_KILLED
                          || file->record.closed_size == NEWS_SIZE_UNCLOSED;
      if (file->was_cut_off)
        file->was_cut_off = news_ledger_stat (&inbox->ledger, path, &status);
      file->cut_size = status.st_size;
      file->cut_time = status.st_mtim;
      file->is_killed = FALSE;
    }
  if (file->record.closed_size == NEWS_SIZE_GONE)
    record_size (inbox, file, NEWS_SIZE_UNCLOSED);
  news_ledger_touch (&inbox->ledger, file);
}

static gboolean
is_still_cut_off (NewsInbox *inbox, const NewsFile *file)
{
  struct stat status;
  return file->is_killed
         || (file->was_cut_off && news_ledger_stat (&inbox->ledger, file->path, &status)
             && status.st_size == file->cut_size
             && memcmp (&status.st_mtim, &file->cut_time, sizeof file->cut_time) == 0);
}

void
news_inbox_writer_flushed (NewsInbox *inbox, const char *path)
{
  NEWS_LOCKED (inbox);
  NewsFile *file = news_ledger_find (&inbox->ledger, path);
  if (file != NULL && file->writers == 1 && !is_still_cut_off (inbox, file))
    record_as_whole (inbox, file);
}

void
news_inbox_writer_closed (NewsInbox *inbox, const char *path, gboolean killed)
{
  NEWS_LOCKED (inbox);
  NewsFile *file = news_ledger_find_or_add (&inbox->ledger, path);
  file->writers -= file->writers > 0;
  file->is_killed |= killed;
  struct stat status;
  if (killed && news_ledger_stat (&inbox->ledger, path, &status))
    record_size (inbox, file, NEWS_SIZE_KILLED);
  else if (killed || (file->writers == 0 && !is_still_cut_off (inbox, file)))
    record_as_whole (inbox, file);
  news_ledger_touch (&inbox->ledger, file);
  wake_if_idle (inbox);
}

int
news_inbox_sync (NewsInbox *inbox)
{
  g_mutex_lock (&inbox->lock);
  inbox->ledger.journal.is_unsynced = FALSE;
  int fd = fcntl (inbox->ledger.journal.fd, F_DUPFD_CLOEXEC, 0);
  int failure = fd < 0 && !news_ledger_save (&inbox->ledger, FALSE, NULL) ? EIO : 0;
  g_mutex_unlock (&inbox->lock);
  if (fd < 0)
    return failure;
  failure = fdatasync (fd) == 0 ? 0 : errno;
  close (fd);
  return failure;
}

void
news_inbox_changed (NewsInbox *inbox, const char *path)
{
  NEWS_LOCKED (inbox);
  NewsFile *file = news_ledger_find (&inbox->ledger, path);
  struct stat status;
  if (file != NULL && file->writers > 0)
    return;
  if (!news_ledger_stat (&inbox->ledger, path, &status) || S_ISDIR (status.st_mode))
    {
      if (file != NULL)
        news_ledger_forget (&inbox->ledger, file);
      return;
    }
  file = news_ledger_find_or_add (&inbox->ledger, path);
  if (file->record.closed_size >= 0 || file->record.closed_size == NEWS_SIZE_GONE)
    record_size (inbox, file, status.st_size);
  news_ledger_touch (&inbox->ledger, file);
  wake_if_idle (inbox);
}

int
news_inbox_rename (NewsInbox *inbox, const char *from, const char *to, unsigned flags)
{
  if (flags & ~RENAME_NOREPLACE)
    return EINVAL;
  g_autofree char *source = g_build_filename (inbox->ledger.dir, from, NULL);
  g_autofree char *target = g_build_filename (inbox->ledger.dir, to, NULL);
  NEWS_LOCKED (inbox);
  struct stat status;
  if (lstat (source, &status) != 0 || renameat2 (AT_FDCWD, source, AT_FDCWD, target, flags) != 0)
    return errno;
  if (!g_str_equal (from, to))
    news_ledger_rename (&inbox->ledger, from, to, S_ISDIR (status.st_mode));
  wake_if_idle (inbox);
  return 0;
}

/* Requests. */

static void
discover (const char *path, const struct stat *seen, const GError *error, gpointer data)
{
  NewsInbox *inbox = data;
  NEWS_LOCKED (inbox);
  const NewsFile *file = news_ledger_find (&inbox->ledger, path);
  gboolean is_new =
      error == NULL
      && (file == NULL
          || (file->record.reason != NULL && file->record.closed_size != seen->st_size));
  /* It may have left, or been renamed, since it was seen. */
  struct stat status;
  if (!is_new || !news_ledger_stat (&inbox->ledger, path, &status))
    return;
  record_size (inbox, news_ledger_find_or_add (&inbox->ledger, path), status.st_size);
  news_ledger_discover (&inbox->ledger, path, &status);
}

/* Takes up what came by no front, and tries again what has stalled. */
static json_t *
answer_begin (NewsInbox *inbox)
{
  news_walk (&(NewsWalk){ .top = inbox->ledger.dir, .func = discover, .data = inbox }, "");
  NEWS_LOCKED (inbox);
  for (NewsFile *file; (file = g_queue_peek_head (&inbox->ledger.queues[NEWS_FILE_STALLED]));)
    news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_SETTLING, 0, file->trouble);
  g_cond_signal (&inbox->wake);
  return json_pack ("{sI}", "arrival", (json_int_t) inbox->ledger.n_arrivals);
}

static json_t *
answer_busy (NewsInbox *inbox, guint64 arrival)
{
  NEWS_LOCKED (inbox);
  const GQueue *queues = inbox->ledger.queues;
  guint left = queues[NEWS_FILE_SETTLING].length + queues[NEWS_FILE_WORKING].length;
  inbox->is_awaited = TRUE;
  /* What comes after a `wait` is another drop, however soon. */
  if (left == 0)
    inbox->burst = 0;
  return json_pack ("{sb si}", "busy", news_ledger_is_busy (&inbox->ledger, arrival), "left", left);
}

static json_t *
answer_accept (NewsInbox *inbox, const char *name)
{
  NEWS_LOCKED (inbox);
  for (NewsFileState state = NEWS_FILE_SETTLING; name != NULL && state < NEWS_N_FILE_STATES;
       state++)
    for (const GList *link = inbox->ledger.queues[state].head; link != NULL; link = link->next)
      {
        NewsFile *file = link->data;
        g_autofree char *text = news_name_to_text (file->path);
        if (!g_str_equal (text, name))
          continue;
        file->is_accepted = TRUE;
        news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_SETTLING, 0, NULL);
        return json_pack ("{sb}", "accepted", TRUE);
      }
  return json_pack ("{sb}", "accepted", FALSE);
}

json_t *
news_inbox_answer (const json_t *request, gpointer data)
{
  NewsInbox *inbox = data;
  const char *ask = json_string_value (json_object_get (request, "ask"));
  if (g_strcmp0 (ask, "give way") == 0)
    g_atomic_int_set (&inbox->is_wanted, TRUE);
  if (g_strcmp0 (ask, "begin") == 0)
    return answer_begin (inbox);
  if (g_strcmp0 (ask, "busy") == 0)
    return answer_busy (inbox, json_integer_value (json_object_get (request, "arrival")));
  if (g_strcmp0 (ask, "accept") == 0)
    return answer_accept (inbox, json_string_value (json_object_get (request, "file")));
  NEWS_LOCKED (inbox);
  return news_ledger_report (&inbox->ledger);
}
