#include "ingest/inbox/journal.h"

#include "base/boot.h"
#include "base/error.h"
#include "base/files.h"
#include "base/varint.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void
news_journal_init (NewsJournal *journal, const char *store_dir)
{
  *journal = (NewsJournal){ g_build_filename (store_dir, "inbox.journal", NULL), -1 };
}

void
news_journal_clear (NewsJournal *journal)
{
  if (journal->fd >= 0)
    close (journal->fd);
  g_free (journal->path);
}

static void
put_string (GString *out, const char *text)
{
  news_put_run (out, text, text != NULL ? strlen (text) : 0);
}

static char *
take_string (NewsCursor *cursor)
{
  NewsCursor run = news_cursor_run (cursor);
  gsize size = news_cursor_left (&run);
  return size > 0 ? g_strndup ((const char *) run.next, size) : NULL;
}

static void
free_record (gpointer record)
{
  g_free (((NewsJournalEntry *) record)->reason);
  g_free (record);
}

GHashTable *
news_journal_read (NewsJournal *journal, gboolean *power_was_cut)
{
  GHashTable *records = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_record);
  g_autofree char *data = NULL;
  gsize size = 0;
  *power_was_cut = FALSE;
  if (!g_file_get_contents (journal->path, &data, &size, NULL))
    return records;

  /* It opens with the boot during which it was written to, unless it was finished. */
  NewsCursor cursor = news_cursor (data, size);
  g_autofree char *boot = take_string (&cursor), *this_boot = news_boot_id ();
  *power_was_cut = boot != NULL && g_strcmp0 (boot, this_boot) != 0;
  while (news_cursor_left (&cursor) > 0 && !cursor.damaged)
    {
      g_autofree char *path = take_string (&cursor);
      gint64 closed_size = news_cursor_number (&cursor) + NEWS_SIZE_GONE;
      g_autofree char *reason = take_string (&cursor);
      if (cursor.damaged || path == NULL)
        break;
      NewsJournalEntry record = { closed_size, g_steal_pointer (&reason) };
      g_hash_table_replace (records, g_strdup (path), g_memdup2 (&record, sizeof record));
      if (closed_size == NEWS_SIZE_GONE)
        g_hash_table_remove (records, path);
    }
  return records;
}

void
news_journal_note (NewsJournal *journal, const char *path, const NewsJournalEntry *record)
{
  g_autoptr (GString) alone = journal->rewritten == NULL ? g_string_sized_new (255) : NULL;
  GString *out = journal->rewritten ?: alone;
  put_string (out, path);
  news_put_number (out, record->closed_size - NEWS_SIZE_GONE);
  put_string (out, record->reason);
  journal->n_records++;
  journal->is_unsynced |= alone != NULL;
  /* Nothing may follow a torn record. With no descriptor, the inbox tries to rewrite. */
  if (alone != NULL && journal->fd >= 0 && !news_write_all (journal->fd, out->str, out->len))
    close (g_steal_fd (&journal->fd));
}

void
news_journal_begin_rewrite (NewsJournal *journal, gboolean is_last)
{
  g_autofree char *boot = is_last ? NULL : news_boot_id ();
  journal->rewritten = g_string_new (NULL);
  journal->n_records = 0;
  put_string (journal->rewritten, boot);
}

gboolean
news_journal_finish_rewrite (NewsJournal *journal, GError **error)
{
  g_autoptr (GString) contents = g_steal_pointer (&journal->rewritten);
  g_autofree char *new_path = g_strconcat (journal->path, ".new", NULL);
  g_autofree char *folder = g_path_get_dirname (journal->path);
  int fd = open (new_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
  gboolean written = (fd >= 0 && news_write_all (fd, contents->str, contents->len)
                      && fsync (fd) == 0 && rename (new_path, journal->path) == 0)
                     || news_fail_errno (error, "Cannot write %s", journal->path);
  int unused = written ? journal->fd : fd;
  if (unused >= 0)
    close (unused);
  if (written)
    journal->fd = fd;
  if (!written || !news_sync_path (folder, error))
    return FALSE;
  journal->is_unsynced = FALSE;
  return TRUE;
}
