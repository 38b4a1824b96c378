/* The inbox's thread. It hands settled files to the pipeline, and acts on the results: a file is
 * removed only after its stories' commit, and only if it is still the file that was read. */
#include "base/files.h"
#include "ingest/inbox/receipts.h"
#include "ingest/inbox/rejected.h"
#include "ingest/inbox/state.h"
#include "ingest/pipeline/file-names.h"
#include "users/accounts.h"

#include <errno.h>
#include <unistd.h>

#define TICK (50 * G_TIME_SPAN_MILLISECOND)
#define IDLE_TICK (5 * G_TIME_SPAN_SECOND)
#define PAUSE_BETWEEN_BURSTS (5 * G_TIME_SPAN_SECOND)
#define FILES_PER_TURN 1024
#define ROUNDS_FOR_A_PAGE 2
#define MAX_SAVED_PAGES 100000
#define SAVED_PAGE_TIME (10 * G_TIME_SPAN_MINUTE)
#define MAX_RETRY_SECONDS 8
#define RETRY_BYTES_PER_SECOND (10 * 1024 * 1024)
#define JOURNAL_SLACK 200000
#define JOURNAL_SYNC_TIME G_TIME_SPAN_SECOND

typedef struct
{
  NewsInbox *inbox;
  char *path;
  struct stat status;
  gboolean was_accepted;
  int cancelled; /* atomic; set under the lock, when the file changes */
  NewsRefusals refusals;
  NewsResult result;
  GArray *items; /* for its receipt; NULL unless it is an upload */
  NewsDrop drop;
  gint64 stays_until; /* monotonic; 0 unless it was taken without settling */
} Work;

static void
free_work (Work *work)
{
  news_refusals_clear (&work->refusals);
  g_clear_error (&work->result.error);
  g_clear_pointer (&work->items, g_array_unref);
  g_free (work->path);
  g_free (work);
}

static void
on_record (gpointer data, NewsRecord *record G_GNUC_UNUSED, const NewsReceipt *receipt)
{
  GArray *items = ((Work *) data)->items;
  if (items != NULL && items->len < NEWS_RECEIPT_ITEMS && receipt != NULL && receipt->item != 0)
    g_array_append_val (items, receipt->item);
}

static void
on_refusal (gpointer data, const NewsRefusal *refusal)
{
  Work *work = data;
  news_refusals_add (&work->refusals, work->inbox->store_dir, refusal);
}

static void
on_done (gpointer data, const NewsResult *result)
{
  Work *work = data;
  work->result = *result;
  work->result.error = result->error != NULL ? g_error_copy (result->error) : NULL;
  NEWS_LOCKED (work->inbox);
  g_queue_push_tail (&work->inbox->finished, work);
  if (work->inbox->finished.length == 1)
    g_cond_signal (&work->inbox->wake);
}

/* Seeing files off. */

static guint64
count_filed (const NewsResult *result)
{
  guint64 count = result->joined;
  for (int i = 0; i < NEWS_N_FILED; i++)
    count += result->filed[i];
  return count;
}

static gboolean
goes_whole_to_rejected (const Work *work)
{
  return work->result.error != NULL
         || (work->result.refused > 0 && count_filed (&work->result) == 0);
}

static char *
explain_rejection (const Work *work)
{
  GString *why = g_string_new (NULL);
  const GError *error = work->result.error;
  g_string_append_printf (why, "%s\n",
                          error != NULL ? error->message : "Nothing in it can be read");
  if (work->refusals.summary != NULL)
    g_string_append (why, work->refusals.summary->str);
  if (count_filed (&work->result) > 0)
    g_string_append_printf (why, "Items filed before this fault: %" G_GUINT64_FORMAT "\n",
                            count_filed (&work->result));
  return g_string_free (why, FALSE);
}

