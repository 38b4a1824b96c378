#include "ingest/inbox/ledger.h"

#include "base/record.h"
#include "ingest/inbox.h"
#include "ingest/pipeline/file-names.h"
#include "ingest/pipeline/walk.h"

#define OPEN_PATIENCE (5 * G_TIME_SPAN_SECOND)

static void
abandon_work (NewsFile *file)
{
  if (file->cancelled != NULL)
    g_atomic_int_set (file->cancelled, TRUE);
  file->cancelled = NULL;
}

static void
free_file (gpointer data)
{
  NewsFile *file = data;
  g_free (file->path);
  g_free (file->record.reason);
  g_free (file->trouble);
  g_free (file);
}

NewsFile *
news_ledger_find (NewsLedger *ledger, const char *path)
{
  return g_hash_table_lookup (ledger->files, path);
}

NewsFile *
news_ledger_find_or_add (NewsLedger *ledger, const char *path)
{
  NewsFile *file = news_ledger_find (ledger, path);
  if (file != NULL)
    return file;
  file = g_new (NewsFile, 1);
  *file = (NewsFile){ .path = g_strdup (path),
                      .state = NEWS_FILE_OPEN,
                      .link.data = file,
                      .arrival = ledger->n_arrivals++,
                      .record.closed_size = NEWS_SIZE_GONE };
  g_hash_table_insert (ledger->files, file->path, file);
  g_queue_push_tail_link (&ledger->queues[file->state], &file->link);
  return file;
}

void
news_ledger_note (NewsLedger *ledger, const NewsFile *file)
{
  news_journal_note (&ledger->journal, file->path, &file->record);
}

static void
note_gone (NewsLedger *ledger, const NewsFile *file)
{
  if (file->record.closed_size != NEWS_SIZE_GONE)
    news_journal_note (&ledger->journal, file->path, &(NewsJournalEntry){ NEWS_SIZE_GONE });
}

void
news_ledger_forget (NewsLedger *ledger, NewsFile *file)
{
  abandon_work (file);
  note_gone (ledger, file);
  g_queue_unlink (&ledger->queues[file->state], &file->link);
  g_hash_table_remove (ledger->files, file->path);
}

void
news_ledger_set_state (NewsLedger *ledger, NewsFile *file, NewsFileState state, gint64 delay,
                       const char *trouble)
{
  abandon_work (file);
  g_queue_unlink (&ledger->queues[file->state], &file->link);
  g_queue_push_tail_link (&ledger->queues[state], &file->link);
  file->state = state;
  file->due = g_get_monotonic_time () + delay;
  news_text_replace (&file->trouble, g_strdup (trouble));
}

static const char *
reason_to_hold (const NewsFile *file)
{
  if (file->is_accepted)
    return NULL;
  if (news_name_is_temporary (file->path) && !news_name_is_litter (file->path))
    return "Its name is a hidden or temporary one";
  if (file->record.closed_size == NEWS_SIZE_KILLED)
    return "Its writer was killed, or could not write all of it";
  if (file->record.closed_size == NEWS_SIZE_UNCLOSED)
    return "It was still being written when newsfs or the machine stopped";
  return NULL;
}

gboolean
news_file_came_whole (const NewsFile *file)
{
  return file->whole_size > 0 && file->whole_size == file->record.closed_size;
}

void
news_ledger_touch (NewsLedger *ledger, NewsFile *file)
{
  const char *reason = reason_to_hold (file);
  file->rounds = 0;
  if (file->writers > 0)
    news_ledger_set_state (ledger, file, NEWS_FILE_OPEN, OPEN_PATIENCE, NULL);
  else if (reason != NULL)
    news_ledger_set_state (ledger, file, NEWS_FILE_HELD, 0, reason);
  else
    news_ledger_set_state (ledger, file, NEWS_FILE_SETTLING,
                           news_file_came_whole (file) ? 0 : NEWS_SETTLE_TIME, NULL);
}

