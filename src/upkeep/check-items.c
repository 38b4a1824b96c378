/* Each item: its records, its row against what they give, and its place in each index. */

#include "blobs/blobs.h"
#include "catalogue/derive.h"
#include "catalogue/versions.h"
#include "index/indexes.h"
#include "upkeep/audit.h"

#include <xxhash.h>

#define ITEMS_IN_SLICE 256
/* Finding all of an item's words reads a block for each, so it is done for this many items. */
#define SAMPLES 400

typedef struct
{
  NewsAudit *audit;
  GHashTable *indexed; /* each sound NewsIndex to the NewsSet of its items, or to NULL */
  gint64 last;
} Survey;

static gboolean
audit_records (NewsAudit *audit, NewsStore *store, gint64 item)
{
  g_autoptr (GArray) versions = news_item_versions (store, item, NULL);
  gboolean are_sound = TRUE;
  for (guint i = 0; versions != NULL && i < versions->len; i++)
    {
      gint64 version = g_array_index (versions, gint64, i);
      g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
      if (record == NULL)
        news_audit_add (audit, (NewsFault){ NEWS_FAULT_RECORD,
                                            g_strdup_printf ("Item %s: its stored text is damaged",
                                                             news_item_id (store, item).text),
                                            version });
      are_sound &= record != NULL;
    }
  return are_sound;
}

static gboolean
verify_indexed (const Survey *survey, NewsStore *store, const NewsItem *item, GError **error)
{
  gint64 number = item->entry.item;
  gboolean is_sample = number % (survey->last / SAMPLES + 1) == 0;
  for (const NewsIndex *const *index = news_indexes; *index != NULL; index++)
    {
      gpointer held;
      if ((*index)->verify_item != NULL
          && g_hash_table_lookup_extended (survey->indexed, *index, NULL, &held)
          && (is_sample || (held != NULL && !roaring_bitmap_contains (held, number)))
          && !(*index)->verify_item (store, number, item->record, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
verify_derived (const Survey *survey, NewsStore *store, const NewsItem *item, GError **error)
{
  if (!news_item_is_up_to_date (store, item->entry.item, item->record))
    {
      news_db_ok (store, NULL);
      return news_fail (error, NEWS_ERROR_STORAGE, "It is listed otherwise than its text says");
    }
  const NewsCheck *check = survey->audit->check;
  return verify_indexed (survey, store, item, error)
         && (check->verify_item == NULL || check->verify_item (store, item, error));
}

static void
audit_item (const Survey *survey, NewsStore *store, gint64 number)
{
  g_autoptr (GError) fault = NULL;
  g_autoptr (NewsItem) item = news_item_load_whole (store, number, TRUE, &fault);
  if (item != NULL ? !verify_derived (survey, store, item, &fault)
                   : audit_records (survey->audit, store, number))
    news_audit_report (survey->audit, NEWS_FAULT_DERIVED, "Item %s: %s",
                       news_item_id (store, number).text, fault->message);
  /* A corrected item is loaded without the record of the version that it shows. */
  if (item != NULL
      && news_db_number (store, "SELECT 1 FROM corrected_records WHERE item = ?1", number))
    audit_records (survey->audit, store, number);
}

static gboolean
audit_slice (NewsStore *store, gint64 first, gint64 end, gpointer data,
             GError **error G_GNUC_UNUSED)
{
  const Survey *survey = data;
  /* Deriving makes the tags that are missing. Here that must fail, and so show. */
  news_db_script (store, "PRAGMA query_only = ON");
  news_store_begin_reading (store);
  g_autoptr (GArray) items = news_items_between (store, first, end);
  news_audit_absorb (survey->audit, store, NEWS_FAULT_CATALOGUE, "The table of items");
  for (guint i = 0; i < items->len; i++)
    audit_item (survey, store, g_array_index (items, gint64, i));
  news_store_end_reading (store);
  news_audit_absorb (survey->audit, store, NEWS_FAULT_CATALOGUE, "The table of items");

  NEWS_LOCKED (survey->audit);
  survey->audit->findings->items += items->len;
  return TRUE;
}

static void
free_set (gpointer set)
{
  if (set != NULL)
    roaring_bitmap_free (set);
}

static GHashTable *
audit_indexes (NewsAudit *audit, NewsStore *store)
{
  GHashTable *indexed = g_hash_table_new_full (NULL, NULL, NULL, free_set);
  for (const NewsIndex *const *index = news_indexes; *index != NULL; index++)
    {
      g_autoptr (GError) damage = NULL;
      NewsSet *held = NULL;
      news_store_begin_reading (store);
      gboolean is_sound = (*index)->verify == NULL || (*index)->verify (store, &held, &damage);
      g_autoptr (NewsSet) items =
          held != NULL ? news_set_take_numbers (news_items_between (store, 1, G_MAXINT64)) : NULL;
      news_store_end_reading (store);
      if (is_sound)
        g_hash_table_insert (indexed, (gpointer) *index, held);
      else
        news_audit_report (audit, NEWS_FAULT_DERIVED, "%s", damage->message);
      if (held != NULL && !roaring_bitmap_is_subset (held, items))
        news_audit_report (audit, NEWS_FAULT_DERIVED, "%s has items that are gone", (*index)->name);
      news_audit_absorb (audit, store, NEWS_FAULT_DERIVED, (*index)->name);
    }
  return indexed;
}

gboolean
news_audit_items (NewsAudit *audit, NewsStore *store, GError **error)
{
  gint64 last = news_db_number (store, "SELECT max(item) FROM items");
  news_audit_absorb (audit, store, NEWS_FAULT_CATALOGUE, "The table of items");
  g_autoptr (GHashTable) indexed = audit_indexes (audit, store);
  Survey survey = { audit, indexed, last };
  return news_sweep (
      store,
      &(NewsSweep){ last, ITEMS_IN_SLICE, audit_slice, &survey, audit->check->progress, "items" },
      error);
}

gboolean
news_version_had_other_text (NewsStore *store, gint64 version, const NewsRecord *record)
{
  g_autofree char *text = news_record_text (record);
  return news_db_number (store,
                         "SELECT content != ?2 FROM versions JOIN items USING (item, version)"
                         " WHERE version = ?1 AND type = ?3"
                         " AND item NOT IN (SELECT item FROM corrections)",
                         version, (gint64) XXH3_64bits (text, strlen (text)), NEWS_TYPE_TEXT);
}
