#include "ingest/pipeline/companions.h"

#include "blobs/blobs.h"
#include "catalogue/events.h"
#include "catalogue/recent-files.h"
#include "catalogue/versions.h"
#include "ingest/pipeline/describe.h"
#include "ingest/pipeline/file-names.h"
#include "upkeep/purge.h"

#define TOGETHER_SECONDS 600
/* A clip is filed long after it was dropped. */
#define MEMORY_SECONDS (24 * 3600)

typedef struct
{
  NewsStore *store;
  NewsFiler *filer;
  NewsOutput *output;
  GArray *others; /* NewsRecentFile, without the one of this name */
} Meeting;

/* The type and event of a drop that is an item of its own, or FALSE. */
static gboolean
load_item (const Meeting *meeting, const NewsRecentFile *file, NewsEntry *entry)
{
  if (file->record != NULL || !news_entry_load_any (meeting->store, file->item, entry, NULL))
    return FALSE;
  news_entry_clear (entry);
  return entry->state != NEWS_STATE_TRASHED;
}

/* Gives @record the describer's own bytes as one more part, beside those of any earlier one. */
static gboolean
keep_describer (NewsStore *store, gint64 version, NewsRecord *record, const NewsRecord *describer,
                GError **error)
{
  if (describer->original == NULL)
    return TRUE;
  g_autoptr (NewsRecord) carrier = news_record_new (NEWS_TYPE_TEXT);
  carrier->original = g_bytes_ref (describer->original);
  if (!news_blobs_stage (store, carrier, error))
    return FALSE;
  NewsPart *part = news_record_find_part (carrier, "original");
  for (guint number = 1; number == 1 || news_part_would_replace (store, version, part); number++)
    news_text_replace (&part->name, news_describer_part_name (describer, number));
  record->parts = g_steal_pointer (&carrier->parts);
  return TRUE;
}

static gboolean
describe_version (const Meeting *meeting, gint64 version, const NewsRecord *describer,
                  GError **error)
{
  g_autoptr (NewsRecord) record = news_version_load (meeting->store, version, error);
  if (record == NULL || !keep_describer (meeting->store, version, record, describer, error))
    return FALSE;
  news_describe (record, describer);
  return news_filer_refile (meeting->filer, version, record, error);
}

static gboolean
file_record (const Meeting *meeting, gint64 event, GError **error)
{
  NewsOutput *output = meeting->output;
  NewsFiling filing = output->job->filing;
  filing.event = filing.event ?: event;
  return news_filer_file (meeting->filer, output->record, &filing, &output->receipt, error);
}

static gboolean
file_describer (const Meeting *meeting, GError **error)
{
  NewsOutput *output = meeting->output;
  gint64 event = 0;
  news_blobs_settle (meeting->store, output->record);
  for (guint i = 0; i < meeting->others->len; i++)
    {
      const NewsRecentFile *file = &g_array_index (meeting->others, NewsRecentFile, i);
      NewsEntry entry;
      if (!load_item (meeting, file, &entry))
        continue;
      event = entry.event;
      if (!news_describes (output->record, entry.type))
        continue;
      output->joined = TRUE;
      if (!describe_version (meeting, file->version, output->record, error))
        return FALSE;
    }
  return output->joined || file_record (meeting, event, error);
}

/* A text finds its event better than a picture or clip does, so it follows no new one of those. */
static gint64
event_to_join (const Meeting *meeting)
{
  for (guint i = 0; i < meeting->others->len; i++)
    {
      const NewsRecentFile *file = &g_array_index (meeting->others, NewsRecentFile, i);
      NewsEntry entry;
      if (load_item (meeting, file, &entry)
          && (meeting->output->record->type != NEWS_TYPE_TEXT || entry.type == NEWS_TYPE_TEXT
              || !file->is_new))
        return entry.event;
    }
  return 0;
}

/* Only items that this drop made are moved: an old one has an event for its own reasons. */
static gboolean
gather_new_items (const Meeting *meeting, GError **error)
{
  g_auto (NewsEntry) leader = { 0 };
  if (!news_entry_load_any (meeting->store, meeting->output->receipt.item, &leader, error))
    return FALSE;
  for (guint i = 0; i < meeting->others->len; i++)
    {
      const NewsRecentFile *file = &g_array_index (meeting->others, NewsRecentFile, i);
      NewsEntry entry;
      if (!load_item (meeting, file, &entry))
        continue;
      news_event_tie (meeting->store, leader.event);
      if (file->is_new && entry.event != leader.event)
        news_event_move_item (meeting->store, file->item, leader.event);
    }
  return TRUE;
}

static gboolean
withdraw_lone_item (const Meeting *meeting, const NewsRecentFile *file, GError **error)
{
  g_auto (NewsEntry) entry = { 0 };
  news_recent_files_detach (meeting->store, file->row);
  return !file->is_new || !news_entry_load_any (meeting->store, file->item, &entry, NULL)
         || entry.copies > 0 || news_item_purge (meeting->store, file->item, error);
}