static gboolean
take_away (NewsInbox *inbox, const Work *work, GError **error)
{
  g_autofree char *source = g_strconcat (inbox->ledger.dir, "/", work->path, NULL);
  if (work->items != NULL)
    {
      /* First, so that an upload is always either waiting or has a receipt. */
      g_autofree char *id = news_receipt_id (work->path, &work->status);
      news_receipt_write (inbox->store_dir, id, &work->result, goes_whole_to_rejected (work),
                          work->items);
    }
  if (!goes_whole_to_rejected (work))
    return unlink (source) == 0 || news_fail_errno (error, "Cannot remove it from the inbox");
  g_autofree char *why = explain_rejection (work);
  return news_reject_file (inbox->rejected_dir, work->path, source, why, error);
}

/* Someone who writes into the real folder tells no front. */
static gboolean
is_as_read (NewsInbox *inbox, const Work *work)
{
  struct stat now;
  return news_ledger_stat (&inbox->ledger, work->path, &now) && now.st_ino == work->status.st_ino
         && news_file_is_unchanged (&work->status, &now);
}

static void
stall (NewsInbox *inbox, NewsFile *file, gint64 size, const GError *error)
{
  file->rounds++;
  gint64 seconds = MIN (file->rounds, MAX_RETRY_SECONDS) + size / RETRY_BYTES_PER_SECOND;
  news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_STALLED, seconds * G_TIME_SPAN_SECOND,
                         error->message);
}

static void
hold_as_cut_short (NewsInbox *inbox, NewsFile *file, const Work *work)
{
  file->record.closed_size = work->status.st_size;
  news_text_replace (&file->record.reason, g_strdup (work->result.error->message));
  news_ledger_note (&inbox->ledger, file);
  news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_HELD, 0, file->record.reason);
}

/* Returns whether the file has left. @fault is what went wrong in keeping its refusals. */
static gboolean
conclude (NewsInbox *inbox, const Work *work, GError **fault)
{
  NEWS_LOCKED (inbox);
  if (work->cancelled)
    return FALSE;
  NewsFile *file = news_ledger_find (&inbox->ledger, work->path);
  const NewsResult *result = &work->result;
  if (!is_as_read (inbox, work))
    news_ledger_touch (&inbox->ledger, file);
  else if (result->is_transient)
    stall (inbox, file, work->status.st_size, result->error);
  else if (g_error_matches (result->error, NEWS_ERROR, NEWS_ERROR_INCOMPLETE)
           && !work->was_accepted)
    hold_as_cut_short (inbox, file, work);
  else if (*fault != NULL || !take_away (inbox, work, fault))
    stall (inbox, file, work->status.st_size, *fault);
  else
    {
      news_ledger_forget (&inbox->ledger, file);
      return TRUE;
    }
  return FALSE;
}

static void
remember_saved_page (NewsInbox *inbox, const Work *work)
{
  g_autofree char *page = news_name_as_page (work->path);
  /* A page that was taken at once may be ahead of its resources. */
  if (page == NULL
      || (work->stays_until == 0 && !news_page_on_disk_has_resources (inbox->ledger.dir, page)))
    return;
  if (g_hash_table_size (inbox->saved_pages) >= MAX_SAVED_PAGES)
    g_hash_table_remove_all (inbox->saved_pages);
  gint64 until = g_get_monotonic_time () + SAVED_PAGE_TIME;
  g_hash_table_replace (inbox->saved_pages, g_steal_pointer (&page),
                        g_memdup2 (&until, sizeof until));
}

static void
see_off (NewsInbox *inbox, Work *work)
{
  g_autoptr (GError) fault = NULL;
  if (!goes_whole_to_rejected (work) && !g_atomic_int_get (&work->cancelled))
    {
      news_refusals_keep (&work->refusals, inbox->rejected_dir, &fault);
      if (count_filed (&work->result) > 0)
        remember_saved_page (inbox, work);
    }
  else if (S_ISREG (work->status.st_mode) && !work->result.is_transient)
    {
      /* Once it has left the inbox it must survive a power cut. Here no writer waits for that. */
      g_autofree char *path = g_strconcat (inbox->ledger.dir, "/", work->path, NULL);
      news_sync_path (path, &fault);
    }
  if (conclude (inbox, work, &fault) && inbox->left != NULL)
    inbox->left (work->path, inbox->data);
  free_work (work);
}

