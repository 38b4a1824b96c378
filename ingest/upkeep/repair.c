/* Mends from the bottom up: the catalogue's structure and rows, originals, renditions and records,
 * and then all that is derived from those. Originals are read again by the pipeline, as when they
 * came. */
#include "ingest/upkeep/repair.h"

#include "base/text.h"
#include "blobs/blob-rows.h"
#include "blobs/blobs.h"
#include "catalogue/enclosures.h"
#include "catalogue/holds.h"
#include "catalogue/outlines.h"
#include "catalogue/versions.h"
#include "db/db.h"
#include "ingest/pipeline/describe.h"
#include "ingest/pipeline/pipeline.h"
#include "ingest/reindex.h"

#include <unistd.h>

typedef struct
{
  NewsStore *store;
  NewsSalvage salvage;
  NewsPipeline *pipeline;
  char *spare; /* a path in the scratch folder */
} Mender;

static void
discard (NewsRecord *record)
{
  if (record != NULL)
    news_blobs_discard (record);
  news_record_free (record);
}
typedef NewsRecord StagedRecord;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StagedRecord, discard)

/* An original may hold several records, as a mail with pictures does. */
static int
resemblance (const NewsRecord *record, const NewsRecord *like)
{
  if (like == NULL)
    return 0;
  return 4 * (record->type == like->type)
         + 2 * (g_strcmp0 (news_record_ref (record), news_record_ref (like)) == 0)
         + (g_strcmp0 (record->found.title, like->title) == 0);
}

/* Returns: (transfer full): the record in a version's part, staged. */
static StagedRecord *
reread (Mender *mender, gint64 version, const char *part, const NewsRecord *like, GError **error)
{
  guint64 size;
  if (!news_part_size (mender->store, version, part, &size, error)
      || !news_part_extract (mender->store, version, part, mender->spare, error))
    return NULL;
  gboolean is_transient;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GPtrArray) records =
      news_pipeline_read (mender->pipeline,
                          (NewsSubmission){ .path = mender->spare,
                                            .size = size,
                                            .name = like != NULL ? like->name : part,
                                            .accept_incomplete = TRUE },
                          &is_transient, &cause);
  unlink (mender->spare);
  guint best = 0;
  for (guint i = 1; i < records->len; i++)
    if (resemblance (records->pdata[i], like) > resemblance (records->pdata[best], like))
      best = i;
  if (records->len > 0)
    return g_ptr_array_steal_index (records, best);
  if (is_transient)
    news_fail (error, NEWS_ERROR_UNAVAILABLE, "%s", cause->message);
  else
    news_fail (error, NEWS_ERROR_INVALID, "Its %s cannot be read by itself: %s", part,
               cause != NULL ? cause->message : "it holds no story");
  return NULL;
}

/* Gives NULL and no error if the backup has no sound copy, or one from before a purge. */
static StagedRecord *
fetch_part (Mender *mender, const NewsFault *fault, GError **error)
{
  g_autoptr (StagedRecord) carrier = news_record_new (NEWS_TYPE_TEXT);
  NewsPart *part = news_record_add_part (carrier, "original", mender->spare);
  if (mender->salvage.backup == NULL
      || !news_part_extract (mender->salvage.backup, fault->version, fault->part, mender->spare,
                             NULL)
      || !news_blobs_stage (mender->store, carrier, error))
    return NULL;
  if (news_original_was_purged (mender->store, carrier)
      && news_blob_find (mender->store, part->hash) == 0)
    return NULL;
  news_text_replace (&part->name, g_strdup (fault->part));
  return g_steal_pointer (&carrier);
}

/* Whether the backup's record quotes an article that has been hidden since. */
static gboolean
backup_says_too_much (Mender *mender, gint64 version)
{
  return news_version_quotes_parts (mender->salvage.backup, version)
         && !news_version_quotes_parts (mender->store, version);
}

/* A backup from before a purge has the original that a stand-in was made of. Gives NULL and no
 * error unless the very same stand-in comes of it, which proves that nothing purged comes back. */
static StagedRecord *
remake_stand_in (Mender *mender, gint64 version, GError **error)
{
  NewsStore *store = mender->store, *backup = mender->salvage.backup;
  g_autoptr (NewsRecord) record =
      news_version_load (store, version, NULL) ?: news_version_load (backup, version, NULL);
  if (record == NULL)
    return NULL;
  if (backup_says_too_much (mender, version))
    g_clear_pointer (&record->body, g_free);
  g_autoptr (StagedRecord) carrier = news_record_new (NEWS_TYPE_TEXT);
  carrier->original = news_original_stand_in_from (store, backup, version, record);
  return news_blobs_stage (store, carrier, error)
                 && news_blob_find (store, news_record_find_part (carrier, "original")->hash)
                        == news_db_number (
                            store, "SELECT original FROM versions WHERE version = ?1", version)
             ? g_steal_pointer (&carrier)
             : NULL;
}

