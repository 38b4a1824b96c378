#include "catalogue/versions.h"

#include "base/terms.h"
#include "blobs/blob-rows.h"
#include "catalogue/derive.h"
#include "db/compress.h"
#include "db/db.h"
#include "index/words/index.h"

static const NewsPart *
original_of (const NewsRecord *record)
{
  return news_record_find_part (record, "original");
}

static NewsFound
first_found (NewsRows *taken)
{
  g_autoptr (NewsRows) rows = taken;
  if (!news_rows_next (rows))
    return (NewsFound){ 0 };
  return (NewsFound){ news_rows_number (rows, 0), news_rows_number (rows, 1) };
}

NewsFound
news_version_find_same (NewsStore *store, const NewsRecord *record)
{
  /* With no source, the story matches one that a sidecar has given a source since. */
  return first_found (
      news_db_query (store,
                     "SELECT item, version FROM versions INDEXED BY versions_by_original"
                     " WHERE original = ?1 AND ref IS ?2 AND (?3 IS NULL OR source = ?3)",
                     news_blob_find (store, original_of (record)->hash), news_record_ref (record),
                     record->source));
}

NewsFound
news_version_find_twin (NewsStore *store, const NewsRecord *record)
{
  return first_found (news_db_query (store,
                                     "SELECT item, versions.version FROM versions CROSS JOIN items"
                                     " USING (item) WHERE original = ?1 AND state = 0",
                                     news_blob_find (store, original_of (record)->hash)));
}

static const char *
scope_of (const NewsRecord *record)
{
  return record->id != NULL ? news_record_maker (record) : NULL;
}

NewsFound
news_version_find_keyed (NewsStore *store, const NewsRecord *record)
{
  if (scope_of (record) == NULL)
    return (NewsFound){ 0 };
  return first_found (news_db_query (
      store,
      "SELECT item, version FROM versions WHERE scope = ?1 AND ref = ?2 ORDER BY version DESC",
      scope_of (record), record->id));
}

void
news_version_keep_decimal_id (NewsStore *store, NewsRecord *record)
{
  if (scope_of (record) != NULL && record->id[strspn (record->id, "0123456789")] == '\0'
      && (g_strcmp0 (record->format, "csv") == 0 || g_strcmp0 (record->format, "tsv") == 0)
      && news_db_number (store, "SELECT 1 FROM versions WHERE scope = ?1 AND ref = ?2 || '.0'",
                         scope_of (record), record->id)
      && news_version_find_keyed (store, record).item == 0)
    news_text_replace (&record->id, g_strconcat (record->id, ".0", NULL));
}

gint64
news_version_item (NewsStore *store, gint64 version)
{
  return news_db_number (store, "SELECT item FROM versions WHERE version = ?1", version);
}

gboolean
news_original_was_purged (NewsStore *store, const NewsRecord *record)
{
  return news_db_number (store, "SELECT 1 FROM purged WHERE hash = ?1",
                         news_arg_blob (original_of (record)->hash, NEWS_HASH_SIZE));
}

static void
write_record (NewsStore *store, const char *sql, gint64 key, const NewsRecord *record)
{
  g_autoptr (GString) packed = g_string_sized_new (8192);
  news_record_pack (record, NEWS_PACK_RECORD, packed);
  g_autoptr (GBytes) stored = news_compress (packed->str, packed->len);
  news_db_run (store, sql, key,
               news_arg_blob (g_bytes_get_data (stored, NULL), g_bytes_get_size (stored)));
}

static gint64
moment_of (const NewsRecord *record)
{
  return record->found.date.day != 0 ? news_date_to_unix (&record->found.date) : 0;
}

static void
keep_renditions (NewsStore *store, gint64 version, const NewsRecord *record)
{
  for (guint i = 0; record->parts != NULL && i < record->parts->len; i++)
    {
      const NewsPart *part = record->parts->pdata[i];
      if (!part->is_staged || part == original_of (record))
        continue;
      gint64 replaced =
          news_db_number (store, "SELECT blob FROM renditions WHERE version = ?1 AND name = ?2",
                          version, part->name);
      news_db_run (store, "REPLACE INTO renditions VALUES (?1, ?2, ?3)", version, part->name,
                   news_blob_keep (store, part));
      if (replaced != 0)
        news_blob_release (store, replaced);
    }
}

