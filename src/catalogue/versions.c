#include "catalogue/versions.h"

#include "blobs/blob-rows.h"
#include "blobs/blobs.h"
#include "catalogue/derive.h"
#include "catalogue/enclosures.h"
#include "catalogue/holds.h"
#include "catalogue/records.h"
#include "catalogue/speech-queue.h"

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
  /* With no source, the record matches one that a sidecar has given a source since. */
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

GArray *
news_versions_with_id (NewsStore *store, const char *scope, const char *id)
{
  return news_db_numbers (store,
                          "SELECT version FROM versions WHERE scope = ?1 AND ref = ?2"
                          " ORDER BY version DESC LIMIT 32",
                          scope, id);
}

NewsSet *
news_version_with_revisions (NewsStore *store, gint64 version)
{
  return news_db_set (store,
                      "SELECT b.version FROM versions a JOIN versions b USING (scope, ref, item)"
                      " WHERE a.version = ?1",
                      version);
}

void
news_version_note_revised (NewsStore *store, gint64 version, const NewsLeadKeys *keys)
{
  for (guint i = 0; i < NEWS_LEAD_KEYS && keys->hashes[i] != 0; i++)
    news_db_run (store, "INSERT OR IGNORE INTO revised_texts VALUES (?1, ?2)", keys->hashes[i],
                 version);
}

gboolean
news_versions_were_revised (NewsStore *store)
{
  return news_db_number (store, "SELECT 1 FROM revised_texts");
}

GArray *
news_versions_revised_like (NewsStore *store, const NewsLeadKeys *keys)
{
  G_STATIC_ASSERT (NEWS_LEAD_KEYS == 4);
  /* This is asked of every record, and the query below is slow to start. */
  guint known = 0;
  for (guint i = 0; i < NEWS_LEAD_KEYS; i++)
    known += news_db_number (store, "SELECT 1 FROM revised_texts WHERE hash = ?1", keys->hashes[i]);
  if (known < 2)
    return g_array_new (FALSE, FALSE, sizeof (gint64));
  return news_db_numbers (
      store,
      "WITH keys (hash) AS (VALUES (?1), (?2), (?3), (?4))"
      " SELECT version FROM keys CROSS JOIN revised_texts USING (hash) WHERE version IN"
      " (SELECT version FROM revised_texts WHERE hash = keys.hash ORDER BY version DESC LIMIT 8)"
      " GROUP BY version HAVING count(*) > 1 ORDER BY count(*) DESC, version LIMIT 3",
      keys->hashes[0], keys->hashes[1], keys->hashes[2], keys->hashes[3]);
}

GArray *
news_item_versions_by_arrival (NewsStore *store, gint64 item)
{
  return news_db_numbers (store,
                          "SELECT version FROM versions LEFT JOIN restatements USING (version)"
                          " WHERE item = ?1 ORDER BY coalesce(follows, version), serial",
                          item);
}

GArray *
news_item_contenders (NewsStore *store, gint64 item, gint64 after)
{
  return news_db_numbers (
      store,
      "WITH own AS (SELECT version, source FROM versions WHERE item = ?1 AND version > ?2"
      "  UNION SELECT version, source FROM items JOIN versions USING (item, version)"
      "  WHERE item = ?1),"
      " kin AS (SELECT version, source, iif(day, moment, 1 << 62) AS at FROM versions"
      "  WHERE item = ?1"
      "  AND coalesce(source, '') COLLATE NOCASE IN (SELECT coalesce(source, '') FROM own))"
      " SELECT version FROM (SELECT version FROM own"
      "  UNION SELECT dated_by FROM standings WHERE item = ?1 AND dated_by NOT NULL"
      "  UNION SELECT min(version) FROM kin GROUP BY source"
      "  UNION SELECT version FROM (SELECT version, min(at) FROM kin GROUP BY source))"
      " LEFT JOIN restatements USING (version) ORDER BY coalesce(follows, version), serial",
      item, after);
}

gboolean
news_item_has_only_revisions (NewsStore *store, gint64 item)
{
  return news_db_number (
      store,
      "SELECT state = 0 AND scope NOT NULL AND withdraws_at IS NULL AND NOT EXISTS"
      " (SELECT 1 FROM versions WHERE item = ?1"
      "  AND (scope, ref, source) IS NOT (v.scope, v.ref, v.source))"
      " FROM items JOIN versions v USING (item, version) LEFT JOIN standings USING (item)"
      " WHERE item = ?1",
      item);
}

gboolean
news_item_has_chosen (NewsStore *store, gint64 item, gint64 shown, gint64 dated_by)
{
  return news_db_number (store,
                         "SELECT version = ?2 AND coalesce(dated_by, version) = ?3"
                         " FROM items LEFT JOIN standings USING (item) WHERE item = ?1",
                         item, shown, dated_by);
}

gint64
news_version_last (NewsStore *store)
{
  return news_db_number (store, "SELECT max(version) FROM versions");
}

gboolean
news_version_restate (NewsStore *store, gint64 version)
{
  gint64 last = news_db_number (
      store,
      "SELECT b.version FROM versions a JOIN versions b USING (item)"
      " LEFT JOIN restatements r ON r.version = b.version WHERE a.version = ?1"
      " AND a.scope IS b.scope AND iif(a.scope IS NULL, a.source IS b.source, a.ref = b.ref)"
      " ORDER BY coalesce(follows, b.version) DESC, serial DESC",
      version);
  return last != version
         && news_db_run (store,
                         "REPLACE INTO restatements (version, follows)"
                         " SELECT ?1, max(version) FROM versions",
                         version);
}

