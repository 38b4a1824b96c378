/* Each blob is read once, from its storage path, and compared with its hash. */

#include "base/files.h"
#include "blobs/blob-rows.h"
#include "upkeep/audit.h"

#include <sys/stat.h>

#define BLOBS_IN_SLICE 64

#define UNUSED_BLOBS                                                                               \
  " FROM blobs WHERE NOT EXISTS (SELECT 1 FROM versions WHERE original = blobs.blob)"              \
  " AND NOT EXISTS (SELECT 1 FROM renditions WHERE blob = blobs.blob)"

gboolean
news_part_extract (NewsStore *store, gint64 version, const char *name, const char *path,
                   GError **error)
{
  return news_blob_verify (store, news_blob_of_part (store, version, name), path, error);
}

NewsBlobUse
news_blob_first_use (NewsStore *store, gint64 blob)
{
  g_autoptr (NewsRows) rows = news_db_query (
      store,
      "SELECT version, 'original', item FROM versions WHERE original = ?1 UNION ALL"
      " SELECT version, name, item FROM renditions JOIN versions USING (version) WHERE blob = ?1",
      blob);
  if (!news_rows_next (rows))
    return (NewsBlobUse){ 0 };
  return (NewsBlobUse){ news_rows_number (rows, 0), g_strdup (news_rows_text (rows, 1)),
                        news_rows_number (rows, 2) };
}

static void
report_part (NewsAudit *audit, NewsStore *store, const NewsBlobUse *use, const GError *damage)
{
  g_autofree char *host = NULL;
  g_autofree char *path = news_part_location (store, use->version, use->name, &host, NULL);
  news_audit_add (audit, (NewsFault){ NEWS_FAULT_PART,
                                      g_strdup_printf ("Item %s: its %s at %s is damaged. %s",
                                                       news_item_id (store, use->item).text,
                                                       use->name, path, damage->message),
                                      use->version, g_strdup (use->name) });
}

/* No snapshot is held over a file's reading, so a blob may be purged or moved meanwhile: only one
 * that fails twice is damaged. */
static gboolean
audit_blob (NewsAudit *audit, NewsStore *store, gint64 blob, GError **error)
{
  for (guint tries = 1;; tries++)
    {
      NewsBlobUse use = news_blob_first_use (store, blob);
      G_GNUC_UNUSED g_autofree char *name = use.name;
      g_autoptr (GError) damage = NULL;
      if (use.version == 0 || news_blob_verify (store, blob, NULL, &damage))
        return TRUE;
      if (!news_error_is_damage (damage))
        return news_fail (error, damage->code, "%s", damage->message);
      if (tries == 2)
        {
          report_part (audit, store, &use, damage);
          return TRUE;
        }
    }
}

static gboolean
audit_slice (NewsStore *store, gint64 first, gint64 end, gpointer data, GError **error)
{
  NewsAudit *audit = data;
  g_autoptr (GArray) blobs =
      news_db_numbers (store, "SELECT blob FROM blobs WHERE blob >= ?1 AND blob < ?2", first, end);
  guint64 bytes = news_db_number (
      store, "SELECT total(size) FROM blobs WHERE blob >= ?1 AND blob < ?2", first, end);
  for (guint i = 0; i < blobs->len; i++)
    if (!audit_blob (audit, store, g_array_index (blobs, gint64, i), error))
      return FALSE;
  news_audit_absorb (audit, store, NEWS_FAULT_CATALOGUE, "The table of blobs");
  NEWS_LOCKED (audit);
  audit->findings->blobs += blobs->len;
  audit->findings->bytes += bytes;
  return TRUE;
}

static gboolean
is_known (NewsStore *store, const char *path, const guint8 *hash)
{
  g_autofree char *place = news_blob_path (store, hash);
  return (g_str_equal (path, place)
          && news_db_number (store,
                             "SELECT 1 FROM blobs WHERE blob = ?1 UNION ALL"
                             " SELECT 1 FROM doomed_blobs WHERE hash = ?2",
                             news_blob_find (store, hash), news_arg_blob (hash, NEWS_HASH_SIZE)))
         || news_db_has_fault (store);
}

/* While its commit is to come, a file has a second link, in scratch/. One that a purge is removing
 * is doomed until it is gone. */
static gboolean
is_stray (NewsStore *store, const char *path, const char *name)
{
  guint8 hash[NEWS_HASH_SIZE];
  struct stat status;
  return news_hash_parse (name, hash) && lstat (path, &status) == 0 && status.st_nlink == 1
         && !is_known (store, path, hash) && lstat (path, &status) == 0 && status.st_nlink == 1;
}