gint64
news_item_add_version (NewsStore *store, gint64 item, const NewsRecord *record)
{
  gint64 version = news_db_insert (
      store,
      "INSERT INTO versions (item, original, arrived, source, ref, scope, day, moment, stars,"
      " urgency) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      item, news_blob_keep (store, original_of (record)), g_get_real_time () / G_USEC_PER_SEC,
      record->source, news_record_ref (record), scope_of (record), record->found.date.day,
      moment_of (record), record->stars, record->urgency);
  write_record (store, "INSERT INTO records VALUES (?1, ?2)", version, record);
  keep_renditions (store, version, record);
  return version;
}

void
news_version_rewrite (NewsStore *store, gint64 version, const NewsRecord *record)
{
  news_db_run (store,
               "UPDATE versions SET source = ?2, day = ?3, moment = ?4, stars = ?5, urgency = ?6"
               " WHERE version = ?1",
               version, record->source, record->found.date.day, moment_of (record), record->stars,
               record->urgency);
  write_record (store, "REPLACE INTO records VALUES (?1, ?2)", version, record);
  keep_renditions (store, version, record);
}

gint64
news_item_next (NewsStore *store)
{
  return news_db_number (store, "SELECT seq FROM sqlite_sequence WHERE name = 'items'") + 1;
}

NewsFound
news_item_create (NewsStore *store, const NewsRecord *record, gint64 event)
{
  NewsFound made = { news_item_next (store) };
  made.version = news_item_add_version (store, made.item, record);
  news_derive_new (store, made.item, made.version, record, event);
  return made;
}

void
news_version_move (NewsStore *store, gint64 version, gint64 item)
{
  news_db_run (store, "UPDATE versions SET item = ?2 WHERE version = ?1", version, item);
}

gint64
news_item_create_from_copy (NewsStore *store, gint64 version, const NewsRecord *record,
                            gint64 event)
{
  gint64 item = news_item_next (store);
  news_version_move (store, version, item);
  news_derive_new (store, item, version, record, event);
  return item;
}

void
news_item_show_version (NewsStore *store, gint64 item, gint64 version)
{
  news_db_run (store, "UPDATE items SET version = ?2 WHERE item = ?1", item, version);
}

gboolean
news_item_refresh (NewsStore *store, gint64 item, GError **error)
{
  news_derive (store, item);
  return news_db_ok (store, error);
}

GArray *
news_items_between (NewsStore *store, gint64 first, gint64 end)
{
  return news_db_numbers (store, "SELECT item FROM items WHERE item >= ?1 AND item < ?2", first,
                          end);
}

GHashTable *
news_item_corrections (NewsStore *store, gint64 item)
{
  GHashTable *corrections = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT field, value FROM corrections WHERE item = ?1", item);
  while (news_rows_next (rows))
    g_hash_table_insert (corrections, g_strdup (news_rows_text (rows, 0)),
                         g_strdup (news_rows_text (rows, 1)));
  return corrections;
}

void
news_item_set_correction (NewsStore *store, gint64 item, const char *field, const char *value)
{
  if (value != NULL)
    news_db_run (store, "REPLACE INTO corrections VALUES (?1, ?2, ?3, unixepoch())", item, field,
                 value);
  else
    news_db_run (store, "DELETE FROM corrections WHERE item = ?1 AND field = ?2", item, field);
}

void
news_item_set_corrected_record (NewsStore *store, gint64 item, const NewsRecord *record)
{
  if (record != NULL)
    write_record (store, "REPLACE INTO corrected_records VALUES (?1, ?2)", item, record);
  else
    news_db_run (store, "DELETE FROM corrected_records WHERE item = ?1", item);
}

typedef gboolean (*IndexChange) (NewsStore *store, gint64 item, GBytes *terms, GError **error);

static gboolean
change_index (NewsStore *store, gint64 item, IndexChange change, GError **error)
{
  g_autoptr (NewsItem) loaded = news_item_load_any (store, item, error);
  for (guint i = 0; loaded != NULL && i <= loaded->copies->len; i++)
    {
      const NewsVersion *copy = i < loaded->copies->len ? loaded->copies->pdata[i] : NULL;
      g_autoptr (GBytes) terms =
          news_terms_of_record (copy != NULL ? copy->record : loaded->record);
      if (!change (store, item, terms, error))
        return FALSE;
    }
  return loaded != NULL;
}

gboolean
news_item_index (NewsStore *store, gint64 item, GError **error)
{
  return change_index (store, item, news_index_add, error);
}

gboolean
news_item_unindex (NewsStore *store, gint64 item, GError **error)
{
  return change_index (store, item, news_index_remove, error);
}
