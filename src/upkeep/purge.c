#include "upkeep/purge.h"

#include "blobs/blob-rows.h"
#include "blobs/object-sweep.h"
#include "catalogue/derive.h"
#include "catalogue/tag-sets.h"
#include "catalogue/versions.h"
#include "db/db.h"
#include "db/wal.h"

#define PATIENCE G_TIME_SPAN_MINUTE

static void
remove_versions (NewsStore *store, gint64 item)
{
  g_autoptr (GArray) blobs = news_db_numbers (
      store,
      "SELECT original FROM versions WHERE item = ?1"
      " UNION SELECT blob FROM versions JOIN renditions USING (version) WHERE item = ?1",
      item);
  static const char *const steps[] = {
    "REPLACE INTO purged SELECT hash FROM versions JOIN blobs ON blob = original WHERE item = ?1",
    "DELETE FROM renditions WHERE version IN (SELECT version FROM versions WHERE item = ?1)",
    "DELETE FROM records WHERE version IN (SELECT version FROM versions WHERE item = ?1)",
    "DELETE FROM versions WHERE item = ?1",
    "DELETE FROM corrections WHERE item = ?1",
    "DELETE FROM corrected_records WHERE item = ?1",
    "DELETE FROM holds WHERE item = ?1",
  };
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    news_db_run (store, steps[i], item);
  for (guint i = 0; i < blobs->len; i++)
    news_blob_release (store, g_array_index (blobs, gint64, i));
}

gboolean
news_item_purge (NewsStore *store, gint64 item, GError **error)
{
  if (!news_item_unindex (store, item, error))
    return FALSE;
  gint64 event = news_db_number (store, "SELECT event FROM items WHERE item = ?1", item);
  news_derive_removal (store, item);
  remove_versions (store, item);
  news_db_run (store,
               "UPDATE events SET name = '', named = 0 WHERE event = ?1"
               " AND NOT EXISTS (SELECT 1 FROM items WHERE event = ?1)",
               event);
  return news_db_ok (store, error);
}

/* Takes @query, whose rows hold packed tags. */
static void
spare_tags (NewsSet *unused, NewsRows *query)
{
  g_autoptr (NewsRows) rows = query;
  while (!roaring_bitmap_is_empty (unused) && news_rows_next (rows))
    {
      gsize size;
      const void *packed = news_rows_blob (rows, 0, &size);
      g_autoptr (GArray) tags = news_tags_unpack (packed, size);
      for (guint i = 0; i < tags->len; i++)
        roaring_bitmap_remove (unused, g_array_index (tags, gint64, i));
    }
}

/* A name is part of the text that was purged. One that a remaining item once had stays for reports
 * of the past, unless it is a subject's, whose old spelling would lead there and not to an alias.
 */
static NewsSet *
unused_names (NewsStore *store)
{
  NewsSet *unused = roaring_bitmap_create ();
  g_autoptr (NewsSet) subjects = roaring_bitmap_create ();
  g_autoptr (NewsRows) rows = news_db_query (store, "SELECT tag, facet FROM tags WHERE items = 0");
  while (news_rows_next (rows))
    if (!news_facet_is (news_rows_number (rows, 1), NEWS_FIXED))
      roaring_bitmap_add (news_facet_is (news_rows_number (rows, 1), NEWS_SUBJECT) ? subjects
                                                                                   : unused,
                          news_rows_number (rows, 0));
  spare_tags (unused, news_db_query (store, "SELECT tags FROM history"
                                            " WHERE +item IN (SELECT item FROM items)"));
  spare_tags (subjects, news_db_query (store, "SELECT tags FROM items WHERE state != 0"));
  roaring_bitmap_or_inplace (unused, subjects);
  return unused;
}

static void
remove_unused_names (NewsStore *store)
{
  g_autoptr (NewsSet) unused = unused_names (store);
  roaring_uint32_iterator_t each;
  for (roaring_init_iterator (unused, &each); each.has_value;
       roaring_advance_uint32_iterator (&each))
    news_tag_delete (store, each.current_value);
  news_db_run (store, "DELETE FROM cities WHERE key NOT IN (SELECT key FROM tags WHERE facet = ?1)",
               NEWS_FACET_PLACE);
  /* The comparer's hints may still hold a label's number, so that stays taken. */
  news_db_run (store,
               "UPDATE labels SET category = CAST(label AS BLOB)"
               " WHERE typeof(category) = 'text' AND label NOT IN (SELECT label FROM prints)");
  news_db_run (store, "DELETE FROM spellings WHERE tag NOT IN (SELECT tag FROM tags)");
  news_db_run (store,
               "DELETE FROM event_keys"
               " WHERE NOT EXISTS (SELECT 1 FROM items WHERE event = event_keys.event)"
               " AND (SELECT merged_into FROM events WHERE event = event_keys.event) IS NULL");
}

gboolean
news_purge_unused (NewsStore *store, GError **error)
{
  if (!news_blobs_remove_doomed (store, error) || !news_store_begin (store, error))
    return FALSE;
  remove_unused_names (store);
  news_db_run (store, "PRAGMA incremental_vacuum");
  return news_store_commit (store, error);
}

gboolean
news_purge_finish (NewsStore *store, GError **error)
{
  if (!news_purge_unused (store, error))
    return FALSE;
  if (!news_store_scrub (store, PATIENCE, error))
    {
      g_prefix_error (error, "The items are purged, but their text is on disk until you purge "
                             "again: ");
      return FALSE;
    }
  if (news_objects_sweep (store, NEWS_S3_PROMPT, error))
    return TRUE;
  g_prefix_error (error, "The items are purged, but not yet their objects on S3, which a mount, a "
                         "server or `newsfs blobs sweep` will remove: ");
  return FALSE;
}