/* Returns: (transfer full): the paths of the files in blobs/ that no row names. */
static GPtrArray *
find_strays (NewsStore *store)
{
  GPtrArray *strays = g_ptr_array_new_with_free_func (g_free);
  for (guint byte = 0; byte <= G_MAXUINT8; byte++)
    {
      g_autofree char *folder = g_strdup_printf ("%s/blobs/%02x", news_store_dir (store), byte);
      g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
        {
          g_autofree char *path = g_build_filename (folder, name, NULL);
          if (is_stray (store, path, name))
            g_ptr_array_add (strays, g_steal_pointer (&path));
        }
    }
  return strays;
}

gboolean
news_audit_blobs (NewsAudit *audit, NewsStore *store, GError **error)
{
  g_autoptr (GPtrArray) strays = find_strays (store);
  for (guint i = 0; i < strays->len; i++)
    news_audit_report (audit, NEWS_FAULT_LEFTOVER,
                       "%s belongs to no item; a repair moves it to strays/",
                       (const char *) strays->pdata[i]);
  gint64 unused = news_db_number (store, "SELECT count(*)" UNUSED_BLOBS);
  if (unused > 0)
    news_audit_report (audit, NEWS_FAULT_LEFTOVER,
                       "Blobs in the catalogue that belong to no item: %" G_GINT64_FORMAT, unused);

  NewsSweep sweep = { news_db_number (store, "SELECT max(blob) FROM blobs"),
                      BLOBS_IN_SLICE,
                      audit_slice,
                      audit,
                      audit->check->progress,
                      "blobs" };
  news_audit_absorb (audit, store, NEWS_FAULT_CATALOGUE, "The table of blobs");
  return news_sweep (store, &sweep, error);
}

/* With a damaged or an older catalogue, such a file may be the only copy of an original. */
static gboolean
set_aside_strays (NewsStore *store, GError **error)
{
  g_autoptr (GPtrArray) strays = find_strays (store);
  for (guint i = 0; i < strays->len; i++)
    {
      g_autofree char *aside =
          g_strconcat (news_store_dir (store), "/strays", strrchr (strays->pdata[i], '/'), NULL);
      if (!news_move_durably (strays->pdata[i], aside, error))
        return FALSE;
    }
  return news_db_ok (store, error);
}

gboolean
news_blobs_remove_strays (NewsStore *store, GError **error)
{
  g_autoptr (GPtrArray) strays = find_strays (store);
  for (guint i = 0; i < strays->len; i++)
    if (!news_remove_tree (strays->pdata[i], error))
      return FALSE;
  return news_db_ok (store, error);
}

gboolean
news_blobs_remove_leftovers (NewsStore *store, GError **error)
{
  if (!news_store_begin (store, error))
    return FALSE;
  g_autoptr (NewsSet) unused = news_db_set (store, "SELECT blob" UNUSED_BLOBS);
  NEWS_SET_EACH (each, unused)
    news_blob_release (store, each.current_value);
  return news_store_finish (store, news_db_ok (store, error) && set_aside_strays (store, error),
                            error)
         && news_blobs_remove_doomed (store, error);
}

static void
replace_blob (NewsStore *store, gint64 damaged, const NewsPart *staged)
{
  /* The same bytes again take the place of the damaged ones. An encoder may give others. */
  if (news_blob_find (store, staged->hash) == damaged)
    {
      news_blob_relocate (store, staged);
      news_db_run (store, "UPDATE blobs SET size = ?2 WHERE blob = ?1", damaged, staged->size);
      return;
    }
  gint64 sound = news_blob_keep (store, staged);
  news_db_run (store, "UPDATE versions SET original = ?2 WHERE original = ?1", damaged, sound);
  news_db_run (store, "UPDATE renditions SET blob = ?2 WHERE blob = ?1", damaged, sound);
  news_blob_release (store, damaged);
}

gboolean
news_part_mend (NewsStore *store, gint64 version, NewsPart *staged, GError **error)
{
  if (staged->upload == NULL && news_store_uses_s3 (store)
      && news_blob_is_on_s3 (store, news_blob_of_part (store, version, staged->name))
      && !news_part_send (store, staged, error))
    return FALSE;
  if (!news_store_begin (store, error))
    return FALSE;
  replace_blob (store, news_blob_of_part (store, version, staged->name), staged);
  return news_store_commit (store, error);
}