gint64
news_version_item (NewsStore *store, gint64 version)
{
  return news_db_number (store, "SELECT item FROM versions WHERE version = ?1", version);
}

gint64
news_version_arrived (NewsStore *store, gint64 version)
{
  return news_db_number (store, "SELECT arrived FROM versions WHERE version = ?1", version);
}

void
news_version_set_arrived (NewsStore *store, gint64 version, gint64 arrived)
{
  news_db_run (store, "UPDATE versions SET arrived = ?2 WHERE version = ?1", version, arrived);
}

GPtrArray *
news_version_renditions (NewsStore *store, gint64 version)
{
  return news_db_texts (store, "SELECT name FROM renditions WHERE version = ?1", version);
}

gboolean
news_original_was_purged (NewsStore *store, const NewsRecord *record)
{
  return news_db_number (store, "SELECT 1 FROM purged WHERE hash = ?1",
                         news_arg_blob (original_of (record)->hash, NEWS_HASH_SIZE));
}

/* Takes @stored. */
static void
write_record (NewsStore *store, const char *sql, gint64 key, GBytes *stored)
{
  news_db_run (store, sql, key,
               news_arg_blob (g_bytes_get_data (stored, NULL), g_bytes_get_size (stored)));
  g_bytes_unref (stored);
}

void
news_version_set_record (NewsStore *store, gint64 version, const NewsRecord *record)
{
  /* SQLite gives back the room of a row that is deleted, but not of one that is replaced by less.
   */
  news_db_run (store, "DELETE FROM records WHERE version = ?1", version);
  write_record (store, "INSERT INTO records VALUES (?1, ?2)", version,
                news_record_encode (store, record, version, NULL));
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
      " urgency, dropped_as) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      item, news_blob_keep (store, original_of (record)), g_get_real_time () / G_USEC_PER_SEC,
      record->source, news_record_ref (record), news_record_scope (record), record->found.date.day,
      moment_of (record), record->stars, record->urgency, record->name);
  GBytes *original = original_of (record)->compressed != NULL ? record->original : NULL;
  write_record (store, "INSERT INTO records VALUES (?1, ?2)", version,
                news_record_encode (store, record, version, original));
  keep_renditions (store, version, record);
  news_speech_queue_follow (store, version, record);
  news_enclosures_note (store, version, record);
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
  news_version_set_record (store, version, record);
  keep_renditions (store, version, record);
  news_speech_queue_follow (store, version, record);
}

void
news_version_set_original (NewsStore *store, gint64 version, const NewsRecord *carrier)
{
  /* It may be stored against the old original. */
  g_autoptr (NewsRecord) record = news_version_load (store, version, NULL);
  gint64 old = news_db_number (store, "SELECT original FROM versions WHERE version = ?1", version);
  news_blobs_settle (store, carrier);
  news_db_run (store, "UPDATE versions SET original = ?2 WHERE version = ?1", version,
               news_blob_keep (store, original_of (carrier)));
  if (record != NULL)
    news_version_set_record (store, version, record);
  news_blob_release (store, old);
}

void
news_version_set_id (NewsStore *store, gint64 version, const NewsRecord *record)
{
  news_db_run (store,
               "UPDATE versions SET ref = ?2, scope = ?3 WHERE version = ?1 AND ?3 IS NOT NULL",
               version, record->id, news_record_scope (record));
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

void
news_item_set_standing (NewsStore *store, gint64 item, const NewsStanding *standing, gint64 shown,
                        gint64 dated_by)
{
  news_holds_follow (store, item, standing);
  news_db_run (store, "UPDATE items SET version = ?2 WHERE item = ?1 AND version != ?2", item,
               shown);
  if (dated_by != shown || standing->withdraws_at != 0)
    news_db_run (store, "REPLACE INTO standings VALUES (?1, nullif(?2, ?3), nullif(?4, 0))", item,
                 dated_by, shown, standing->withdraws_at);
  else
    news_db_run (store, "DELETE FROM standings WHERE item = ?1", item);
}

void
news_item_take_bookmarks (NewsStore *store, gint64 item, gint64 other)
{
  news_db_run (store, "UPDATE favourites SET item = ?1 WHERE item = ?2", item, other);
}

void
news_item_absorb (NewsStore *store, gint64 item, gint64 other)
{
  static const char *const moves[] = {
    "UPDATE versions SET item = ?1 WHERE item = ?2",
    "UPDATE feed_entries SET item = ?1 WHERE item = ?2",
    "UPDATE feed_links SET item = ?1 WHERE item = ?2",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    news_db_run (store, moves[i], item, other);
  news_item_take_bookmarks (store, item, other);
  news_derive_removal (store, other);
  news_db_run (store, "DELETE FROM holds WHERE item = ?1", other);
}

GArray *
news_items_between (NewsStore *store, gint64 first, gint64 end)
{
  return news_db_numbers (store, "SELECT item FROM items WHERE item >= ?1 AND item < ?2", first,
                          end);
}

gboolean
news_item_has_corrections (NewsStore *store, gint64 item)
{
  return news_db_number (store, "SELECT 1 FROM corrections WHERE item = ?1", item);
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

gint64
news_item_corrected_at (NewsStore *store, gint64 item, const char *field)
{
  return news_db_number (
      store, "SELECT max(at) FROM corrections WHERE item = ?1 AND rtrim(field, '+-') = ?2", item,
      field);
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
    write_record (store, "REPLACE INTO corrected_records VALUES (?1, ?2)", item,
                  news_record_encode (store, record, 0, NULL));
  else
    news_db_run (store, "DELETE FROM corrected_records WHERE item = ?1", item);
}
