#include "ingest/load/load-table.h"

#include "base/files.h"
#include "db/db.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int
news_loads_lock (NewsStore *store, GError **error)
{
  g_autofree char *path = g_build_filename (news_store_dir (store), "load.lock", NULL);
  g_auto (NewsFd) fd = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (fd >= 0 && TEMP_FAILURE_RETRY (flock (fd, LOCK_EX)) == 0)
    return g_steal_fd (&fd);
  news_fail_errno (error, "Cannot lock the store %s", news_store_dir (store));
  return -1;
}

gint64
news_load_next (NewsStore *store)
{
  return news_db_number (store, "SELECT max(load) FROM loads") + 1;
}

void
news_load_record (NewsStore *store, const NewsLoadRecord *record)
{
  const NewsLoadCounts *n = &record->counts;
  news_db_run (store, "INSERT INTO loads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               record->load, record->began, record->ended, record->mode, record->source,
               record->files, n->read, n->inserted, n->updated, n->unchanged, n->refused,
               n->removed, record->failure);
}

void
news_load_keep_refused (NewsStore *store, gint64 load, const NewsRefusedRow *row)
{
  news_db_run (store, "INSERT INTO refused_rows VALUES (?, ?, ?, ?, coalesce(?, x''), ?, ?, ?)",
               load, row->file, row->line, row->cause,
               news_arg_blob (g_bytes_get_data (row->raw, NULL), g_bytes_get_size (row->raw)),
               row->ref, row->source, row->title);
}

void
news_loads_purge_refused (NewsStore *store, gint64 item)
{
  news_db_run (store,
               "DELETE FROM refused_rows WHERE rowid IN"
               " (SELECT refusal FROM hidden_refused_rows WHERE item = ?1)",
               item);
}

gboolean
news_loads_each (NewsStore *store, NewsLoadFunc func, gpointer data, GError **error)
{
  g_autoptr (NewsRows) rows =
      news_db_query (store, "SELECT load, began, ended, read, inserted, updated, unchanged,"
                            " refused, removed, mode, source, files, failure FROM loads");
  while (news_rows_next (rows))
    {
      gint64 n[9];
      for (int i = 0; i < (int) G_N_ELEMENTS (n); i++)
        n[i] = news_rows_number (rows, i);
      func (&(NewsLoadRecord){ n[0], n[1], n[2], news_rows_text (rows, 9),
                               news_rows_text (rows, 10), news_rows_text (rows, 11),
                               (NewsLoadCounts){ n[3], n[4], n[5], n[6], n[7], n[8] },
                               news_rows_text (rows, 12) },
            data);
    }
  return news_db_ok (store, error);
}

gboolean
news_load_each_refused (NewsStore *store, gint64 load, NewsRefusedFunc func, gpointer data,
                        GError **error)
{
  gboolean exists = news_db_number (store, "SELECT 1 FROM loads WHERE load = ?1", load);
  g_autoptr (NewsRows) rows =
      news_db_query (store,
                     "SELECT file, line, cause, raw FROM refused_rows WHERE load = ?1"
                     " AND rowid NOT IN (SELECT refusal FROM hidden_refused_rows) ORDER BY rowid",
                     load);
  while (news_rows_next (rows))
    {
      gsize size;
      const void *bytes = news_rows_blob (rows, 3, &size);
      g_autoptr (GBytes) raw = g_bytes_new_static (bytes, size);
      func (&(NewsRefusedRow){ news_rows_text (rows, 0), news_rows_number (rows, 1),
                               news_rows_text (rows, 2), raw },
            data);
    }
  return news_db_ok (store, error)
         && (exists
             || news_fail (error, NEWS_ERROR_NOT_FOUND, "There is no load %" G_GINT64_FORMAT,
                           load));
}

void
news_loaded_row_put (NewsStore *store, gint64 load, const NewsLoadedRow *row)
{
  news_db_run (store,
               "INSERT INTO loaded_rows (origin, source, key, digest, content, version, load)"
               " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET digest = ?4,"
               " content = ?5, version = ?6, load = iif(content = ?5, load, ?7), is_gone = 0",
               row->origin, row->source, row->key, row->digest, row->content, row->version, load);
}

gint64
news_loaded_row_leave (NewsStore *store, gint64 load, gint64 entry)
{
  news_db_run (store, "UPDATE loaded_rows SET is_gone = 1, load = ?1 WHERE entry = ?2", load,
               entry);
  return news_db_number (store, "SELECT version FROM loaded_rows WHERE entry = ?1", entry);
}

GArray *
news_item_versions_gone (NewsStore *store, gint64 item)
{
  return news_db_numbers (
      store,
      "WITH gone AS (SELECT * FROM versions v WHERE item = ?1"
      "  AND EXISTS (SELECT 1 FROM versions last JOIN loaded_rows USING (version)"
      "   WHERE item = ?1 AND is_gone"
      "   AND (version = v.version OR (scope, ref) = (v.scope, v.ref) AND version > v.version))"
      "  AND NOT EXISTS (SELECT 1 FROM loaded_rows WHERE version = v.version AND NOT is_gone))"
      " SELECT version FROM gone WHERE scope IS NOT NULL OR NOT EXISTS"
      "  (SELECT 1 FROM items JOIN versions USING (version) WHERE items.item = ?1"
      "   AND source = gone.source AND version NOT IN (SELECT version FROM gone))"
      " ORDER BY version",
      item);
}