NewsFile *
news_ledger_discover (NewsLedger *ledger, const char *path, const struct stat *status)
{
  NewsFile *file = news_ledger_find_or_add (ledger, path);
  gint64 changed = status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
  file->whole_size = status->st_mode & NEWS_INBOX_CAME_WHOLE ? status->st_size : 0;
  news_ledger_touch (ledger, file);
  if (!news_file_came_whole (file))
    file->due -= CLAMP (g_get_real_time () - changed, 0, NEWS_SETTLE_TIME);
  return file;
}

static void
move_file (NewsLedger *ledger, NewsFile *file, const char *to)
{
  NewsFile *replaced = news_ledger_find (ledger, to);
  if (replaced != NULL)
    {
      /* They will close it under this name. */
      file->writers += replaced->writers;
      news_ledger_forget (ledger, replaced);
    }
  /* The kernel may report the last close only after the renaming, so there may be writers yet. */
  struct stat status;
  if (news_name_is_temporary (file->path) && news_ledger_stat (ledger, to, &status))
    file->whole_size = status.st_size;
  note_gone (ledger, file);
  g_hash_table_steal (ledger->files, file->path);
  news_text_replace (&file->path, g_strdup (to));
  g_hash_table_insert (ledger->files, file->path, file);
  news_ledger_note (ledger, file);
  news_ledger_touch (ledger, file);
}

void
news_ledger_rename (NewsLedger *ledger, const char *from, const char *to, gboolean is_folder)
{
  if (!is_folder)
    {
      move_file (ledger, news_ledger_find_or_add (ledger, from), to);
      return;
    }
  g_autoptr (GPtrArray) below = g_ptr_array_new ();
  for (NewsFileState state = 0; state < NEWS_N_FILE_STATES; state++)
    for (const GList *link = ledger->queues[state].head; link != NULL; link = link->next)
      {
        NewsFile *file = link->data;
        if (g_str_has_prefix (file->path, from) && file->path[strlen (from)] == '/')
          g_ptr_array_add (below, file);
      }
  for (guint i = 0; i < below->len; i++)
    {
      NewsFile *file = below->pdata[i];
      g_autofree char *path = g_strconcat (to, file->path + strlen (from), NULL);
      move_file (ledger, file, path);
    }
}

gboolean
news_ledger_stat (const NewsLedger *ledger, const char *path, struct stat *status)
{
  g_autofree char *whole = g_strconcat (ledger->dir, "/", path, NULL);
  return lstat (whole, status) == 0;
}

/* Starting and saving. */

typedef struct
{
  NewsLedger *ledger;
  GHashTable *records;
  gboolean power_was_cut;
} Stocktaking;

static void
take_up (const char *path, const struct stat *status, const GError *error, gpointer data)
{
  Stocktaking *stock = data;
  if (error != NULL)
    return;
  NewsFile *file = news_ledger_find_or_add (stock->ledger, path);
  const NewsJournalEntry *record = g_hash_table_lookup (stock->records, path);
  gboolean is_doubtful = stock->power_was_cut && (status->st_mode & NEWS_INBOX_CAME_WHOLE) == 0;
  if (record == NULL)
    file->record.closed_size = is_doubtful ? NEWS_SIZE_UNCLOSED : status->st_size;
  else if (record->closed_size == status->st_size || record->closed_size == NEWS_SIZE_KILLED)
    file->record = (NewsJournalEntry){ record->closed_size, g_strdup (record->reason) };
  else
    file->record.closed_size = NEWS_SIZE_UNCLOSED;

  news_ledger_discover (stock->ledger, path, status);
  if (file->record.reason != NULL)
    news_ledger_set_state (stock->ledger, file, NEWS_FILE_HELD, 0, file->record.reason);
}