static gboolean
mend_part (Mender *mender, const NewsFault *fault, GError **error)
{
  NewsStore *store = mender->store;
  g_autoptr (GError) failure = NULL;
  g_autoptr (StagedRecord) record = fetch_part (mender, fault, &failure);
  if (record == NULL && failure == NULL && mender->salvage.backup != NULL
      && g_str_equal (fault->part, "original"))
    record = remake_stand_in (mender, fault->version, &failure);
  if (failure != NULL)
    return news_fail (error, failure->code, "%s", failure->message);
  if (record == NULL && !g_str_equal (fault->part, "original"))
    {
      g_autoptr (NewsRecord) outline = news_version_outline (store, fault->version, error);
      if (outline == NULL
          || (record = reread (mender, fault->version, "original", outline, error)) == NULL)
        return FALSE;
    }
  NewsPart *part = record != NULL ? news_record_find_part (record, fault->part) : NULL;
  if (part == NULL)
    return news_fail (error, NEWS_ERROR_NOT_FOUND, "%s",
                      mender->salvage.backup != NULL
                          ? "The backup has no sound copy of it"
                          : "Add its file again, or repair with --from BACKUP");
  return news_part_mend (store, fault->version, part, error);
}

/* Lays over @record the sidecar and subtitles that are kept with the version. */
static void
describe_again (Mender *mender, gint64 version, NewsRecord *record)
{
  g_autoptr (GPtrArray) names = news_version_renditions (mender->store, version);
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      if (!news_part_is_describer (name))
        continue;
      g_autoptr (StagedRecord) describer = reread (mender, version, name, NULL, NULL);
      if (describer == NULL)
        continue;
      news_describe (record, describer);
      g_clear_pointer (&record->found.category, g_free);
      if (describer->title != NULL)
        news_text_replace (&record->found.title, g_strdup (record->title));
    }
}

/* A row or an entry may have had these from the file around it. */
static void
complete_from_outline (NewsRecord *record, NewsRecord *outline)
{
  if (record->id == NULL)
    record->id = g_steal_pointer (&outline->id);
  if (outline->source != NULL)
    news_text_replace (&record->source, g_steal_pointer (&outline->source));
  if (record->found.date.day != outline->date.day)
    record->found.date = record->date = outline->date;
}

/* A part's original does not have the embargo of the package that it came in. */
static void
keep_embargo (NewsStore *store, gint64 version, NewsRecord *record)
{
  gint64 item = news_version_item (store, version);
  g_autoptr (NewsHold) hold = news_hold_load (store, item, NEWS_STATE_EMBARGOED, NULL);
  g_auto (NewsEntry) entry = { 0 };
  if (hold == NULL || !news_record_is_wire (record) || record->embargo >= hold->until
      || !news_entry_load_any (store, item, &entry, NULL) || entry.version != version)
    return;
  record->embargo = hold->until;
  record->embargo_kind = NEWS_EMBARGO_INHERITED;
}

/* A table's row without its header, or without its format file, reads as something else. */
static gboolean
is_as_before (Mender *mender, gint64 version, const NewsRecord *record, const NewsRecord *outline)
{
  return !news_version_had_other_text (mender->store, version, record)
         && (outline->id == NULL || record->id != NULL || !g_str_equal (record->format, "text"));
}

/* What the catalogue knows of it, with its original as the body. */
static NewsRecord *
make_do (Mender *mender, gint64 version, const NewsRecord *outline)
{
  NewsRecord *record = news_record_new (outline->type);
  record->name = g_strdup (outline->name);
  record->title = g_strdup (outline->title);
  record->format = g_strdup ("text");
  news_texts_add (&record->notes, "salvaged after damage");
  g_autofree char *original = NULL;
  gsize size;
  if (record->type == NEWS_TYPE_TEXT
      && news_part_extract (mender->store, version, "original", mender->spare, NULL)
      && g_file_get_contents (mender->spare, &original, &size, NULL))
    record->body = news_text_decode (original, size, NULL, NULL);
  unlink (mender->spare);
  return record;
}