/* Programs such as rclone and WinSCP look at a file, or set its time, after they have renamed it.
 * So one that is filed at once leaves no sooner than any other. */
static void
see_off_finished (NewsInbox *inbox)
{
  g_mutex_lock (&inbox->lock);
  GQueue finished = inbox->finished;
  g_queue_init (&inbox->finished);
  gint64 now = inbox->is_awaited || inbox->is_stopping ? G_MAXINT64 : g_get_monotonic_time ();
  inbox->is_awaited = FALSE;
  g_mutex_unlock (&inbox->lock);
  for (Work *work;
       (work = g_queue_peek_head (&inbox->lingering)) != NULL && work->stays_until <= now;)
    see_off (inbox, g_queue_pop_head (&inbox->lingering));
  for (Work *work; (work = g_queue_pop_head (&finished)) != NULL;)
    if (work->stays_until > now)
      g_queue_push_tail (&inbox->lingering, work);
    else
      see_off (inbox, work);
}

/* Taking settled files. */

typedef enum
{
  READ,
  DISCARD,
  WAIT,
} Treatment;

static gboolean
page_is_on_its_way (NewsInbox *inbox, const char *page)
{
  static const char *const endings[] = { ".html", ".htm" };
  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_autofree char *path = g_strconcat (page, endings[i], NULL);
      const NewsFile *file = news_ledger_find (&inbox->ledger, path);
      if (file != NULL && file->state != NEWS_FILE_HELD)
        return TRUE;
    }
  return FALSE;
}

/* A saved page's scripts and icons go only once the page itself is filed. */
static Treatment
choose_treatment (NewsInbox *inbox, NewsFile *file)
{
  if (news_name_is_litter (file->path))
    return DISCARD;
  g_autofree char *page = news_file_as_page_resource (inbox->ledger.dir, file->path);
  if (page == NULL)
    return READ;
  const gint64 *until = g_hash_table_lookup (inbox->saved_pages, page);
  if (until != NULL && g_get_monotonic_time () < *until)
    return DISCARD;
  return page_is_on_its_way (inbox, page) || file->rounds++ < ROUNDS_FOR_A_PAGE ? WAIT : READ;
}

/* A browser makes the final name first, and downloads under a temporary one with the same start. */
static gboolean
is_placeholder (NewsInbox *inbox, const NewsFile *file)
{
  g_autofree char *stem = news_name_stem ("", file->path, NEWS_ROLE_ITEM);
  static const NewsFileState states[] = { NEWS_FILE_OPEN, NEWS_FILE_HELD };
  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    for (const GList *link = inbox->ledger.queues[states[i]].head; link != NULL; link = link->next)
      {
        const NewsFile *other = link->data;
        if (g_str_has_prefix (other->path, stem + 1) && news_name_is_temporary (other->path))
          return TRUE;
      }
  return FALSE;
}

/* Files are taken in the order of their arrival, so a backlog does not blur the pauses. */
static NewsDrop
drop_of (NewsInbox *inbox, const NewsFile *file)
{
  if (g_str_has_prefix (file->path, NEWS_UPLOADS_FOLDER "/"))
    return (NewsDrop){ g_get_real_time (), "upload" };
  if (inbox->burst == 0 || file->due - inbox->burst_due > PAUSE_BETWEEN_BURSTS)
    inbox->burst = g_get_real_time ();
  inbox->burst_due = file->due;
  return (NewsDrop){ inbox->burst, "inbox" };
}

