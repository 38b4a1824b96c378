#include "catalogue/recent-files.h"

#include "db/db.h"

#include <xxhash.h>

static gint64
hash_of (const char *text)
{
  return XXH3_64bits (text, strlen (text));
}

static void
clear_file (gpointer drop)
{
  news_record_free (((NewsRecentFile *) drop)->record);
}

GArray *
news_recent_files_find (NewsStore *store, const char *stem, const char *name, gint64 from,
                        gint64 to)
{
  GArray *files = g_array_new (FALSE, FALSE, sizeof (NewsRecentFile));
  g_array_set_clear_func (files, clear_file);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT rowid, name = ?2, at, item, version, is_new, story FROM recent_files"
                     " WHERE stem = ?1 AND at BETWEEN ?3 AND ?4 ORDER BY rowid",
                     hash_of (stem), hash_of (name), from, to);
  while (news_rows_next (rows))
    {
      gsize size;
      const void *packed = news_rows_blob (rows, 6, &size);
      NewsRecentFile file = { .row = news_rows_number (rows, 0),
                              .has_same_name = news_rows_number (rows, 1),
                              .at = news_rows_number (rows, 2),
                              .item = news_rows_number (rows, 3),
                              .version = news_rows_number (rows, 4),
                              .is_new = news_rows_number (rows, 5),
                              .record =
                                  packed != NULL ? news_record_unpack (packed, size, NULL) : NULL };
      if (packed == NULL || file.record != NULL)
        g_array_append_val (files, file);
    }
  return files;
}

void
news_recent_files_forget (NewsStore *store, gint64 row)
{
  news_db_run (store, "DELETE FROM recent_files WHERE rowid = ?1", row);
}

void
news_recent_files_put (NewsStore *store, const char *stem, const char *name,
                       const NewsRecentFile *file)
{
  g_autoptr (GString) packed = NULL;
  if (file->record != NULL)
    {
      NewsRecord without_parts = *file->record;
      without_parts.parts = NULL;
      news_record_pack (&without_parts, NEWS_PACK_EVERYTHING, packed = g_string_new (NULL));
    }
  if (file->row != 0)
    news_recent_files_forget (store, file->row);
  news_db_run (store, "INSERT INTO recent_files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
               hash_of (stem), hash_of (name), file->at, file->item, file->version, file->is_new,
               packed != NULL ? news_arg_blob (packed->str, packed->len) : news_arg_blob (NULL, 0));
}

void
news_recent_files_detach (NewsStore *store, gint64 row)
{
  news_db_run (store, "UPDATE recent_files SET item = 0, version = 0, is_new = 0 WHERE rowid = ?1",
               row);
}

gboolean
news_recent_file_had_other_bytes (NewsStore *store, const NewsRecentFile *file,
                                  const NewsRecord *record)
{
  const NewsPart *original = news_record_find_part (record, "original");
  return news_db_number (
      store, "SELECT hash != ?2 FROM versions JOIN blobs ON blob = original WHERE version = ?1",
      file->version, news_arg_blob (original->hash, NEWS_HASH_SIZE));
}

gboolean
news_part_would_replace (NewsStore *store, gint64 version, const NewsPart *part)
{
  return news_db_number (store,
                         "SELECT hash != ?3 FROM renditions JOIN blobs USING (blob)"
                         " WHERE version = ?1 AND name = ?2",
                         version, part->name, news_arg_blob (part->hash, NEWS_HASH_SIZE));
}

gboolean
news_recent_files_expire (NewsStore *store, gint64 before, GError **error)
{
  /* Rows are nearly in order of time, so this reads only what it removes. */
  news_db_run (store,
               "DELETE FROM recent_files WHERE rowid < coalesce("
               "(SELECT rowid FROM recent_files WHERE at >= ?1 ORDER BY rowid LIMIT 1), ?2)",
               before, G_MAXINT64);
  return news_db_ok (store, error);
}
