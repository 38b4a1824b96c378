/* The one transaction of a load. The pipeline analyses the changed rows on every core, and each is
 * filed as it comes back. The write lock is taken when the first one does. */
#include "base/thread.h"
#include "catalogue/holds.h"
#include "catalogue/versions.h"
#include "ingest/load/steps.h"
#include "ingest/pipeline/pipeline.h"
#include "ingest/read/json/row.h"
#include "ingest/transfer.h"
#include "upkeep/purge.h"

/* The pipeline bounds the number of submissions, and not their size. */
#define MAX_BYTES_UNDER_WAY ((gsize) 16 << 20)
#define ROWS_IN_FLUSH 20000

/* Reasons for a place in the trash. A load lifts no other. */
#define GONE "gone from its source"
#define COPY_GONE "a copy that is gone from its source"

typedef struct
{
  NewsLoading *loading;
  NewsPipeline *pipeline;
  guint64 n_changes;
  gint64 began; /* in microseconds, as two loads may begin in one second */

  /* The filing thread's while the pipeline runs. */
  NewsFiler *filer;
  gint64 first_item; /* that this load makes; 0 until the transaction has begun */
  guint64 n_merged;
  GError *error;
  int failed; /* atomic */

  GMutex lock;
  GCond has_room;
  gsize under_way; /* under the lock */
} Merge;

typedef struct
{
  Merge *merge;
  NewsCleanRow *row;
  gsize size;
} Ticket;

static gboolean
begin (Merge *merge, GError **error)
{
  if (merge->first_item == 0 && news_filer_begin (merge->filer, error))
    merge->first_item = news_item_next (merge->loading->store);
  return merge->first_item != 0;
}

static gboolean
has_key (const NewsRecord *record)
{
  return record->id != NULL && record->source != NULL;
}

/* Takes back what a refresh did to a row. Sets @filing if the row must be filed anew. */
static gboolean
undo_removal (NewsStore *store, gint64 item, NewsFiling *filing, GError **error)
{
  g_autoptr (NewsHold) hold =
      item != 0 ? news_hold_load (store, item, NEWS_STATE_TRASHED, NULL) : NULL;
  const char *reason = hold != NULL ? hold->reason : NULL;
  gboolean was_copy = g_strcmp0 (reason, COPY_GONE) == 0;
  if (g_strcmp0 (reason, GONE) == 0)
    news_hold_lift (store, item, NEWS_STATE_TRASHED);
  filing->restores = item == 0 || was_copy;
  return !was_copy || news_item_purge (store, item, error);
}

/* The store has these bytes already, but the row is back to an earlier text, or a look-up table
 * now reads it otherwise. */
static gboolean
restate (Merge *merge, NewsRecord *record, const NewsReceipt *receipt, GError **error)
{
  news_version_restate (merge->loading->store, receipt->version);
  return news_filer_refile (merge->filer, receipt->version, record, error);
}

/* A row with no key of its own is an update if it revises an item from before this load. */
static void
count (Merge *merge, const NewsCleanRow *row, const NewsRecord *record, const NewsReceipt *receipt)
{
  NewsLoadReport *report = merge->loading->report;
  gboolean revises = receipt->outcome == NEWS_FILED_REVISION && row->action == NEWS_ROW_NEW;
  if (receipt->outcome == NEWS_FILED_UNCHANGED)
    report->counts.unchanged++;
  else if (row->action == NEWS_ROW_CHANGED
           || (revises && !has_key (record) && receipt->item < merge->first_item))
    report->counts.updated++;
  else
    {
      report->counts.inserted++;
      report->copies += revises || receipt->outcome == NEWS_FILED_COPY;
    }
  report->quarantined += receipt->outcome == NEWS_FILED_QUARANTINED;
}

static gboolean
file_row (Merge *merge, NewsCleanRow *row, NewsRecord *record, GError **error)
{
  NewsStore *store = merge->loading->store;
  gint64 known = row->loaded.version, item = known != 0 ? news_version_item (store, known) : 0;
  NewsFiling filing = { .drop = { merge->began, "import" } };
  NewsReceipt receipt = { NEWS_FILED_UNCHANGED, .version = known };
  if (row->action == NEWS_ROW_RETURNED && !undo_removal (store, item, &filing, error))
    return FALSE;
  gboolean user_purged = row->action == NEWS_ROW_CHANGED && known != 0 && item == 0;
  if (!user_purged && !news_filer_file (merge->filer, record, &filing, &receipt, error))
    return FALSE;
  if (known != 0 && receipt.item != 0 && receipt.outcome == NEWS_FILED_UNCHANGED)
    {
      receipt.outcome = NEWS_FILED_REVISION;
      if (!restate (merge, record, &receipt, error))
        return FALSE;
    }
  row->loaded.version = receipt.version;
  news_loaded_row_put (store, merge->loading->report->load, &row->loaded);
  count (merge, row, record, &receipt);
  return TRUE;
}

static void
on_record (gpointer data, NewsRecord *record, G_GNUC_UNUSED const NewsReceipt *receipt)
{
  Ticket *ticket = data;
  Merge *merge = ticket->merge;
  const NewsLoad *load = merge->loading->load;
  if (merge->error != NULL || !begin (merge, &merge->error)
      || !file_row (merge, ticket->row, record, &merge->error))
    return;
  /* Its staged files now go with the transaction. */
  g_clear_pointer (&record->parts, g_ptr_array_unref);
  if (++merge->n_merged % ROWS_IN_FLUSH == 0)
    news_store_flush (merge->loading->store);
  load->progress ("rows filed", merge->n_merged, merge->n_changes, merge->n_merged, load->data);
}