static Work *
start_work (NewsInbox *inbox, NewsFile *file, const struct stat *status)
{
  Work *work = g_new (Work, 1);
  *work = (Work){ inbox, g_strdup (file->path), *status, file->is_accepted };
  if (g_str_has_prefix (file->path, NEWS_UPLOADS_FOLDER "/"))
    work->items = g_array_new (FALSE, FALSE, sizeof (gint64));
  else if (news_file_came_whole (file))
    work->stays_until = file->due + NEWS_SETTLE_TIME;
  work->drop = drop_of (inbox, file);
  news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_WORKING, 0, file->trouble);
  file->cancelled = &work->cancelled;
  return work;
}

/* Moves a settled file on, and returns the work on it if that is for the pipeline. */
static Work *
examine (NewsInbox *inbox, NewsFile *file, const struct stat *status)
{
  Treatment treatment = choose_treatment (inbox, file);
  if (treatment == WAIT)
    news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_SETTLING, NEWS_SETTLE_TIME, NULL);
  else if (treatment == READ && status->st_size == 0 && !file->is_accepted
           && is_placeholder (inbox, file))
    news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_HELD, 0,
                           "It is empty, and a download of that name is under way");
  else
    {
      Work *work = start_work (inbox, file, status);
      if (treatment == READ && S_ISREG (status->st_mode))
        return work;
      if (treatment == READ)
        news_fail (&work->result.error, NEWS_ERROR_UNSUPPORTED,
                   "This is a link or a device; drop the file itself");
      g_queue_push_tail (&inbox->finished, work);
    }
  return NULL;
}

/* Returns whether to go on. @unready says why there is no pipeline. */
static gboolean
take_next (NewsInbox *inbox, const GError *unready, Work **work)
{
  NEWS_LOCKED (inbox);
  NewsFile *file = g_queue_peek_head (&inbox->ledger.queues[NEWS_FILE_SETTLING]);
  if (file == NULL || file->due > g_get_monotonic_time ())
    return FALSE;

  struct stat status;
  g_autoptr (GError) error = NULL;
  gboolean exists = news_ledger_stat (&inbox->ledger, file->path, &status);
  if (!exists && errno != ENOENT && errno != ENOTDIR)
    news_fail_errno (&error, "Cannot look at it");

  if (exists ? S_ISDIR (status.st_mode) : error == NULL)
    news_ledger_forget (&inbox->ledger, file);
  else if (error != NULL || inbox->pipeline == NULL)
    stall (inbox, file, 0, error ?: unready);
  else if (news_pipeline_has_room (inbox->pipeline, news_lane_for_size (status.st_size)))
    *work = examine (inbox, file, &status);
  else
    return FALSE;
  return TRUE;
}

static void
submit (NewsInbox *inbox, Work *work)
{
  static const NewsCallbacks callbacks = { .record = on_record,
                                           .refusal = on_refusal,
                                           .done = on_done };
  g_autofree char *path = g_strconcat (inbox->ledger.dir, "/", work->path, NULL);
  news_pipeline_submit (inbox->pipeline,
                        &(NewsSubmission){ .path = path,
                                           .size = work->status.st_size,
                                           .name = work->path,
                                           .folder = "inbox",
                                           .accept_incomplete = work->was_accepted,
                                           .filing = { .restores = TRUE, .drop = work->drop },
                                           .lane = news_lane_for_size (work->status.st_size),
                                           .callbacks = &callbacks,
                                           .data = work,
                                           .cancelled = &work->cancelled });
}

/* Returns whether more may have settled. */
static gboolean
take_settled (NewsInbox *inbox)
{
  g_autoptr (GError) unready = NULL;
  if (inbox->pipeline == NULL)
    inbox->pipeline = news_pipeline_new (inbox->store_dir, NEWS_PIPELINE_FILE, &unready);
  /* A process starts while the first file settles. */
  if (inbox->pipeline != NULL)
    news_pipeline_warm_up (inbox->pipeline);

  for (guint count = 0; count < FILES_PER_TURN; count++)
    {
      Work *work = NULL;
      if (!take_next (inbox, unready, &work))
        return FALSE;
      if (work != NULL)
        submit (inbox, work);
    }
  return TRUE;
}