static NewsRecord *
read_record_again (Mender *mender, gint64 version, GError **error)
{
  g_autoptr (NewsRecord) outline = news_version_outline (mender->store, version, error);
  if (outline == NULL)
    return NULL;
  g_autoptr (GError) cause = NULL;
  g_autoptr (NewsRecord) record = reread (mender, version, "original", outline, &cause);
  if (record != NULL)
    {
      news_blobs_discard (record);
      g_clear_pointer (&record->parts, g_ptr_array_unref);
      describe_again (mender, version, record);
      if (!is_as_before (mender, version, record, outline))
        news_fail (&cause, NEWS_ERROR_INVALID, "Its original, by itself, gives another text");
    }
  /* An outage passes, and is no reason to make do. */
  if (cause != NULL
      && (!mender->salvage.may_lose || cause->code == NEWS_ERROR_UNAVAILABLE
          || cause->code == NEWS_ERROR_DENIED))
    {
      news_fail (error, cause->code, "%s%s", cause->message,
                 cause->code == NEWS_ERROR_INVALID ? ". Add --from BACKUP, or else --salvage" : "");
      return NULL;
    }
  if (record == NULL || (cause != NULL && g_str_equal (record->format, "text")))
    {
      news_record_free (record);
      record = make_do (mender, version, outline);
    }
  complete_from_outline (record, outline);
  keep_embargo (mender->store, version, record);
  return g_steal_pointer (&record);
}

static gboolean
mend_record (Mender *mender, const NewsFault *fault, GError **error)
{
  /* It may have lacked only its original, which is mended by now. */
  g_autoptr (NewsRecord) record = news_version_load (mender->store, fault->version, NULL);
  if (record == NULL && mender->salvage.backup != NULL
      && !backup_says_too_much (mender, fault->version))
    record = news_version_load (mender->salvage.backup, fault->version, NULL);
  if ((record == NULL && (record = read_record_again (mender, fault->version, error)) == NULL)
      || !news_store_begin (mender->store, error))
    return FALSE;
  news_version_rewrite (mender->store, fault->version, record);
  return news_store_commit (mender->store, error);
}

/* Renditions and records are read from originals, so those come first. */
static guint
stage_of (const NewsFault *fault)
{
  if (fault->kind == NEWS_FAULT_PART)
    return g_str_equal (fault->part, "original") ? 1 : 2;
  return fault->kind == NEWS_FAULT_RECORD ? 3 : 0;
}

/* Sets @failures to the number of parts and records that stay damaged. */
static gboolean
mend_versions (NewsStore *store, const GPtrArray *faults, const NewsRepair *repair, guint *failures,
               GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  g_autoptr (NewsPipeline) pipeline =
      scratch != NULL ? news_pipeline_new (news_store_dir (store), NEWS_PIPELINE_PREPARE, error)
                      : NULL;
  if (pipeline == NULL)
    return FALSE;
  g_autofree char *spare = g_build_filename (scratch, "mending", NULL);
  Mender mender = { store, repair->salvage, pipeline, spare };
  for (guint stage = 1; stage <= 3; stage++)
    for (guint i = 0; i < faults->len; i++)
      {
        const NewsFault *fault = faults->pdata[i];
        g_autoptr (GError) cause = NULL;
        if (stage_of (fault) == stage
            && !(fault->kind == NEWS_FAULT_PART ? mend_part : mend_record) (&mender, fault, &cause))
          {
            repair->failed (fault, cause);
            ++*failures;
          }
      }
  return TRUE;
}

static gboolean
has_fault_up_to (const GPtrArray *faults, NewsFaultKind kind)
{
  return faults->len > 0 && ((const NewsFault *) faults->pdata[0])->kind <= kind;
}

static gboolean
check_again (NewsStore *store, const NewsRepair *repair, NewsFindings **findings, GError **error)
{
  news_findings_free (*findings);
  return (*findings = news_check (store, &repair->check, error)) != NULL;
}

/* Damage to the catalogue hides some faults and feigns others, so each step is checked anew. */
gboolean
news_repair (NewsStore *store, const GPtrArray *faults, const NewsRepair *repair, GError **error)
{
  g_autoptr (NewsFindings) left = NULL;
  gboolean mends_rows = has_fault_up_to (faults, NEWS_FAULT_ROWS);
  if (mends_rows
      && (!(has_fault_up_to (faults, NEWS_FAULT_CATALOGUE)
                ? news_catalogue_rewrite (store, &repair->salvage, error)
                : news_catalogue_mend_rows (store, &repair->salvage, error))
          || !check_again (store, repair, &left, error)))
    return FALSE;
  if (left != NULL)
    faults = left->faults;
  /* An original that no version names may be that of a version which is lost. */
  gboolean keeps_leftovers = has_fault_up_to (faults, NEWS_FAULT_KEPT);
  NewsReindexed totals;
  /* A text that stays damaged keeps its place in the indexes if it can, for when its file is added
   * again. */
  guint failures = 0;
  return mend_versions (store, faults, repair, &failures, error)
         && (!(mends_rows
               || (has_fault_up_to (faults, NEWS_FAULT_DERIVED) && failures < faults->len))
             || news_reindex (store, repair->check.progress, &totals, error))
         && (keeps_leftovers || news_blobs_remove_leftovers (store, error));
}