static void
on_done (gpointer data, const NewsResult *result)
{
  g_autofree Ticket *ticket = data;
  Merge *merge = ticket->merge;
  if (result->error != NULL && merge->error == NULL)
    news_fail (&merge->error, result->error->code, "%s: the row with the key %s: %s",
               merge->loading->names[ticket->row->file], ticket->row->loaded.key,
               result->error->message);
  if (merge->error != NULL)
    g_atomic_int_set (&merge->failed, TRUE);
  news_clean_row_free (ticket->row);

  NEWS_LOCKED (merge);
  merge->under_way -= ticket->size;
  if (merge->under_way < MAX_BYTES_UNDER_WAY * 7 / 8)
    g_cond_signal (&merge->has_room);
}

static void
wait_for_room (Merge *merge, gsize size)
{
  NEWS_LOCKED (merge);
  while (merge->under_way > MAX_BYTES_UNDER_WAY)
    g_cond_wait (&merge->has_room, &merge->lock);
  merge->under_way += size;
}

static gboolean
submit_row (NewsCleanRow *row, gpointer data)
{
  static const NewsCallbacks callbacks = { .record = on_record, .done = on_done };
  Merge *merge = data;
  NewsRecord *record = g_steal_pointer (&row->record);
  record->name = g_path_get_basename (merge->loading->names[row->file]);
  /* A later load wins, even where it corrects the date to an earlier one. */
  if (!news_record_is_wire (record))
    record->revision = has_key (record) ? merge->began : 0;
  news_record_strip_markup (record);
  news_record_tidy (record);

  Ticket *ticket = g_new (Ticket, 1);
  *ticket = (Ticket){ merge, row, g_bytes_get_size (record->original) };
  wait_for_room (merge, ticket->size);
  news_pipeline_submit (merge->pipeline, &(NewsSubmission){ .record = record,
                                                            .name = record->name,
                                                            .callbacks = &callbacks,
                                                            .data = ticket,
                                                            .cancelled = &merge->failed });
  return !g_atomic_int_get (&merge->failed);
}

static gboolean
file_changes (Merge *merge)
{
  merge->pipeline = news_pipeline_new (news_store_dir (merge->loading->store),
                                       NEWS_PIPELINE_PREPARE, &merge->error);
  if (merge->pipeline == NULL)
    return FALSE;
  news_pipeline_warm_up (merge->pipeline);
  news_stage_each_change (merge->loading->stage, submit_row, merge);
  news_pipeline_finish (merge->pipeline);
  return merge->error == NULL;
}

/* The headline of a hidden item is not told. */
static void
tell_removed (const NewsLoading *loading, gint64 item, gint64 version, gboolean is_copy)
{
  g_auto (NewsEntry) entry = { 0 };
  g_autoptr (NewsRecord) record = news_version_load (loading->store, version, NULL);
  gboolean is_visible = news_entry_load (loading->store, item, &entry, NULL);
  g_autofree char *line = g_strdup_printf ("%s%s  %s  %s", is_copy ? "a copy of " : "",
                                           news_item_id (loading->store, item).text,
                                           record != NULL && record->id != NULL ? record->id : "-",
                                           is_visible ? entry.title : "(hidden)");
  loading->load->removed (line, loading->load->data);
}

/* An item that other rows or files still stand behind only loses this row's versions. */
static gboolean
remove_entry (Merge *merge, gint64 entry)
{
  NewsStore *store = merge->loading->store;
  NewsLoadReport *report = merge->loading->report;
  gint64 version = news_loaded_row_leave (store, report->load, entry);
  gint64 item = news_version_item (store, version);
  g_autoptr (NewsHold) trashed = news_hold_load (store, item, NEWS_STATE_TRASHED, NULL);
  g_autoptr (GArray) gone = news_item_versions_gone (store, item);
  g_autoptr (GArray) all = news_item_versions (store, item, &merge->error);
  if (all == NULL || trashed != NULL || gone->len == 0)
    {
      report->counts.removed--;
      return all != NULL;
    }
  tell_removed (merge->loading, item, version, gone->len < all->len);
  if (gone->len < all->len)
    return news_filer_split_off (merge->filer, item, gone, COPY_GONE, &merge->error);
  news_hold_put (store, &(NewsHold){ item, NEWS_STATE_TRASHED, .reason = GONE });
  return news_db_ok (store, &merge->error);
}

static gboolean
merge_all (Merge *merge)
{
  NewsLoading *loading = merge->loading;
  if ((merge->n_changes > 0 && !file_changes (merge)) || !begin (merge, &merge->error))
    return FALSE;
  news_stage_note_same (loading->stage, loading->store, loading->report->load);
  g_autoptr (GArray) leaving = news_stage_leaving (loading->stage);
  for (guint i = 0; loading->removes && i < leaving->len; i++)
    if (!remove_entry (merge, g_array_index (leaving, gint64, i)))
      return FALSE;
  news_stage_note_ending (loading->stage, loading->store);
  news_load_write_record (loading, NULL);
  return merge->error == NULL && news_stage_ok (loading->stage, &merge->error);
}

gboolean
news_load_merge (NewsLoading *loading, guint64 n_changes, GError **error)
{
  g_autoptr (NewsFiler) filer = news_filer_new (loading->store);
  Merge merge = { loading, .n_changes = n_changes, g_get_real_time (), filer };
  news_filer_finish (filer, merge_all (&merge) && !loading->load->is_dry_run, &merge.error);
  /* Not sooner: it sweeps S3 through a handle of its own, which would wait for this one's lock. */
  g_clear_pointer (&merge.pipeline, news_pipeline_free);
  if (merge.error != NULL)
    g_propagate_error (error, merge.error);
  return merge.error == NULL;
}