/* The loop. */

static void
retry_stalled (NewsInbox *inbox)
{
  gint64 now = g_get_monotonic_time ();
  for (GList *link = inbox->ledger.queues[NEWS_FILE_STALLED].head, *next; link != NULL; link = next)
    {
      NewsFile *file = link->data;
      next = link->next;
      if (file->due <= now)
        news_ledger_set_state (&inbox->ledger, file, NEWS_FILE_SETTLING, 0, file->trouble);
    }
}

/* Returns FALSE to stop. */
static gboolean
rest (NewsInbox *inbox, gboolean has_more, gboolean *has_settling)
{
  NEWS_LOCKED (inbox);
  NewsLedger *ledger = &inbox->ledger;
  gboolean has_stalled = ledger->queues[NEWS_FILE_STALLED].length > 0;
  inbox->is_idle = ledger->queues[NEWS_FILE_SETTLING].length == 0;
  /* The names of files that have left may be all that remains of items purged later. */
  if (inbox->is_idle && !has_stalled && ledger->queues[NEWS_FILE_WORKING].length == 0
      && ledger->queues[NEWS_FILE_OPEN].length == 0
      && ledger->journal.n_records > g_hash_table_size (ledger->files))
    news_ledger_save (ledger, FALSE, NULL);
  gboolean has_chores = has_stalled || ledger->journal.is_unsynced;
  gint64 pause = !inbox->is_idle || inbox->lingering.length > 0 ? TICK
                 : has_chores                                   ? G_TIME_SPAN_SECOND
                                                                : IDLE_TICK;
  if (!has_more && !inbox->is_stopping && inbox->finished.length == 0)
    g_cond_wait_until (&inbox->wake, &inbox->lock, g_get_monotonic_time () + pause);
  inbox->is_idle = FALSE;

  retry_stalled (inbox);
  if (ledger->journal.fd < 0
      || ledger->journal.n_records > JOURNAL_SLACK + 4 * g_hash_table_size (ledger->files))
    news_ledger_save (ledger, FALSE, NULL);
  *has_settling = ledger->queues[NEWS_FILE_SETTLING].length > 0;
  return !inbox->is_stopping;
}

/* The kernel writes dropped files back by itself. A power cut must then not find them unvouched. */
static void
sync_journal (NewsInbox *inbox, gint64 *due)
{
  g_mutex_lock (&inbox->lock);
  gboolean is_unsynced = inbox->ledger.journal.is_unsynced;
  g_mutex_unlock (&inbox->lock);
  if (!is_unsynced || g_get_monotonic_time () < *due)
    return;
  news_inbox_sync (inbox);
  *due = g_get_monotonic_time () + JOURNAL_SYNC_TIME;
}

gpointer
news_inbox_run_thread (gpointer data)
{
  NewsInbox *inbox = data;
  inbox->saved_pages = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  gint64 sync_due = g_get_monotonic_time () + JOURNAL_SYNC_TIME;
  for (gboolean has_more = TRUE, has_settling; rest (inbox, has_more, &has_settling);)
    {
      /* On a full or read-only disk this can fail at first. */
      if (inbox->control == NULL)
        inbox->control = news_control_start (inbox->store_dir, news_inbox_answer, inbox);
      see_off_finished (inbox);
      has_more = has_settling && take_settled (inbox);
      sync_journal (inbox, &sync_due);
    }

  g_clear_pointer (&inbox->control, news_control_stop);
  g_clear_pointer (&inbox->pipeline, news_pipeline_free);
  see_off_finished (inbox);
  g_hash_table_unref (inbox->saved_pages);
  return NULL;
}