/* The same file is known again by its source too, and a sidecar may have replaced that. */
static void
recall_source (NewsStore *store, NewsRecord *record)
{
  guint64 size;
  NewsFound twin =
      record->source != NULL ? news_version_find_twin (store, record) : (NewsFound){ 0 };
  if (twin.item == 0
      || (!news_part_size (store, twin.version, "sidecar.json", &size, NULL)
          && !news_part_size (store, twin.version, "sidecar.xmp", &size, NULL)))
    return;
  g_autoptr (NewsRecord) stored = news_version_load (store, twin.version, NULL);
  g_autofree char *name = g_path_get_basename (record->name);
  if (stored != NULL && stored->name != NULL && g_str_has_suffix (stored->name, name))
    news_text_replace (&record->source, g_steal_pointer (&stored->source));
}

static gboolean
file_item (const Meeting *meeting, GError **error)
{
  NewsOutput *output = meeting->output;
  recall_source (meeting->store, output->record);
  /* First, or the file could be taken for a copy or a follower of its own description. */
  for (guint i = 0; i < meeting->others->len; i++)
    {
      const NewsRecentFile *file = &g_array_index (meeting->others, NewsRecentFile, i);
      if (file->record != NULL && news_describes (file->record, output->record->type)
          && !withdraw_lone_item (meeting, file, error))
        return FALSE;
    }
  if (!file_record (meeting, event_to_join (meeting), error))
    return FALSE;
  if (meeting->others->len == 0 || output->receipt.version == 0)
    return TRUE;

  for (guint i = 0; i < meeting->others->len; i++)
    {
      const NewsRecord *describer = g_array_index (meeting->others, NewsRecentFile, i).record;
      if (describer != NULL && news_describes (describer, output->record->type)
          && !describe_version (meeting, output->receipt.version, describer, error))
        return FALSE;
    }
  return gather_new_items (meeting, error);
}

static gboolean
texts_differ (const char *a, const char *b)
{
  return a != NULL && b != NULL && !g_str_equal (a, b);
}

/* Whether a name that is dropped again now stands for something else. A sidecar with other bytes is
 * a correction, unless it says that it is about another story. */
static gboolean
replaces (NewsStore *store, const NewsRecord *record, const NewsRecentFile *earlier)
{
  const NewsRecord *before = earlier->record;
  if (before == NULL)
    return news_recent_file_had_other_bytes (store, earlier, record);
  return texts_differ (record->id, before->id)
         || (texts_differ (record->title, before->title) && record->date.day != 0
             && before->date.day != 0 && record->date.day != before->date.day);
}

/* Takes the name's earlier self out of @files, as it is no companion. If it is replaced, its
 * companions were its own and go too, but for those that still wait for a file to describe. */
static NewsRecentFile
take_earlier_self (NewsStore *store, const NewsRecord *record, GArray *files)
{
  guint place = 0;
  while (place < files->len && !g_array_index (files, NewsRecentFile, place).has_same_name)
    place++;
  if (place == files->len)
    return (NewsRecentFile){ 0 };
  NewsRecentFile earlier = g_array_index (files, NewsRecentFile, place);
  gboolean is_replaced = replaces (store, record, &earlier);
  g_array_remove_index (files, place);
  earlier.record = NULL;
  for (guint i = files->len; is_replaced && i-- > 0;)
    {
      const NewsRecentFile *file = &g_array_index (files, NewsRecentFile, i);
      if (file->record != NULL && file->item != 0)
        continue;
      news_recent_files_forget (store, file->row);
      g_array_remove_index (files, i);
    }
  return earlier;
}

gboolean
news_companions_file (NewsStore *store, NewsFiler *filer, NewsOutput *output, GError **error)
{
  Meeting meeting = { store, filer, output };
  const NewsJob *job = output->job;
  NewsRecord *record = output->record;
  output->joined = FALSE;
  output->receipt = (NewsReceipt){ 0 };
  if (job->folder == NULL || !output->is_whole_file || record->killed)
    return file_record (&meeting, 0, error);

  g_autofree char *stem = news_name_stem (job->folder, record->name, record->role);
  g_autofree char *name = g_path_get_basename (record->name);
  g_autoptr (GArray) others = meeting.others = news_recent_files_find (
      store, stem, name, job->dropped - TOGETHER_SECONDS, job->dropped + TOGETHER_SECONDS);
  NewsRecentFile earlier = take_earlier_self (store, record, others);

  gboolean is_item = record->role == NEWS_ROLE_ITEM;
  if (!(is_item ? file_item (&meeting, error) : file_describer (&meeting, error)))
    return FALSE;
  const NewsReceipt *receipt = &output->receipt;
  gboolean is_new =
      receipt->item != 0
      && (receipt->outcome == NEWS_FILED_NEW || (earlier.is_new && earlier.item == receipt->item));
  news_recent_files_put (store, stem, name,
                         &(NewsRecentFile){ .row = earlier.row,
                                            .at = job->dropped,
                                            .item = receipt->item,
                                            .version = receipt->version,
                                            .is_new = is_new,
                                            .record = is_item ? NULL : record });
  return TRUE;
}

gboolean
news_companions_expire (NewsStore *store, GError **error)
{
  return news_recent_files_expire (store, g_get_real_time () / G_USEC_PER_SEC - MEMORY_SECONDS,
                                   error);
}