void
news_ledger_init (NewsLedger *ledger, const char *store_dir)
{
  *ledger =
      (NewsLedger){ .dir = news_inbox_dir (store_dir),
                    .files = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_file) };
  news_journal_init (&ledger->journal, store_dir);
  Stocktaking stock = { ledger };
  stock.records = news_journal_read (&ledger->journal, &stock.power_was_cut);
  news_walk (&(NewsWalk){ .top = ledger->dir, .func = take_up, .data = &stock }, "");
  g_hash_table_unref (stock.records);
}

void
news_ledger_clear (NewsLedger *ledger)
{
  g_hash_table_unref (ledger->files);
  news_journal_clear (&ledger->journal);
  g_free (ledger->dir);
}

gboolean
news_ledger_save (NewsLedger *ledger, gboolean is_last, GError **error)
{
  news_journal_begin_rewrite (&ledger->journal, is_last);
  GHashTableIter files;
  g_hash_table_iter_init (&files, ledger->files);
  for (gpointer file; g_hash_table_iter_next (&files, NULL, &file);)
    news_ledger_note (ledger, file);
  return news_journal_finish_rewrite (&ledger->journal, error);
}

/* Reporting. */

static gboolean
is_growing (NewsLedger *ledger, NewsFile *file)
{
  struct stat status;
  if (news_ledger_stat (ledger, file->path, &status) && status.st_size != file->size)
    {
      file->size = status.st_size;
      file->due = g_get_monotonic_time () + OPEN_PATIENCE;
    }
  return g_get_monotonic_time () < file->due;
}

gboolean
news_ledger_is_busy (NewsLedger *ledger, guint64 arrival)
{
  for (NewsFileState state = NEWS_FILE_OPEN; state <= NEWS_FILE_WORKING; state++)
    for (const GList *link = ledger->queues[state].head; link != NULL; link = link->next)
      {
        NewsFile *file = link->data;
        if (file->arrival < arrival && (state != NEWS_FILE_OPEN || is_growing (ledger, file)))
          return TRUE;
      }
  return FALSE;
}

static void
append_incomplete (json_t *list, NewsLedger *ledger, NewsFileState state)
{
  for (const GList *link = ledger->queues[state].head; link != NULL; link = link->next)
    {
      const NewsFile *file = link->data;
      struct stat status;
      if (!news_ledger_stat (ledger, file->path, &status))
        continue;
      g_autofree char *name = news_name_to_text (file->path);
      json_array_append_new (
          list, json_pack ("{so so}", "file", news_json_text (name), "reason",
                           news_json_text (file->trouble ?: "It is still open for writing")));
    }
}

/* A file keeps its trouble while it is tried again, so that the report does not flicker. */
static const NewsFile *
last_stalled (const NewsLedger *ledger)
{
  static const NewsFileState states[] = { NEWS_FILE_STALLED, NEWS_FILE_WORKING,
                                          NEWS_FILE_SETTLING };
  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    for (const GList *link = ledger->queues[states[i]].tail; link != NULL; link = link->prev)
      if (((const NewsFile *) link->data)->trouble != NULL)
        return link->data;
  return NULL;
}

json_t *
news_ledger_report (NewsLedger *ledger)
{
  json_t *incomplete = json_array (), *problems = json_array ();
  append_incomplete (incomplete, ledger, NEWS_FILE_HELD);
  append_incomplete (incomplete, ledger, NEWS_FILE_OPEN);

  const GQueue *stalled = &ledger->queues[NEWS_FILE_STALLED];
  const NewsFile *file = last_stalled (ledger);
  if (file != NULL)
    {
      g_autofree char *text =
          g_strdup_printf ("inbox/%s%s cannot be filed now, and will be tried again: %s",
                           file->path, stalled->length > 1 ? " and others" : "", file->trouble);
      json_array_append_new (problems, news_json_text (text));
    }
  return json_pack ("{si si so so}", "waiting",
                    ledger->queues[NEWS_FILE_SETTLING].length + stalled->length, "working",
                    ledger->queues[NEWS_FILE_WORKING].length, "incomplete", incomplete, "problems",
                    problems);
}
