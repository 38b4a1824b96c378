#include "ingest/pipeline/split-item.h"

#include "blobs/blobs.h"
#include "catalogue/drops.h"
#include "catalogue/items.h"
#include "catalogue/versions.h"
#include "ingest/pipeline/pipeline.h"
#include "upkeep/check.h"
#include "upkeep/purge.h"

#include <unistd.h>

#define NO_ITEM 0

/* The parts inherit a date and a source. Any other correction would be lost, and one of the body
 * may have taken out words that the original still has. */
static gboolean
check_corrections (NewsStore *store, const NewsItem *whole, GError **error)
{
  g_autoptr (GHashTable) corrections = news_item_corrections (store, whole->entry.item);
  g_hash_table_remove (corrections, "date");
  g_hash_table_remove (corrections, "source");
  g_hash_table_remove (corrections, NEWS_CORRECTION_RELEASED);
  g_autoptr (GList) keys = g_hash_table_get_keys (corrections);
  if (keys == NULL)
    return TRUE;
  g_autofree char *field = g_strndup (keys->data, strcspn (keys->data, "+-"));
  return news_fail (error, NEWS_ERROR_USAGE,
                    "%s has a correction that its parts would lose; take it back first, with "
                    "`newsfs edit %s %s=`",
                    whole->id.text, whole->id.text, field);
}

static gboolean
read_again (NewsStore *store, const NewsItem *whole, GPtrArray **records, GError **error)
{
  g_autofree char *scratch = news_blobs_scratch_dir (store, error);
  g_autofree char *path = scratch != NULL ? g_build_filename (scratch, "whole", NULL) : NULL;
  g_autoptr (NewsPipeline) pipeline =
      path != NULL ? news_pipeline_new (news_store_dir (store), NEWS_PIPELINE_PREPARE, error)
                   : NULL;
  if (pipeline == NULL || !news_part_extract (store, whole->entry.version, "original", path, error))
    return FALSE;
  /* A story that was cut from a document has a text as its original. */
  g_autofree char *name =
      g_strconcat (whole->record->name, whole->record->line > 0 ? ".txt" : "", NULL);
  g_autoptr (GError) cause = NULL;
  *records = news_pipeline_read (pipeline,
                                 (NewsSubmission){ .path = path,
                                                   .name = name,
                                                   .accept_incomplete = TRUE,
                                                   .splitting = NEWS_SPLITTING_ALWAYS },
                                 NULL, &cause);
  unlink (path);
  return cause == NULL || news_fail (error, cause->code, "%s", cause->message);
}

/* The whole goes first, or its parts would be taken for trimmed copies of it. */
static gboolean
replace (NewsStore *store, NewsFiler *filer, const NewsItem *whole, GPtrArray *records,
         GArray *made, GError **error)
{
  NewsFiling filing = { .restores = TRUE,
                        .drop = { news_item_drop_began (store, whole->entry.item), "add" } };
  if (!check_corrections (store, whole, error))
    return FALSE;
  news_item_take_bookmarks (store, NO_ITEM, whole->entry.item);
  if (!news_item_purge (store, whole->entry.item, error))
    return FALSE;
  for (guint i = 0; i < records->len; i++)
    {
      NewsRecord *record = records->pdata[i];
      /* A sidecar or a correction may have said these of the whole. */
      if (record->source == NULL)
        record->source = g_strdup (whole->record->source);
      if (record->date.day == 0 && whole->record->found.date.day != 0)
        {
          record->found.date = record->date = whole->record->found.date;
          news_text_replace (&record->found.date_from, g_strdup (whole->record->found.date_from));
        }
      NewsReceipt receipt;
      if (!news_filer_file (filer, record, &filing, &receipt, error))
        return FALSE;
      g_array_append_val (made, receipt.item);
    }
  news_item_take_bookmarks (store, g_array_index (made, gint64, 0), NO_ITEM);
  return TRUE;
}

gboolean
news_split_item (NewsStore *store, gint64 item, GArray *made, GError **error)
{
  g_autoptr (NewsItem) whole = news_item_load (store, item, error);
  if (whole == NULL)
    return FALSE;
  if (whole->entry.copies > 0)
    return news_fail (error, NEWS_ERROR_USAGE, "%s has copies; `newsfs unmerge` it first",
                      whole->id.text);
  g_autoptr (GPtrArray) records = NULL;
  gboolean is_cut_from_page =
      whole->record->line > 0 && g_strcmp0 (whole->record->extension, "txt") != 0;
  if (whole->entry.type == NEWS_TYPE_TEXT && !is_cut_from_page
      && !read_again (store, whole, &records, error))
    return FALSE;
  /* A mail gives several items too, but each under a name of its own. */
  if (records == NULL || records->len < 2 || ((NewsRecord *) records->pdata[0])->line == 0)
    return news_fail (error, NEWS_ERROR_USAGE, "%s has no headings to split it at", whole->id.text);

  g_autoptr (NewsFiler) filer = news_filer_new (store);
  return news_filer_begin (filer, error)
         && news_filer_finish (filer, replace (store, filer, whole, records, made, error), error);
}
